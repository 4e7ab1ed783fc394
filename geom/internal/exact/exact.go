// Package exact adds and multiplies without rounding. Each result is the
// rounded value hi and the remainder lo that rounding left out. No fused
// multiply-add is needed, so every platform gets the same bits.
package exact

// Sum returns a + b, by Knuth's method.
func Sum(a, b float64) (hi, lo float64) {
	hi = a + b
	fromB := hi - a
	return hi, (a - (hi - fromB)) + (b - fromB)
}

// Product returns a·b, by Dekker's method. The factors must be below 2⁹⁹⁶.
func Product(a, b float64) (hi, lo float64) {
	hi = float64(a * b)
	a1, a2 := halves(a)
	b1, b2 := halves(b)
	return hi, float64(a1*b1) - hi + float64(a1*b2) + float64(a2*b1) + float64(a2*b2)
}

// halves cuts a into two numbers of 26 bits, whose products are exact.
func halves(a float64) (hi, lo float64) {
	spread := float64(a * (1<<27 + 1))
	hi = spread - (spread - a)
	return hi, a - hi
}
