package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/fulcrum/fulcrum/benchmarks"
	"github.com/fulcrum/fulcrum/benchmarks/jolt"
	"github.com/fulcrum/fulcrum/internal/scenes"
)

// A lap is the result of one run.
type lap struct {
	ms      float64 // a frame
	quality scenes.Figure
}

// An entrant is one way of running a case.
type entrant struct {
	name string
	run  func(context.Context) (lap, error)
	best lap
}

// entrantsOf returns Fulcrum, and then whatever there is to compare it with.
func entrantsOf(c benchmarks.Case, workers int, driver jolt.Driver) []entrant {
	entrants := []entrant{{name: "Fulcrum", run: timed(c, func() (benchmarks.Subject, error) { return c.Start(workers) })}}
	if c.Baseline != "" {
		entrants = append(entrants, entrant{name: c.Baseline, run: timed(c, func() (benchmarks.Subject, error) { return c.StartBaseline(workers) })})
	}
	if c.Jolt && driver != "" {
		entrants = append(entrants, entrant{name: "Jolt", run: func(ctx context.Context) (l lap, err error) {
			l.ms, l.quality.Value, err = driver.Run(ctx, c, workers)
			return l, err
		}})
	}
	return entrants
}

// timed returns a run of the case's frames on a fresh subject.
func timed(c benchmarks.Case, start func() (benchmarks.Subject, error)) func(context.Context) (lap, error) {
	return func(ctx context.Context) (lap, error) {
		s, err := start()
		if err != nil {
			return lap{}, err
		}
		defer s.Close()
		if err := benchmarks.Run(s, c.Warm); err != nil {
			return lap{}, err
		}
		runtime.GC()
		began := time.Now()
		for range c.Frames {
			if err := cmp.Or(ctx.Err(), s.Step(benchmarks.Frame)); err != nil {
				return lap{}, err
			}
		}
		ms := 1000 * time.Since(began).Seconds() / float64(c.Frames)
		for _, f := range s.Outcome() {
			if f.Name == c.Quality {
				return lap{ms, f}, nil
			}
		}
		return lap{}, fmt.Errorf("the scene has no figure %q", c.Quality)
	}
}

// race runs the entrants in turn, so that a machine's slow spell falls on all of them, and keeps the best of each.
func race(ctx context.Context, entrants []entrant, repeats int) error {
	for round := range repeats {
		for i := range entrants {
			e := &entrants[i]
			l, err := e.run(ctx)
			if err != nil {
				return err
			}
			if round == 0 || l.ms < e.best.ms {
				e.best = l
			}
		}
	}
	return nil
}
