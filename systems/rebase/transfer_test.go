package rebase_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

func requireSame(t *testing.T, want, got space.State, within float64) {
	t.Helper()
	require.Less(t, got.Position.Sub(want.Position).Len(), within, "position")
	require.Less(t, apart(got.Velocity, want.Velocity), within, "velocity")
	require.Less(t, got.Rotation.Mul(want.Rotation.Inverse()).RotationVector().Len(), within, "rotation")
	require.Less(t, apart(got.Spin, want.Spin), within, "spin")
}

// requireAlike compares jointed bodies that have fallen for some seconds in different bubbles.
// Those are stepped to first order in the gravity that they feel, which is none in orbit.
func requireAlike(t *testing.T, want, got space.State, seconds float64) {
	t.Helper()
	require.Less(t, got.Position.Sub(want.Position).Len(), sim.G*sim.Dt*seconds/2)
	got.Position = want.Position
	requireSame(t, want, got, 1e-3)
}

// overTheEquator returns a world with an orbiting bubble and a surface one, and in the first two bodies on a hinge.
func overTheEquator(t *testing.T) (w *world.World, orbit, surface ecs.Entity, craft []ecs.Entity) {
	w = sim.New(t, world.Config{})
	w.Spawn(sim.SpinningEarth(nil))
	orbit, surface = w.Spawn(components.Bubble{Path: sim.LowOrbit(200e3)}), w.Spawn(components.Bubble{Path: sim.Equator(nil)})
	in := components.In{Bubble: orbit}
	craft = []ecs.Entity{
		w.Spawn(components.Body{Mass: 10}, sim.Box(1, 0.5, 0.2), components.CenterOfMass{X: 0.3}, components.Velocity{X: 3}, components.Spin{Y: 0.4}, in),
		w.Spawn(components.Body{Mass: 5}, sim.Ball(0.5), sim.At(2, 0, 0), components.Velocity{X: 3}, in),
	}
	w.Spawn(components.Joint{A: craft[0], B: craft[1], AnchorA: geom.Vec3{X: 1}, AnchorB: geom.Vec3{X: -1}}, components.Hinge{Axis: geom.Vec3{Y: 1}})
	return w, orbit, surface, craft
}

func TestTransferKeepsAbsoluteStateAndNothingStreaks(t *testing.T) {
	w, orbit, surface, craft := overTheEquator(t)
	eye, sent := physics.Eye{Bubble: orbit}, sim.Events[components.Transferred](w)
	for _, to := range []ecs.Entity{surface, orbit, surface, orbit} {
		for range 20 {
			from := physics.Seen(w, eye, craft[1]).Position
			require.NoError(t, w.Step(0.011))
			require.Less(t, apart(from, physics.Seen(w, eye, craft[1]).Position), 4*0.011, "it goes at 3 m/s past the eye")
		}
		before := []space.State{physics.Absolute(w, craft[0]), physics.Absolute(w, craft[1])}
		drawn := []geom.Pose{physics.Seen(w, eye, craft[0]), physics.Seen(w, eye, craft[1])}
		require.NoError(t, physics.Transfer(w, craft[1], to))
		assert.Len(t, sent(), 2)
		for i, e := range craft {
			assert.Equal(t, to, physics.BubbleOf(w, e))
			requireSame(t, before[i], physics.Absolute(w, e), 1e-6)
			moved := drawn[i].Relative(physics.Seen(w, eye, e))
			assert.Less(t, moved.Position.Len()+moved.Rotation.RotationVector().Len(), 1e-4)
		}
	}
}

func TestTransferWorksInEveryHookAndLoop(t *testing.T) {
	run := func(hook string) []space.State {
		w, _, _, craft := overTheEquator(t)
		bodies, done := ecs.NewQuery1[components.Body](w), false
		leave := func(tick *schedule.Tick) {
			if tick.Step < 8 || done {
				return
			}
			var to ecs.Entity
			bodies.Each(func(e ecs.Entity, _ *components.Body) {
				if !done {
					to, done = tick.Spawn(components.Bubble{Path: sim.Equator(nil)}), true
				}
				require.NoError(t, physics.Transfer(tick, e, to))
			})
			require.Equal(t, to, physics.BubbleOf(w, craft[0]))
		}
		s := map[string]schedule.System{
			"PrePhysics": {PrePhysics: leave}, "Substep": {Substep: leave}, "Physics": {Physics: leave},
			"PostSubstep": {PostSubstep: leave}, "PostPhysics": {PostPhysics: leave}, "never": {Substep: func(*schedule.Tick) {}},
		}[hook]
		s.Name = "leave"
		w.Add(s)
		sim.Steady(60).RunUntil(t, w, 0.5)
		return []space.State{physics.Absolute(w, craft[0]), physics.Absolute(w, craft[1])}
	}
	want := run("never")
	for _, hook := range []string{"PrePhysics", "Substep", "Physics", "PostSubstep", "PostPhysics"} {
		for i, got := range run(hook) {
			requireAlike(t, want[i], got, 0.5)
		}
	}
}

// The other bubble stands still too, so that its ground is the same and the twin that stays is the answer.
func TestTransferTakesAnchorsForcesAndTargetsAlong(t *testing.T) {
	run := func(transfer bool) (states []space.State) {
		w := sim.New(t, sim.Earth())
		physics.OnTransfer(w, func(s *smoke, t components.Transferred) { s.Position = t.Point(s.Position) })
		to := w.Spawn(components.Bubble{Path: space.Offset{Motion: space.Drift{Position: space.At(geom.Vec3{X: 500})}, Rotation: geom.AxisAngle(geom.Vec3{X: 1, Y: 2}, 2)}})
		cast := []ecs.Entity{
			w.Spawn(components.Body{}, components.Spring{Anchor: geom.Vec3{X: 1}, Stiffness: 20}, smoke{Position: geom.Vec3{X: 500}}),
			w.Spawn(components.Body{Mass: 1}, sim.Box(0.5, 0.1, 0.1), sim.At(0.5, 0, 5)),
			w.Spawn(components.Body{Mass: 1}, sim.Ball(0.5), sim.At(0, 0, 10)),
			w.Spawn(components.Body{Kinematic: true}, sim.Ball(0.5), sim.At(0, 0, 15), components.Target{Position: geom.Vec3{Z: 15}}),
			w.Spawn(components.Seesaw{Axis: geom.Vec3{Z: 1}, Speed: 2, Spring: 3}, sim.Box(2, 0.1, 1), sim.At(0, 0, 20)),
		}
		w.Spawn(components.Joint{A: cast[1], AnchorA: geom.Vec3{X: -0.5}, AnchorB: geom.Vec3{Z: 5}}, components.Hinge{Axis: geom.Vec3{Z: 1}})
		w.Add(schedule.System{Name: "leave", Substep: func(tick *schedule.Tick) {
			for i := 0; transfer && tick.Step == 30 && i < len(cast); i++ {
				require.NoError(t, physics.Transfer(tick, cast[i], to))
			}
		}})
		*ecs.Get[components.Force](w, cast[2]), *ecs.Get[components.Torque](w, cast[2]) = components.Force{X: 30}, components.Torque{Y: 1}
		ecs.Get[components.Target](w, cast[3]).Position.X = 3
		require.NoError(t, w.Step(0.2))
		require.NoError(t, w.Step(0.2))
		for _, e := range cast {
			states = append(states, physics.Absolute(w, e))
		}
		assert.Equal(t, transfer, ecs.Get[smoke](w, cast[0]).Position.Len() < 1e-9)
		return states
	}
	want := run(false)
	for i, got := range run(true) {
		requireSame(t, want[i], got, 2e-3)
	}
}

func TestTransferRefusesWhatItCannotDo(t *testing.T) {
	w := sim.New(t, world.Config{})
	body, bubble, dead := w.Spawn(components.Body{}), w.Spawn(components.Bubble{}), w.Spawn()
	w.Despawn(dead)
	require.ErrorContains(t, physics.Transfer(w, dead, bubble), "is dead")
	require.ErrorContains(t, physics.Transfer(w, bubble, physics.Root(w)), "is a bubble")
	require.ErrorContains(t, physics.Transfer(w, w.Spawn(components.Rails{}), bubble), "on rails")
	require.ErrorContains(t, physics.Transfer(w, body, dead), "has no Bubble")
	require.ErrorContains(t, physics.Transfer(w, body, body), "has no Bubble")
	bad := w.Spawn(components.Bubble{Path: space.Orbit{}})
	require.ErrorContains(t, physics.Transfer(w, body, bad), "Orbit.GM")
	w.Despawn(bad)
	bodies := ecs.NewQuery1[components.Body](w)
	bodies.Parallel(func(e ecs.Entity, _ *components.Body) {
		assert.ErrorContains(t, physics.Transfer(w, e, bubble), "parallel loop")
	})
	bodies.Each(func(e ecs.Entity, _ *components.Body) {
		assert.NoError(t, physics.Transfer(w, e, w.Spawn(sim.At(0, 0, 0))))
	})
	require.ErrorContains(t, w.Advance(1), "has no Bubble")
	assert.Equal(t, physics.Root(w), physics.BubbleOf(w, body))
}

func TestBodiesOutliveTheirBubble(t *testing.T) {
	for name, end := range map[string]func(*world.World, ecs.Entity){
		"despawned": (*world.World).Despawn,
		"removed":   func(w *world.World, bubble ecs.Entity) { ecs.Remove[components.Bubble](w, bubble) },
		"with all":  func(w *world.World, _ ecs.Entity) { w.DespawnAll(ecs.With[components.Bubble]()) },
	} {
		t.Run(name, func(t *testing.T) {
			w, orbit, _, craft := overTheEquator(t)
			twin, _, _, stayed := overTheEquator(t)
			for _, compare := range []func(want, got space.State){
				func(want, got space.State) { requireSame(t, want, got, 1e-6) },
				func(want, got space.State) { requireAlike(t, want, got, 0.5) },
			} {
				sim.Run(t, w, 0.5)
				sim.Run(t, twin, 0.5)
				if ecs.Has[components.Bubble](w, orbit) {
					end(w, orbit)
				}
				for i, e := range craft {
					assert.Equal(t, physics.Root(w), physics.BubbleOf(w, e))
					compare(physics.Absolute(twin, stayed[i]), physics.Absolute(w, e))
				}
			}
		})
	}
}
