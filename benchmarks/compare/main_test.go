package main

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/benchmarks/internal/suite"
)

func TestTableHasEveryCaseAndSaysThatJoltIsSkipped(t *testing.T) {
	var stdout, stderr bytes.Buffer
	require.NoError(t, run(t.Context(), strings.Fields("--scale 0.0002 --repeats 1 --frames 4"), &stdout, &stderr))
	assert.Contains(t, stderr.String(), "--jolt PREFIX")
	for _, c := range suite.Cases() {
		names, values := strings.Join(c.Quality, "; "), `[-\de.]+`+strings.Repeat(`; [-\de.]+`, len(c.Quality)-1)
		row := fmt.Sprintf(`\n\| %s \| \d+ \| 1 \| [\d.]+ \| .* %s \|[^|]*\| %s \|`, c.Name, names, values)
		assert.Regexp(t, row, stdout.String())
		for _, b := range c.Baselines {
			assert.Regexp(t, fmt.Sprintf(`\n\| %s \| \d+ \| 2 \| [\d.]+ \| %s \|`, c.Name, b.Name), stdout.String())
		}
	}
}

func TestSeedReachesTheScene(t *testing.T) {
	outcome := func(seed uint64) float64 {
		o := options{Scenes: []string{"swarm"}, Workers: []int{1}, Repeats: 1, Patience: time.Minute, Scale: []float64{0.001}, Seed: seed}
		cases, err := o.cases()
		require.NoError(t, err)
		in, err := cases[0].Build(1)
		require.NoError(t, err)
		defer in.Close()
		require.NoError(t, suite.Run(in, 2))
		return in.Outcome()[0].Value
	}
	assert.NotEqual(t, outcome(1), outcome(2))
}

func TestRunsAlternateAndTheBestCounts(t *testing.T) {
	var order string
	scripted := func(name string, times ...float64) entrant {
		return entrant{name: name, run: func(context.Context) (lap, error) {
			order += name
			return lap{ms: times[strings.Count(order, name)-1]}, nil
		}}
	}
	m := meet{heats: []heat{{1, []entrant{scripted("a", 5, 2, 3), scripted("b", 6, 9, 7)}}, {2, []entrant{scripted("c", 4, 4, 1.25)}}}}
	require.NoError(t, m.race(t.Context(), 3))
	assert.Equal(t, "abcabcabc", order)
	var rows bytes.Buffer
	printTimes(&rows, m)
	printSteadiness(&rows, []meet{m})
	assert.Contains(t, rows.String(), "| 2.000 | b | 6.000 | 3.00 |")
	assert.Contains(t, rows.String(), "| 2 | 1.60 |")
}

func TestTailForgivesOneFrameInAHundred(t *testing.T) {
	times := make([]float64, 100)
	for i := range times {
		times[i] = 2
	}
	times[7], times[30] = 50, 3
	assert.Equal(t, 1.5, tail(times))
}

func TestChartHasALineForEachEntrantOfEachScene(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chart.svg")
	var stdout bytes.Buffer
	args := strings.Fields("--scenes swarm,flight --scale 0.01,0.001 --workers 1 --repeats 1 --frames 20 --chart")
	require.NoError(t, run(t.Context(), append(args, path), &stdout, io.Discard))
	assert.Contains(t, stdout.String(), "| flight | 100 | 1000 | 10.0 |")

	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.NotContains(t, string(text), "%!", "a bad format")
	var svg struct {
		Lines []struct {
			Points string `xml:"points,attr"`
		} `xml:"g>polyline"`
	}
	require.NoError(t, xml.Unmarshal(text, &svg))
	require.Len(t, svg.Lines, 4)
	for _, l := range svg.Lines {
		assert.Regexp(t, `^36\.7,[\d.]+ 183\.3,[\d.]+$`, l.Points, "a decade, with a quarter of one on each side")
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for want, args := range map[string][]string{
		"use pyramids":     {"--scenes", "pyramid"},
		"--repeats":        {"--repeats", "0"},
		"--frames":         {"--frames=-1"},
		"--patience":       {"--patience", "0s"},
		"not ended in 1ns": {"--patience", "1ns", "--scenes", "marbles", "--scale", "0.001", "--frames", "1", "--peer", "other=" + os.Args[0]},
		"--workers":        {"--workers", "1,0"},
		"--scale":          {"--scale", "1,NaN"},
		"two scales":       {"--chart", "chart.svg"},
		"--level":          {"--level", filepath.Join(t.TempDir(), "none.obj")},
		"--hulls":          {"--hulls", filepath.Join(t.TempDir(), "none.bin")},
		"NAME=PROGRAM":     {"--peer", "other"},
		"--peer other":     {"--peer", "other=" + filepath.Join(t.TempDir(), "none")},
		"no Jolt in":       {"--jolt", t.TempDir()},
	} {
		assert.ErrorContains(t, run(t.Context(), args, io.Discard, io.Discard), want)
	}
}
