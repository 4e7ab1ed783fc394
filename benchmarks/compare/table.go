package main

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/fulcrum/fulcrum/benchmarks/internal/suite"
	"github.com/fulcrum/fulcrum/world"
)

func printColumns(out io.Writer, about string, columns ...string) {
	fmt.Fprintf(out, "\n%s\n\n| %s |\n|%s\n", about, strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

func printHeading(out io.Writer, repeats int) {
	fmt.Fprintf(out, "%s on %s/%s, %d processors, %s kernels. Best of %d.\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), world.Kernel(), repeats)
	printColumns(out, "Milliseconds a frame of 1/60 s. A ratio above 1 means that Fulcrum is faster.\n"+
		"Against the memory copy, the ratio is the share of the measured bandwidth that the swarm puts to use.",
		"Scene", "Count", "Workers", "Fulcrum", "Against", "Theirs", "Ratio", "Quality", "Right", "Fulcrum's", "Theirs")
}

// printTimes prints, for each heat, a row for each entrant that Fulcrum is compared with, or one if there is none.
func printTimes(out io.Writer, m meet) {
	quality := func(l lap) string {
		var values []string
		for _, name := range m.Quality {
			if f, ok := l.figure(name); ok {
				values = append(values, fmt.Sprintf("%.5g", f.Value))
			}
		}
		return strings.Join(values, "; ")
	}
	for _, h := range m.heats {
		ours := h.ours()
		var right []string
		for _, name := range m.Quality {
			if f, _ := ours.figure(name); f.Known {
				right = append(right, fmt.Sprintf("%.5g", f.Right))
			}
		}
		row := func(against, ms, ratio, theirs string) {
			fmt.Fprintf(out, "| %s | %d | %d | %.3f | %s | %s | %s | %s | %s | %s | %s |\n",
				m.Name, m.Count, h.workers, ours.ms, against, ms, ratio, strings.Join(m.Quality, "; "), strings.Join(right, "; "), quality(ours), theirs)
		}
		if len(h.entrants) == 1 {
			row("", "", "", "")
		}
		for _, e := range h.entrants[1:] {
			row(e.name, fmt.Sprintf("%.3f", e.best.ms), fmt.Sprintf("%.2f", e.best.ms/ours.ms), quality(e.best))
		}
	}
}

func printSteadiness(out io.Writer, meets []meet) {
	printColumns(out, "Fulcrum alone. The last two columns are of the second half of the timed frames.",
		"Scene", "Count", "Workers", "Times the speed of the first row", "Allocations a frame", "99th percentile over the median")
	for _, m := range meets {
		for _, h := range m.heats {
			ours := h.ours()
			fmt.Fprintf(out, "| %s | %d | %d | %.2f | %.3g | %.2f |\n",
				m.Name, m.Count, h.workers, m.heats[0].ours().ms/ours.ms, ours.allocations, ours.tail)
		}
	}
}

func printMemory(out io.Writer, meets []meet) {
	printColumns(out, "Bytes an entity, with its joints and contacts: Fulcrum's live heap, and what a peer's peak resident memory gains.",
		"Scene", "Entities", "Fulcrum", "Peers")
	for _, m := range meets {
		if m.Scene == suite.RaysScene || m.Query != "" {
			continue
		}
		var peers []string
		for _, e := range m.heats[0].entrants {
			if _, cast := e.best.figure(suite.Hits); e.peer && !cast {
				peers = append(peers, fmt.Sprintf("%s %.0f", e.name, e.best.bytes/float64(m.entities())))
			}
		}
		fmt.Fprintf(out, "| %s | %d | %.0f | %s |\n", m.Name, m.entities(), m.heats[0].ours().bytes/float64(m.entities()), strings.Join(peers, ", "))
	}
}

func printGrowth(out io.Writer, meets []meet) {
	groups := slices.DeleteFunc(byScene(meets), func(sizes []meet) bool { return len(sizes) < 2 })
	if len(groups) == 0 {
		return
	}
	printColumns(out, "Fulcrum from each size to the next, at the first number of workers.",
		"Scene", "From", "To", "Times the entities", "Times the time", "Times the memory")
	for _, sizes := range groups {
		for i, m := range sizes[1:] {
			from, to := sizes[i].heats[0].ours(), m.heats[0].ours()
			fmt.Fprintf(out, "| %s | %d | %d | %.1f | %.1f | %.1f |\n",
				m.Name, from.entities, to.entities, float64(to.entities)/float64(from.entities), to.ms/from.ms, to.bytes/from.bytes)
		}
	}
}
