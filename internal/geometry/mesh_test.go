package geometry

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
)

// soup builds a mesh from three points to a triangle.
func soup(t testing.TB, points ...geom.Vec3) *Mesh {
	t.Helper()
	triangles := make([][3]int, len(points)/3)
	for i := range triangles {
		triangles[i] = [3]int{3 * i, 3*i + 1, 3*i + 2}
	}
	m, err := NewMesh(points, triangles)
	require.NoError(t, err)
	return m
}

// grid returns n × n cells, each of two triangles.
func grid(n int, point func(x, z float64) geom.Vec3) (vertices []geom.Vec3, triangles [][3]int) {
	vertices = cloud((n+1)*(n+1), func(i int) geom.Vec3 { return point(float64(i%(n+1)), float64(i/(n+1))) })
	for i := range n * n {
		v := i + i/n
		triangles = append(triangles, [3]int{v, v + n + 1, v + 1}, [3]int{v + 1, v + n + 1, v + n + 2})
	}
	return vertices, triangles
}

func TestMeshWeldsVerticesAndDropsSlivers(t *testing.T) {
	minusZero := math.Copysign(0, -1)
	m := soup(t,
		vec(0, 0, 0), vec(1, 0, 0), vec(0, 1, 0),
		vec(0.1, 0.1, 0.1), vec(20, 20, 20), vec(0.3, 0.1*3, 0.3),
		vec(5, 5, 5), vec(5, 5, 5), vec(6, 5, 5),
		vec(1, 0, minusZero), vec(minusZero, 0, 0), vec(0, -2, 0),
		vec(0, 0, 0), vec(1e-8, 0, 0), vec(0, 0, 1e-8),
	)
	require.Equal(t, 3, m.Len())
	assert.Equal(t, [3]int32{1, 0, 3}, m.Corners(1))
	assert.Equal(t, vec(0, 0, 1), m.Normal(1))
	assert.Equal(t, 2.0, m.Reach())
}

// book returns triangles that share edge 0, the Z axis, at the given bearings. It is wound and placed at random, and rounded.
func book(t *testing.T, r *rand.Rand, degrees []float64) *Mesh {
	pose := geom.Pose{Position: inCube(r).Scale(100), Rotation: anyRotation(r)}
	var points []geom.Vec3
	for _, angle := range degrees {
		sin, cos := math.Sincos(angle * math.Pi / 180)
		a, b := vec(0, 0, 0), vec(0, 0, 1)
		if r.IntN(2) == 0 {
			a, b = b, a
		}
		points = append(points, a, b, vec(cos, sin, float64(r.IntN(2))))
	}
	return soup(t, mapped(points, func(p geom.Vec3) geom.Vec3 { return toFloat32(pose.Apply(p)) })...)
}

func TestEdgeIsABorderWhereAllItsTrianglesLieOnOneAnother(t *testing.T) {
	for _, c := range []struct {
		name    string
		degrees []float64
	}{
		{"boundary", []float64{0}},
		{"flat", []float64{0, 180}},
		{"ridge and valley", []float64{0, 90}},
		{"gentle ridge", []float64{0, 179.5}},
		{"knife", []float64{0, 2}},
		{"wall on a floor", []float64{0, 180, 90}},
		{"fin in a valley", []float64{0, 120, 60}},
		{"fin on a ridge", []float64{0, 90, 225}},
		{"cross", []float64{0, 180, 270, 90}},
		{"doubled boundary", []float64{0, 0}},
		{"doubled flat", []float64{0, 180, 0, 180}},
		{"doubled ridge", []float64{0, 90, 0, 0, 90}},
	} {
		t.Run(c.name, func(t *testing.T) {
			for seed := range 30 {
				m := book(t, seeded(seed), c.degrees)
				for i := range int32(len(c.degrees)) {
					require.Equal(t, slices.Max(c.degrees) == 0, m.IsBorder(i, 0), "triangle %d", i)
					require.True(t, m.IsBorder(i, 1) && m.IsBorder(i, 2))
				}
			}
		})
	}
}

func TestRoundedSlopeFarFromTheOriginHasBordersOnlyRoundIt(t *testing.T) {
	pose := geom.Pose{Position: vec(2000, 100, -3000), Rotation: anyRotation(seeded(1))}
	m, err := NewMesh(grid(20, func(x, z float64) geom.Vec3 { return toFloat32(pose.Apply(vec(x/10, 0, z/10))) }))
	require.NoError(t, err)
	boundaries := 0
	for i := range int32(m.Len()) {
		for k := range 3 {
			if m.IsBorder(i, k) {
				boundaries++
			}
		}
	}
	assert.Equal(t, 4*20, boundaries)
}

func TestRepeatedTriangleIsFoundOnce(t *testing.T) {
	a, b, c := vec(0, 0, 0), vec(1, 0, 0), vec(0, 1, 0)
	m := soup(t, a, b, c, b, c, a, c, b, a)
	assert.Equal(t, 3, m.Len())
	assert.Equal(t, []int32{0}, m.Overlap(a, vec(1, 1, 1), nil))
}

func TestNoRaySlipsThroughAnEdgeOrVertex(t *testing.T) {
	r := seeded(2)
	for _, turn := range []geom.Quat{{}, anyRotation(r)} {
		m, err := NewMesh(grid(12, func(x, z float64) geom.Vec3 { return turn.Rotate(vec(x/3, 0, z/7)) }))
		require.NoError(t, err)
		for i := range 5000 {
			x, z := float64(2+r.IntN(20))/2, float64(2+r.IntN(20))/2
			direction := turn.Rotate(vec(0, -1.5, 0).AddScaled(inCube(r), float64(i%2)))
			far := [...]float64{1, 1e3, 1e7}[i%3]
			s, _, hit := m.Raycast(turn.Rotate(vec(x/3, 0, z/7)).AddScaled(direction, -far), direction, math.Inf(1))
			if !hit || math.Abs(s/far-1) > 1e-12 {
				t.Fatalf("ray %d: hit %v at %g, want %g", i, hit, s, far)
			}
		}
	}
}
