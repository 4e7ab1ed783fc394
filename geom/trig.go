package geom

import (
	"math"
	"math/bits"

	"github.com/fulcrum/fulcrum/geom/internal/exact"
)

// Sin returns the sine of x, for x of any size. An infinite x gives NaN.
func Sin(x float64) float64 {
	quarters, hi, lo := reduce(x)
	return sinAfter(quarters, hi, lo)
}

// Cos returns the cosine of x, for x of any size. An infinite x gives NaN.
func Cos(x float64) float64 {
	quarters, hi, lo := reduce(x)
	return sinAfter(quarters+1, hi, lo)
}

// Sincos returns Sin(x) and Cos(x), in less time than the two calls.
func Sincos(x float64) (sin, cos float64) {
	quarters, hi, lo := reduce(x)
	sin, cos = sinSeries(hi, lo), cosSeries(hi, lo)
	if quarters&1 != 0 {
		sin, cos = cos, -sin
	}
	if quarters&2 != 0 {
		sin, cos = -sin, -cos
	}
	return sin, cos
}

// Tan returns the tangent of x, for x of any size. An infinite x gives NaN.
func Tan(x float64) float64 {
	sin, cos := Sincos(x)
	return sin / cos
}

// sinAfter returns the sine of quarters·π/2 + hi + lo.
func sinAfter(quarters int, hi, lo float64) (sin float64) {
	if quarters&1 == 0 {
		sin = sinSeries(hi, lo)
	} else {
		sin = cosSeries(hi, lo)
	}
	if quarters&2 != 0 {
		return -sin
	}
	return sin
}

// sinSeries returns sin(x + lo) ≈ sin x + lo·cos x, for |x| ≤ π/4.
func sinSeries(x, lo float64) float64 {
	if x == 0 {
		return x // keeps the sign
	}
	z := float64(x * x)
	rest := mulAdd(fourth(z),
		cubic(z, -1.0/39916800, 1.0/6227020800, -1.0/1307674368000, 1.0/355687428096000),
		cubic(z, -1.0/6, 1.0/120, -1.0/5040, 1.0/362880))
	return x + mulAdd(z, mulAdd(x, rest, float64(-0.5*lo)), lo)
}

// cosSeries returns cos(x + lo) ≈ cos x − lo·sin x, for |x| ≤ π/4.
func cosSeries(x, lo float64) float64 {
	z := float64(x * x)
	rest := mulAdd(fourth(z),
		cubic(z, 1.0/479001600, -1.0/87178291200, 1.0/20922789888000, -1.0/6402373705728000),
		cubic(z, 1.0/24, -1.0/720, 1.0/40320, -1.0/3628800))
	head, tail := exact.Sum(1, float64(-0.5*z))
	return head + (tail + (float64(z*z*rest) - float64(x*lo)))
}

// reduce writes x as quarters·π/2 + hi + lo, with |hi| ≤ π/4. Only the last two
// bits of quarters have a meaning.
func reduce(x float64) (quarters int, hi, lo float64) {
	// π/2 in three parts, after Cody and Waite. The first two have 33 bits, so
	// their products with a count below 2²⁰ are exact.
	const (
		first  = 0x1.921fb544p0
		second = 0x1.0b4611a6p-34
		third  = math.Pi/2 - first - second
	)
	switch size := math.Abs(x); {
	case size <= math.Pi/4:
		return 0, x, 0
	case size < 1<<20:
		k := nearest(float64(x * (2 / math.Pi)))
		hi, lo = exact.Sum(mulAdd(k, -first, x), float64(k*-second))
		hi, lo = exact.Sum(hi, mulAdd(k, -third, lo))
		if math.Abs(hi) > 0x1p-30 { // or else too many digits have cancelled
			return int(k), hi, lo
		}
	case !(size <= math.MaxFloat64):
		return 0, math.NaN(), 0
	}
	quarters, hi, lo = reduceExactly(math.Abs(x))
	if x < 0 {
		return -quarters, -hi, -lo
	}
	return quarters, hi, lo
}

// nearest rounds x, which must be below 2⁵¹, to a whole number.
func nearest(x float64) float64 {
	const noFraction = 3 << 51
	return float64(x+noFraction) - noFraction
}

// twoOverPi is 2/π in binary, with 64 bits before the point and 1,216 after it.
const twoOverPi = "" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\xa2\xf9\x83\x6e\x4e\x44\x15\x29\xfc\x27\x57\xd1" +
	"\xf5\x34\xdd\xc0\xdb\x62\x95\x99\x3c\x43\x90\x41\xfe\x51\x63\xab\xde\xbb\xc5\x61" +
	"\xb7\x24\x6e\x3a\x42\x4d\xd2\xe0\x06\x49\x2e\xea\x09\xd1\x92\x1c\xfe\x1d\xeb\x1c" +
	"\xb1\x29\xa7\x3e\xe8\x82\x35\xf5\x2e\xbb\x44\x84\xe9\x9c\x70\x26\xb4\x5f\x7e\x41" +
	"\x39\x91\xd6\x39\x83\x53\x39\xf4\x9c\x84\x5f\x8b\xbd\xf9\x28\x3b\x1f\xf8\x97\xff" +
	"\xde\x05\x98\x0f\xef\x2f\x11\x8b\x5a\x0a\x6d\x1f\x6d\x36\x7e\xcf\x27\xcb\x09\xb7" +
	"\x4f\x46\x3f\x66\x9e\x5f\xea\x2d\x75\x27\xba\xc7\xeb\xe5\xf1\x7b\x3d\x07\x39\xf7" +
	"\x8a\x52\x92\xea\x6b\xfb\x5f\xb1\x1f\x8d\x5d\x08\x56\x03\x30\x46\xfc\x7b\x6b\xab"

// twoOverPiFrom returns the 64 bits of twoOverPi that begin at the given one.
func twoOverPiFrom(bit int) (word uint64) {
	for i := range 8 {
		word = word<<8 | uint64(twoOverPi[bit/8+i])
	}
	return word<<(bit%8) | uint64(twoOverPi[bit/8+8])>>(8-bit%8)
}

// reduceExactly is reduce for any finite x ≥ π/4, by the method of Payne and
// Hanek. With x = m·2ᵉ, the bits of 2/π above 2¹⁻ᵉ only add whole turns to
// x·2/π, so a window of the next 192 gives the quarter and its fraction.
func reduceExactly(x float64) (quarters int, hi, lo float64) {
	raw := math.Float64bits(x)
	m, e := raw&(1<<52-1)|1<<52, int(raw>>52)-1075
	carry, _ := bits.Mul64(m, twoOverPiFrom(62+e+128))
	top, low := bits.Mul64(m, twoOverPiFrom(62+e+64))
	low, carry = bits.Add64(low, carry, 0)
	top += m*twoOverPiFrom(62+e) + carry

	// Read as signed, the fraction counts from the nearest quarter. Pieces of
	// 42 bits convert exactly.
	const piece = 1<<42 - 1
	quarters = int((top + 1<<61) >> 62)
	hi, lo = exact.Sum(
		float64(float64(int64(top<<2)>>22)*0x1p-42),
		float64(float64((top<<22|low>>42)&piece)*0x1p-84))
	hi, lo = exact.Sum(hi, mulAdd(float64(low&piece), 0x1p-126, lo))

	head, tail := exact.Product(hi, halfPiHi)
	hi, lo = exact.Sum(head, tail+mulAdd(hi, halfPiLo, float64(lo*halfPiHi)))
	return quarters, hi, lo
}

// π/2 to twice the precision of a float64.
const (
	halfPiHi = 0x1.921fb54442d18p0
	halfPiLo = math.Pi/2 - halfPiHi
)
