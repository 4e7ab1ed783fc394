package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// hollowCube returns a closed mesh that reaches half from its origin along each axis.
func hollowCube(t *testing.T, half float64) *shape.Mesh {
	t.Helper()
	var triangles [][3]int
	for _, q := range [][4]int{{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}} {
		triangles = append(triangles, [3]int{q[0], q[1], q[2]}, [3]int{q[0], q[2], q[3]})
	}
	mesh, err := shape.NewMesh(newSlab(t, 0, geom.Vec3{X: half, Y: half, Z: half}).corners, triangles)
	require.NoError(t, err)
	return mesh
}

// The walls press on it with up to ten times its weight, and slap it flat at several metres a second.
func TestThinPlateStaysInsideATurningMesh(t *testing.T) {
	for seed := range *cases {
		dice := ecs.Random{State: uint64(seed+1) * 0x9e3779b97f4a7c15}
		between := func(lo, hi float64) float64 { return lo * math.Pow(hi/lo, dice.Float64()) }
		size, thickness := between(0.01, 0.2), between(0.0003, 0.003)
		half := max(between(0.3, 5), 4*size)
		plate := newSlab(t, seed%2, geom.Vec3{X: size, Y: thickness / 2, Z: size * between(0.2, 1)}).shape
		if seed%3 == 0 {
			plate = shape.Cylinder{Radius: size, HalfHeight: thickness / 2}
		}
		w := sim.New(t, sim.Earth())
		drum := w.Spawn(components.Body{Kinematic: true}, components.Collider{Shape: hollowCube(t, half)},
			components.Spin(anyVector(&dice).Unit().Scale(math.Sqrt(between(1, 10)*sim.G/half))))
		e := w.Spawn(components.Body{}, components.Collider{Shape: plate}, sim.At(half*(dice.Float64()-0.5), thickness/2-half, half*(dice.Float64()-0.5)))
		farthest := 0.0
		sim.EachSubstep(w, func(*schedule.Tick) {
			at := sim.Rotation(w, drum).Unrotate(sim.Position(w, e)).Abs()
			farthest = max(farthest, at.X, at.Y, at.Z)
		})
		sim.Run(t, w, 2)
		assert.Less(t, farthest, half, "seed %d", seed)
		w.Close()
	}
}

// In the frame that turns with it, a centrifuge is a floor under a gravity of ω²r.
func TestCrateSinksNoDeeperIntoACentrifugeThanIntoAFloorUnderTheSameLoad(t *testing.T) {
	for seed := range *cases / 4 {
		dice := ecs.Random{State: uint64(seed+1) * 0x9e3779b97f4a7c15}
		between := func(lo, hi float64) float64 { return lo * math.Pow(hi/lo, dice.Float64()) }
		size, load := between(0.02, 1), between(1, 10)*sim.G
		radius := size * between(10, 100)
		depth := func(rate, gravity float64) float64 {
			config := sim.Earth()
			config.Gravity.Y = -gravity
			w, spin := sim.New(t, config), geom.Vec3{Z: rate}
			defer w.Close()
			drum := w.Spawn(components.Body{Kinematic: true}, components.Collider{Shape: hollowCube(t, radius+size)}, components.Spin(spin))
			e := w.Spawn(components.Body{}, sim.Box(size, size, size), sim.At(0, -radius, 0), components.Velocity{X: rate * radius}, components.Spin(spin))
			sim.Run(t, w, 1)
			return -sim.Rotation(w, drum).Unrotate(sim.Position(w, e)).Y - radius
		}
		assert.InDelta(t, depth(0, load), depth(math.Sqrt(load/radius), 0), 0.0003, "seed %d", seed)
	}
}

// tumbleIn fills a cube with some slabs that start apart, and returns them. They are thrown at a speed, over a velocity that they have in common.
func tumbleIn(t *testing.T, w *world.World, dice *ecs.Random, half, speed float64, common geom.Vec3, count int, more ...any) (slabs []ecs.Entity) {
	t.Helper()
	for i := range count {
		place := geom.Vec3{X: float64(i%3 - 1), Y: float64(i/9 - 1), Z: float64(i/3%3 - 1)}.Scale(0.5 * half)
		s := newSlab(t, i%3, geom.Vec3{X: 1, Y: math.Pow(0.05, dice.Float64()) / 2, Z: math.Pow(0.2, dice.Float64())}.Scale(0.12*half))
		slabs = append(slabs, w.Spawn(append(more[:len(more):len(more)], components.Body{Mass: 1}, components.Collider{Shape: s.shape}, components.Position(place),
			components.Rotation(geom.FromRotationVector(anyVector(dice).Scale(2))), components.Velocity(common.AddScaled(anyVector(dice).Unit(), speed)))...))
	}
	return slabs
}

// The scenery goes no faster than a fall through the drum, so nothing should be much faster than the two together.
func TestBouncyHeapStaysCalmOnSceneryThatMoves(t *testing.T) {
	eachCase(t, func(t *testing.T, i int, draw func(usual, lo, hi float64) float64) {
		w, dice, half := sim.New(t, sim.Earth()), ecs.Random{State: uint64(i+1) * 0x9e3779b97f4a7c15}, draw(1, 0.2, 3)
		fall, velocity := math.Sqrt(4*sim.G*half), geom.Vec3{}
		drum := w.Spawn(components.Body{Kinematic: true}, components.Collider{Shape: hollowCube(t, half)})
		switch pace := fall * draw(0.2, 0.01, 0.3); i % 4 {
		case 1:
			velocity.X = 10 * pace
			ecs.Set(w, drum, components.Velocity(velocity))
		case 2:
			ecs.Set(w, drum, components.SurfaceVelocity{X: pace})
		default:
			ecs.Set(w, drum, components.Spin{Z: pace / half})
		}
		slabs := tumbleIn(t, w, &dice, half, 0, velocity, int(draw(18, 6, 27)), components.Material{Friction: draw(0.6, 0.3, 1), Restitution: draw(0.1, 0.01, 0.5)})
		fastest := 0.0
		sim.EachSubstep(w, func(*schedule.Tick) {
			for _, e := range slabs {
				fastest = max(fastest, sim.Velocity(w, e).Sub(velocity).Len())
			}
		})
		sim.Run(t, w, 1.5)
		assert.Less(t, fastest, 2*fall)
	})
}

// By Galileo's relativity, a room that goes steadily on does no work on what is in it, as one who goes with it sees.
func TestThrownSlabsGainNoEnergyInARoomThatGlides(t *testing.T) {
	eachCase(t, func(t *testing.T, i int, draw func(usual, lo, hi float64) float64) {
		w, dice, half := sim.New(t, world.Config{NoSleep: true}), ecs.Random{State: uint64(i+1) * 0x9e3779b97f4a7c15}, draw(1, 0.1, 3)
		velocity := anyVector(&dice).Scale(draw(1, 0.01, 100))
		slabs := tumbleIn(t, w, &dice, half, draw(20, 3, 60), velocity, 3)
		require.NoError(t, w.Advance(1)) // an island is measured from its oldest body, which is not to be the room
		w.Spawn(components.Body{Kinematic: true}, components.Collider{Shape: hollowCube(t, 2*half)}, components.Position(velocity.Scale(w.Time())), components.Velocity(velocity))
		least, worst := math.Inf(1), 0.0
		sim.EachSubstep(w, func(*schedule.Tick) {
			energy := 0.0
			for _, e := range slabs {
				mass, _ := physics.MassOf(w, e)
				spin := sim.Rotation(w, e).Unrotate(sim.Spin(w, e))
				energy += mass.Mass*sim.Velocity(w, e).Sub(velocity).LenSq() + spin.Dot(mass.Inertia.Apply(spin))
			}
			least, worst = min(least, energy), max(worst, energy/least)
		})
		sim.Run(t, w, 0.5)
		assert.Less(t, worst, 1.01)
	})
}

// Continuous collision has a body that is struck hard go along with what strikes it, but never along a locked axis.
func TestHardKnocksTakeNoBodyOffItsPlane(t *testing.T) {
	eachCase(t, func(t *testing.T, i int, draw func(usual, lo, hi float64) float64) {
		w, dice, half := sim.New(t, sim.Earth()), ecs.Random{State: uint64(i+1) * 0x9e3779b97f4a7c15}, draw(1, 0.2, 3)
		w.Spawn(components.Body{Kinematic: true}, components.Collider{Shape: hollowCube(t, half)}, components.Spin{X: 0.02, Z: draw(1, 0.1, 5)})
		slabs := tumbleIn(t, w, &dice, half, draw(30, 10, 60), geom.Vec3{}, 18,
			components.Locks{Linear: components.Axes{Z: true}}, components.CenterOfMass{}, components.Material{Friction: 0.6, Restitution: 0.5})
		var planes []float64
		for _, e := range slabs {
			planes = append(planes, sim.Position(w, e).Z)
		}
		sim.Run(t, w, 0.25)
		for k, e := range slabs {
			assert.InDelta(t, planes[k], sim.Position(w, e).Z, 1e-9)
		}
	})
}
