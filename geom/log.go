package geom

import (
	"math"

	"github.com/fulcrum/fulcrum/geom/internal/exact"
)

// Log returns the natural logarithm of x: −Inf for zero, and NaN below it.
func Log(x float64) float64 { return logPlus(x, 0) }

// Log1p returns Log(1 + x), and keeps its digits when x is near zero.
func Log1p(x float64) float64 {
	if math.Abs(x) < 0x1p-54 {
		return x
	}
	hi, lo := exact.Sum(1, x)
	return logPlus(hi, lo/hi)
}

// logPlus returns ln x + small, with one rounding for the two.
func logPlus(x, small float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case !(x > 0):
		return math.NaN()
	case x > math.MaxFloat64:
		return x
	}
	// With s = f/(2 + f), ln(1 + f) = 2·atanh s = 2s + ⅔s³ + …, and
	// 2s = f − (1 − s)·f²/2, whose leading term has no rounding error.
	k, f := logParts(x)
	s := f / (2 + f)
	z, halfSquare := float64(s*s), float64(0.5*f*f)
	rest := float64(s*mulAdd(z, mulAdd(z, atanhRest(z), 2.0/3), halfSquare)) - halfSquare
	head, tail := exact.Sum(float64(k*ln2Hi), f)
	return head + (rest + (tail + mulAdd(k, ln2Lo, small)))
}

// logParts writes a positive, finite x as 2ᵏ·(1 + f), with 1 + f from √½ to √2.
func logParts(x float64) (k, f float64) {
	m, e := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, e = m+m, e-1
	}
	return float64(e), m - 1
}

// atanhRest returns (2·atanh s − 2s − ⅔s³)/s⁵, given z = s² < 0.03.
func atanhRest(z float64) float64 {
	z4 := fourth(z)
	return mulAdd(z4, mulAdd(z4,
		cubic(z, 2.0/21, 2.0/23, 2.0/25, 2.0/27),
		cubic(z, 2.0/13, 2.0/15, 2.0/17, 2.0/19)),
		cubic(z, 2.0/5, 2.0/7, 2.0/9, 2.0/11))
}

// wideLog returns ln x as hi + lo, to some 64 bits, for a positive, finite x.
// Pow needs them, since the exponential magnifies an error up to 745 times.
func wideLog(x float64) (hi, lo float64) {
	k, f := logParts(x)
	divisor, divisorLo := exact.Sum(2, f)
	s := f / divisor
	back, backLo := exact.Product(s, divisor)
	sLo := (f - back - backLo - float64(s*divisorLo)) / divisor

	const twoThirds = 0x1.5555555555555p-1
	z, zLo := exact.Product(s, s)
	cube, cubeLo := exact.Product(z, s)
	term, termLo := exact.Product(cube, twoThirds)
	termLo += mulAdd(cube, 2.0/3-twoThirds, float64(twoThirds*mulAdd(zLo, s, cubeLo)))

	// The slope of 2·atanh s is 2/(1 − s²).
	lo = mulAdd(cube*z, atanhRest(z), termLo+(sLo+sLo)/(1-z))
	hi, tail := exact.Sum(s+s, term)
	hi, top := exact.Sum(float64(k*ln2Hi), hi)
	return exact.Sum(hi, top+(mulAdd(k, ln2Lo, tail)+lo))
}

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x float64) float64 {
	size := math.Abs(x)
	if size > 1<<28 { // √(x² + 1) is x to the last place
		return math.Copysign(logPlus(size, math.Ln2), x)
	}
	// ln(x + √(x² + 1)), with √(x² + 1) − 1 rationalised.
	square := float64(x * x)
	return math.Copysign(Log1p(size+square/(1+math.Sqrt(square+1))), x)
}
