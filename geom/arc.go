package geom

import (
	"math"

	"github.com/fulcrum/fulcrum/geom/internal/exact"
)

// Asin returns the angle from −π/2 to π/2 whose sine is x, or NaN if |x| > 1.
func Asin(x float64) float64 { return Atan2(x, otherLeg(x)) }

// Acos returns the angle from 0 to π whose cosine is x, or NaN if |x| > 1.
func Acos(x float64) float64 { return Atan2(otherLeg(x), x) }

// otherLeg returns √(1 − x²), in a form that keeps its digits as |x| nears 1.
func otherLeg(x float64) float64 {
	if math.Abs(x) < 0.5 {
		return math.Sqrt(1 - float64(x*x))
	}
	return math.Sqrt((1 - x) * (1 + x))
}

// Atan returns the angle from −π/2 to π/2 whose tangent is x.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Atan2 returns the angle of the point (x, y), from −π to π. Zeros and
// infinities are treated as by [math.Atan2].
func Atan2(y, x float64) float64 {
	if math.IsNaN(x) || math.IsNaN(y) {
		return math.NaN()
	}
	short, long := math.Abs(y), math.Abs(x)
	steep := short > long
	if steep {
		short, long = long, short
	}
	var hi, lo float64
	switch {
	case short > math.MaxFloat64:
		hi, lo = atanOctant(1)
	case short > 0:
		hi, lo = atanOctant(short / long)
	}
	// Reflect the first octant into the one that holds the point.
	if steep {
		head, tail := exact.Sum(halfPiHi, -hi)
		hi, lo = head, tail+(halfPiLo-lo)
	}
	if math.Signbit(x) {
		head, tail := exact.Sum(2*halfPiHi, -hi)
		hi, lo = head, tail+(2*halfPiLo-lo)
	}
	return math.Copysign(hi+lo, y)
}

// atanOctant returns atan t as hi + lo, for t from 0 to 1. It starts from the
// nearest quarter c, so that the series of the rest, atan((t−c)/(1+tc)), is short.
func atanOctant(t float64) (hi, lo float64) {
	var c float64
	switch {
	case t < 0.18: // past 1/8, where the rest would be as large as the result
	case t < 0.375:
		c, hi, lo = 0.25, 0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57
	case t < 0.625:
		c, hi, lo = 0.5, 0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56
	case t < 0.875:
		c, hi, lo = 0.75, 0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56
	default:
		c, hi, lo = 1, halfPiHi/2, halfPiLo/2
	}
	u := (t - c) / mulAdd(t, c, 1)
	z := float64(u * u)
	z4 := fourth(z)
	rest := mulAdd(z4, mulAdd(z4, mulAdd(z, 1.0/21, -1.0/19),
		cubic(z, -1.0/11, 1.0/13, -1.0/15, 1.0/17)),
		cubic(z, -1.0/3, 1.0/5, -1.0/7, 1.0/9))
	hi, tail := exact.Sum(hi, u)
	return hi, tail + mulAdd(u*z, rest, lo)
}
