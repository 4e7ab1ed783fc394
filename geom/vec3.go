package geom

import "math"

// Vec3 is a point or a direction.
type Vec3 struct{ X, Y, Z float64 }

// Add returns a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a − b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Neg returns −a.
func (a Vec3) Neg() Vec3 { return Vec3{-a.X, -a.Y, -a.Z} }

// Scale returns k·a.
func (a Vec3) Scale(k float64) Vec3 {
	return Vec3{float64(a.X * k), float64(a.Y * k), float64(a.Z * k)}
}

// AddScaled returns a + k·b.
func (a Vec3) AddScaled(b Vec3, k float64) Vec3 {
	return Vec3{a.X + float64(b.X*k), a.Y + float64(b.Y*k), a.Z + float64(b.Z*k)}
}

// Mul multiplies a and b axis by axis.
func (a Vec3) Mul(b Vec3) Vec3 {
	return Vec3{float64(a.X * b.X), float64(a.Y * b.Y), float64(a.Z * b.Z)}
}

// Dot returns a · b.
func (a Vec3) Dot(b Vec3) float64 {
	return float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z)
}

// Cross returns a × b.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{
		float64(a.Y*b.Z) - float64(a.Z*b.Y),
		float64(a.Z*b.X) - float64(a.X*b.Z),
		float64(a.X*b.Y) - float64(a.Y*b.X),
	}
}

// LenSq returns the square of a's length.
func (a Vec3) LenSq() float64 { return a.Dot(a) }

// Len returns a's length.
func (a Vec3) Len() float64 { return math.Sqrt(a.Dot(a)) }

// Unit returns a scaled to length 1. Zero stays zero.
func (a Vec3) Unit() Vec3 {
	n := a.Dot(a)
	if n < 1/safeSquare || n > safeSquare {
		// The square has underflowed or overflowed, or is about to.
		largest := max(math.Abs(a.X), math.Abs(a.Y), math.Abs(a.Z))
		if largest == 0 {
			return Vec3{}
		}
		a = Vec3{a.X / largest, a.Y / largest, a.Z / largest}
		n = a.Dot(a)
	}
	n = math.Sqrt(n)
	return Vec3{a.X / n, a.Y / n, a.Z / n}
}

// Lerp returns the point a fraction t of the way from a to b.
func (a Vec3) Lerp(b Vec3, t float64) Vec3 { return a.AddScaled(b.Sub(a), t) }

// Reject returns a without its part along the unit vector n.
func (a Vec3) Reject(n Vec3) Vec3 { return a.AddScaled(n, -a.Dot(n)) }

// Abs returns the absolute value on each axis.
func (a Vec3) Abs() Vec3 { return Vec3{math.Abs(a.X), math.Abs(a.Y), math.Abs(a.Z)} }

// Min returns the lesser of a and b on each axis.
func (a Vec3) Min(b Vec3) Vec3 { return Vec3{min(a.X, b.X), min(a.Y, b.Y), min(a.Z, b.Z)} }

// Max returns the greater of a and b on each axis.
func (a Vec3) Max(b Vec3) Vec3 { return Vec3{max(a.X, b.X), max(a.Y, b.Y), max(a.Z, b.Z)} }

// IsFinite reports whether no part of a is NaN or infinite.
func (a Vec3) IsFinite() bool { return float64(a.X*0)+float64(a.Y*0)+float64(a.Z*0) == 0 }

// Basis returns two unit vectors that complete the unit vector a to the
// right-handed axes (u, v, a), by the method of Duff and others (2017).
func (a Vec3) Basis() (u, v Vec3) {
	sign := 1.0
	if a.Z < 0 {
		sign = -1
	}
	k := -1 / (sign + a.Z)
	xy := float64(a.X * a.Y * k)
	return Vec3{1 + float64(sign*a.X*a.X*k), float64(sign * xy), float64(-sign * a.X)},
		Vec3{xy, sign + float64(a.Y*a.Y*k), -a.Y}
}
