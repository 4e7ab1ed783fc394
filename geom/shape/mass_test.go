package shape_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

func boxCorners(half geom.Vec3, pose geom.Pose) (corners []geom.Vec3) {
	for i := range 8 {
		corners = append(corners, pose.Apply(half.Mul(vec(float64(i&1*2-1), float64(i&2-1), float64(i&4/2-1)))))
	}
	return corners
}

func assertMass(t *testing.T, want, got shape.MassProperties, tolerance float64) {
	t.Helper()
	size := want.Inertia.X.X + want.Inertia.Y.Y + want.Inertia.Z.Z
	miss := got.Inertia.Add(want.Inertia.Scale(-1))
	assert.InEpsilon(t, want.Volume, got.Volume, tolerance)
	assert.Less(t, got.Center.Sub(want.Center).Len(), tolerance*math.Sqrt(size))
	assert.Less(t, max(miss.X.Len(), miss.Y.Len(), miss.Z.Len()), tolerance*size)
}

// integrate weighs the points of an evenly spread sequence that fall inside a solid.
func integrate(s shape.Shape, inside func(geom.Vec3) bool) (m shape.MassProperties) {
	const samples, g = 200000, 1.2207440846057596 // g⁴ = g + 1
	lo, hi := s.Bounds()
	size := hi.Sub(lo)
	var count float64
	var second geom.Mat3
	for i := range samples {
		p := vec(1/g, 1/(g*g), 1/(g*g*g)).Scale(float64(i))
		p = lo.Add(size.Mul(p.Sub(vec(math.Floor(p.X), math.Floor(p.Y), math.Floor(p.Z)))))
		if inside(p) {
			count, m.Center, second = count+1, m.Center.Add(p), second.Add(geom.Outer(p, p))
		}
	}
	m.Volume, m.Center = size.X*size.Y*size.Z*count/samples, m.Center.Scale(1/count)
	second = second.Scale(1 / count).Add(geom.Outer(m.Center, m.Center.Neg()))
	m.Inertia = geom.Diagonal(vec(1, 1, 1).Scale(second.X.X + second.Y.Y + second.Z.Z)).Add(second.Scale(-1))
	return m
}

func TestMassAgreesWithNumericalIntegration(t *testing.T) {
	box, half := shape.Box{Half: vec(1, 2, 0.5)}, vec(1, 2, 0.5)
	inBox := func(p geom.Vec3) bool { return p.Abs().Max(half) == half }
	inCapsule := func(p geom.Vec3) bool { return vec(p.X, max(math.Abs(p.Y)-0.8, 0), p.Z).Len() < 1.1 }
	pose := geom.Pose{Position: vec(3, 1, 0.5), Rotation: geom.AxisAngle(vec(1, 2, 0.5), 1)}
	capsule := shape.Capsule{Radius: 1.1, HalfHeight: 0.8}
	for _, c := range []struct {
		name   string
		shape  shape.Shape
		inside func(geom.Vec3) bool
	}{
		{"sphere", shape.Sphere{Radius: 2}, func(p geom.Vec3) bool { return p.Len() < 2 }},
		{"box", &box, inBox},
		{"capsule", capsule, inCapsule},
		{"cylinder", shape.Cylinder{Radius: 2, HalfHeight: 3}, func(p geom.Vec3) bool { return math.Hypot(p.X, p.Z) < 2 }},
		{"hull", must(shape.NewHull(tetrahedron())), func(p geom.Vec3) bool { return p.X+p.Y+p.Z < 1 }},
		{
			"compound", must(shape.NewCompound(shape.Part{Shape: capsule}, shape.Part{Shape: box, Pose: pose})),
			func(p geom.Vec3) bool { return inCapsule(p) || inBox(pose.Local(p)) },
		},
	} {
		t.Run(c.name, func(t *testing.T) { assertMass(t, integrate(c.shape, c.inside), shape.MassOf(c.shape), 3e-3) })
	}
}

func TestBoxWeighsTheSameHoweverItIsMade(t *testing.T) {
	for _, scale := range []float64{1e-6, 1, 1e6} {
		half := vec(1, 2, 3).Scale(scale)
		pose := geom.Pose{Position: vec(1e4, -50, 7).Scale(scale), Rotation: geom.AxisAngle(vec(3, 1, 2), 0.7)}
		want := shape.MassProperties{
			Volume: 48 * scale * scale * scale, Center: pose.Position,
			Inertia: geom.Diagonal(vec(16+36, 4+36, 4+16).Scale(scale * scale / 12)).Rotated(pose.Rotation),
		}
		slice := func(from, to float64) shape.Part {
			centre := geom.Pose{Position: vec(0, 0, (from+to)/2*scale)}
			return shape.Part{Shape: shape.Box{Half: vec(1, 2, (to-from)/2).Scale(scale)}, Pose: pose.Mul(centre)}
		}
		assertMass(t, want, shape.MassOf(must(shape.NewHull(boxCorners(half, pose)))), 1e-10)
		assertMass(t, want, shape.MassOf(must(shape.NewCompound(slice(-3, 2), slice(2, 3)))), 1e-10)
	}
}

func TestCapsuleOfNoHeightIsASphere(t *testing.T) {
	want := shape.MassProperties{Volume: 36 * math.Pi, Inertia: geom.Diagonal(vec(3.6, 3.6, 3.6))}
	assertMass(t, want, shape.MassOf(shape.Capsule{Radius: 3}), 1e-15)
}

func TestSurfacesWeighNothing(t *testing.T) {
	mesh, ball := must(shape.NewMesh(tetrahedron(), [][3]int{{1, 2, 3}})), shape.Sphere{Radius: 1}
	assert.Zero(t, shape.MassOf(mesh))
	assert.Zero(t, shape.MassOf(must(shape.NewHeightField([][]float64{{0, 1}, {2, 5}}, 1))))
	assert.Zero(t, shape.MassOf(must(shape.NewCompound(shape.Part{Shape: mesh}))))
	assertMass(t, shape.MassOf(ball), shape.MassOf(must(shape.NewCompound(shape.Part{Shape: mesh}, shape.Part{Shape: ball}))), 1e-15)
}
