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
	"github.com/fulcrum/fulcrum/schedule"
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
