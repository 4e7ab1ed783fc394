package misuse

import (
	"fmt"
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
	"github.com/fulcrum/fulcrum/systems/ragdoll"
	"github.com/fulcrum/fulcrum/world"
)

// A fuse panics on one of the calls to it or, if it is stuck, on all from then on.
type fuse struct {
	calls int
	stuck bool
}

func (f *fuse) burn() {
	f.calls--
	if f.calls == 0 {
		if f.stuck {
			f.calls = 1
		}
		panic(errOops)
	}
}

type fusedPath struct {
	Fuse  *fuse `state:"shared,unhashed"`
	Drift space.Drift
}

func (p fusedPath) At(time float64) space.State {
	p.Fuse.burn()
	return p.Drift.At(time)
}

func (p fusedPath) Validate() error {
	p.Fuse.burn()
	return nil
}

// busyWorld has new contacts, shots, rebases, transfers, sleepers and faults in every substep.
func busyWorld(t *testing.T) *world.World {
	w := sim.New(t, sim.Earth())
	sim.Floor(w, c.Screened{})
	w.Spawn(sim.At(0, 0.1, 5), c.Emitter{Interval: sim.Dt / 2, Firing: true, Launch: geom.Vec3{Y: -100}})
	ecs.Set(w, physics.Root(w), c.Bubble{Focus: w.Spawn(c.Body{}, sim.Ball(0.5), sim.At(0, 9, 0), c.Velocity{X: 1}), MaxDistance: 1e-3})
	far := w.Spawn(c.Bubble{})
	ecs.NewReader[c.Contact](w, "never read")
	w.Add(schedule.System{Name: "busy", Before: []string{"chunks"}, Physics: func(t *schedule.Tick) {
		ground := physics.Absolute(t, physics.Root(t)).Position.Sub(space.Coord{}).Neg()
		t.Spawn(c.Body{}, crate, c.Position(ground.Add(geom.Vec3{X: float64(t.Step), Y: 0.5})))
		t.Spawn(c.Body{Mass: -1}, crate)
		t.Spawn(c.Joint{A: t.Spawn(c.Body{}, sim.At(0, 50, 0)), AnchorB: geom.Vec3{Y: 50}, BreakForce: 1e-3})
		_ = physics.Transfer(t, t.Spawn(c.Body{}), far)
	}})
	return w
}

// The engine calls a game's code in the middle of its own work. A panic there must leave the world as if the call had returned.
func TestAFrameIsFinishedBeforeACallbacksPanic(t *testing.T) {
	for name, install := range map[string]func(*world.World, *fuse){
		"a veto": func(w *world.World, f *fuse) {
			physics.SetVeto(w, func(physics.Candidate) bool { f.burn(); return false })
		},
		"an attractor's path": func(w *world.World, f *fuse) {
			w.Spawn(c.Attractor{GM: 1, Path: space.Surface{Center: fusedPath{Fuse: f}, Position: geom.Vec3{Y: -99}}})
		},
		"a bubble's path": func(w *world.World, f *fuse) {
			in := c.In{Bubble: w.Spawn()}
			ecs.Set(w, in.Bubble, c.Bubble{Path: fusedPath{Fuse: f}, Focus: w.Spawn(in, c.Body{}, c.Velocity{X: 1}), MaxDistance: 1e-3})
		},
		"OnRebase": func(w *world.World, f *fuse) {
			physics.OnRebase(w, func(*c.Body, c.Rebased) { f.burn() })
			physics.OnRebase(w, func(b *c.Force, _ c.Rebased) { b.Z++; f.burn() })
		},
		"OnRebaseEvent": func(w *world.World, f *fuse) {
			physics.OnRebaseEvent(w, func(e *c.Contact) ecs.Entity { return e.Bubble }, func(e *c.Contact, _ c.Rebased) { e.Speed++; f.burn() })
		},
		"OnTransfer":            func(w *world.World, f *fuse) { physics.OnTransfer(w, func(*c.Body, c.Transferred) { f.burn() }) },
		"OnAdd":                 func(w *world.World, f *fuse) { ecs.OnAdd(w, func(ecs.Entity, *c.Projectile) { f.burn() }) },
		"OnRemove":              func(w *world.World, f *fuse) { ecs.OnRemove(w, func(ecs.Entity, *c.Projectile) { f.burn() }) },
		"an observer of faults": func(w *world.World, f *fuse) { ecs.OnAdd(w, func(ecs.Entity, *c.Fault) { f.burn() }) },
		"an observer of homes":  func(w *world.World, f *fuse) { ecs.OnAdd(w, func(ecs.Entity, *c.In) { f.burn() }) },
		"an observer of joints": func(w *world.World, f *fuse) { ecs.OnRemove(w, func(ecs.Entity, *c.Joint) { f.burn() }) },
		"a filter, after the bodies have moved": func(w *world.World, f *fuse) {
			w.Add(schedule.System{Name: "late", After: []string{"rigid"}, Before: []string{"rebase"}, Physics: func(t *schedule.Tick) {
				physics.Closest(t, physics.Vicinity{Radius: 100, Filter: physics.Filter{Accept: func(ecs.Entity) bool { f.burn(); return true }}})
			}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, f := busyWorld(t), new(fuse)
			install(w, f)
			_ = w.Advance(4) // it has bad data
			start := w.Snapshot(nil)
			hashes := func(frame func()) (after, later uint64) {
				require.NoError(t, w.Restore(start))
				frame()
				after, *f = w.Hash(), fuse{}
				_ = w.Advance(4)
				return after, w.Hash()
			}
			var calls int
			after, later := hashes(func() {
				*f = fuse{}
				_ = w.Advance(4)
				calls = -f.calls
			})
			require.Greater(t, calls, 1)
			for call := 1; call <= calls; call += 1 + calls/20 {
				for _, stuck := range []bool{false, true} {
					gotAfter, gotLater := hashes(func() {
						*f = fuse{call, stuck}
						assert.ErrorIs(t, panicOf(t, w), errOops)
					})
					require.Equal(t, [2]uint64{after, later}, [2]uint64{gotAfter, gotLater}, "call %d, stuck: %v", call, stuck)
				}
			}
			require.NoError(t, attempt(func() { demandFiniteMotion(w); componentsAgreeWithBodies(w) }))
		})
	}
}

func TestACallbacksPanicNamesWhereItHappened(t *testing.T) {
	w, f := busyWorld(t), &fuse{calls: 2, stuck: true}
	physics.OnTransfer(w, func(*c.Body, c.Transferred) { f.burn() })
	failure := panicOf(t, w)
	assert.ErrorContains(t, failure, `system "busy" panicked in Physics, at step 1`)
	assert.ErrorContains(t, failure, "burn", "the stack")
	assert.Equal(t, uint64(4), w.Steps())
}

func TestATransferIsWholeOrNotBegunAtAPanic(t *testing.T) {
	for _, stepped := range []bool{false, true} {
		for call := 1; call < 12; call++ {
			w, f := sim.New(t, world.Config{}), new(fuse)
			path := func(x float64) space.Path {
				return fusedPath{f, space.Drift{Position: space.At(geom.Vec3{X: x}), Velocity: geom.Vec3{Y: x}}}
			}
			from, to := w.Spawn(c.Bubble{Path: path(10)}), w.Spawn(c.Bubble{Path: path(-30)})
			pair := w.SpawnBatch(2, c.Body{}, c.In{Bubble: from})
			w.Spawn(c.Joint{A: pair[0], B: pair[1]})
			physics.OnTransfer(w, func(*c.Body, c.Transferred) { f.burn() })
			ecs.OnRemove(w, func(ecs.Entity, *c.In) { f.burn() })
			if stepped {
				require.NoError(t, w.Advance(3))
			}
			want := physics.Absolute(w, pair[0])

			*f = fuse{call, true}
			require.PanicsWithValue(t, errOops, func() {
				_ = physics.Transfer(w, pair[0], to)
				w.Despawn(to)
			})
			*f = fuse{}
			require.Equal(t, physics.BubbleOf(w, pair[0]), physics.BubbleOf(w, pair[1]))
			for _, e := range pair {
				got := physics.Absolute(w, e)
				require.InDelta(t, 0, got.Position.Sub(want.Position).Len()+got.Velocity.Sub(want.Velocity).Len(), 1e-9, "call %d", call)
			}
			require.NoError(t, w.Advance(1))
		}
	}
}

func TestABodyOnRailsComesToLifeThoughItsPathHasPanicked(t *testing.T) {
	for call := 1; call < 8; call++ {
		t.Run(fmt.Sprint(call), func(t *testing.T) {
			w, f := sim.New(t, world.Config{}), new(fuse)
			ecs.Set(w, physics.Root(w), c.Bubble{Reach: 10})
			path := space.Drift{Position: space.At(geom.Vec3{X: 10.5}), Velocity: geom.Vec3{X: -100}}
			e := w.Spawn(c.Body{}, c.Rails{Path: fusedPath{f, path}})
			*f = fuse{call, true}
			require.ErrorIs(t, panicOf(t, w), errOops)
			*f = fuse{}
			require.NoError(t, w.Advance(4))
			require.False(t, ecs.Has[c.Rails](w, e))
			require.InDelta(t, 10.5-100*w.Time(), sim.Position(w, e).X, 1e-9)
		})
	}
}

func TestARagdollIsSpawnedWholeBeforeAnObserversPanic(t *testing.T) {
	w := sim.New(t, world.Config{})
	ecs.OnAdd(w, func(ecs.Entity, *c.Body) { panic(errOops) })
	skeleton := ragdoll.Humanoid(1.8, 75)
	require.PanicsWithValue(t, errOops, func() { _, _ = ragdoll.Spawn(w, skeleton, ragdoll.Start{}) })
	assert.Equal(t, 1, ecs.NewQuery1[ragdoll.Ragdoll](w).Count())
	assert.Equal(t, len(skeleton)-1, ecs.NewQuery1[c.Joint](w).Count())
}
