// Package benchmarks sets the scenes at their benchmark sizes, and holds the baselines.
//
//	go test -run - -bench Scene -benchtime 1x ./benchmarks
//	go test -run - -bench 'Each|TenBodies|Rays' ./benchmarks
//	go run ./benchmarks/compare --jolt PREFIX
package benchmarks

import (
	"fmt"

	"github.com/fulcrum/fulcrum/internal/scenes"
)

// Frame is the length of a frame, in seconds: four substeps of the default clock.
const Frame = 1.0 / 60

// A Case is a scene at its benchmark size.
type Case struct {
	Name, Scene  string
	Count        int
	Warm, Frames int    // Frames are timed, after Warm that are not
	Quality      string // the scene's figure that shows whether speed was bought with accuracy
	Jolt         bool   // the Jolt driver has the scene
	Baseline     string // what [Case.StartBaseline] gives; empty: nothing
}

// The baselines.
const (
	fusedLoop  = "fused loop"
	awakeAlone = "awake alone"
)

// Cases returns the benchmarks.
func Cases() []Case {
	return []Case{
		{Name: "pyramids", Scene: "pyramids", Count: 14 * 14, Warm: 20, Frames: 100, Quality: "top cube's height", Jolt: true},
		{Name: "marbles", Scene: "marbles", Count: 25 * 25 * 16, Frames: 300, Quality: "mean height", Jolt: true},
		{Name: "net", Scene: "net", Count: 100 * 100, Warm: 20, Frames: 100, Quality: "lowest row", Jolt: true},
		{Name: "flight", Scene: "flight", Count: 100_000, Warm: 5, Frames: 30, Quality: "height", Jolt: true},
		{Name: "swarm", Scene: "swarm", Count: 100_000, Warm: 5, Frames: 60, Quality: "share of energy left", Baseline: fusedLoop},
		{Name: "swarm-million", Scene: "swarm", Count: 1_000_000, Warm: 2, Frames: 10, Quality: "share of energy left", Baseline: fusedLoop},
		{Name: "barrage", Scene: "barrage", Count: 100_000, Warm: 10, Frames: 30, Quality: "under the ground"},
		{Name: "city", Scene: "city", Count: 1_000_000, Warm: 60, Frames: 300, Quality: "height of those awake", Jolt: true, Baseline: awakeAlone},
	}
}

// A Subject is something that can be timed frame by frame.
type Subject interface {
	Step(elapsed float64) error
	Outcome() []scenes.Figure
	Close()
}

// Start builds the case's scene.
func (c Case) Start(workers int) (*scenes.Instance, error) {
	scene, ok := scenes.Find(c.Scene)
	if !ok {
		return nil, fmt.Errorf("there is no scene %q", c.Scene)
	}
	return scene.Build(scenes.Options{Count: c.Count, Workers: workers})
}

// StartBaseline builds what the case is measured against. The fused loop has one thread, whatever workers is.
func (c Case) StartBaseline(workers int) (Subject, error) {
	switch c.Baseline {
	case fusedLoop:
		in, err := c.Start(1)
		if err != nil {
			return nil, err
		}
		defer in.Close()
		return newFusedSwarm(in), nil
	case awakeAlone:
		c.Count = min(c.Count, 111) // the least city with a hundred awake: their blocks, and eleven sleepers
		return c.Start(workers)
	}
	return nil, fmt.Errorf("%s has no baseline", c.Name)
}

// Run steps s through that many frames.
func Run(s Subject, frames int) error {
	for range frames {
		if err := s.Step(Frame); err != nil {
			return err
		}
	}
	return nil
}
