package rebase_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

func TestBodiesInOrbitFollowKepler(t *testing.T) {
	w := sim.New(t, world.Config{Clock: schedule.Fixed{Dt: 0.1}})
	w.Spawn(components.Attractor{GM: sim.EarthGM})
	orbit := sim.LowOrbit(400e3)
	bubble, rebases := w.Spawn(components.Bubble{Path: orbit}), sim.Events[components.Rebased](w)
	in := components.In{Bubble: bubble}
	centre := []ecs.Entity{w.Spawn(components.Body{}, in), w.Spawn(components.Body{}, sim.Ball(1), in)}
	ecs.Set(w, bubble, components.Bubble{Path: orbit, Focus: centre[1], MaxDistance: 1, MaxSpeed: 0.01})
	offsets := []geom.Vec3{{X: 100}, {Z: -100}, {Y: 100}}
	var neighbours []ecs.Entity
	for _, offset := range offsets {
		neighbours = append(neighbours, w.Spawn(components.Body{}, components.Position(offset), in), w.Spawn(components.Projectile{}, components.Position(offset), components.Layers{}, in))
	}
	neighbours = append(neighbours, w.Spawn(components.Body{}, sim.Ball(1), components.Position(offsets[0]), in))
	for w.Time() < orbit.Period() {
		require.NoError(t, w.Advance(500))
		for _, e := range centre {
			require.Less(t, sim.Position(w, e).Len(), 1e-3)
		}
		for i, e := range neighbours {
			own := orbit
			own.Position = own.Position.Add(offsets[i/2%3])
			want := own.At(w.Time()).Position.Sub(orbit.At(w.Time()).Position)
			require.Less(t, apart(sim.Position(w, e), want), 1e-3*want.Len(), "neighbour %d at %v s", i, w.Time())
		}
	}
	assert.Empty(t, rebases())
}

func TestOrbitingBubbleGoesOntoItsFocusesOrbit(t *testing.T) {
	w := sim.New(t, world.Config{})
	centre := space.Drift{Position: space.At(geom.Vec3{X: sim.Pluto}), Velocity: geom.Vec3{Z: 4700}}
	w.Spawn(components.Attractor{GM: sim.EarthGM, Path: centre})
	orbit := sim.LowOrbit(400e3)
	orbit.Center = centre
	craft, buoy := w.Spawn(components.Body{}, components.Velocity{Z: -30}), w.Spawn(components.Body{}, sim.Ball(1))
	ecs.Set(w, physics.Root(w), components.Bubble{Path: orbit, Focus: craft, MaxDistance: 100})
	rebases := sim.Events[components.Rebased](w)
	sim.Run(t, w, 60)

	assert.Len(t, rebases(), 1)
	assert.Less(t, sim.Position(w, craft).Len(), 1e-6)
	assert.Less(t, physics.Absolute(w, buoy).Position.Sub(orbit.At(60).Position).Len(), 1e-5)
	orbit.Velocity.Z -= 30
	assert.Less(t, physics.Absolute(w, craft).Position.Sub(orbit.At(60).Position).Len(), 1e-5)
}

func TestBubbleChangesOrbitAtTheEdgeOfASphereOfInfluence(t *testing.T) {
	const moonGM, distance = 4.9048695e12, 384400e3
	w := sim.New(t, world.Config{Clock: schedule.Fixed{Dt: 1}})
	moon := w.Spawn(components.Attractor{GM: moonGM, Path: space.Drift{Position: space.At(geom.Vec3{X: distance})}})
	earth := w.Spawn(components.Attractor{GM: sim.EarthGM})
	craft, changes := w.Spawn(components.Body{}), sim.Events[components.InfluenceChanged](w)
	start := space.Orbit{GM: sim.EarthGM, Position: geom.Vec3{X: distance - 67e6}, Velocity: geom.Vec3{X: 1000, Y: 1}}
	ecs.Set(w, physics.Root(w), components.Bubble{Path: start, Focus: craft, MaxDistance: 1e5})
	var events []components.InfluenceChanged
	for events == nil && w.Time() < 2000 {
		require.NoError(t, w.Advance(1))
		events = changes()
	}
	require.Equal(t, []components.InfluenceChanged{{Entity: physics.Root(w), From: earth, To: moon, Time: w.Time()}}, events)
	assert.InEpsilon(t, 66.1e6, distance-place(w, craft).X, 0.002) // the published radius
	assert.Equal(t, moonGM, ecs.Get[components.Bubble](w, physics.Root(w)).Path.(space.Orbit).GM)
	dominant, _ := physics.Dominant(w, physics.Absolute(w, craft).Position)
	assert.Equal(t, moon, dominant)

	// Turning back just inside the edge changes nothing until it is well outside.
	ecs.Get[components.Velocity](w, craft).X = -1100
	require.NoError(t, w.Advance(100))
	assert.Empty(t, changes())
	require.NoError(t, w.Advance(8000))
	assert.Len(t, changes(), 1)
}

func TestSecondAppleRecedesSteadily(t *testing.T) {
	w := sim.New(t, sim.Earth())
	first := w.Spawn(components.Body{})
	ecs.Set(w, physics.Root(w), components.Bubble{Path: space.Drift{Acceleration: geom.Vec3{Y: -sim.G}}})
	sim.Run(t, w, 1)
	branch := w.Spawn(components.Bubble{})
	second := w.Spawn(components.Body{}, sim.Ball(0.04), components.In{Bubble: branch})
	require.NoError(t, physics.Transfer(w, second, physics.Root(w)))
	for seconds := 1.0; seconds <= 10; seconds++ {
		sim.Run(t, w, 1)
		assert.Zero(t, sim.Position(w, first))
		assert.InDelta(t, 9.81, sim.Velocity(w, second).Y, 1e-9)
		assert.InDelta(t, 9.81*(seconds+0.5), sim.Position(w, second).Y, 1e-9)
	}
}

func onTheEquator(t *testing.T) *world.World {
	w := sim.New(t, world.Config{})
	w.Spawn(sim.SpinningEarth(nil))
	ecs.Get[components.Bubble](w, physics.Root(w)).Path = sim.Equator(nil)
	origin := physics.Absolute(w, physics.Root(w))
	require.Less(t, apart(origin.Rotation.Rotate(geom.Vec3{X: 1}), origin.Velocity.Unit()), 1e-12, "X is east")
	return w
}

func TestDroppedBallLandsToTheEast(t *testing.T) {
	w := onTheEquator(t)
	sim.Floor(w)
	contacts, impacts := sim.Events[components.Contact](w), sim.Events[components.Impact](w)
	w.Spawn(components.Body{}, sim.Ball(0.1), sim.At(0, 100.1, 0))
	w.Spawn(components.Projectile{}, sim.At(0, 100, 5))
	sim.Run(t, w, 5)
	assert.InDelta(t, 0.022, contacts()[0].Point.X, 0.001)
	assert.InDelta(t, 0.022, impacts()[0].Point.X, 0.001)
}

func TestCrateSleepsAndBallBouncesOnASpinningPlanet(t *testing.T) {
	w := onTheEquator(t)
	sim.Floor(w)
	crate := w.Spawn(components.Body{}, sim.Box(0.5, 0.5, 0.5), sim.At(5, 0.5, 0))
	ball := w.Spawn(components.Body{}, sim.Ball(0.1), sim.At(0, 2, 0), components.Material{Friction: 0.6, Restitution: 0.8})
	sim.EachSubstep(w, func(*schedule.Tick) {
		p := sim.Position(w, ball)
		require.True(t, p.Y <= 2 && p.Y > 0.09 && math.Hypot(p.X, p.Z) < 0.01, "the ball is at %v", p)
	})
	sim.Run(t, w, 20)
	assert.True(t, ecs.Has[components.Asleep](w, crate))
	assert.Less(t, apart(sim.Position(w, crate), geom.Vec3{X: 5, Y: 0.5}), 2e-3)
}

func TestGravityAtTheEquatorIsTrueOrApparent(t *testing.T) {
	w := onTheEquator(t)
	const r = sim.EarthRadius + 1000
	point, pull := geom.Vec3{Y: 1000}, sim.EarthGM/(r*r)
	for range 2 {
		assert.Less(t, apart(physics.GravityAt(w, ecs.Entity{}, point), geom.Vec3{Y: -pull}), 1e-9)
		assert.Less(t, apart(physics.ApparentGravityAt(w, ecs.Entity{}, point), geom.Vec3{Y: sim.EarthSpin*sim.EarthSpin*r - pull}), 1e-9)
		// Neither changes when the origin sets off over the ground.
		mark := w.Spawn(components.Position(point))
		limit(w, w.Spawn(components.Body{}, sim.At(900, 0, 0), components.Velocity{X: 500}), 10, 10)
		sim.Run(t, w, 0.1)
		point = sim.Position(w, mark)
	}
}

func TestFreeBodyGoesStraightThroughTurningAxes(t *testing.T) {
	for _, rate := range []float64{0, 0.1} {
		w := sim.New(t, world.Config{})
		ecs.Get[components.Bubble](w, physics.Root(w)).Path = space.SpinUp{Axis: geom.Vec3{Y: 1}, Spin: 1, SpinRate: rate}
		velocity := components.Velocity{X: 1, Y: 0.5, Z: 2}
		cast := []ecs.Entity{
			w.Spawn(components.Body{}, sim.Ball(0.5), sim.At(10, 0, 0), velocity, components.Spin{X: 2, Z: 1}),
			w.Spawn(components.Body{}, sim.Box(1, 0.2, 0.5), sim.At(10, 5, 0), velocity, components.Spin{Y: 2}),
			w.Spawn(components.Body{}, sim.At(10, 10, 0), velocity), w.Spawn(components.Projectile{}, sim.At(10, 15, 0), velocity),
		}
		var starts []space.State
		for _, e := range cast {
			starts = append(starts, physics.Absolute(w, e))
		}
		for range 10 {
			sim.Run(t, w, 1)
			for i, e := range cast {
				now, want := physics.Absolute(w, e), starts[i].Position.Sub(space.Coord{}).AddScaled(starts[i].Velocity, w.Time())
				assert.Less(t, apart(place(w, e), want), 1e-3*math.Hypot(want.X, want.Z))
				if i < 2 {
					assert.Less(t, apart(now.Spin, starts[i].Spin), 1e-9)
				}
			}
		}
	}
}

func TestBadSpaceIsAnErrorAndLosesNoBody(t *testing.T) {
	past := space.At(geom.Vec3{X: 2 * space.Range})
	for want, bad := range map[string]any{
		"Attractor.GM is 0":       components.Attractor{},
		"Attractor.GM is -1":      components.Attractor{GM: -1},
		"Attractor.Ceiling":       components.Attractor{GM: 1, Ceiling: -1},
		"Orbit.GM is 0":           components.Bubble{Path: space.Orbit{Position: geom.Vec3{X: 1}}},
		"away from the centre":    components.Bubble{Path: space.Orbit{GM: 1}},
		"998,000 light years":     components.Bubble{Path: space.Drift{Position: past}},
		"Bubble.Reach":            components.Bubble{Auto: true},
		"Bubble.Path gives":       components.Bubble{Path: space.Drift{Velocity: geom.Vec3{X: space.Range}}},
		"Attractor.Path gives":    components.Attractor{GM: 1e-9, Path: space.Drift{Velocity: geom.Vec3{X: space.Range}}},
		"Rails.Path is not valid": components.Rails{Path: space.Orbit{GM: -1}},
		"Chunk.Position":          components.Chunk{Shape: shape.Sphere{Radius: 1}, Position: past},
		"Chunk.Shape":             components.Chunk{},
	} {
		w := sim.New(t, world.Config{})
		entity := w.Spawn(bad)
		bystander, inside := w.Spawn(components.Body{}, sim.Ball(1), sim.At(0, 1, 0), components.Velocity{X: 1}), w.Spawn(components.Body{})
		if _, ok := bad.(components.Bubble); ok {
			inside = w.Spawn(components.Body{}, sim.Ball(1), components.In{Bubble: entity})
		}
		var failure *schedule.EntityError
		err := w.Advance(480)
		require.ErrorContains(t, err, want)
		require.ErrorAs(t, err, &failure)
		assert.Equal(t, entity, failure.Entity)
		require.NoError(t, w.Advance(240), want)
		assert.Less(t, apart(sim.Position(w, bystander), geom.Vec3{X: 3, Y: 1}), 1e-6, want)
		assert.True(t, w.Alive(inside) && sim.Position(w, inside).IsFinite())
	}
}
