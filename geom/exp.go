package geom

import (
	"math"

	"github.com/fulcrum/fulcrum/geom/internal/exact"
)

// ln 2 in two parts. The first has 40 bits, so its product with an exponent is exact.
const (
	ln2Hi = 0x1.62e42fefa2p-1
	ln2Lo = math.Ln2 - ln2Hi
)

const (
	// expRange is an exponent past which eˣ is 0 or infinite in a float64.
	expRange = 750
	// expSwampsOne is an exponent past which 1 is below the last place of eˣ.
	expSwampsOne = 40
)

// Exp returns eˣ.
func Exp(x float64) float64 { return expScaled(x, 0, 0) }

// expScaled returns 2ᵗʷᵒˢ·e^(hi + lo).
func expScaled(hi, lo float64, twos int) float64 {
	switch {
	case math.IsNaN(hi):
		return hi
	case hi > expRange:
		return math.Inf(1)
	case hi < -expRange:
		return 0
	}
	k, r, rest := expParts(hi, lo)
	head, tail := exact.Sum(1, r)
	return timesTwoTo(head+(tail+rest), k+twos)
}

// expParts writes e^(hi + lo) as 2ᵏ·(1 + r + rest), with |r| ≤ ½·ln 2.
func expParts(hi, lo float64) (k int, r, rest float64) {
	twos := nearest(float64(hi * math.Log2E))
	r, lo = exact.Sum(mulAdd(twos, -ln2Hi, hi), mulAdd(twos, -ln2Lo, lo))
	r4 := fourth(r)
	rest = mulAdd(r4, mulAdd(r4,
		cubic(r, 1.0/39916800, 1.0/479001600, 1.0/6227020800, 1.0/87178291200),
		cubic(r, 1.0/5040, 1.0/40320, 1.0/362880, 1.0/3628800)),
		cubic(r, 1.0/6, 1.0/24, 1.0/120, 1.0/720))
	return int(twos), r, mulAdd(r*r, mulAdd(r, rest, 0.5), mulAdd(lo, r, lo))
}

// timesTwoTo returns x·2ᵏ.
func timesTwoTo(x float64, k int) float64 {
	if k < -1022 || k > 1023 {
		return math.Ldexp(x, k)
	}
	return float64(x * math.Float64frombits(uint64(k+1023)<<52))
}

// Expm1 returns eˣ − 1, and keeps its digits when x is near zero.
func Expm1(x float64) float64 {
	if x == 0 {
		return x
	}
	if !(math.Abs(x) < expSwampsOne) {
		return Exp(x) - 1
	}
	// eˣ − 1 = 2ᵏ·((1 − 2⁻ᵏ) + r + rest)
	k, r, rest := expParts(x, 0)
	one, lost := exact.Sum(1, timesTwoTo(-1, -k))
	head, tail := exact.Sum(one, r)
	return timesTwoTo(head+(tail+lost+rest), k)
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	if size > expSwampsOne/2 {
		return math.Copysign(expScaled(size, 0, -1), x)
	}
	t := Expm1(size) // then 1 − e⁻ˣ = t/(t + 1)
	return math.Copysign(0.5*(t+t/(t+1)), x)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	half := expScaled(math.Abs(x), 0, -1)
	return half + 0.25/half
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	size := math.Abs(x)
	if size > expSwampsOne/2 {
		return math.Copysign(1, x)
	}
	t := Expm1(size + size)
	return math.Copysign(t/(t+2), x)
}
