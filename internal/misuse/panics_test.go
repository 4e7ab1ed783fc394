package misuse

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

var errOops = errors.New("oops")

// panicOf returns what a frame of four substeps panics with.
func panicOf(t *testing.T, w *world.World) (failure *schedule.PanicError) {
	t.Helper()
	defer func() {
		value := recover()
		require.IsType(t, failure, value)
		failure = value.(*schedule.PanicError)
	}()
	_ = w.Advance(4)
	return nil
}

func TestPanicOnAWorkerReachesTheCallerAndNamesTheSystem(t *testing.T) {
	for _, phase := range append(sim.Hooks(), schedule.Physics) {
		w := sim.New(t, world.Config{Workers: 2})
		bodies := w.SpawnBatch(10_000, c.Body{}, c.Velocity{X: 1})
		query := ecs.NewQuery1[c.Velocity](w)
		var thrown atomic.Bool
		sim.Hook(w, phase, func(*schedule.Tick) {
			query.ParallelTables(func(rows ecs.Table1[c.Velocity]) {
				// The caller takes the first rows, and waits there, so it is the other worker that panics.
				for rows.Entities[0] == bodies[0] && !thrown.Load() {
					runtime.Gosched()
				}
				if !thrown.Swap(true) {
					panic(errOops)
				}
			})
		})
		failure := panicOf(t, w)
		assert.Equal(t, errOops, failure.Value, "whichever goroutine it was on")
		assert.ErrorContains(t, failure, fmt.Sprintf("system %q panicked in %[1]v", phase))
		assert.ErrorContains(t, failure, "panics_test.go", "the worker's stack")

		before := sim.Position(w, bodies[0]).X
		require.NoError(t, w.Advance(240))
		assert.InDelta(t, before+1, sim.Position(w, bodies[0]).X, 1e-9)
	}
}

// A force of 240 N on 1 kg gives 1 m/s a substep, so the speed counts the substeps in which it has acted.
func TestForcesOfALostFrameAreLostWithIt(t *testing.T) {
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		for _, test := range []struct {
			push, fail schedule.Phase
			substeps   float64
		}{
			{schedule.PrePhysics, schedule.PrePhysics, 0}, {schedule.PrePhysics, schedule.Substep, 0}, {schedule.PrePhysics, schedule.Physics, 0},
			{schedule.Substep, schedule.Substep, 0}, {schedule.Substep, schedule.Physics, 0}, {schedule.Substep, schedule.PostSubstep, 1},
			{schedule.PostSubstep, schedule.PostSubstep, 1}, {schedule.PostPhysics, schedule.PostPhysics, 10},
		} {
			w := form.World(t, nil)
			e := form.Spawn(w, 1)
			sim.Hook(w, test.push, func(t *schedule.Tick) {
				if t.Frame == 0 {
					ecs.Get[c.Force](t, e).X += 240
				}
			})
			failing, fail := schedule.System{Name: "failing"}, func(*schedule.Tick) { panic(errOops) }
			*[]*func(*schedule.Tick){&failing.PrePhysics, &failing.Substep, &failing.Physics, &failing.PostSubstep, &failing.PostPhysics}[test.fail] = fail
			if test.fail == schedule.Physics {
				failing.Before = []string{"motion", "rigid"}
			}
			w.Add(failing)
			require.ErrorIs(t, panicOf(t, w), errOops)
			require.NoError(t, w.Remove("failing"))
			require.NoError(t, w.Advance(10))
			assert.InDelta(t, test.substeps, sim.Velocity(w, e).X, 1e-5, "pushed in %v, failed in %v", test.push, test.fail)
		}
	})
}

func TestSteppingIsRefusedInsideAFrameAndAfterClose(t *testing.T) {
	pacing := schedule.Pacing{MaxFPS: math.Inf(1)}
	steps := func(w *world.World) []error { return []error{w.Step(0.1), w.Advance(1), w.Run(t.Context(), pacing)} }
	for _, phase := range append(sim.Hooks(), schedule.Physics) {
		w := sim.New(t, world.Config{Workers: 2})
		sim.Hook(w, phase, func(*schedule.Tick) {
			for _, err := range steps(w) {
				assert.ErrorContains(t, err, "inside a hook; call it between frames")
			}
		})
		require.NoError(t, w.Advance(1))
		assert.Equal(t, sim.Dt, w.Time())
		w.Close()
		for _, err := range steps(w) {
			assert.ErrorContains(t, err, "has been closed")
		}
	}

	w, frames := sim.New(t, world.Config{}), 0
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	sim.Hook(w, schedule.PostPhysics, func(*schedule.Tick) {
		w.Close()
		frames++
		if frames > 1 {
			cancel()
		}
	})
	assert.ErrorContains(t, w.Run(ctx, pacing), "has been closed")
	assert.Equal(t, 1, frames)
}
