package shape_test

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/geometry"
)

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func tetrahedron() []geom.Vec3 { return []geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}} }

func TestValidateNamesTheTypeAndField(t *testing.T) {
	type wrapped struct{ shape.Sphere }
	for _, c := range []struct {
		shape shape.Shape
		want  string
	}{
		{nil, "the Shape is nil"},
		{shape.Sphere{Radius: -1}, "Sphere.Radius is -1; it must be positive"},
		{&shape.Sphere{}, "Sphere.Radius is 0"},
		{shape.Sphere{Radius: 1e13}, "Sphere.Radius is 1e+13; it must be from 1e-09 to 1e+12 m"},
		{shape.Sphere{Radius: 1e-300}, "Sphere.Radius is 1e-300"},
		{shape.Box{Half: vec(1, math.NaN(), 1)}, "Box.Half.Y is NaN"},
		{&shape.Box{Half: vec(1, 1, 0)}, "Box.Half.Z is 0"},
		{shape.Capsule{HalfHeight: 1}, "Capsule.Radius is 0"},
		{shape.Capsule{Radius: 1, HalfHeight: -1}, "Capsule.HalfHeight is -1"},
		{&shape.Capsule{Radius: 1, HalfHeight: math.NaN()}, "Capsule.HalfHeight is NaN"},
		{shape.Cylinder{Radius: math.Inf(1), HalfHeight: 1}, "Cylinder.Radius is +Inf"},
		{&shape.Cylinder{Radius: 1}, "Cylinder.HalfHeight is 0"},
		{(*shape.Sphere)(nil), "*Sphere is nil"},
		{(*shape.Box)(nil), "*Box is nil"},
		{(*shape.Capsule)(nil), "*Capsule is nil"},
		{(*shape.Cylinder)(nil), "*Cylinder is nil"},
		{(*shape.Hull)(nil), "*Hull is nil"},
		{(*shape.Mesh)(nil), "*Mesh is nil"},
		{(*shape.HeightField)(nil), "*HeightField is nil"},
		{(*shape.Compound)(nil), "*Compound is nil"},
		{&shape.Hull{}, "shape.NewHull"},
		{&shape.Mesh{}, "shape.NewMesh"},
		{&shape.HeightField{}, "shape.NewHeightField"},
		{&shape.Compound{}, "shape.NewCompound"},
		{wrapped{shape.Sphere{Radius: 1}}, "wrapped only embeds a shape"},
	} {
		assert.ErrorContains(t, shape.Validate(c.shape), c.want)
		assert.Zero(t, shape.MassOf(c.shape), c.want)
	}
}

func goodShapes() []shape.Shape {
	return []shape.Shape{
		shape.Sphere{Radius: 1}, &shape.Sphere{Radius: 1}, shape.Box{Half: vec(1, 2, 3)}, &shape.Box{Half: vec(3, 2, 1)},
		shape.Capsule{Radius: 1}, &shape.Capsule{Radius: 1, HalfHeight: 2},
		shape.Cylinder{Radius: 2, HalfHeight: 1}, &shape.Cylinder{Radius: 1, HalfHeight: 2},
		must(shape.NewHull(tetrahedron())),
		must(shape.NewMesh(tetrahedron(), [][3]int{{1, 2, 3}})),
		must(shape.NewHeightField([][]float64{{0, 1}, {2, 5}}, 1)),
		must(shape.NewCompound(shape.Part{Shape: shape.Sphere{Radius: 1}})),
	}
}

func TestGoodShapesAreCheckedAndWeighedWithoutAllocating(t *testing.T) {
	for _, s := range goodShapes() {
		require.NoError(t, shape.Validate(s))
		assert.Zero(t, testing.AllocsPerRun(5, func() { shape.MassOf(s) }), "%T", s)
	}
}

func TestConstructorsSayWhatIsWrong(t *testing.T) {
	ball, nan := shape.Sphere{Radius: 1}, math.NaN()
	compound := func(parts ...shape.Part) error { return errorOf(shape.NewCompound(parts...)) }
	for want, err := range map[string]error{
		"shape.NewHull: there are 3 points": errorOf(shape.NewHull(tetrahedron()[:3])),
		"shape.NewMesh: there are no":       errorOf(shape.NewMesh(tetrahedron(), nil)),
		"triangle 1 uses vertex 4":          errorOf(shape.NewMesh(tetrahedron(), [][3]int{{0, 1, 2}, {0, 1, 4}})),
		"triangle 0 uses vertex -1":         errorOf(shape.NewMesh(nil, [][3]int{{-1, 1, 2}})),
		"no triangle has any area":          errorOf(shape.NewMesh(tetrahedron(), [][3]int{{0, 1, 1}})),
		"vertex 4 is (NaN, 0, 0)":           errorOf(shape.NewMesh(append(tetrahedron(), vec(nan, 0, 0)), [][3]int{{0, 1, 2}})),
		"at least 2 rows":                   errorOf(shape.NewHeightField(nil, 1)),
		"row 1 has 1 samples":               errorOf(shape.NewHeightField([][]float64{{0, 0}, {0}}, 1)),
		"heights[1][0] is (-0.5, NaN, 0.5)": errorOf(shape.NewHeightField([][]float64{{0, 0}, {nan, 0}}, 1)),
		"spacing is 0":                      errorOf(shape.NewHeightField([][]float64{{0, 0}, {0, 0}}, 0)),
		"there are no parts":                compound(),
		"part 1: Sphere.Radius is 0":        compound(shape.Part{Shape: ball}, shape.Part{Shape: shape.Sphere{}}),
		"part 0: Pose.Position is (0, NaN":  compound(shape.Part{Shape: ball, Pose: geom.Pose{Position: vec(0, nan, 0)}}),
		"part 0: Pose.Rotation is (NaN":     compound(shape.Part{Shape: ball, Pose: geom.Pose{Rotation: geom.Quat{X: nan}}}),
	} {
		assert.ErrorContains(t, err, want)
	}
}

func TestConstructorsCopyTheirInputs(t *testing.T) {
	points, triangles, ball := tetrahedron(), [][3]int{{3, 1, 2}, {0, 2, 1}}, &shape.Sphere{Radius: 1}
	hull, mesh := must(shape.NewHull(points)), must(shape.NewMesh(points, triangles))
	compound := must(shape.NewCompound(shape.Part{Shape: ball}))
	faces := slices.Collect(hull.Triangles())
	clear(points)
	clear(triangles)
	ball.Radius = 9

	assert.Equal(t, faces, slices.Collect(hull.Triangles()))
	assert.Equal(t, [][3]geom.Vec3{{{Z: 1}, {X: 1}, {Y: 1}}, {{}, {Y: 1}, {X: 1}}}, slices.Collect(mesh.Triangles()))
	assert.Equal(t, shape.Sphere{Radius: 1}, slices.Collect(compound.Parts())[0].Shape)
}

func TestHullTrianglesFaceOutwards(t *testing.T) {
	volume := 0.0
	for p := range must(shape.NewHull(boxCorners(vec(1, 2, 3), geom.Pose{Position: vec(5, 0, 0)}))).Triangles() {
		volume += p[0].Dot(p[1].Cross(p[2])) / 6
	}
	assert.InDelta(t, 48, volume, 1e-12)
}

func TestHeightFieldIsCentredAndFacesUp(t *testing.T) {
	heights := [][]float64{{0, 1, 2}, {3, 4, 7}}
	field := must(shape.NewHeightField(heights, 2))
	lo, hi := field.Bounds()
	assert.Equal(t, [2]geom.Vec3{vec(-2, 0, -1), vec(2, 7, 1)}, [2]geom.Vec3{lo, hi})
	covered := 0.0
	for corners := range field.Triangles() {
		covered += corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Y / 2
		for _, p := range corners {
			assert.Equal(t, heights[int(p.Z+1)/2][int(p.X+2)/2], p.Y)
		}
	}
	assert.Equal(t, 8.0, covered)
}

func TestWithHolesLeavesOutWholeCellsOfACopy(t *testing.T) {
	whole := must(shape.NewHeightField([][]float64{{0, 1, 2, 3}, {4, 5, 6, 7}}, 2))
	all, asked := slices.Collect(whole.Triangles()), 0
	dug := must(whole.WithHoles(func(x, _ int) bool {
		asked++
		return x == 1
	}))
	deeper := must(dug.WithHoles(func(x, _ int) bool { return x == 2 }))
	assert.Equal(t, 3, asked)
	assert.Equal(t, all, slices.Collect(whole.Triangles()))
	assert.Equal(t, slices.Concat(all[:2], all[4:]), slices.Collect(dug.Triangles()))
	assert.Equal(t, all[:2], slices.Collect(deeper.Triangles()))
	_, hi := deeper.Bounds()
	assert.Equal(t, vec(-1, 5, 1), hi)

	always := func(int, int) bool { return true }
	assert.ErrorContains(t, errorOf(whole.WithHoles(always)), "no triangle is left")
	assert.ErrorContains(t, errorOf(whole.WithHoles(nil)), "isHole is nil")
	assert.ErrorContains(t, errorOf((*shape.HeightField)(nil).WithHoles(always)), "*HeightField is nil")
}

func TestCompoundFlattensAndNormalises(t *testing.T) {
	ball := shape.Sphere{Radius: 1}
	inner := must(shape.NewCompound(shape.Part{Shape: ball, Pose: geom.Pose{Position: vec(3, 0, 0)}}, shape.Part{Shape: ball}))
	for _, size := range []float64{1, 1e-200, 1e200} {
		quarterTurn := geom.Quat{Z: size, W: size}
		parts := slices.Collect(must(shape.NewCompound(shape.Part{Shape: inner, Pose: geom.Pose{Position: vec(0, 0, 5), Rotation: quarterTurn}})).Parts())
		require.Len(t, parts, 2)
		assert.InDelta(t, 0, parts[0].Pose.Position.Sub(vec(0, 3, 5)).Len(), 1e-14)
		assert.InDelta(t, math.Sqrt2/2, parts[1].Pose.Rotation.W, 1e-15)
	}
}

// farthest returns the point of s that is farthest along the unit vector d.
func farthest(s shape.Shape, d geom.Vec3) (best geom.Vec3) {
	switch s := s.(type) {
	case shape.Sphere:
		return d.Scale(s.Radius)
	case shape.Box:
		return vec(math.Copysign(s.Half.X, d.X), math.Copysign(s.Half.Y, d.Y), math.Copysign(s.Half.Z, d.Z))
	case shape.Capsule:
		return vec(0, math.Copysign(s.HalfHeight, d.Y), 0).AddScaled(d, s.Radius)
	case shape.Cylinder:
		return vec(0, math.Copysign(s.HalfHeight, d.Y), 0).AddScaled(vec(d.X, 0, d.Z).Unit(), s.Radius)
	}
	most := math.Inf(-1)
	for corners := range s.(surface).Triangles() {
		for _, p := range corners {
			if p.Dot(d) > most {
				best, most = p, p.Dot(d)
			}
		}
	}
	return best
}

func TestCompoundThatNestingWouldMakeHugeIsRefusedAtOnce(t *testing.T) {
	repeated := func(s shape.Shape, n int) []shape.Part { return slices.Repeat([]shape.Part{{Shape: s}}, n) }
	inner := must(shape.NewCompound(repeated(shape.Sphere{Radius: 1}, 1<<15)...))
	for _, n := range []int{1<<7 + 1, 1 << 13, 1 << 15, 1 << 17} {
		_, err := shape.NewCompound(repeated(inner, n)...)
		assert.ErrorContains(t, err, "may have at most 4194304")
	}
}

func TestCompoundBoundsAndTreeHoldEveryPart(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	normal := func() geom.Vec3 { return vec(r.NormFloat64(), r.NormFloat64(), r.NormFloat64()) }
	var parts []shape.Part
	for _, s := range goodShapes() {
		parts = append(parts, shape.Part{Shape: s, Pose: geom.Pose{Position: normal().Scale(4), Rotation: geom.FromRotationVector(normal())}})
	}
	all := (*geometry.Compound[shape.Shape])(must(shape.NewCompound(parts...)))
	for i, part := range all.Parts() {
		alone := (*geometry.Compound[shape.Shape])(must(shape.NewCompound(parts[i])))
		lo, hi := all.Bounds()
		assert.True(t, lo.Min(part.Lo) == lo && hi.Max(part.Hi) == hi)
		for range 200 {
			p := part.Pose.Apply(farthest(part.Shape, normal().Unit()))
			require.InDelta(t, 0, p.Max(part.Lo).Min(part.Hi).Sub(p).Len(), 1e-12, "%T", part.Shape)
			require.LessOrEqual(t, p.Len(), min(alone.Reach(), all.Reach())+1e-12, "%T", part.Shape)
			require.Contains(t, all.BVH().Overlap(p, p, nil), int32(i))
		}
	}
}

type surface interface{ Triangles() iter.Seq[[3]geom.Vec3] }
