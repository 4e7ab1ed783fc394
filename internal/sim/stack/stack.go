// Package stack estimates how stiff the contacts of a stack or a heap must be to bear its weight.
//
// A soft contact of angular frequency ω yields by about 2g/ω² under the weight of one body like its own,
// whatever their size. That is nothing to a crate and a tenth of a coin, and it adds up: over the layers of a stack,
// and over the weight that each carries. The estimates treat the bodies as one elastic block.
package stack

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

const (
	// mostStrain is the share of its height that a stack may lose under its own weight.
	mostStrain = 0.005
	// A heap that flows has no height to keep, and is far looser than its contacts are soft. It may lose up to flowingTimes as much,
	// and does once the mean square of its bodies' speeds against each other is flowing × gravity × their thickness.
	flowingTimes, flowing = 3, 0.1
	// A heavy body may sink into the lighter ones by mostDent metres, or by dentShare of their thickness if that is less.
	mostDent, dentShare = 0.005, 0.1
	// bucklingMargin is how many times stiffer a column is made than that at which it would just buckle.
	bucklingMargin = 6
	// greenhill is the constant of a column that buckles under its own weight, at height³ = greenhill·EI/(ρgA) (Greenhill, 1881).
	greenhill = 7.84
)

// A Body is what a [Survey] needs to know of one.
type Body struct {
	Place        geom.Vec3 // from any point near the stack, with Y up
	Velocity     geom.Vec3 // over that point; zero if it is not to count as flowing
	Girth, Outer float64   // half its thickness, and the radius of a ball around it
	InvMass      float64
	IsRound      bool
	IsOnGround   bool // the scenery holds it up
	IsInPlane    bool // a lock keeps it in an upright plane
}

// A Survey sums up the bodies of one island. The zero Survey has none.
type Survey struct {
	count, round, inPlane, onGround float64
	place, square                   geom.Vec3 // sums of the coordinates, and of their squares
	product                         float64   // the sum of X·Z
	velocity                        geom.Vec3
	speedSq, perGirth, outerSq      float64
	mass, invMass                   float64
	heaviest                        float64
}

// Add counts a body in.
func (s *Survey) Add(b *Body) {
	s.count++
	if b.IsRound {
		s.round++
	}
	if b.IsOnGround {
		s.onGround++
	}
	if b.IsInPlane {
		s.inPlane++
	}
	s.place, s.square = s.place.Add(b.Place), s.square.Add(b.Place.Mul(b.Place))
	s.product += float64(b.Place.X * b.Place.Z)
	s.velocity, s.speedSq = s.velocity.Add(b.Velocity), s.speedSq+b.Velocity.LenSq()
	s.perGirth += 1 / b.Girth
	s.outerSq += float64(b.Outer * b.Outer)
	mass := 1 / b.InvMass
	s.mass, s.invMass, s.heaviest = s.mass+mass, s.invMass+b.InvMass, max(s.heaviest, mass)
}

// Frequency returns the least angular frequency, in rad/s, at which the contacts hold the bodies up against a gravity.
//
// Compliances add in series, so the typical body has the harmonic mean of the masses, and of the thicknesses. One
// pebble among many crates then counts for little. The height is that of an even block with the same variance, unless
// too few bodies are off the ground for that: things that are strewn down a slope are no stack.
func (s *Survey) Frequency(gravity float64) float64 {
	if s.count < 2 {
		return 0
	}
	mean := s.place.Scale(1 / s.count)
	variance := s.square.Scale(1 / s.count).Sub(mean.Mul(mean))
	thickness := 2 * s.count / s.perGirth
	aloft := s.count - s.onGround
	layers := min(math.Sqrt(12*max(variance.Y, 0))/thickness, s.count, aloft+min(aloft, 1))
	burden := s.mass * s.invMass / (s.count * s.count) // the mean mass over the typical one

	// Each of these is a least ω²/g.
	agitation := (s.speedSq/s.count - s.velocity.Scale(1/s.count).LenSq()) / (gravity * thickness)
	sag := layers * burden / (mostStrain * thickness * min(max(flowingTimes/flowing*agitation, 1), flowingTimes))
	// The heaviest body may stand on all the layers and be shared by all the columns, but it dents at least those that it touches.
	ratio := (float64(s.heaviest*s.invMass) - 1) / (s.count - 1)
	dent := (ratio - 1) * max(1, 2*layers*layers/s.count) / min(mostDent, dentShare*thickness)
	buckling := 0.0
	if 2*s.round < s.count { // no stiffness keeps a column of balls upright
		// The block's modulus over its density is (ω·thickness)²/2. It bends about its weaker axis, and
		// its radius of gyration there takes in each body's own, as if that stood on its corners.
		covariance := s.product/s.count - float64(mean.X*mean.Z)
		spread := lesserEigenvalue(variance.X, covariance, variance.Z)
		if s.inPlane == s.count { // it cannot bend out of that
			spread = max(variance.X+variance.Z-spread, 0)
		}
		gyrationSq := spread + s.outerSq/(3*s.count)
		buckling = bucklingMargin * 2 * layers * layers * layers * thickness * burden / (greenhill * gyrationSq)
	}
	if square := gravity * max(sag, dent, buckling); square > 0 {
		return math.Sqrt(square)
	}
	return 0 // also where absurd sizes have overflowed into a NaN
}

// lesserEigenvalue returns that of a symmetric 2×2 matrix which has no negative one, but for rounding.
func lesserEigenvalue(xx, xz, zz float64) float64 {
	half := float64((xx - zz) * 0.5)
	return max(float64((xx+zz)*0.5)-math.Sqrt(float64(half*half)+float64(xz*xz)), 0)
}

// SheetFrequency returns the least angular frequency, in rad/s, at which soft joints hold up a square sheet that hangs by one
// side. It has count bodies, pitch metres apart, of which one is ratio times as heavy as the rest and hangs on a few joints.
func SheetFrequency(gravity, count, pitch, ratio float64) float64 {
	const mostStretch, sharers = 0.015, 4
	return math.Sqrt(gravity * (math.Sqrt(count) + float64((ratio-1)/sharers)) / (mostStretch * pitch))
}
