package shape_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/collide"
)

// tapered takes the shape to be the union of all the balls between its two ends, and searches for the widest at each height.
func tapered(bottom, top, halfHeight float64) lathed {
	return lathed{
		shape:  shape.TaperedCapsule{BottomRadius: bottom, TopRadius: top, HalfHeight: halfHeight},
		bottom: min(-halfHeight-bottom, halfHeight-top), top: max(-halfHeight+bottom, halfHeight+top),
		radiusAt: func(y float64) float64 {
			square := func(share float64) float64 {
				radius, above := bottom+share*(top-bottom), y-halfHeight*(2*share-1)
				return (radius - above) * (radius + above)
			}
			widest := lowest(0, 1, func(share float64) float64 { return -square(share) })
			return math.Sqrt(max(0, square(0), square(widest), square(1)))
		},
	}
}

func TestTaperedCapsuleAgreesWithBruteForce(t *testing.T) {
	checkDeclaration(t, func(d dice, size float64) lathed {
		other, halfHeight := size*d.decades(2), size*d.decades(1.5)
		switch d.IntN(8) {
		case 0:
			other = size
		case 1:
			halfHeight = 0
		case 2:
			halfHeight = math.Abs(other-size) / 2 // one ball touches the other from inside
		case 3:
			halfHeight = math.Abs(other-size) / 2 * (1 + 1e-6*d.decades(5))
		}
		return tapered(size, other, halfHeight)
	})
}

func TestTaperedCapsuleServesAsACollider(t *testing.T) {
	checkAsBody(t, func(d dice, size float64) lathed {
		return tapered(size*d.in(0.15, 0.7), size*d.in(0.15, 0.7), size*d.in(0.3, 0.7))
	})
	t.Run("one ball inside the other", func(t *testing.T) {
		checkAsBody(t, func(d dice, size float64) lathed { return tapered(size*d.in(0.1, 0.3), size, size*d.in(0, 0.3)) })
	})
}

// lyingTaper returns a tapered capsule of about a given size whose side leans in by an angle.
func lyingTaper(d dice, size, angle float64) lathed {
	top := size * d.in(0.05, 0.4)
	return tapered(top+size*math.Sin(angle), top, size/2)
}

func TestTaperedCapsuleRestsOnBothItsBalls(t *testing.T) {
	floor := must(collide.Prepare(shape.Box{Half: vec(1e3, 1, 1e3)}))
	for seed := range 6 * *depth {
		d := roll(seed)
		size, angle := d.decades(1.5), d.in(0, 1)*float64(min(seed, 1))
		l, rotation := lyingTaper(d, size, angle), onItsSide(angle).Mul(geom.AxisAngle(up, d.in(0, 6)))
		l.assertRests(t, size, d.decades(4), rotation)

		c, solid := l.shape.(shape.TaperedCapsule), must(collide.Prepare(l.shape))
		manifolds, _ := new(collide.Scratch).Contacts(
			&collide.Placed{Solid: &floor, Pose: geom.Pose{Position: up.Neg(), Rotation: geom.Quat{W: 1}}},
			&collide.Placed{Solid: &solid, Pose: geom.Pose{Position: up.Scale((c.BottomRadius + c.TopRadius) / 2), Rotation: rotation}},
			&collide.Approach{Margin: size / 100, Slop: size / 1000, Horizon: size})
		if assert.Len(t, manifolds, 1) && assert.Equal(t, 2, manifolds[0].Count) {
			for _, p := range manifolds[0].Points[:2] {
				assert.InDelta(t, 0, p.Gap, 1e-9*size)
				assert.InDelta(t, c.HalfHeight*math.Cos(angle), offAxis(p.OnB), 1e-9*size, "under the centre of a ball")
			}
		}
	}
}

func TestTaperedCapsuleRollsAboutTheApexOfItsCone(t *testing.T) {
	for seed := range 4 * *depth {
		d := roll(seed)
		size, angle := 0.5*d.decades(1), d.in(0.2, 0.6)
		l := lyingTaper(d, size, angle)
		l.assertRollsRound(t, size, d.decades(4), angle, size/2+l.shape.(shape.TaperedCapsule).TopRadius/math.Sin(angle))
	}
}

func TestTaperedCapsuleWeighsAsTheCapsuleOrTheSphereThatItIs(t *testing.T) {
	assertMass(t, shape.MassOf(shape.Capsule{Radius: 2, HalfHeight: 5}), shape.MassOf(shape.TaperedCapsule{BottomRadius: 2, TopRadius: 2, HalfHeight: 5}), 1e-14)
	ball := shape.MassOf(shape.Sphere{Radius: 3})
	ball.Center.Y = 0.5
	assertMass(t, ball, shape.MassOf(shape.TaperedCapsule{BottomRadius: 1, TopRadius: 3, HalfHeight: 0.5}), 1e-14)
}

func TestBadTaperedCapsuleIsRefusedByItsField(t *testing.T) {
	for want, s := range map[string]shape.Shape{
		"TaperedCapsule.BottomRadius is 0; it must be positive":        shape.TaperedCapsule{TopRadius: 1, HalfHeight: 1},
		"TaperedCapsule.TopRadius is NaN":                              &shape.TaperedCapsule{BottomRadius: 1, TopRadius: math.NaN()},
		"TaperedCapsule.HalfHeight is -1; it must be zero or positive": shape.TaperedCapsule{BottomRadius: 1, TopRadius: 1, HalfHeight: -1},
		"TaperedCapsule.HalfHeight is NaN":                             shape.TaperedCapsule{BottomRadius: 1, TopRadius: 1, HalfHeight: math.NaN()},
		"*TaperedCapsule is nil":                                       (*shape.TaperedCapsule)(nil),
	} {
		assert.ErrorContains(t, shape.Validate(s), want)
	}
}
