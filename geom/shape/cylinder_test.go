package shape_test

import (
	"testing"

	"github.com/fulcrum/fulcrum/geom/shape"
)

func cylinder(radius, halfHeight float64) lathed {
	return lathed{
		shape: shape.Cylinder{Radius: radius, HalfHeight: halfHeight}, bottom: -halfHeight, top: halfHeight,
		radiusAt: func(float64) float64 { return radius },
	}
}

func TestCylinderAgreesWithBruteForce(t *testing.T) {
	checkDeclaration(t, func(d dice, size float64) lathed { return cylinder(size*d.decades(3), size) })
}

func TestCylinderServesAsACollider(t *testing.T) {
	checkAsBody(t, func(d dice, size float64) lathed { return cylinder(size*d.in(0.3, 1), size*d.in(0.3, 1)) })
}
