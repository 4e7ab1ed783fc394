package fluid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/collide"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/fluid"
	"github.com/fulcrum/fulcrum/world"
)

var (
	up    = geom.Vec3{Y: 1}
	water = components.Fluid{Density: 1000}
)

func earth(t testing.TB, clock schedule.Clock) *world.World {
	return sim.New(t, world.Config{Gravity: up.Scale(-sim.G), Clock: clock, Workers: 1})
}

func sensor(s shape.Shape) components.Collider { return components.Collider{Shape: s, Sensor: true} }

func cube(half float64) shape.Box { return shape.Box{Half: geom.Vec3{X: half, Y: half, Z: half}} }

// sea spawns water whose top is at Y = 0.
func sea(w *world.World, more ...any) ecs.Entity {
	return w.Spawn(append([]any{sensor(cube(5000)), sim.At(0, -5000, 0), water}, more...)...)
}

func decades(r *ecs.Random, lo, hi float64) float64 { return lo * math.Pow(hi/lo, r.Float64()) }

func anyVector(r *ecs.Random) geom.Vec3 {
	return geom.Vec3{X: r.Between(-1, 1), Y: r.Between(-1, 1), Z: r.Between(-1, 1)}
}

func anySolid(t testing.TB, r *ecs.Random, kind uint64, size float64) shape.Shape {
	side := func() float64 { return size * r.Between(0.2, 0.6) }
	switch kind % 8 {
	case 0:
		return shape.Box{Half: geom.Vec3{X: side(), Y: side(), Z: side()}}
	case 1:
		return shape.Sphere{Radius: side()}
	case 2:
		return shape.Capsule{Radius: side() / 2, HalfHeight: side()}
	case 3:
		return shape.Cylinder{Radius: side(), HalfHeight: side()}
	case 4:
		return shape.Cone{Radius: side(), HalfHeight: side()}
	case 5:
		return shape.TaperedCapsule{TopRadius: side() / 3, BottomRadius: side() / 2, HalfHeight: side()}
	case 6:
		points := make([]geom.Vec3, 12)
		for i := range points {
			points[i] = anyVector(r).Scale(size / 2)
		}
		hull, err := shape.NewHull(points)
		require.NoError(t, err)
		return hull
	}
	compound, err := shape.NewCompound(
		shape.Part{Shape: shape.Sphere{Radius: side()}, Pose: geom.Pose{Position: geom.Vec3{X: 2 * size}}},
		shape.Part{Shape: anySolid(t, r, 0, size), Pose: geom.Pose{Position: geom.Vec3{X: size / 2}, Rotation: geom.FromRotationVector(anyVector(r))}})
	require.NoError(t, err)
	return compound
}

// shareUnder measures, by a grid of rays, how much of a body lies below the plane through the origin whose normal is given.
func shareUnder(t testing.TB, w *world.World, e ecs.Entity, normal geom.Vec3) float64 {
	const lines = 100
	collider, _ := ecs.Peek[components.Collider](w, e)
	solid, err := collide.Prepare(collider.Shape)
	require.NoError(t, err)
	var scratch collide.Queries
	placed, reach := collide.Placed{Solid: &solid, Pose: physics.CurrentPose(w, e)}, 1.01*solid.Outer()
	u, v := normal.Basis()
	u, v = u.Scale(0.8).AddScaled(v, 0.6), v.Scale(0.8).AddScaled(u, -0.6)
	var under, whole float64
	for k := range lines * lines {
		from := placed.Pose.Position.AddScaled(u, reach*(float64(k%lines)*2/lines-1)).AddScaled(v, reach*(float64(k/lines)*2/lines-1))
		if in, hit := scratch.Raycast(&placed, from.AddScaled(normal, -reach), normal.Scale(2*reach)); hit {
			out, _ := scratch.Raycast(&placed, from.AddScaled(normal, reach), normal.Scale(-2*reach))
			lo, hi := in.Point.Dot(normal), out.Point.Dot(normal)
			under, whole = under+min(hi, 0)-min(lo, 0), whole+hi-lo
		}
	}
	return under / whole
}

// settle steps a world until a body is asleep.
func settle(t testing.TB, w *world.World, e ecs.Entity, seconds float64) {
	t.Helper()
	require.NoError(t, w.Step(0.1))
	for end := w.Time() + seconds; !ecs.Has[components.Asleep](w, e); {
		require.NoError(t, w.Step(0.1))
		require.Less(t, w.Time(), end, "it is still awake, at %v and %v", sim.Velocity(w, e), sim.Spin(w, e))
	}
}

func TestAnySolidFloatsWithItsShareUnderAndSleeps(t *testing.T) {
	clocks := []schedule.Clock{nil, schedule.Variable{MaxDt: 0.1}, schedule.Fixed{Dt: 1.0 / 50}}
	for seed := range uint64(24) {
		r := &ecs.Random{State: seed}
		size, density, turn := decades(r, 0.02, 5), r.Between(100, 900), geom.FromRotationVector(anyVector(r).Scale(float64(seed%2*3)))
		if seed < 2 {
			size = 200
		}
		normal := turn.Rotate(up)
		w := sim.New(t, world.Config{Gravity: normal.Scale(-sim.G), Clock: clocks[seed%3], Workers: 1})
		sea(w, components.Rotation(turn), components.Position(normal.Scale(-5000)))
		form := anySolid(t, r, seed, size)
		e := w.Spawn(components.Body{}, components.Density(density), components.Collider{Shape: form},
			components.Position(normal.Scale(size*r.Between(-1, 1))), components.Rotation(geom.FromRotationVector(anyVector(r).Scale(3))))
		if seed%5 == 4 {
			ecs.Set(w, e, components.CenterOfMass(anyVector(r).Scale(size/5)))
		}
		settle(t, w, e, 5+40*math.Sqrt(size))
		share := shareUnder(t, w, e, normal)
		assert.InEpsilon(t, density/1000, share, 0.01, "seed %d", seed)
	}
}

func TestFlatBodyRightsItself(t *testing.T) {
	for _, density := range []float64{100, 500, 900} {
		w := earth(t, nil)
		sea(w)
		plank := w.Spawn(components.Body{}, components.Density(density), sim.Box(1, 0.05, 0.4), components.Rotation(geom.AxisAngle(geom.Vec3{X: 1}, 1.5)))
		settle(t, w, plank, 30)
		assert.InDelta(t, 1, math.Abs(sim.Rotation(w, plank).Rotate(up).Y), 1e-5)
	}
}

func TestFluidOfAnyShapeBuoysAlikeAndCountsOnce(t *testing.T) {
	tile := func(x, y float64) shape.Part {
		return shape.Part{Shape: cube(50), Pose: geom.Pose{Position: geom.Vec3{X: x, Y: y}}}
	}
	tiles, err := shape.NewCompound(tile(-50, -50), tile(50, -50), tile(20, -50.1))
	require.NoError(t, err)
	wedge, err := shape.NewHull([]geom.Vec3{{X: 50}, {X: -50, Z: 50}, {X: -50, Z: -50}, {Y: -50}})
	require.NoError(t, err)
	for name, parts := range map[string][]shape.Part{
		"adjacent": {tile(-50, -50), tile(50, -50)}, "overlapping": {tile(0, -50), tile(0, -50), tile(49.9, -50)},
		"compound": {{Shape: tiles}}, "hull": {{Shape: wedge}},
		"cylinder": {{Shape: shape.Cylinder{Radius: 3, HalfHeight: 2}, Pose: geom.Pose{Position: geom.Vec3{X: 1.5, Y: -2}}}},
		"cone":     {{Shape: shape.Cone{Radius: 9, HalfHeight: 5}, Pose: geom.Pose{Position: geom.Vec3{Y: -5}, Rotation: geom.Quat{X: 1}}}},
		"planet":   {{Shape: shape.Sphere{Radius: 1e5}, Pose: geom.Pose{Position: geom.Vec3{Y: -1e5}}}},
	} {
		w := earth(t, nil)
		for _, p := range parts {
			w.Spawn(sensor(p.Shape), components.Position(p.Pose.Position), components.Rotation(p.Pose.Rotation.Unit()), water)
		}
		raft := w.Spawn(components.Body{}, components.Density(300), sim.Box(0.5, 0.2, 0.5))
		settle(t, w, raft, 20)
		assert.InDelta(t, 0.2-0.4*0.3, sim.Position(w, raft).Y, 3e-4, name)
	}
}

func TestBodyFloatsBetweenOilAndWater(t *testing.T) {
	w := earth(t, nil)
	w.Spawn(sensor(cube(10)), components.Fluid{Density: 800})
	sea(w)
	e := w.Spawn(components.Body{}, components.Density(850), sim.Box(1, 0.2, 1))
	settle(t, w, e, 30)
	assert.InDelta(t, 0.2-0.4*0.25, sim.Position(w, e).Y, 1e-3)
}

func TestRaftBearsItsLoadUnderAnyClock(t *testing.T) {
	for name, clock := range sim.Clocks() {
		for _, isWelded := range []bool{false, true} {
			w := earth(t, clock)
			sea(w)
			raft := w.Spawn(components.Body{Mass: 40}, sim.Box(1, 0.15, 1))
			crate := w.Spawn(components.Body{Mass: 560}, sim.Box(0.3, 0.1, 0.3), sim.At(0, 0.25, 0))
			if isWelded {
				w.Spawn(physics.JointAt(w, crate, raft, geom.Vec3{}), components.Weld{})
			}
			settle(t, w, raft, 30)
			assert.InDelta(t, 0, sim.Position(w, raft).Y, 1e-3, "%s, welded: %t", name, isWelded)
		}
	}
}

func TestStoneSinksAndWeighsLessOnTheBottom(t *testing.T) {
	w := earth(t, nil)
	sea(w, components.Flow{X: 0.2})
	w.Spawn(sim.Box(100, 1, 100), sim.At(0, -4, 0))
	stone := w.Spawn(components.Body{Mass: 2500}, sim.Box(0.5, 0.5, 0.5))
	settle(t, w, stone, 10)
	pressing := 0.0
	for touch := range physics.Touches(w, stone) {
		pressing += touch.Force
	}
	assert.InEpsilon(t, 1500*sim.G, pressing, 0.01)
}

func TestCurrentCarriesABodyOfAnyDensityAndIsNeverOutrun(t *testing.T) {
	for _, density := range []float64{0.01, 1, 1000} {
		w := sim.New(t, world.Config{})
		w.Spawn(sensor(cube(1000)), water, components.Flow{X: 10})
		slow := w.Spawn(components.Body{}, components.Density(density), sim.Ball(0.05))
		fast := w.Spawn(components.Body{}, components.Density(density), sim.Box(0.05, 0.1, 0.2), sim.At(0, 5, 0), components.Velocity{X: 20})
		sim.EachSubstep(w, func(*schedule.Tick) {
			require.LessOrEqual(t, sim.Velocity(w, slow).X, 10+1e-9)
			require.GreaterOrEqual(t, sim.Velocity(w, fast).X, 10-1e-9)
		})
		sim.Run(t, w, 6)
		assert.InDelta(t, 10, sim.Velocity(w, slow).X, 1e-3)
		assert.InDelta(t, 10, sim.Velocity(w, fast).X, 1e-3)
	}
}

func TestSleeperWakesWhenTheWaterChanges(t *testing.T) {
	for name, change := range map[string]func(w *world.World, e ecs.Entity){
		"denser":    func(w *world.World, e ecs.Entity) { ecs.Get[components.Fluid](w, e).Density = 2000 },
		"raised":    func(w *world.World, e ecs.Entity) { ecs.Get[components.Position](w, e).Y += 0.3 },
		"drained":   func(w *world.World, e ecs.Entity) { ecs.Remove[components.Fluid](w, e) },
		"despawned": func(w *world.World, e ecs.Entity) { w.Despawn(e) },
		"flowing":   func(w *world.World, e ecs.Entity) { ecs.Set(w, e, components.Flow{X: 1}) },
		"rising":    func(w *world.World, e ecs.Entity) { ecs.Set(w, e, components.Velocity{Y: 0.2}) },
		"flooded":   func(w *world.World, _ ecs.Entity) { w.Spawn(sensor(cube(3)), water) },
		"rough": func(w *world.World, e ecs.Entity) {
			ecs.Set(w, e, components.Waves{{Amplitude: 0.3, Length: 30, Direction: geom.Vec3{X: 1}}})
		},
	} {
		w := earth(t, nil)
		pool, ball := sea(w, components.Body{Kinematic: true}), w.Spawn(components.Body{}, components.Density(500), sim.Ball(0.3))
		settle(t, w, ball, 2)
		change(w, pool)
		sim.Run(t, w, 1)
		assert.Greater(t, sim.Position(w, ball).Len(), 0.05, name)
	}
}

func TestCorkRidesWavesThatALongHullSpans(t *testing.T) {
	w, waves := earth(t, nil), components.Waves{{Amplitude: 0.4, Length: 20, Direction: geom.Vec3{X: 3}}}
	sea(w, waves)
	cork := w.Spawn(components.Body{}, components.Density(500), sim.Ball(0.05))
	barge := w.Spawn(components.Body{}, components.Density(500), sim.Box(40, 2, 6), sim.At(0, 0, 30))
	sim.Run(t, w, 2)
	sim.EachSubstep(w, func(tick *schedule.Tick) {
		at := sim.Position(w, cork)
		require.InDelta(t, fluid.Height(waves, at, tick.Time), at.Y, 0.02)
		require.InDelta(t, 0, sim.Position(w, barge).Y, 0.04)
	})
	sim.Run(t, w, 5)
}

func TestFloatingIsTheSameAfterARestoreAndOnAnyWorkers(t *testing.T) {
	build := func(workers int) *world.World {
		w, r := sim.New(t, world.Config{Gravity: up.Scale(-sim.G), Workers: workers, Clock: schedule.Fixed{Dt: 1.0 / 60}}), &ecs.Random{}
		sea(w, components.Waves{{Amplitude: 0.2, Length: 9, Direction: geom.Vec3{Z: 1}}})
		for i := range uint64(40) {
			w.Spawn(components.Body{}, components.Density(400), components.Collider{Shape: anySolid(t, r, i, 0.5)}, components.Position(anyVector(r).Scale(3)))
		}
		require.NoError(t, w.Advance(15))
		return w
	}
	one, many := build(1), build(3)
	saved := one.Snapshot(nil)
	require.NoError(t, one.Advance(7))
	require.NoError(t, one.Restore(saved))
	require.NoError(t, one.Advance(10))
	require.NoError(t, many.Advance(10))
	assert.Equal(t, one.Hash(), many.Hash())
}

func TestFloatingAllocatesNothing(t *testing.T) {
	w, r := earth(t, nil), &ecs.Random{}
	sea(w, components.Waves{{Amplitude: 0.02, Length: 9, Direction: geom.Vec3{Z: 1}}})
	for i := range uint64(8) {
		w.Spawn(components.Body{}, components.Density(400), components.Collider{Shape: anySolid(t, r, i, 0.5)}, sim.At(9*float64(i), 0, 0))
	}
	sim.Run(t, w, 2)
	assert.Zero(t, testing.AllocsPerRun(20, func() { _ = w.Advance(4) }))
}

func TestFluidThatFillsNothingIsAnError(t *testing.T) {
	for want, collider := range map[string]components.Collider{"set Collider.Sensor": sim.Ball(1), "no inside": sensor(sim.Grid(t, 1, 1, 1, 1))} {
		w := earth(t, nil)
		w.Spawn(collider, water)
		assert.ErrorContains(t, w.Advance(1), want)
	}
}

func TestTheChildrenOfABodyFloatItButHoldNoFluid(t *testing.T) {
	w := earth(t, nil)
	sea(w)
	raft := w.Spawn(components.Body{}, components.Density(400))
	for _, x := range []float64{-2, 2} {
		w.Spawn(components.Parent{Entity: raft, Local: geom.Pose{Position: geom.Vec3{X: x}}}, sim.Box(1, 0.25, 2))
	}
	sim.Run(t, w, 10)
	assert.InDelta(t, 0.25-0.4*0.5, sim.Position(w, raft).Y, 0.005)
	w.Spawn(components.Parent{Entity: raft}, sensor(cube(1)), water)
	assert.ErrorContains(t, w.Step(0.1), "Fluid cannot ride on a body")
	assert.NoError(t, w.Step(0.1), "it is reported once")
}
