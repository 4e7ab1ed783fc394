package geom

import "math"

// Sincos returns the sine and cosine of x.
func Sincos(x float64) (sin, cos float64) { return math.Sincos(x) }

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 { return math.Atan2(y, x) }
