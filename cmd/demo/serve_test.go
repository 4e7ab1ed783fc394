package main

import (
	"context"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestServingIsTheDefaultAndCtrlCEndsItCleanly(t *testing.T) {
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	var out strings.Builder
	assert.Zero(t, console{interrupted, &out, io.Discard}.run([]string{"--no-open"}))
	assert.Contains(t, out.String(), "http://127.0.0.1:")
}

func TestATakenAddressThatWasAskedForIsAnError(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	var out strings.Builder
	assert.Equal(t, exitFailed, console{t.Context(), io.Discard, &out}.run([]string{"serve", "--no-open", "--addr", taken.Addr().String()}))
	assert.Contains(t, out.String(), "cannot listen")
}

func TestNoBrowserIsOpenedWithoutADisplay(t *testing.T) {
	assert.Nil(t, browserCommand("linux", func(string) string { return "" }, "url"))
	assert.Equal(t, []string{"xdg-open", "url"}, browserCommand("linux", func(string) string { return ":0" }, "url"))
}
