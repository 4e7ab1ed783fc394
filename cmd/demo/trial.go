package main

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"

	"github.com/fulcrum/fulcrum/internal/scenes"
	"github.com/fulcrum/fulcrum/world"
)

// A trial is one run of a scene, as fast as the machine goes, on frames of a made-up length.
type trial struct {
	scene                scenes.Scene
	options              scenes.Options
	seconds, fps, jitter float64
	step                 func(elapsed float64) error // nil: the world's own
}

// result is what a trial came to.
type result struct {
	Scene    string  `json:"scene"`
	Naive    bool    `json:"naive"`
	Count    int     `json:"count,omitempty"`
	FPS      float64 `json:"fps"`
	Clock    string  `json:"clock"`
	Kernel   string  `json:"kernel"`
	Workers  int     `json:"workers"`
	Frames   int     `json:"frames"`
	Substeps int     `json:"substeps"`

	Simulated float64 `json:"simulated_seconds"`
	Dropped   float64 `json:"dropped_seconds"`
	Mean      float64 `json:"ms_per_frame"`
	Worst     float64 `json:"worst_frame_ms"`

	Figures []figure `json:"figures"`
	Error   string   `json:"error,omitempty"` // why it ended early
}

// play steps in until the trial's time has passed, calling afterFrame with the share
// that is done. If it is stopped early, it returns the result so far beside the error.
func (t trial) play(ctx context.Context, in *scenes.Instance, afterFrame func(done float64) error) (result, error) {
	r := result{
		Scene: t.scene.Name, Naive: t.options.Naive, Count: in.Options.Count, FPS: t.fps,
		Clock: describeClock(in.Clock()), Kernel: world.Kernel(), Workers: in.Workers(),
	}
	if t.step == nil {
		t.step = in.Step
	}
	random := rand.New(rand.NewPCG(t.options.Seed, 0))
	err := ctx.Err()
	// Time is counted in frames, so that steady ones add up exactly. The last is cut
	// short if need be, so that every frame rate ends at the same moment.
	total := float64(t.seconds * t.fps)
	for passed := 0.0; passed < total*(1-1e-12) && err == nil; {
		length := min(1+float64(t.jitter*(float64(2*float64(random.Float64()))-1)), total-passed)
		began, checking := time.Now(), in.Checking()
		err = t.step(length / t.fps)
		ms := float64(time.Since(began)-(in.Checking()-checking)) / float64(time.Millisecond)

		passed += length
		r.Frames++
		r.Substeps += in.Stats().Substeps
		r.Mean += (ms - r.Mean) / float64(r.Frames)
		r.Worst = max(r.Worst, ms)
		err = cmp.Or(err, afterFrame(passed/total), ctx.Err())
	}
	r.Simulated, r.Dropped = in.Time(), in.Stats().TotalDropped
	for _, f := range in.Outcome() {
		r.Figures = append(r.Figures, figure{f})
	}
	if err != nil {
		r.Error = err.Error()
	}
	return r, err
}
