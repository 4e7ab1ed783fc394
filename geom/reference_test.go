package geom

import (
	"math"
	"math/big"
)

// The true values of the elementary functions, from plain series in wide
// arithmetic. Package math is no oracle for the last places: its Sin loses
// digits near a zero, its Acos near 1 and its Pow with a large exponent.

const (
	widePrecision = 160
	piPrecision   = 1300 // enough to reduce the largest float64
)

func wide(x float64) *big.Float      { return new(big.Float).SetPrec(widePrecision).SetFloat64(x) }
func add(a, b *big.Float) *big.Float { return new(big.Float).Add(a, b) }
func sub(a, b *big.Float) *big.Float { return new(big.Float).Sub(a, b) }
func mul(a, b *big.Float) *big.Float { return new(big.Float).Mul(a, b) }
func quo(a, b *big.Float) *big.Float { return new(big.Float).Quo(a, b) }
func root(a *big.Float) *big.Float   { return new(big.Float).Sqrt(a) }

// widePi is the iteration of Gauss and Legendre.
func widePi() *big.Float {
	n := func(x float64) *big.Float { return wide(x).SetPrec(piPrecision) }
	a, b, t := n(1), root(n(0.5)), n(0.25)
	for i := range 11 {
		mean := quo(add(a, b), n(2))
		t = sub(t, mul(n(float64(int(1)<<i)), mul(sub(a, mean), sub(a, mean))))
		a, b = mean, root(mul(a, b))
	}
	return quo(mul(a, a), t)
}

// taylor sums the terms xⁿ/n! for n ≥ 1 into four bins, by n modulo 4.
func taylor(x *big.Float) [4]*big.Float {
	bins, term := [4]*big.Float{wide(0), wide(0), wide(0), wide(0)}, wide(1)
	for n := 1; term.Sign() != 0 && term.MantExp(nil) > x.MantExp(nil)-widePrecision; n++ {
		term.Quo(term.Mul(term, x), wide(float64(n)))
		bins[n%4].Add(bins[n%4], term)
	}
	return bins
}

func wideSincos(x float64, pi *big.Float) (sin, cos *big.Float) {
	turn := add(pi, pi)
	turns, _ := quo(wide(x), turn).Int(nil)
	bins := taylor(sub(wide(x), mul(new(big.Float).SetInt(turns), turn)))
	return sub(bins[1], bins[3]), add(wide(1), sub(bins[0], bins[2]))
}

// wideExpm1 doubles a small argument's result back up: e²ˣ − 1 = t·(t + 2).
func wideExpm1(x *big.Float) *big.Float {
	bins := taylor(quo(x, wide(1<<12)))
	t := add(add(bins[0], bins[1]), add(bins[2], bins[3]))
	for range 12 {
		t = mul(t, add(t, wide(2)))
	}
	return t
}

func wideExp(x *big.Float) *big.Float {
	if x.Sign() < 0 {
		return quo(wide(1), wideExp(sub(wide(0), x)))
	}
	return add(wide(1), wideExpm1(x))
}

// wideLn takes one of Newton's steps from a guess, which doubles its digits.
func wideLn(x *big.Float) *big.Float {
	var mantissa big.Float
	e := x.MantExp(&mantissa)
	m, _ := mantissa.Float64()
	guess := wide(math.Log(m) + float64(e)*math.Ln2)
	return add(guess, sub(quo(x, wideExp(guess)), wide(1)))
}

// wideAngle turns the point back by a guess, and adds the tiny angle that is left.
func wideAngle(y, x, pi *big.Float) *big.Float {
	y64, _ := y.Float64()
	x64, _ := x.Float64()
	guess := math.Atan2(y64, x64)
	sin, cos := wideSincos(guess, pi)
	return add(wide(guess), quo(sub(mul(y, cos), mul(x, sin)), add(mul(x, cos), mul(y, sin))))
}

// lastPlaces returns how many units in the last place got is from want.
func lastPlaces(got float64, want *big.Float) float64 {
	if rounded, _ := want.Float64(); math.IsInf(rounded, 0) && got == rounded {
		return 0
	}
	off := sub(wide(got), want)
	units, _ := off.SetMantExp(off, 53-max(want.MantExp(nil), -1021)).Float64()
	return math.Abs(units)
}
