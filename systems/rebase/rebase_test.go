package rebase_test

import (
	"slices"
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

func limit(w *world.World, focus ecs.Entity, distance, speed float64) {
	b := ecs.Get[components.Bubble](w, physics.Root(w))
	b.Focus, b.MaxDistance, b.MaxSpeed = focus, distance, speed
}

func place(w *world.World, e ecs.Entity) geom.Vec3 {
	return physics.Absolute(w, e).Position.Sub(space.Coord{})
}

func apart(a, b geom.Vec3) float64 { return a.Sub(b).Len() }

func TestPuckCrossesTheEarthsRadiusOnIce(t *testing.T) {
	const way, speed, seconds = 6371e3, 6371e3 / 100, 100
	w := sim.New(t, sim.Earth())
	w.Spawn(sim.Box(way, 1, 10), sim.At(way/2, -1, 0), components.Material{})
	puck := w.Spawn(components.Body{Mass: 0.17}, sim.Box(0.04, 0.0125, 0.04), sim.At(0, 0.0125, 0), components.Velocity{X: speed}, components.Material{})
	limit(w, puck, 1000, 0)
	rebases := sim.Events[components.Rebased](w)
	var shifted geom.Vec3
	last := 0.0
	sim.EachSubstep(w, func(*schedule.Tick) {
		p, events := sim.Position(w, puck), rebases()
		if jumped := p.X < last; p.Len() > 1000 || jumped != (len(events) == 1) || len(events) > 1 {
			t.Fatalf("at %v, after %v, with events %v", p, last, events)
		}
		last = p.X
		if len(events) == 1 {
			shifted = shifted.Add(events[0].Shift)
		}
	})
	sim.Run(t, w, seconds)
	assert.Less(t, apart(place(w, puck), geom.Vec3{X: way, Y: 0.0125}), 1e-3)
	assert.Less(t, apart(shifted.Add(sim.Position(w, puck)), place(w, puck)), 1e-6)
	assert.IsType(t, space.Drift{}, ecs.Get[components.Bubble](w, physics.Root(w)).Path)
}

func TestPuckWithFrictionStopsWhereAnUnrebasedOneDoes(t *testing.T) {
	const way, speed = 6371e3, 254840.0
	const braking = speed * speed / (2 * way) // for 50 s
	stop := func(distance, fastest float64, more ...any) geom.Vec3 {
		w := sim.New(t, world.Config{})
		puck := w.Spawn(append(more, components.Body{Mass: 1}, components.Velocity{X: speed}, components.Friction{Dry: braking})...)
		limit(w, puck, distance, fastest)
		sim.EachSubstep(w, func(*schedule.Tick) {
			if distance > 0 && (sim.Position(w, puck).Len() > distance || sim.Velocity(w, puck).Len() > fastest) {
				t.Fatalf("past the limits at %v s", w.Time())
			}
		})
		sim.Run(t, w, 51)
		assert.Less(t, physics.Absolute(w, puck).Velocity.Len(), 1e-9)
		return place(w, puck)
	}
	assert.InEpsilon(t, way, stop(0, 0).X, 1e-4)
	assert.Less(t, apart(stop(0, 0), stop(1000, 100)), 1e-3)
	assert.Less(t, apart(stop(0, 0, sim.Ball(0.04)), stop(1000, 100, sim.Ball(0.04))), 1e-3)
}

func TestPuckSlidingOnRoughIceStopsWhereAnUnrebasedOneDoes(t *testing.T) {
	stop := func(distance, speed float64) geom.Vec3 {
		w := sim.New(t, world.Config{Gravity: geom.Vec3{Y: -sim.G}})
		sim.Floor(w, components.Material{Friction: 0.3})
		puck := w.Spawn(components.Body{Mass: 0.17}, sim.Box(0.04, 0.0125, 0.04), sim.At(0, 0.0125, 0), components.Velocity{X: 30}, components.Material{Friction: 0.3})
		limit(w, puck, distance, speed)
		sim.Run(t, w, 12)
		assert.True(t, ecs.Has[components.Asleep](w, puck))
		return place(w, puck)
	}
	assert.InEpsilon(t, 30*30/(2*0.3*sim.G), stop(0, 0).X, 0.01)
	assert.Less(t, apart(stop(0, 0), stop(5, 2)), 1e-3)
}

// A twin world that is never rebased says where everything should be, on each kind of path.
func TestRebasingDisturbsNothing(t *testing.T) {
	for name, path := range map[string]space.Path{
		"rest":         nil,
		"accelerating": &space.Drift{Position: space.At(geom.Vec3{X: sim.Pluto}), Acceleration: geom.Vec3{Y: 3}},
		"turning":      space.SpinUp{Position: geom.Vec3{X: 20}, Axis: geom.Vec3{Y: 1}, Spin: 0.2, SpinRate: 0.05},
		"offset":       space.Offset{Base: sim.Equator(nil), Rotation: geom.AxisAngle(geom.Vec3{Z: 1}, 1)},
		"the game's":   struct{ space.Path }{space.Oscillation{Amplitude: geom.Vec3{Z: 2}, Period: 3}},
	} {
		t.Run(name, func(t *testing.T) {
			run := func(distance, speed float64) (states []space.State, rebases int) {
				w := sim.New(t, sim.Earth())
				ecs.Get[components.Bubble](w, physics.Root(w)).Path = path
				events := sim.Events[components.Rebased](w)
				cast := []ecs.Entity{
					w.Spawn(components.Body{}, components.Velocity{X: 40, Z: 3}),
					w.Spawn(components.Body{}, sim.At(1, 2, 3), components.Spring{Anchor: geom.Vec3{X: 2}, Stiffness: 100}),
					w.Spawn(components.Body{Mass: 1}, sim.Ball(0.1), sim.At(1, 2, 9), components.Spring{Anchor: geom.Vec3{Z: 9}, Stiffness: 50, Damping: 1}),
					w.Spawn(components.Projectile{Drag: components.G7, Ballistic: 300}, sim.At(0, 50, 0), components.Velocity{X: 300, Y: 20}),
					w.Spawn(components.Body{Mass: 1}, sim.Ball(0.1), sim.At(1, 0, -9)),
					w.Spawn(sim.Box(1, 1, 1), sim.At(0, 0, 30)),
					w.Spawn(sim.At(4, 5, 6)),
				}
				w.Spawn(components.Joint{A: cast[4], AnchorA: geom.Vec3{X: -1}, AnchorB: geom.Vec3{Z: -9}})
				limit(w, cast[0], distance, speed)
				sim.Run(t, w, 2)
				for _, e := range cast {
					states = append(states, physics.Absolute(w, e))
				}
				if offset, ok := ecs.Get[components.Bubble](w, physics.Root(w)).Path.(space.Offset); ok {
					_, nested := offset.Base.(space.Offset)
					assert.False(t, nested)
				}
				return states, len(events())
			}
			want, _ := run(0, 0)
			got, rebases := run(0.5, 2)
			assert.Greater(t, rebases, 5)
			for i := range want {
				assert.Less(t, got[i].Position.Sub(want[i].Position).Len(), 1e-4, "entity %d", i)
				assert.Less(t, apart(got[i].Velocity, want[i].Velocity), 1e-3, "entity %d", i)
			}
		})
	}
}

func TestPoseIsEvenThroughRebases(t *testing.T) {
	for _, rate := range sim.Rates() {
		w := sim.New(t, world.Config{})
		cast := []ecs.Entity{
			w.Spawn(components.Body{}, components.Velocity{X: 100}), w.Spawn(components.Body{}, sim.Ball(1), sim.At(0, 5, 0), components.Velocity{X: 70}),
			w.Spawn(components.Projectile{}, sim.At(0, 10, 0), components.Velocity{X: -30}), w.Spawn(sim.Ball(1), sim.At(0, 15, 0)), w.Spawn(sim.At(0, 20, 0)),
		}
		limit(w, cast[0], 3, 0)
		w.Add(schedule.System{Name: "boost", Substep: func(tick *schedule.Tick) {
			if tick.Step == 120 {
				limit(w, cast[0], 3, 1)
			}
		}})
		for elapsed := 0.0; elapsed < 1; {
			frame := rate.Next()
			require.NoError(t, w.Step(frame))
			elapsed += frame
			if elapsed < 2*sim.Dt {
				continue
			}
			still := physics.Pose(w, cast[3]).Position
			for i, speed := range [...]float64{100, 70, -30, 0, 0} {
				want := geom.Vec3{X: speed * (elapsed - sim.Dt), Y: float64(5*i - 15)}
				require.Less(t, apart(physics.Pose(w, cast[i]).Position.Sub(still), want), 1e-9, "%s, entity %d", rate.Name, i)
			}
		}
	}
}

func stack(w *world.World, at geom.Vec3, in components.In) (boxes []ecs.Entity) {
	w.Spawn(sim.Box(20, 1, 20), components.Position(at.Add(geom.Vec3{Y: -1})), in)
	for i := range 5 {
		boxes = append(boxes, w.Spawn(components.Body{}, sim.Box(0.5, 0.5, 0.5), components.Position(at.Add(geom.Vec3{X: 0.03 * float64(i), Y: 0.5 + 1.01*float64(i)})), in))
	}
	return boxes
}

func TestSleepingStackSleepsThroughARebase(t *testing.T) {
	for name, path := range map[string]space.Path{"rest": nil, "turning": space.Surface{Spin: geom.Vec3{Y: 0.1}}} {
		w := sim.New(t, world.Config{Gravity: geom.Vec3{Y: -sim.G}})
		ecs.Get[components.Bubble](w, physics.Root(w)).Path = path
		boxes, contacts, rebases := stack(w, geom.Vec3{}, components.In{}), sim.Events[components.Contact](w), sim.Events[components.Rebased](w)
		sim.Run(t, w, 3)
		require.NotEmpty(t, contacts())
		gap := sim.Position(w, boxes[4]).Sub(sim.Position(w, boxes[0]))
		limit(w, w.Spawn(components.Body{}, sim.At(5000, 100, 0), components.Velocity{X: 7700}), 100, 10)
		sim.EachSubstep(w, func(*schedule.Tick) {
			for _, box := range boxes {
				require.True(t, ecs.Has[components.Asleep](w, box), name)
			}
		})
		sim.Run(t, w, 2)
		assert.NotEmpty(t, rebases())
		assert.Empty(t, contacts())
		assert.Less(t, apart(gap, sim.Position(w, boxes[4]).Sub(sim.Position(w, boxes[0]))), 1e-6)
		hit, _ := physics.Raycast(w, physics.Ray{Origin: sim.Position(w, boxes[4]).Add(geom.Vec3{Y: 5}), Direction: geom.Vec3{Y: -1}, Length: 10})
		assert.Equal(t, boxes[4], hit.Entity)
	}
}

func TestStackAndPendulumMoveAlikeAnywhere(t *testing.T) {
	run := func(at geom.Vec3, origin space.Path) (trace []geom.Vec3) {
		w := sim.New(t, sim.Earth())
		var in components.In
		if origin != nil {
			in.Bubble = w.Spawn(components.Bubble{Path: origin})
		}
		cast := append(stack(w, at, in), w.Spawn(components.Body{}, sim.Ball(0.1), components.Position(at.Add(geom.Vec3{X: 6, Y: 3})), in))
		w.Spawn(components.Joint{A: cast[5], AnchorA: geom.Vec3{X: -1}, AnchorB: at.Add(geom.Vec3{X: 5, Y: 3})})
		sim.EachSubstep(w, func(*schedule.Tick) {
			for _, e := range cast {
				trace = append(trace, sim.Position(w, e).Sub(at))
			}
		})
		sim.Run(t, w, 10)
		return trace
	}
	home := run(geom.Vec3{}, nil)
	for i, p := range run(geom.Vec3{X: 6371e3}, nil) {
		require.Less(t, apart(p, home[i]), 1e-3)
	}
	for _, distance := range []float64{sim.Pluto, 50000 * sim.LightYear} {
		assert.True(t, slices.Equal(home, run(geom.Vec3{}, space.Drift{Position: space.At(geom.Vec3{X: distance, Z: -distance / 3})})))
	}
}

func TestJointCarriesTheSameForceAtAnySpeed(t *testing.T) {
	const want = 1 * 5 * 5 * 0.5 // m·ω²·r
	var still []float64
	for _, speed := range []float64{0, 7700, 300e3} {
		for _, fastest := range []float64{0, 100} {
			w := sim.New(t, world.Config{})
			puck := func(side float64) ecs.Entity {
				return w.Spawn(components.Body{Mass: 1}, sim.Ball(0.1), sim.At(0.5*side, 0, 0), components.Velocity{X: speed, Z: -2.5 * side}, components.Spin{Y: 5})
			}
			a, b := puck(1), puck(-1)
			joint := w.Spawn(components.Joint{A: a, B: b, AnchorA: geom.Vec3{X: -0.5}, AnchorB: geom.Vec3{X: 0.5}, BreakForce: 2 * want})
			limit(w, a, 0, fastest)
			var forces []float64
			sim.EachSubstep(w, func(*schedule.Tick) {
				require.True(t, w.Alive(joint))
				forces = append(forces, ecs.Get[components.Joint](w, joint).Force)
			})
			sim.Run(t, w, 10)
			if still == nil {
				still = forces
			}
			assert.InEpsilon(t, want, forces[60], 0.01)
			for i := 1; i < len(forces); i++ {
				require.InEpsilon(t, still[i], forces[i], 0.01, "%v m/s, limit %v, substep %d", speed, fastest, i)
			}
		}
	}
}

type smoke struct{ Position, Velocity geom.Vec3 }

func TestGamesOwnComponentsAreShiftedOnlyInTheirBubble(t *testing.T) {
	w := sim.New(t, world.Config{})
	physics.OnRebase(w, func(s *smoke, r components.Rebased) {
		s.Position, s.Velocity = s.Position.Sub(r.Shift), s.Velocity.Sub(r.Boost)
	})
	here, there := w.Spawn(smoke{}), w.Spawn(smoke{}, components.In{Bubble: w.Spawn(components.Bubble{})})
	limit(w, w.Spawn(components.Body{}, sim.At(0, 50, 0), components.Velocity{X: 240}), 10, 10)
	require.NoError(t, w.Advance(1))
	assert.Equal(t, smoke{geom.Vec3{X: -1, Y: -50}, geom.Vec3{X: -240}}, *ecs.Get[smoke](w, here))
	assert.Zero(t, *ecs.Get[smoke](w, there))
}

func TestWritingAPathTakesTheBodiesAlong(t *testing.T) {
	w := sim.New(t, world.Config{})
	ball := w.Spawn(components.Body{}, sim.Ball(1), components.Velocity{X: 1})
	sim.Run(t, w, 1)
	ecs.Get[components.Bubble](w, physics.Root(w)).Path = space.Drift{Position: space.At(geom.Vec3{Y: 1e6})}
	sim.Run(t, w, 1)
	assert.Less(t, apart(place(w, ball), geom.Vec3{X: 2, Y: 1e6}), 1e-9)
}
