package rails_test

import (
	"math"
	"math/rand/v2"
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

// counted is a path that counts how often it is asked. Its game would never do that, but it shows the cost.
type counted struct {
	space.Path
	calls *int
}

func (p counted) At(time float64) space.State {
	*p.calls++
	return p.Path.At(time)
}

func TestBodyComesOffTheRailsAndGoesBack(t *testing.T) {
	w := sim.New(t, world.Config{})
	w.Spawn(components.Attractor{GM: sim.EarthGM})
	bubble := w.Spawn(components.Bubble{Path: sim.LowOrbit(400e3), Reach: 100})
	orbit := sim.LowOrbit(400e3)
	orbit.Position.Y, orbit.Velocity.Y = -300, 50
	rock := w.Spawn(components.Rails{Path: orbit}, components.Body{Mass: 7}, sim.Ball(1), components.CenterOfMass{X: 0.2}, components.Spin{Z: 0.5})
	events := sim.Events[components.Railed](w)
	sim.EachSubstep(w, func(tick *schedule.Tick) {
		got, turn := physics.Absolute(w, rock), geom.AxisAngle(geom.Vec3{Z: 1}, 0.5*tick.Time)
		require.Less(t, got.Position.Add(turn.Rotate(geom.Vec3{X: 0.2})).Sub(orbit.At(tick.Time).Position).Len(), 1e-5)
		require.Less(t, got.Rotation.Mul(turn.Inverse()).RotationVector().Len(), 1e-5)
		require.NotEqual(t, ecs.Has[components.Rails](w, rock), ecs.Has[components.Position](w, rock))
	})
	sim.Run(t, w, 6)
	hit, _ := physics.Raycast(w, physics.Ray{Bubble: bubble, Origin: geom.Vec3{X: 10}, Direction: geom.Vec3{X: -1}, Length: 20})
	assert.Equal(t, rock, hit.Entity)
	assert.Equal(t, 7.0, ecs.Get[components.Body](w, rock).Mass)
	sim.Run(t, w, 6)

	got := events()
	require.Len(t, got, 2)
	assert.True(t, !got[0].On && got[1].On && got[0].Bubble == bubble)
	assert.InDelta(t, 4, got[0].Time, 2*sim.Dt)
	assert.InDelta(t, 9, got[1].Time, 2*sim.Dt)
}

func TestEachBodyWakesInTheSubstepThatItComesNear(t *testing.T) {
	const reach = 30
	w, random := sim.New(t, world.Config{}), rand.New(rand.NewPCG(5, 6))
	around := func(size float64) geom.Vec3 {
		return geom.Vec3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}.Scale(size)
	}
	paths := map[ecs.Entity]space.Path{}
	for i := range 700 {
		path := []space.Path{
			space.Drift{Position: space.At(around(80))}, space.Drift{Position: space.At(around(80)), Velocity: around(20), Acceleration: around(10)},
			space.Orbit{GM: 1e5, Position: around(80), Velocity: around(10)}, space.Circle{Position: around(80), Spin: around(1)},
			space.Oscillation{Center: space.Drift{Position: space.At(around(80))}, Amplitude: around(50), Period: 2},
			space.Offset{Base: space.Surface{Spin: around(1)}, Motion: space.Drift{Position: space.At(around(80))}},
			space.SpinUp{Position: around(80), Axis: around(1), SpinRate: 0.5},
		}[i%7]
		paths[w.Spawn(components.Rails{Path: path}, components.Body{})] = path
	}
	for step := range 720 {
		if step%180 == 0 {
			ecs.Set(w, physics.Root(w), components.Bubble{Reach: reach, Path: space.Drift{Position: space.At(around(40)), Velocity: around(30), Epoch: w.Time()}})
		}
		require.NoError(t, w.Advance(1))
		origin := physics.Absolute(w, physics.Root(w)).Position
		for e, path := range paths {
			near := path.At(w.Time()).Position.Sub(origin).Len() < reach
			if near == ecs.Has[components.Rails](w, e) {
				t.Fatalf("substep %d: %#v is near: %v", step, path, near)
			} else if near {
				delete(paths, e)
				w.Despawn(e)
			}
		}
	}
	assert.Less(t, len(paths), 650)
}

func TestFarEntitiesAreNotLookedAt(t *testing.T) {
	w, calls := sim.New(t, world.Config{}), 0
	ecs.Set(w, physics.Root(w), components.Bubble{Path: sim.LowOrbit(400e3), Reach: 1000})
	orbit := sim.LowOrbit(30000e3)
	far := w.SpawnBatch(1000, components.Rails{Path: counted{orbit, &calls}}, components.Body{}, sim.Ball(1))
	require.NoError(t, w.Advance(1))
	calls = 0
	assert.Zero(t, testing.AllocsPerRun(20, func() { _ = w.Advance(4) }))
	assert.Zero(t, calls)

	require.NoError(t, w.SetClock(schedule.Fixed{Dt: 1e5}))
	require.NoError(t, w.Advance(10))
	assert.Less(t, calls, 10*200, "a time warp looks at a bounded number")
	assert.Equal(t, orbit.At(w.Time()).Position, physics.Absolute(w, far[0]).Position)
}

func TestRestingBodyIsFoundWhereItWasLeft(t *testing.T) {
	w := sim.New(t, world.Config{})
	earth := w.Spawn(sim.SpinningEarth(nil))
	w.Spawn(components.Chunk{Shape: sim.Box(20, 1, 20).Shape, Planet: earth, Position: space.At(geom.Vec3{X: sim.EarthRadius - 1}), Rotation: sim.Equator(nil).Rotation})
	walker := w.Spawn(components.Body{Kinematic: true}, sim.At(0, 5, 0))
	ecs.Set(w, physics.Root(w), components.Bubble{Path: sim.Equator(nil), Reach: 50, Focus: walker, MaxDistance: 5})
	crate := w.Spawn(components.Body{}, sim.Box(0.5, 0.5, 0.5), sim.At(3, 0.5, 0), components.Coasts{})
	sim.Run(t, w, 2)
	for _, speed := range []float64{100, -100} {
		ecs.Get[components.Velocity](w, walker).X = speed
		sim.Run(t, w, 3)
		assert.Equal(t, speed > 0, ecs.Has[components.Rails](w, crate))
	}
	local := sim.Equator(nil).At(w.Time()).Local(physics.Absolute(w, crate))
	assert.Less(t, local.Position.Sub(space.At(geom.Vec3{X: 3, Y: 0.5})).Len(), 2e-3)
}

func TestOrbitOnRailsIsPatchedAtASphereOfInfluence(t *testing.T) {
	w := sim.New(t, world.Config{Clock: schedule.Fixed{Dt: 1}})
	earth := w.Spawn(components.Attractor{GM: sim.EarthGM})
	moon := w.Spawn(components.Attractor{GM: 4.9e12, Influence: 1e6, Path: space.Drift{Position: space.At(geom.Vec3{X: 3e8})}})
	orbit := space.Orbit{GM: sim.EarthGM, Position: geom.Vec3{X: 2.98e8, Y: 5e5}, Velocity: geom.Vec3{X: 9000}}
	probe, changes := w.Spawn(components.Rails{Path: orbit}), sim.Events[components.InfluenceChanged](w)
	require.NoError(t, w.Advance(400))
	got := changes()
	require.Len(t, got, 2)
	assert.Equal(t, []ecs.Entity{probe, earth, moon, earth}, []ecs.Entity{got[0].Entity, got[0].From, got[0].To, got[1].To})
	assert.InDelta(t, (2e6-math.Sqrt(0.75)*1e6)/9000, got[0].Time, 1.1)
	assert.Less(t, physics.Absolute(w, probe).Velocity.Y, -1000.0, "the moon has bent its path")
}

func TestGameCanPutABodyOnRailsAndTakeItOff(t *testing.T) {
	w := sim.New(t, world.Config{})
	a, b := w.Spawn(components.Body{Mass: 3}, sim.Ball(1)), w.Spawn(components.Body{}, sim.Ball(1), sim.At(5, 0, 0), components.Coasts{})
	joint := w.Spawn(components.Joint{A: b, AnchorB: geom.Vec3{X: 5}})
	sim.Run(t, w, 1)
	assert.False(t, ecs.Has[components.Rails](w, b), "it is jointed")
	ecs.Set(w, a, components.Rails{Path: space.Drift{Velocity: geom.Vec3{Y: 10}}})
	sim.Run(t, w, 1)
	assert.False(t, ecs.Has[components.Body](w, a))
	ecs.Remove[components.Rails](w, a)
	sim.Run(t, w, 1)
	assert.InDelta(t, 30, sim.Position(w, a).Y, 1e-9)
	assert.Equal(t, 3.0, ecs.Get[components.Body](w, a).Mass)

	ecs.Set(w, b, components.Rails{})
	require.ErrorContains(t, w.Advance(2), "on rails")
	w.Despawn(joint)
	w.Spawn(components.Rails{}, components.Projectile{})
	require.ErrorContains(t, w.Advance(2), "Rails cannot be on")
	type walker struct{}
	ecs.Brings[walker](w, components.Body{Kinematic: true})
	w.Spawn(components.Rails{}, walker{})
	require.ErrorContains(t, w.Advance(2), "brings a Position")
	require.NoError(t, w.Advance(2))
}
