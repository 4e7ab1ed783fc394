// Compare times the benchmark scenes beside their baselines and Jolt, in alternating
// runs, and prints a Markdown table.
//
//	go run ./benchmarks/compare --jolt PREFIX --scenes pyramids,net
package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/fulcrum/fulcrum/benchmarks"
	"github.com/fulcrum/fulcrum/benchmarks/jolt"
)

type options struct {
	Scenes  []string `placeholder:"NAME" help:"Which to run: ${cases}. Default: all."`
	Workers []int    `default:"1,2" help:"Numbers of threads, for ours and for Jolt."`
	Repeats int      `default:"3" help:"Runs of each; the best counts."`
	Scale   float64  `default:"1" help:"Multiply each scene's count by this."`
	Jolt    string   `placeholder:"PREFIX" help:"Where conda-forge's jolt-physics 5.5 is installed. It needs g++."`
}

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
		kong.Description("Times Fulcrum beside its baselines and Jolt, and prints a Markdown table."))
	if _, err := parser.Parse(args); err != nil {
		return err
	}
	cases, err := o.cases()
	if err != nil {
		return err
	}

	var driver jolt.Driver
	if o.Jolt == "" {
		fmt.Fprintln(stderr, "Jolt is skipped. To include it, install conda-forge's jolt-physics 5.5 and pass --jolt PREFIX.")
	} else {
		dir, err := os.MkdirTemp("", "fulcrum-jolt")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		if driver, err = jolt.Build(ctx, o.Jolt, dir); err != nil {
			return err
		}
	}

	printHeading(stdout, o.Repeats)
	for _, c := range cases {
		for _, workers := range o.Workers {
			entrants := entrantsOf(c, workers, driver)
			if err := race(ctx, entrants, o.Repeats); err != nil {
				return fmt.Errorf("%s: %w", c.Name, err)
			}
			printRows(stdout, c, workers, entrants)
		}
	}
	return nil
}

func caseNames() string {
	var names []string
	for _, c := range benchmarks.Cases() {
		names = append(names, c.Name)
	}
	return strings.Join(names, ", ")
}

// cases checks the options, and returns the cases that they choose.
func (o *options) cases() ([]benchmarks.Case, error) {
	switch {
	case o.Repeats < 1:
		return nil, fmt.Errorf("--repeats is %d but must be at least 1", o.Repeats)
	case !(o.Scale > 0 && o.Scale <= 10):
		return nil, fmt.Errorf("--scale is %v but must be above 0 and at most 10", o.Scale)
	case len(o.Workers) == 0 || slices.Min(o.Workers) < 1:
		return nil, fmt.Errorf("--workers is %v but each must be at least 1", o.Workers)
	}
	all := benchmarks.Cases()
	for i := range all {
		all[i].Count = max(1, int(math.Round(float64(all[i].Count)*o.Scale)))
	}
	if len(o.Scenes) == 0 {
		return all, nil
	}
	var chosen []benchmarks.Case
	for _, name := range o.Scenes {
		i := slices.IndexFunc(all, func(c benchmarks.Case) bool { return c.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no benchmark %q; use %s", name, caseNames())
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}
