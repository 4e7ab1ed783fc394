package main

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/fulcrum/fulcrum/benchmarks/internal/suite"
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/scenes"
)

// A lap is the result of one run. A peer's has only the first three.
type lap struct {
	ms      float64 // a frame
	bytes   float64 // of live heap at the end
	outcome []scenes.Figure

	entities int // those that have a place, which joints have not; or rays
	// These two are of the second half of the frames, by when a scene has settled.
	allocations float64 // a frame
	tail        float64 // the 99th-percentile frame over the median
}

func (l lap) figure(name string) (scenes.Figure, bool) {
	i := slices.IndexFunc(l.outcome, func(f scenes.Figure) bool { return f.Name == name })
	if i < 0 {
		return scenes.Figure{}, false
	}
	return l.outcome[i], true
}

// timeLap runs the case's frames on a fresh subject.
func timeLap(ctx context.Context, c suite.Case, workers int, start func(suite.Case, int) (suite.Subject, error)) (lap, error) {
	times, empty := make([]float64, c.Frames), liveHeap()
	s, err := start(c, workers)
	if err != nil {
		return lap{}, err
	}
	defer s.Close()
	if err := suite.Run(s, c.Warm); err != nil {
		return lap{}, err
	}
	runtime.GC()

	l := lap{entities: c.Count}
	var settled, last runtime.MemStats
	for i := range times {
		if i == c.Frames/2 {
			runtime.ReadMemStats(&settled)
		}
		began := time.Now()
		if err := cmp.Or(ctx.Err(), s.Step(suite.Frame)); err != nil {
			return lap{}, err
		}
		times[i] = 1000 * time.Since(began).Seconds()
		l.ms += times[i] / float64(c.Frames)
	}
	runtime.ReadMemStats(&last)

	steady := times[c.Frames/2:]
	l.allocations, l.tail = float64(last.Mallocs-settled.Mallocs)/float64(len(steady)), tail(steady)
	l.bytes, l.outcome = liveHeap()-empty, s.Outcome()
	if in, ok := s.(*scenes.Instance); ok {
		l.entities = ecs.Select(in, ecs.With[components.Position]()).Count()
	}
	return l, nil
}

// tail returns the 99th percentile over the median, both by nearest rank.
func tail(times []float64) float64 {
	slices.Sort(times)
	percentile := func(p int) float64 { return times[(len(times)*p+99)/100-1] }
	return percentile(99) / percentile(50)
}

func liveHeap() float64 {
	// What a cleanup holds is freed only by the collection after the one that runs it.
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
