package main

import (
	"fmt"
	"io"
	"runtime"

	"github.com/fulcrum/fulcrum/benchmarks"
	"github.com/fulcrum/fulcrum/world"
)

func printHeading(out io.Writer, repeats int) {
	fmt.Fprintf(out, "Milliseconds a frame of 1/60 s, best of %d. A ratio above 1 means that Fulcrum is faster.\n", repeats)
	fmt.Fprintf(out, "%s on %s/%s, %d processors, %s kernels.\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), world.Kernel())
	fmt.Fprintln(out, "| Scene | Count | Workers | Fulcrum | Against | Theirs | Ratio | Quality | Right | Fulcrum's | Theirs |")
	fmt.Fprintln(out, "|---|--:|--:|--:|---|--:|--:|---|--:|--:|--:|")
}

// printRows prints a row for each entrant that the first is compared with, or one if there is none.
func printRows(out io.Writer, c benchmarks.Case, workers int, entrants []entrant) {
	ours, right := entrants[0].best, ""
	if ours.quality.Known {
		right = fmt.Sprintf("%.5g", ours.quality.Right)
	}
	row := func(against, ms, ratio, quality string) {
		fmt.Fprintf(out, "| %s | %d | %d | %.3f | %s | %s | %s | %s | %s | %.5g | %s |\n",
			c.Name, c.Count, workers, ours.ms, against, ms, ratio, c.Quality, right, ours.quality.Value, quality)
	}
	if len(entrants) == 1 {
		row("", "", "", "")
	}
	for _, e := range entrants[1:] {
		row(e.name, fmt.Sprintf("%.3f", e.best.ms), fmt.Sprintf("%.2f", e.best.ms/ours.ms), fmt.Sprintf("%.5g", e.best.quality.Value))
	}
}
