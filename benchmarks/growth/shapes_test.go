package growth

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

// terrain returns about n triangles over a square 20 m wide, with heights from its coordinates.
func terrain(b *testing.B, n int, height func(x, z float64) float64) shape.Shape {
	side := sideOf(n / 2)
	var vertices []geom.Vec3
	var triangles [][3]int
	for i := range (side + 1) * (side + 1) {
		x, z := 20*float64(i%(side+1))/float64(side)-10, 20*float64(i/(side+1))/float64(side)-10
		vertices = append(vertices, geom.Vec3{X: x, Y: height(x, z), Z: z})
		if i%(side+1) < side && i/(side+1) < side {
			triangles = append(triangles, [3]int{i, i + side + 1, i + 1}, [3]int{i + 1, i + side + 1, i + side + 2})
		}
	}
	mesh, err := shape.NewMesh(vertices, triangles)
	require.NoError(b, err)
	return mesh
}

func ring(i, n int) geom.Vec3 {
	angle := 2 * math.Pi * float64(i) / float64(n)
	return geom.Vec3{X: math.Cos(angle), Z: math.Sin(angle)}
}

// prism returns the corners of a disc of radius 8 m and height 1 m.
func prism(i, n int) geom.Vec3 { return ring(i/2, n/2).Scale(8).Add(geom.Vec3{Y: float64(i%2) - 0.5}) }

// globe spreads points evenly over a unit sphere.
func globe(i, n int) geom.Vec3 {
	y, angle := 1-2*(float64(i)+0.5)/float64(n), float64(i)*math.Pi*(3-math.Sqrt(5))
	return geom.Vec3{X: math.Cos(angle), Z: math.Sin(angle)}.Scale(math.Sqrt(1 - y*y)).Add(geom.Vec3{Y: y})
}

func points(n int, place layout) []geom.Vec3 {
	all := make([]geom.Vec3, n)
	for i := range all {
		all[i] = place(i, n)
	}
	return all
}

func hull(b *testing.B, n int, place layout) shape.Shape {
	h, err := shape.NewHull(points(n, place))
	require.NoError(b, err)
	return h
}

func compound(b *testing.B, n int, part shape.Shape, place layout) shape.Shape {
	parts := make([]shape.Part, n)
	for i := range parts {
		parts[i] = shape.Part{Shape: part, Pose: geom.Pose{Position: place(i, n)}}
	}
	c, err := shape.NewCompound(parts...)
	require.NoError(b, err)
	return c
}

// land returns the job of dropping a shape on ground whose top is at Y = 0.
func land(b *testing.B, ground, mover shape.Shape, more ...any) func() {
	w := sim.New(b, world.Config{Gravity: geom.Vec3{Y: -sim.G}, Workers: 1})
	w.Spawn(components.Collider{Shape: ground})
	lowest, _ := mover.Bounds()
	w.Spawn(append([]any{components.Body{}, components.Collider{Shape: mover}, sim.At(0, 0.05-lowest.Y, 0), components.Velocity{Y: -2}}, more...)...)
	return frames(b, w, 6)
}

// BenchmarkLanding times a wide shape landing on very many triangles or parts.
func BenchmarkLanding(b *testing.B) {
	slab, random := shape.Box{Half: geom.Vec3{X: 9, Y: 0.5, Z: 9}}, seeded()
	for _, ground := range []struct {
		name   string
		height func(x, z float64) float64
	}{
		{"flat", func(_, _ float64) float64 { return 0 }},
		{"rough", func(_, _ float64) float64 { return -0.01 * random.Float64() }},
		{"jagged", func(_, _ float64) float64 { return -0.3 * random.Float64() }},
		{"wavy", func(x, z float64) float64 { return 0.01 * (math.Sin(3*x)*math.Sin(3*z) - 1) }},
		{"bowl", func(x, z float64) float64 { return (x*x + z*z - 162) / 1e4 }},
	} {
		on := func(mover shape.Shape, more ...any) setup {
			return func(b *testing.B, n int) func() { return land(b, terrain(b, n, ground.height), mover, more...) }
		}
		grow(b, ground.name+"/box", 7000, on(slab))
		grow(b, ground.name+"/tilted box", 7000, on(slab, components.Rotation(geom.AxisAngle(geom.Vec3{X: 0.6, Z: 0.8}, 0.002))))
		grow(b, ground.name+"/sunken box", 7000, func(b *testing.B, n int) func() {
			return land(b, terrain(b, n, func(x, z float64) float64 { return ground.height(x, z) + 0.3 }), slab)
		})
		grow(b, ground.name+"/cylinder", 7000, on(shape.Cylinder{Radius: 9, HalfHeight: 0.5}))
		grow(b, ground.name+"/hull", 7000, on(hull(b, 32, prism)))
		grow(b, ground.name+"/ball", 7000, on(shape.Sphere{Radius: 500}))
	}
	floor := shape.Box{Half: geom.Vec3{X: 900, Y: 0.001, Z: 900}}
	tiles := func(b *testing.B, n int, part shape.Shape, y float64) shape.Shape {
		return compound(b, n, part, func(i, n int) geom.Vec3 { return square(i, n).Add(geom.Vec3{Y: y}) })
	}
	grow(b, "tiles/box", 1000, func(b *testing.B, n int) func() {
		return land(b, tiles(b, n, cube().Shape, -0.5), shape.Box{Half: geom.Vec3{X: 90, Y: 0.5, Z: 90}})
	})
	grow(b, "tiles/tiles", 500, func(b *testing.B, n int) func() {
		return land(b, tiles(b, n, cube().Shape, -0.5), tiles(b, n, cube().Shape, 0))
	})
	grow(b, "balls/balls", 500, func(b *testing.B, n int) func() {
		jitter := func(i, n int) geom.Vec3 {
			return square(i, n).Add(geom.Vec3{X: 0.3 * random.Float64(), Z: 0.3 * random.Float64()})
		}
		return land(b, tiles(b, n, shape.Sphere{Radius: 0.5}, -0.3), compound(b, n, shape.Sphere{Radius: 0.5}, jitter))
	})
	grow(b, "floor/tiles", 1000, func(b *testing.B, n int) func() { return land(b, floor, tiles(b, n, cube().Shape, 0)) })
	grow(b, "floor/many-sided hull", 500, func(b *testing.B, n int) func() { return land(b, floor, hull(b, n, prism)) })
	grow(b, "many-sided hulls", 500, func(b *testing.B, n int) func() {
		return land(b, hull(b, n, func(i, n int) geom.Vec3 { return prism(i, n).Add(geom.Vec3{X: 1, Y: -0.5}) }), hull(b, n, prism))
	})
}

// BenchmarkBuild times making shapes from large and from degenerate input.
func BenchmarkBuild(b *testing.B) {
	cone := func(i, n int) geom.Vec3 {
		if i == 0 {
			return geom.Vec3{Y: 1}
		}
		return ring(i, n-1)
	}
	few := func(i, _ int) geom.Vec3 { return lattice(i%8, 8) }
	for _, c := range []struct {
		name  string
		place layout
	}{{"globe", globe}, {"prism", prism}, {"cone", cone}, {"lattice", lattice}, {"repeats", few}} {
		grow(b, "hull/"+c.name, 3000, func(b *testing.B, n int) func() { return func() { hull(b, n, c.place) } })
	}
	mesh := func(place layout, corners func(i, n int) [3]int) setup {
		return func(b *testing.B, n int) func() {
			vertices, triangles := points(n+2, place), make([][3]int, n)
			for i := range triangles {
				triangles[i] = corners(i, n)
			}
			return func() {
				_, err := shape.NewMesh(vertices, triangles)
				require.NoError(b, err)
			}
		}
	}
	grow(b, "mesh/grid", 20_000, func(b *testing.B, n int) func() { return func() { terrain(b, n, math.Hypot) } })
	grow(b, "mesh/fan", 20_000, mesh(cone, func(i, _ int) [3]int { return [3]int{0, i + 1, i + 2} }))
	grow(b, "mesh/one edge", 20_000, mesh(globe, func(i, n int) [3]int { return [3]int{0, n + 1, i + 1} }))
	grow(b, "mesh/repeats", 20_000, mesh(few, func(i, _ int) [3]int { return [3]int{i, i + 1, i + 2} }))
	grow(b, "compound/line", 10_000, func(b *testing.B, n int) func() { return func() { compound(b, n, cube().Shape, backAlongZ) } })
	grow(b, "compound/repeats", 10_000, func(b *testing.B, n int) func() { return func() { compound(b, n, cube().Shape, few) } })
}

// BenchmarkQueries times queries that meet very many colliders or triangles, and very many queries.
func BenchmarkQueries(b *testing.B) {
	slab := shape.Box{Half: geom.Vec3{X: 900, Y: 0.5, Z: 900}}
	among := func(query func(w *world.World, n int)) setup {
		return func(b *testing.B, n int) func() {
			w := earth(b)
			crates(w, n)
			run(b, w, 1)
			return func() { query(w, n) }
		}
	}
	over := func(query func(w *world.World, n int)) setup {
		return func(b *testing.B, n int) func() {
			w := void(b)
			w.Spawn(components.Collider{Shape: terrain(b, n, func(x, _ float64) float64 { return x / 100 })})
			run(b, w, 1)
			return func() { query(w, n) }
		}
	}
	overlap := func(w *world.World, _ int) { physics.Overlaps(w, physics.Region{Shape: slab}, nil) }
	cast := func(w *world.World, _ int) {
		physics.ShapeCast(w, slab, geom.Quat{}, physics.Ray{Origin: geom.Vec3{Y: 5}, Direction: geom.Vec3{Y: -1}, Length: 9})
	}
	grow(b, "overlap/bodies", 3000, among(overlap))
	grow(b, "overlap/triangles", 7000, over(overlap))
	grow(b, "cast/bodies", 3000, among(cast))
	grow(b, "cast/triangles", 7000, over(cast))
	grow(b, "closest to each", 2000, among(func(w *world.World, n int) {
		for i := range n {
			physics.Closest(w, physics.Vicinity{Point: onFloor(i, n).Vec().Add(geom.Vec3{Y: 1}), Radius: 1e4})
		}
	}))
	grow(b, "long rays down a row", 1000, func(b *testing.B, n int) func() {
		w := void(b)
		for i := range n {
			w.Spawn(cube(), components.Position(alongX(i, n).Scale(2)))
		}
		run(b, w, 1)
		return func() {
			for i := range n {
				physics.Raycast(w, physics.Ray{Origin: geom.Vec3{X: float64(2*i + 1)}, Direction: geom.Vec3{X: -1}, Length: 1e6})
			}
		}
	})
}
