package tumble

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/geom"
)

func TestAxisIsThatOfARodOrThePlatesNormal(t *testing.T) {
	turn := geom.FromRotationVector(geom.Vec3{X: 0.3, Y: 1, Z: -2})
	for _, moments := range []geom.Vec3{{X: 1, Y: 100, Z: 100.5}, {X: 2, Y: 1, Z: 1.1}} {
		inertia := geom.Diagonal(moments).Rotated(turn)
		inverse, _ := inertia.Inverse()
		assert.InDelta(t, 1, math.Abs(ShapeOf(inertia, inverse).Axis.Dot(turn.Rotate(geom.Vec3{X: 1}))), 1e-9)
	}
}

func TestSpinAboutARodsLengthStaysAboutItsLength(t *testing.T) {
	inertia, after := geom.Diagonal(geom.Vec3{X: 1, Y: 1e4, Z: 1e4}), geom.AxisAngle(geom.Vec3{Z: 1}, 0.4)
	turn := Turn{Inertia: &inertia, Axis: geom.Vec3{X: 1}, Before: geom.Quat{W: 1}, After: after}
	tumbling := geom.Vec3{Z: 96}
	own := after.Unrotate(turn.Carry(tumbling, tumbling, tumbling.Add(geom.Vec3{X: 500})))
	assert.Less(t, own.Sub(geom.Vec3{X: 500, Z: 96}).Len(), 1e-6)
}

func TestPrincipalAxesGiveTheTensorBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 300 {
		moments := [...]geom.Vec3{{X: 1, Y: 2, Z: 2.5}, {X: 1e-8, Y: 1, Z: 1}, {X: 1, Y: 1, Z: 1 + 1e-13}}[i%3]
		inertia := geom.Diagonal(moments).Rotated(geom.FromRotationVector(geom.Vec3{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()}))
		axes, found := PrincipalAxes(inertia)
		wrong := geom.Diagonal(found).Rotated(axes).Add(inertia.Scale(-1))
		assert.Less(t, wrong.X.Len()+wrong.Y.Len()+wrong.Z.Len(), 1e-13)
		assert.InEpsilon(t, moments.X, min(found.X, found.Y, found.Z), 1e-6)
	}
}
