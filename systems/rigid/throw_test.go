package rigid_test

import (
	"flag"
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

var throws = flag.Int("throws", 60, "how many planks and tables are thrown at a thin floor")

// A slab is a box, a hull or a table on four legs, with its corners.
type slab struct {
	shape   shape.Shape
	corners []geom.Vec3
}

func newSlab(t *testing.T, kind int, half geom.Vec3) (s slab) {
	t.Helper()
	var parts []shape.Part
	signs := func(i int) geom.Vec3 {
		return geom.Vec3{X: float64(i&1*2 - 1), Y: float64(i&2 - 1), Z: float64(i&4/2 - 1)}
	}
	add := func(half, at geom.Vec3) {
		parts = append(parts, blockAt(half, at))
		for i := range 8 {
			s.corners = append(s.corners, at.Add(half.Mul(signs(i))))
		}
	}
	add(half, geom.Vec3{})
	var err error
	switch kind {
	case 0:
		s.shape = parts[0].Shape
	case 1:
		s.shape, err = shape.NewHull(s.corners)
	default:
		for _, i := range []int{0, 1, 4, 5} {
			add(geom.Vec3{X: half.Y, Y: half.X / 2, Z: half.Y}, geom.Vec3{X: half.X, Y: half.X / 2, Z: half.Z}.Mul(signs(i)))
		}
		s.shape, err = shape.NewCompound(parts...)
	}
	require.NoError(t, err)
	return s
}

// The first blow sets it spinning at up to thousands of radians a second, which drives its other parts at the floor.
func TestThrownSlabNeitherPassesThroughAThinFloorNorFreezesInIt(t *testing.T) {
	seeds := []int{53, 140, 479, 548, 686, 905, 2939, 3368, 3592, 3866, 3974, 4025, 4055, 4584, 4646, 5313, 5801} // few others are as hard
	for seed := range *throws {
		seeds = append(seeds, seed+1)
	}
	for _, seed := range seeds {
		dice := ecs.Random{State: uint64(seed) * 0x9e3779b97f4a7c15}
		between := func(lo, hi float64) float64 { return lo * math.Pow(hi/lo, dice.Float64()) }
		size := between(0.01, 2)
		s := newSlab(t, seed%3, geom.Vec3{X: 1, Y: between(0.01, 0.2), Z: between(0.05, 1)}.Scale(size))
		w, edge := sim.New(t, sim.Earth()), 495.0
		switch seed / 3 % 3 {
		case 0:
			w.Spawn(components.Collider{Shape: sim.Grid(t, 1000, 1000, 7, 7)})
		case 1:
			w.Spawn(components.Collider{Shape: sim.Grid(t, 200*size, 200*size, 40, 40)})
			edge = 95 * size
		default:
			w.Spawn(sim.Box(500, 0.001, 500), sim.At(0, -0.001, 0))
		}
		speed, way := between(1, 60), anyVector(&dice).Scale(0.3)
		way.Y = -1
		e := w.Spawn(components.Body{}, components.Collider{Shape: s.shape}, sim.At(0, 3*size+dice.Float64()*speed/60, 0),
			components.Rotation(geom.FromRotationVector(anyVector(&dice).Scale(2))),
			components.Velocity(way.Scale(speed)), components.Spin(anyVector(&dice).Scale(between(0.1, 30))))

		var was geom.Vec3
		sunk, longest, frozen, isOff := 0, 0, 0, false
		sim.EachSubstep(w, func(tick *schedule.Tick) {
			at, rotation, speed := sim.Position(w, e), sim.Rotation(w, e), sim.Velocity(w, e).Len()
			if isOff = isOff || max(math.Abs(at.X), math.Abs(at.Z)) > edge; isOff {
				return
			}
			if speed > 0.1 && at.Sub(was).Len() < 0.02*speed*tick.Dt {
				frozen++
			}
			lowest := math.Inf(1)
			for _, corner := range s.corners {
				lowest = min(lowest, at.Add(rotation.Rotate(corner)).Y)
			}
			if sunk++; lowest > -0.1*size {
				sunk = 0
			}
			was, longest = at, max(longest, sunk)
		})
		sim.Run(t, w, 2)
		assert.Less(t, longest, 120, "seed %d: substeps on end with a corner well under the floor", seed)
		assert.Less(t, frozen, 20, "seed %d: substeps in which it had a speed and did not move", seed)
		w.Close()
	}
}

// A tile that tips over the nose of a step, or falls flat on a tread, takes its centre to the mesh long after its first corner.
func TestTilesThatTumbleDownMeshStairsStayAboveThem(t *testing.T) {
	const steps, abreast = 12, 40
	seeds := []int{138, 247, 326, 352} // in each a thin tile slams flat across the edge of a step, and slides on
	for seed := range max(*throws/10, 1) {
		seeds = append(seeds, seed)
	}
	for _, seed := range seeds {
		dice := ecs.Random{State: uint64(seed+1) * 0x9e3779b97f4a7c15}
		between := func(lo, hi float64) float64 { return lo * math.Pow(hi/lo, dice.Float64()) }
		tread := between(0.1, 1.5)
		rise, wide := tread*between(0.4, 0.9), 12*tread*abreast
		profile := []geom.Vec3{{X: -wide}}
		for i := range steps {
			profile = append(profile, geom.Vec3{X: tread * float64(i), Y: -rise * float64(i)}, geom.Vec3{X: tread * float64(i), Y: -rise * float64(i+1)})
		}
		profile = append(profile, geom.Vec3{X: wide, Y: -rise * steps})
		var vertices []geom.Vec3
		var triangles [][3]int
		for i, p := range profile {
			vertices = append(vertices, p.Add(geom.Vec3{Z: -wide}), p.Add(geom.Vec3{Z: wide}))
			if n := 2 * i; i > 0 {
				triangles = append(triangles, [3]int{n - 2, n - 1, n}, [3]int{n - 1, n + 1, n})
			}
		}
		stairs, err := shape.NewMesh(vertices, triangles)
		require.NoError(t, err)
		w := sim.New(t, sim.Earth())
		w.Spawn(components.Collider{Shape: stairs})
		var tiles []ecs.Entity
		for i := range abreast {
			tile := newSlab(t, min(i%4, 1), geom.Vec3{X: 1, Y: between(0.02, 0.2), Z: between(0.4, 1)}.Scale(tread*between(0.3, 0.8)))
			tiles = append(tiles, w.Spawn(components.Body{}, components.Collider{Shape: tile.shape},
				sim.At(4*tread*dice.Float64(), tread*between(1.5, 6), 10*tread*float64(i-abreast/2)), components.Rotation(geom.FromRotationVector(anyVector(&dice).Scale(2)))))
		}
		sim.Run(t, w, math.Ceil(6*math.Sqrt(tread)))
		for i, tile := range tiles {
			at := sim.Position(w, tile)
			assert.Greater(t, at.Y, -rise*min(max(math.Ceil(at.X/tread), 0), steps), "seed %d, tile %d", seed, i)
		}
		w.Close()
	}
}
