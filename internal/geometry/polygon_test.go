package geometry

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
)

func outline(xy ...float64) []geom.Vec3 {
	return cloud(len(xy)/2, func(i int) geom.Vec3 { return vec(xy[2*i], xy[2*i+1], 0) })
}

func polar(n int, radius func(i int) float64) []geom.Vec3 {
	return cloud(n, func(i int) geom.Vec3 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
		return vec(cos, sin, 0).Scale(radius(i))
	})
}

func cut(points []geom.Vec3, start int) [][3]int {
	loop := make([]int, len(points))
	for i := range loop {
		loop[i] = (start + i) % len(loop)
	}
	return new(Triangulator).Append(nil, points, loop)
}

// requireTiling cuts a counter-clockwise outline as it is once moved. Triangles that all turn the
// same way and have the outline's area cover it exactly once. It returns the least area.
func requireTiling(t *testing.T, flat []geom.Vec3, start int, move func(geom.Vec3) geom.Vec3) float64 {
	t.Helper()
	triangles := cut(mapped(flat, move), start)
	require.Len(t, triangles, len(flat)-2)
	want, got, least := 0.0, 0.0, math.Inf(1)
	for i, p := range flat {
		want += p.Cross(flat[(i+1)%len(flat)]).Z
	}
	for _, c := range triangles {
		area := flat[c[1]].Sub(flat[c[0]]).Cross(flat[c[2]].Sub(flat[c[0]])).Z
		got, least = got+math.Abs(area), min(least, area)
	}
	require.InEpsilon(t, want, got, 1e-9, "from corner %d", start)
	return least
}

func unmoved(p geom.Vec3) geom.Vec3 { return p }

func TestPolygonsAreTiledFromAnyCornerInAnyPlane(t *testing.T) {
	ring := polar(50, func(int) float64 { return 2 })
	hole := polar(50, func(int) float64 { return 1 })
	slices.Reverse(hole)
	for _, c := range []struct {
		name    string
		points  []geom.Vec3
		slivers bool
	}{
		{name: "dart", points: outline(0, 0, 2, 1, 4, 0, 2, 4)},
		{name: "L", points: outline(0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2)},
		{name: "split sides", points: outline(0, 0, 1, 0, 2, 0, 3, 0, 2, 1, 1, 2, 0, 3, 0, 2, 0, 1)},
		{name: "comb", points: outline(0, 0, 5, 0, 5, 3, 4, 3, 4, 1, 3, 1, 3, 3, 2, 3, 2, 1, 1, 1, 1, 3, 0, 3)},
		{name: "spiral", points: outline(0, 0, 5, 0, 5, 5, 1, 5, 1, 2, 3, 2, 3, 3, 2, 3, 2, 4, 4, 4, 4, 1, 0, 1)},
		{name: "keyhole", points: outline(0, 0, 3, 0, 3, 3, 0, 3, 0, 0, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1)},
		{name: "two holes", points: outline(0, 0, 5, 0, 5, 3, 0, 3, 0, 0, 1, 1, 1, 2, 2, 2, 3, 2, 4, 2, 4, 1, 3, 1, 3, 2, 2, 2, 2, 1, 1, 1)},
		{name: "washer", points: slices.Concat(ring, ring[:1], hole[49:], hole)},
		{name: "repeated corners", points: outline(0, 0, 2, 0, 2, 1, 1, 1, 1, 1, 1, 2, 0, 2, 0, 0), slivers: true},
		{name: "spike", points: outline(0, 0, 2, 0, 2, 1, 5, 1, 2, 1, 2, 2, 0, 2), slivers: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			for start := range c.points {
				turn := anyRotation(seeded(start))
				for _, move := range []func(geom.Vec3) geom.Vec3{unmoved, func(p geom.Vec3) geom.Vec3 { return toFloat32(turn.Rotate(p)) }} {
					least := requireTiling(t, c.points, start, move)
					if !c.slivers {
						require.Greater(t, least, 1e-6, "from corner %d", start)
					}
				}
			}
		})
	}
}

func TestSeededStarsAreTiled(t *testing.T) {
	for seed := range 200 {
		r := seeded(seed)
		requireTiling(t, polar(4+r.IntN(150), func(int) float64 { return 0.1 + r.Float64() }), 0, anyRotation(r).Rotate)
	}
}

func TestHugePolygonsAreTiled(t *testing.T) {
	requireTiling(t, polar(20000, func(int) float64 { return 1 }), 0, unmoved)
	requireTiling(t, polar(10000, func(i int) float64 { return 1 + float64(i%2)/10 }), 0, unmoved)
}

func TestTangledPolygonsStillEnd(t *testing.T) {
	r := seeded(1)
	for _, n := range []int{4, 5, 30, 2000} {
		assert.Len(t, cut(cloud(n, func(int) geom.Vec3 { return inCube(r) }), 0), n-2)
		assert.Len(t, cut(cloud(n, func(i int) geom.Vec3 { return vec(float64(i), 0, 0) }), 0), n-2)
		assert.Len(t, cut(make([]geom.Vec3, n), 0), n-2)
	}
}

func TestBentQuadIsCutAsRenderersCutIt(t *testing.T) {
	assert.Equal(t, [][3]int{{0, 1, 2}, {0, 2, 3}}, sortedFromLeast(cut([]geom.Vec3{{}, {X: 1}, {X: 1, Y: 1, Z: 0.5}, {Y: 1}}, 0)))
}

func sortedFromLeast(triangles [][3]int) [][3]int {
	for i, c := range triangles {
		k := slices.Index(c[:], slices.Min(c[:]))
		triangles[i] = [3]int{c[k], c[(k+1)%3], c[(k+2)%3]}
	}
	return triangles
}
