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
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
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

// A fuse panics on one of the calls to it.
type fuse struct{ calls int }

func (f *fuse) burn() {
	if f.calls--; f.calls == 0 {
		panic(errOops)
	}
}

type fusedPath struct {
	Fuse *fuse `state:"shared"`
}

func (p fusedPath) At(float64) space.State {
	p.Fuse.burn()
	return space.State{}
}

// The engine calls a game's code in the middle of its own work. After a panic there the world must go on, and a restore must undo it all.
func TestWorldSurvivesAPanicInEachCallback(t *testing.T) {
	for name, install := range map[string]func(*world.World, *fuse){
		"a veto": func(w *world.World, f *fuse) {
			physics.SetVeto(w, func(physics.Candidate) bool { f.burn(); return false })
		},
		"a path": func(w *world.World, f *fuse) {
			w.Spawn(c.Attractor{GM: 1e-9, Path: fusedPath{f}}, c.Rails{Path: fusedPath{f}})
		},
		"OnRebase":              func(w *world.World, f *fuse) { physics.OnRebase(w, func(*c.Body, c.Rebased) { f.burn() }) },
		"OnTransfer":            func(w *world.World, f *fuse) { physics.OnTransfer(w, func(*c.Body, c.Transferred) { f.burn() }) },
		"OnAdd":                 func(w *world.World, f *fuse) { ecs.OnAdd(w, func(ecs.Entity, *c.Projectile) { f.burn() }) },
		"OnRemove":              func(w *world.World, f *fuse) { ecs.OnRemove(w, func(ecs.Entity, *c.Projectile) { f.burn() }) },
		"an observer of faults": func(w *world.World, f *fuse) { ecs.OnAdd(w, func(ecs.Entity, *c.Fault) { f.burn() }) },
		"a filter": func(w *world.World, f *fuse) {
			sim.Hook(w, schedule.PostSubstep, func(t *schedule.Tick) {
				physics.Closest(t, physics.Vicinity{Radius: 100, Filter: physics.Filter{Accept: func(ecs.Entity) bool { f.burn(); return true }}})
			})
		},
	} {
		for _, calls := range []int{1, 2, 3} {
			t.Run(fmt.Sprint(name, " ", calls), func(t *testing.T) {
				w, f := busyWorld(t), new(fuse)
				install(w, f)
				start := w.Snapshot(nil)
				_ = w.Advance(20) // it has bad data
				hash := w.Hash()
				for _, restore := range []bool{true, false} {
					require.NoError(t, w.Restore(start))
					f.calls = calls
					assert.ErrorIs(t, panicOf(t, w), errOops)
					if restore {
						require.NoError(t, w.Restore(start))
					}
					_ = w.Advance(20)
					assert.True(t, !restore || w.Hash() == hash)
					require.NoError(t, attempt(func() { demandFiniteMotion(w); componentsAgreeWithBodies(w) }))
				}
			})
		}
	}
}

// busyWorld has new contacts, shots, rebases, transfers and faults in every substep.
func busyWorld(t *testing.T) *world.World {
	w := sim.New(t, sim.Earth())
	sim.Floor(w, c.Screened{})
	w.Spawn(sim.At(0, 0.1, 5), c.Emitter{Interval: sim.Dt / 2, Firing: true, Launch: geom.Vec3{Y: -100}})
	ecs.Set(w, physics.Root(w), c.Bubble{Focus: w.Spawn(c.Body{}, sim.Ball(0.5), sim.At(0, 9, 0), c.Velocity{X: 1}), MaxDistance: 1e-3})
	far := w.Spawn(c.Bubble{})
	w.Add(schedule.System{Name: "busy", Substep: func(t *schedule.Tick) {
		ground := physics.Absolute(t, physics.Root(t)).Position.Sub(space.Coord{}).Neg()
		t.Spawn(c.Body{}, crate, c.Position(ground.Add(geom.Vec3{X: float64(t.Step), Y: 0.5})))
		t.Spawn(c.Body{Mass: -1}, crate)
		_ = physics.Transfer(t, t.Spawn(c.Body{}), far)
	}})
	return w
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
		if frames++; frames > 1 {
			cancel()
		}
	})
	assert.ErrorContains(t, w.Run(ctx, pacing), "has been closed")
	assert.Equal(t, 1, frames)
}
