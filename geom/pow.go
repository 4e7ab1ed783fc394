package geom

import (
	"math"

	"github.com/fulcrum/fulcrum/geom/internal/exact"
)

// Pow returns x to the power y. A negative x needs a whole y. Zeros, infinities
// and NaN are treated as by [math.Pow].
func Pow(x, y float64) float64 {
	switch {
	case y == 0 || x == 1:
		return 1
	case y == 2:
		return float64(x * x)
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case !math.Signbit(x):
		return powPositive(x, y)
	}
	whole := y == math.Floor(y)
	switch {
	case whole && math.Abs(y) < 1<<53 && int64(y)&1 != 0:
		return -powPositive(-x, y)
	case whole || x == 0 || math.IsInf(x, -1):
		return powPositive(-x, y)
	}
	return math.NaN()
}

// powPositive returns e^(y·ln x), for x ≥ 0 and y ≠ 0.
func powPositive(x, y float64) float64 {
	switch {
	case x == 1 || y == 1:
		return x
	case y == 0.5:
		return math.Sqrt(x)
	case x == 0 || x > math.MaxFloat64 || math.Abs(y) > 1<<64:
		if (x > 1) == (y > 0) {
			return math.Inf(1)
		}
		return 0
	}
	hi, lo := wideLog(x)
	head, tail := exact.Product(y, hi)
	return expScaled(head, mulAdd(y, lo, tail), 0)
}

// Cbrt returns the cube root of x.
func Cbrt(x float64) float64 {
	size := math.Abs(x)
	if size == 0 || !(size <= math.MaxFloat64) {
		return x
	}
	// |x| = m·8ᵏ, with m from ½ to 4.
	m, e := math.Frexp(size)
	spare := (e%3 + 3) % 3
	m = timesTwoTo(m, spare)

	// A straight line is right to 5%, and each of Halley's steps cubes the error.
	root := mulAdd(m, 0.227, 0.72)
	for range 2 {
		cube := float64(root * root * root)
		root = float64(root * ((cube + m + m) / (cube + cube + m)))
	}
	// One of Newton's steps, on an exact residual, settles the last place.
	square, squareLo := exact.Product(root, root)
	cube, cubeLo := exact.Product(square, root)
	root += (m - cube - mulAdd(squareLo, root, cubeLo)) / (3 * square)
	return math.Copysign(timesTwoTo(root, (e-spare)/3), x)
}
