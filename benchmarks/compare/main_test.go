package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/benchmarks"
)

func TestTableHasEveryCaseAndSaysThatJoltIsSkipped(t *testing.T) {
	var stdout, stderr bytes.Buffer
	require.NoError(t, run(t.Context(), strings.Fields("--scale 0.0002 --repeats 1"), &stdout, &stderr))
	assert.Contains(t, stderr.String(), "--jolt PREFIX")
	for _, c := range benchmarks.Cases() {
		for _, workers := range []int{1, 2} {
			assert.Regexp(t, fmt.Sprintf(`\n\| %s \| \d+ \| %d \| [\d.]+ \| %s \|.* %s \|`, c.Name, workers, c.Baseline, c.Quality), stdout.String())
		}
	}
}

func TestRunsAlternateAndTheBestCounts(t *testing.T) {
	var order string
	scripted := func(name string, times ...float64) entrant {
		return entrant{name: name, run: func(context.Context) (lap, error) {
			order += name
			return lap{ms: times[strings.Count(order, name)-1]}, nil
		}}
	}
	entrants := []entrant{scripted("a", 5, 2, 3), scripted("b", 6, 9, 7)}
	require.NoError(t, race(t.Context(), entrants, 3))
	assert.Equal(t, "ababab", order)
	var row bytes.Buffer
	printRows(&row, benchmarks.Case{}, 1, entrants)
	assert.Contains(t, row.String(), "| 2.000 | b | 6.000 | 3.00 |")
}

func TestBadOptionsAreRefused(t *testing.T) {
	for want, args := range map[string][]string{
		"use pyramids": {"--scenes", "pyramid"},
		"--repeats":    {"--repeats", "0"},
		"--workers":    {"--workers", "1,0"},
		"--scale":      {"--scale", "0"},
		"no Jolt in":   {"--jolt", t.TempDir()},
	} {
		assert.ErrorContains(t, run(t.Context(), args, io.Discard, io.Discard), want)
	}
}
