package geom

// The elementary functions each reduce their argument to a short interval and
// sum a Taylor series there, cut off where the next term is below a tenth of
// the last place. The coefficients are exact fractions that the compiler rounds.

// mulAdd returns a·b + c, rounded twice on every platform.
func mulAdd(a, b, c float64) float64 { return float64(a*b) + c }

// cubic returns c0 + c1·z + c2·z² + c3·z³, in two halves that a processor can overlap.
func cubic(z, c0, c1, c2, c3 float64) float64 {
	return c0 + float64(c1*z) + float64(z*z*(c2+float64(c3*z)))
}

// fourth returns z⁴, the step from one cubic of a long series to the next.
func fourth(z float64) float64 {
	z *= z
	return float64(z * z)
}
