// Compare times the benchmark scenes beside their baselines and other engines, in
// alternating runs, and prints Markdown tables.
//
//	go run ./benchmarks/compare --jolt PREFIX --scenes pyramids,net
//	go run ./benchmarks/compare --scale 0.01,0.1,1 --workers 1 --chart scaling.svg
//
// "go doc ./benchmarks/internal/peer" says how to write a driver for --peer.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/alecthomas/kong"

	"github.com/fulcrum/fulcrum/benchmarks/internal/peer"
	"github.com/fulcrum/fulcrum/benchmarks/internal/suite"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	var o options
	parser := kong.Must(&o, kong.Name("compare"), kong.Writers(stdout, stderr), kong.Vars{"cases": caseNames()},
		kong.Description("Times Fulcrum beside its baselines and other engines, and prints Markdown tables."))
	if _, err := parser.Parse(args); err != nil {
		return err
	}
	cases, err := o.cases()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "fulcrum-compare")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	drivers, err := o.drivers(ctx, dir)
	if err != nil {
		return err
	}
	if o.Jolt == "" {
		fmt.Fprintln(stderr, "Jolt is skipped. To include it, install conda-forge's jolt-physics 5.5 and pass --jolt PREFIX.")
	}

	printHeading(stdout, o.Repeats)
	var meets []meet
	for _, c := range cases {
		m, err := o.hold(ctx, c, drivers, dir)
		if err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
		printTimes(stdout, m)
		meets = append(meets, m)
	}
	printSteadiness(stdout, meets)
	printMemory(stdout, meets)
	printGrowth(stdout, meets)
	if o.Chart == "" {
		return nil
	}
	return os.WriteFile(o.Chart, chart(meets), 0o666)
}

// hold runs a case with every entrant and number of workers.
func (o *options) hold(ctx context.Context, c suite.Case, drivers []driver, dir string) (meet, error) {
	if !c.Peers {
		drivers = nil
	}
	var trial *peer.Trial
	if len(drivers) > 0 {
		var err error
		if trial, err = peer.NewTrial(c, filepath.Join(dir, "scene.txt")); err != nil {
			return meet{}, err
		}
		defer trial.Close()
	}
	m, workers := meet{Case: c}, o.Workers
	if c.Serial {
		workers = []int{1}
	}
	for _, n := range workers {
		m.heats = append(m.heats, heat{n, entrantsOf(c, n, trial, drivers)})
	}
	return m, m.race(ctx, o.Repeats)
}
