package shape_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/geometry"
)

func cone(radius, halfHeight float64) lathed {
	return lathed{
		shape: shape.Cone{Radius: radius, HalfHeight: halfHeight}, bottom: -halfHeight, top: halfHeight,
		radiusAt: func(y float64) float64 { return radius * (halfHeight - y) / (2 * halfHeight) },
	}
}

func TestConeAgreesWithBruteForce(t *testing.T) {
	checkDeclaration(t, func(d dice, size float64) lathed { return cone(size*d.decades(3), size) })
}

func TestConeServesAsACollider(t *testing.T) {
	checkAsBody(t, func(d dice, size float64) lathed { return cone(size*d.in(0.3, 1), size*d.in(0.3, 1)) })
}

func TestConeSleepsOnItsBaseAndOnItsSide(t *testing.T) {
	for seed := range 6 * *depth {
		d := roll(seed)
		size, angle := d.decades(1.5), d.in(0.05, 1.45)
		l := cone(size*math.Sin(angle), size*math.Cos(angle)/2)
		l.assertRests(t, size, d.decades(4), geom.AxisAngle(up, d.in(0, 6)))
		l.assertRests(t, size, d.decades(4), onItsSide(angle).Mul(geom.AxisAngle(up, d.in(0, 6))))
	}
}

func TestConeRollsInACircleAboutItsApex(t *testing.T) {
	for seed := range 4 * *depth {
		d := roll(seed)
		size, angle := 0.5*d.decades(1), d.in(0.15, 0.8)
		l := cone(size*math.Sin(angle), size*math.Cos(angle)/2)
		l.assertRollsRound(t, size, d.decades(4), angle, l.top)
	}
}

func TestRaysMeetAConeAtItsApexAndAlongItsSide(t *testing.T) {
	p := geometry.PrimitiveOf(shape.Cone{Radius: 2, HalfHeight: 1})
	for _, c := range []struct {
		origin, delta, normal geom.Vec3
		enter                 float64
	}{
		{vec(0, 3, 0), vec(0, -1, 0), up, 2},
		{vec(-1, 3, 0), vec(1, -2, 0), up, 1},
		{vec(-3, 3, 0), vec(1, -1, 0), vec(-1, 1, 0).Unit(), 2.5}, // parallel to the far side
		{vec(2, -2, 0), vec(-1, 1, 0), up.Neg(), 1},
	} {
		in := p.Convex.Raycast(p.Size, c.origin, c.delta, 0)
		require.Less(t, in.Enter, in.Leave, "%+v", c)
		assert.InDelta(t, c.enter, in.Enter, 1e-12, "%+v", c)
		assert.InDelta(t, 0, in.Normal.Sub(c.normal).Len(), 1e-12, "%+v", c)
	}
	for _, delta := range []geom.Vec3{{X: 1}, {X: 1, Y: 1}, {X: -1, Y: -1}} {
		in := p.Convex.Raycast(p.Size, vec(0, 2, 0), delta, 0)
		assert.Greater(t, in.Enter, in.Leave, "along %v, through the mirror image above the apex", delta)
	}
}

func TestBadConeIsRefusedByItsField(t *testing.T) {
	for want, s := range map[string]shape.Shape{
		"Cone.Radius is 0; it must be positive":     shape.Cone{HalfHeight: 1},
		"Cone.HalfHeight is 0; it must be positive": &shape.Cone{Radius: 1},
		"Cone.Radius is NaN":                        shape.Cone{Radius: math.NaN(), HalfHeight: 1},
		"*Cone is nil":                              (*shape.Cone)(nil),
		"only embeds a shape":                       struct{ shape.Cone }{shape.Cone{Radius: 1, HalfHeight: 1}},
	} {
		assert.ErrorContains(t, shape.Validate(s), want)
	}
}
