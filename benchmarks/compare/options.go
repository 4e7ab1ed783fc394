package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/fulcrum/fulcrum/benchmarks/internal/peer"
	"github.com/fulcrum/fulcrum/benchmarks/internal/suite"
)

type options struct {
	Scenes   []string      `placeholder:"NAME" help:"Which to run: ${cases}. Default: all."`
	Workers  []int         `default:"1,2" help:"Numbers of threads, for ours and for the peers."`
	Repeats  int           `default:"3" help:"Runs of each; the best counts."`
	Scale    []float64     `default:"1" help:"Multiply each scene's count by each of these."`
	Frames   int           `placeholder:"N" help:"Time this many frames, not each scene's own number."`
	Patience time.Duration `default:"10m" help:"How long one run of a peer may take."`
	Seed     uint64        `placeholder:"N" help:"Seed the scenes that are drawn at random. Default: 0."`
	Level    string        `placeholder:"FILE.obj" help:"The level of the queries, barrage-within and props. Default: the barrage's hills."`
	Hulls    string        `placeholder:"FILE" help:"Point clouds for the hulls of props. Default: it makes its own."`
	Jolt     string        `placeholder:"PREFIX" help:"Where conda-forge's jolt-physics 5.5 is installed. It needs g++."`
	Peer     []string      `placeholder:"NAME=PROGRAM" sep:"none" help:"Another engine's driver. It may be given more than once."`
	Chart    string        `placeholder:"FILE.svg" help:"Draw time against count, at the first number of workers. It needs two scales or more."`
}

// A driver is the program that runs a peer.
type driver struct {
	name, program string
	patience      time.Duration
}

func caseNames() string {
	var names []string
	for _, c := range suite.Cases() {
		names = append(names, c.Name)
	}
	return strings.Join(names, ", ")
}

func (o *options) check() error {
	switch {
	case o.Repeats < 1:
		return fmt.Errorf("--repeats is %d but must be at least 1", o.Repeats)
	case o.Patience <= 0:
		return fmt.Errorf("--patience is %v but must be above 0", o.Patience)
	case o.Frames < 0:
		return fmt.Errorf("--frames is %d but must be at least 1", o.Frames)
	case len(o.Scale) == 0 || !(slices.Min(o.Scale) > 0 && slices.Max(o.Scale) <= 10):
		return fmt.Errorf("--scale is %v but each must be above 0 and at most 10", o.Scale)
	case len(o.Workers) == 0 || slices.Min(o.Workers) < 1:
		return fmt.Errorf("--workers is %v but each must be at least 1", o.Workers)
	case o.Chart != "" && len(o.Scale) < 2:
		return fmt.Errorf("--chart needs two scales or more, such as --scale 0.01,0.1,1, but has %v", o.Scale)
	}
	return nil
}

// cases checks the options, and returns the cases that they choose, each from its smallest size up.
func (o *options) cases() ([]suite.Case, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	level, err := suite.ReadLevel(o.Level)
	if err != nil {
		return nil, fmt.Errorf("--level: %w", err)
	}
	hulls, err := suite.ReadHulls(o.Hulls)
	if err != nil {
		return nil, fmt.Errorf("--hulls: %w", err)
	}
	all, names := suite.Cases(), o.Scenes
	if len(names) == 0 {
		names = strings.Split(caseNames(), ", ")
	}
	var chosen []suite.Case
	for _, name := range names {
		i := slices.IndexFunc(all, func(c suite.Case) bool { return c.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no benchmark %q; use %s", name, caseNames())
		}
		for _, scale := range slices.Sorted(slices.Values(o.Scale)) {
			c := all[i]
			c.Count, c.Frames, c.Level = max(1, int(math.Round(float64(c.Count)*scale))), cmp.Or(o.Frames, c.Frames), level
			c.Seed, c.Hulls = o.Seed, hulls
			chosen = append(chosen, c)
		}
	}
	return chosen, nil
}

// drivers returns those of the peers. Jolt's is built in dir.
func (o *options) drivers(ctx context.Context, dir string) ([]driver, error) {
	var drivers []driver
	for _, given := range o.Peer {
		name, program, _ := strings.Cut(given, "=")
		if name == "" || program == "" {
			return nil, fmt.Errorf("--peer is %q but must be NAME=PROGRAM", given)
		}
		if _, err := exec.LookPath(program); err != nil {
			return nil, fmt.Errorf("--peer %s: %w", name, err)
		}
		drivers = append(drivers, driver{name, program, o.Patience})
	}
	if o.Jolt == "" {
		return drivers, nil
	}
	program, err := peer.BuildJolt(ctx, o.Jolt, dir)
	return append(drivers, driver{"Jolt", program, o.Patience}), err
}
