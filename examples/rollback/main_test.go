package main

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBothPeersEndOnTheHashOfAMatchWithNoDelay(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(&out, 1200, 8, 0.1))
	hashes := regexp.MustCompile(`hash \w+`).FindAllString(out.String(), -1)
	require.Equal(t, []string{hashes[0], hashes[0], hashes[0]}, hashes)
	require.Regexp(t, `(?s)(; \d\d+ rollbacks.*){2}`, out.String(), "each peer has had to roll back often")
}

func TestALinkThatLosesEverythingIsRefused(t *testing.T) {
	require.ErrorContains(t, run(io.Discard, 10, 8, 1), "-loss")
}
