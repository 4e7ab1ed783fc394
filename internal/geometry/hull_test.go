package geometry

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
)

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 7)) }

func inCube(r *rand.Rand) geom.Vec3 { return vec(2*r.Float64()-1, 2*r.Float64()-1, 2*r.Float64()-1) }

func onSphere(r *rand.Rand) geom.Vec3 {
	return vec(r.NormFloat64(), r.NormFloat64(), r.NormFloat64()).Unit()
}

func anyRotation(r *rand.Rand) geom.Quat { return geom.AxisAngle(onSphere(r), 6*r.Float64()) }

func toFloat32(p geom.Vec3) geom.Vec3 {
	return vec(float64(float32(p.X)), float64(float32(p.Y)), float64(float32(p.Z)))
}

func cloud(n int, point func(i int) geom.Vec3) []geom.Vec3 {
	points := make([]geom.Vec3, n)
	for i := range points {
		points[i] = point(i)
	}
	return points
}

func mapped(points []geom.Vec3, f func(geom.Vec3) geom.Vec3) []geom.Vec3 {
	return cloud(len(points), func(i int) geom.Vec3 { return f(points[i]) })
}

// gridCube returns n³ points that fill the cube from −1 to 1.
func gridCube(n int) []geom.Vec3 {
	return cloud(n*n*n, func(i int) geom.Vec3 {
		return vec(float64(i%n), float64(i/n%n), float64(i/n/n)).Scale(2 / float64(n-1)).Sub(vec(1, 1, 1))
	})
}

func prism(sides int) []geom.Vec3 {
	return cloud(2*sides, func(i int) geom.Vec3 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i/2) / float64(sides))
		return vec(cos, float64(i%2), sin)
	})
}

// soundHull builds a hull, and checks all that the narrow phase relies on.
func soundHull(t *testing.T, points []geom.Vec3) *Hull {
	t.Helper()
	h, err := NewHull(points)
	require.NoError(t, err)
	v := h.Vertices()
	lo, hi := h.Bounds()
	slop := 2e-5*hi.Sub(lo).Len() + 1e-14*h.Reach()
	require.Equal(t, 2, len(v)-len(h.Edges())+len(h.Faces()), "Euler's formula")

	faceAlong := map[[2]int32]int32{}
	for i, f := range h.Faces() {
		if math.Abs(f.Normal.Len()-1) > 1e-12 || f.Offset-f.Normal.Dot(h.Centroid()) < h.InnerRadius()-slop {
			t.Fatalf("face %d has a bad plane, or cuts the inner ball", i)
		}
		for k := i % 7; k < len(points); k += 1 + len(points)/200 {
			if out := f.Normal.Dot(points[k]) - f.Offset; out > slop {
				t.Fatalf("point %d is %g outside face %d", k, out, i)
			}
		}
		for k, a := range f.Loop {
			b, c := f.Loop[(k+1)%len(f.Loop)], f.Loop[(k+2)%len(f.Loop)]
			faceAlong[[2]int32{a, b}] = int32(i)
			if f.Offset-f.Normal.Dot(v[a]) > slop || v[b].Sub(v[a]).Cross(v[c].Sub(v[b])).Dot(f.Normal) <= 0 {
				t.Fatalf("face %d is bent or concave at corner %d", i, k)
			}
		}
	}
	require.Equal(t, 2*len(h.Edges()), len(faceAlong))
	for i, e := range h.Edges() {
		a, b := e.Vertices[0], e.Vertices[1]
		if e.Faces != [2]int32{faceAlong[[2]int32{a, b}], faceAlong[[2]int32{b, a}]} ||
			!slices.Contains(h.FacesAt(a), e.Faces[0]) || !slices.Contains(h.FacesAt(b), e.Faces[0]) {
			t.Fatalf("edge %d disagrees with its faces or vertices", i)
		}
	}

	r := seeded(len(points))
	for i := range 60 {
		normal := h.Faces()[r.IntN(len(h.Faces()))].Normal
		d := [...]geom.Vec3{onSphere(r), normal, normal.Neg()}[i%3]
		top, _ := h.Support(d)
		for _, p := range points {
			if beyond := p.Sub(top).Dot(d); beyond > slop {
				t.Fatalf("a point is %g beyond the support along %v", beyond, d)
			}
		}
	}
	require.Positive(t, h.InnerRadius())
	return h
}

const cloudSeeds = 24

func TestHullsOfSeededCloudsAreSound(t *testing.T) {
	kinds := []struct {
		name  string
		point func(r *rand.Rand) geom.Vec3
	}{
		{"cube", inCube},
		{"sphere", onSphere},
		{"plate", func(r *rand.Rand) geom.Vec3 { return onSphere(r).Mul(vec(1, 1e-4, 1)) }},
		{"needle", func(r *rand.Rand) geom.Vec3 { return onSphere(r).Mul(vec(1e-4, 1, 1e-4)) }},
		{"lattice", func(r *rand.Rand) geom.Vec3 { return vec(float64(r.IntN(4)), float64(r.IntN(4)), float64(r.IntN(4))) }},
		{"rough box", func(r *rand.Rand) geom.Vec3 {
			p := inCube(r).Scale(2).Min(vec(1, 1, 1)).Max(vec(-1, -1, -1))
			return p.AddScaled(inCube(r), math.Pow(10, -4-3*r.Float64()))
		}},
		{"shallow dome", func(r *rand.Rand) geom.Vec3 {
			p := inCube(r)
			return vec(p.X, math.Copysign(1-1e-4*(p.X*p.X+p.Z*p.Z), p.Y), p.Z)
		}},
	}
	for _, kind := range kinds {
		t.Run(kind.name, func(t *testing.T) {
			for seed := range cloudSeeds {
				r := seeded(seed)
				pose := geom.Pose{Position: inCube(r).Scale([...]float64{0, 3, 1e5}[seed%3]), Rotation: anyRotation(r)}
				scale := [...]float64{1, 1e-7, 1, 1e6}[seed%4]
				soundHull(t, cloud(12+r.IntN(400), func(int) geom.Vec3 { return pose.Apply(kind.point(r)).Scale(scale) }))
			}
		})
	}
}

func TestHullsOfTenThousandPointsAreSound(t *testing.T) {
	r := seeded(1)
	ball := soundHull(t, cloud(10000, func(int) geom.Vec3 { return onSphere(r) }))
	assert.InEpsilon(t, 4*math.Pi/3, ball.Mass().Volume, 2e-3)
	tube := soundHull(t, mapped(prism(5000), anyRotation(r).Rotate))
	assert.InEpsilon(t, math.Pi, tube.Mass().Volume, 1e-4)
	cone := soundHull(t, mapped(prism(5000), func(p geom.Vec3) geom.Vec3 { return p.Mul(vec(p.Y, 1, p.Y)) }))
	assert.InEpsilon(t, math.Pi/3, cone.Mass().Volume, 1e-4)
}

func TestRoundedCoplanarPointsMergeIntoWholeFaces(t *testing.T) {
	octahedron := []geom.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}}
	for _, c := range []struct {
		name            string
		points          []geom.Vec3
		vertices, faces int
	}{
		{"cube", gridCube(2), 8, 6},
		{"filled cube", gridCube(6), 8, 6},
		{"plate", mapped(gridCube(4), func(p geom.Vec3) geom.Vec3 { return p.Mul(vec(1, 0.002, 1)) }), 8, 6},
		{"prism", prism(64), 128, 66},
		{"repeated octahedron", slices.Repeat(octahedron, 5), 6, 8},
	} {
		for seed := range cloudSeeds {
			t.Run(fmt.Sprint(c.name, seed), func(t *testing.T) {
				r := seeded(seed)
				turn := anyRotation(r)
				h := soundHull(t, mapped(c.points, [...]func(geom.Vec3) geom.Vec3{
					func(p geom.Vec3) geom.Vec3 { return p.Scale(float64(seed + 1)) },
					func(p geom.Vec3) geom.Vec3 { return turn.Rotate(p).Add(vec(1e8, 0, 0)) },
					func(p geom.Vec3) geom.Vec3 { return toFloat32(turn.Rotate(p)) },
					func(p geom.Vec3) geom.Vec3 { return turn.Rotate(p).AddScaled(inCube(r), 1e-7) },
				}[seed%4]))
				assert.Equal(t, [2]int{c.vertices, c.faces}, [2]int{len(h.Vertices()), len(h.Faces())})
			})
		}
	}
}

func TestHullMeasuresABox(t *testing.T) {
	h := soundHull(t, mapped(gridCube(2), func(p geom.Vec3) geom.Vec3 { return p.Mul(vec(1, 2, 3)).Add(vec(2, 2, 9)) }))
	assert.InDelta(t, 0, h.Centroid().Sub(vec(2, 2, 9)).Len(), 1e-14)
	assert.InDelta(t, 1, h.InnerRadius(), 1e-14)
	assert.InDelta(t, 13, h.Reach(), 1e-14)
	for _, e := range h.Edges() {
		along := h.Vertices()[e.Vertices[1]].Sub(h.Vertices()[e.Vertices[0]]).Unit()
		assert.Equal(t, 1.0, h.Faces()[e.Faces[0]].Normal.Cross(h.Faces()[e.Faces[1]].Normal).Dot(along))
	}
}

func TestHullWithoutVolumeIsRefused(t *testing.T) {
	r := seeded(1)
	turn := anyRotation(r)
	squashed := func(by geom.Vec3) []geom.Vec3 {
		return cloud(50, func(int) geom.Vec3 { return toFloat32(turn.Rotate(inCube(r).Mul(by))) })
	}
	for _, c := range []struct {
		points []geom.Vec3
		want   string
	}{
		{nil, "0 points"},
		{squashed(vec(0, 0, 0)), "one place"},
		{squashed(vec(1e-30, 1e-30, 1e-30)), "one place"},
		{squashed(vec(1, 0, 0)), "on a line"},
		{squashed(vec(1, 0, 1)), "in a plane"},
		{append(gridCube(2), vec(0, math.NaN(), 0)), "point 8 is (0, NaN, 0)"},
		{append(gridCube(2), vec(1e300, 0, 0)), "point 8 is (1e+300, 0, 0)"},
	} {
		_, err := NewHull(c.points)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestLatticeArithmeticKeepsTheLastUnit(t *testing.T) {
	const n = 1<<51 - 1
	assert.Equal(t, 1.0, minor(n, n, n-1, n+1))
	assert.Equal(t, -1.0, minor(-n, n, n-1, -n-1))
	assert.Equal(t, -0x1p101, minor(1<<50, -(1<<50), 1<<50, 1<<50))
	assert.True(t, exactlyAbove(vec(n, n-1, 5), vec(n+1, n, 7), vec(2*n+1, 2*n-1, 13)))
	assert.False(t, exactlyAbove(vec(n, n-1, 5), vec(n+1, n, 7), vec(2*n+1, 2*n-1, 12)))
}

func TestScansAgreeWithTheirTwinsAndWithTryingEveryVertex(t *testing.T) {
	r := seeded(7)
	direction := func() geom.Vec3 { return geom.Vec3{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()}.Unit() }
	for count := 4; count < 2*mostScanned; count += 1 + count/8 {
		size, points := math.Pow(10, 6*r.Float64()-3), make([]geom.Vec3, count)
		for i := range points {
			points[i] = direction().Scale(size)
		}
		h, err := NewHull(points)
		require.NoError(t, err)
		for range 50 {
			up, sine := direction(), r.Float64()/2
			top, number := h.Support(up)
			extent, same := h.Extent(up)
			require.Equal(t, h.Vertex(number), top)
			require.Equal(t, number, same)
			require.InDelta(t, top.Dot(up), extent, 1e-13*size)
			apex := top.AddScaled(up, -0.01*size)
			var shallow []int32
			for v, p := range h.Vertices() {
				require.LessOrEqual(t, p.Dot(up), top.Dot(up)+1e-13*size)
				if arm := p.Sub(apex); arm.Dot(up) >= -sine*arm.Len() {
					shallow = append(shallow, int32(v))
				}
			}
			if count > mostScanned {
				continue
			}
			list := make([]int32, count)
			require.Equal(t, shallow, list[:h.Shallow(apex, up, sine, list)])
			first := h.quads[:min(len(h.quads), 16)]
			require.Equal(t, belowGo(first, &cone{apex, up, sine}), belowFastest(first, &cone{apex, up, sine}))
			require.Equal(t, farthestGo(h.quads, up), farthestFastest(h.quads, up))
		}
	}
}

func TestExactOrientationAgreesWithBigIntegers(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 8))
	for range 3000 {
		most := int64(1) << (1 + r.IntN(latticeBits))
		whole := func(most int64) geom.Vec3 {
			return vec(float64(r.Int64N(2*most+1)-most), float64(r.Int64N(2*most+1)-most), float64(r.Int64N(2*most+1)-most))
		}
		u, v := whole(most), whole(most)
		w := []geom.Vec3{whole(most), u.Sub(v), u.Add(v).Add(whole(1))}[r.IntN(3)]
		var volume big.Int
		for _, f := range [][3]float64{{u.Y, v.Z, w.X}, {-u.Z, v.Y, w.X}, {u.Z, v.X, w.Y}, {-u.X, v.Z, w.Y}, {u.X, v.Y, w.Z}, {-u.Y, v.X, w.Z}} {
			term := big.NewInt(int64(f[0]))
			volume.Add(&volume, term.Mul(term, big.NewInt(int64(f[1]))).Mul(term, big.NewInt(int64(f[2]))))
		}
		require.Equal(t, volume.Sign() > 0, exactlyAbove(u, v, w), "%v %v %v", u, v, w)
	}
}
