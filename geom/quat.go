package geom

import "math"

// Quat is a rotation, as a unit quaternion. The zero Quat reads as no rotation.
type Quat struct{ X, Y, Z, W float64 }

// AxisAngle returns the right-handed rotation about axis, which need not be of
// unit length. A zero axis gives no rotation.
func AxisAngle(axis Vec3, radians float64) Quat {
	if axis == (Vec3{}) {
		return Quat{W: 1}
	}
	sin, cos := Sincos(float64(radians * 0.5))
	v := axis.Unit().Scale(sin)
	return Quat{v.X, v.Y, v.Z, cos}
}

// FromRotationVector returns the rotation about v by v's length in radians.
// A spin times a duration is such a vector.
func FromRotationVector(v Vec3) Quat {
	sq := v.LenSq()
	if sq > 1.0/256 {
		return AxisAngle(v, math.Sqrt(sq))
	}
	// The turn of one substep is nearly always this small, and here the series
	// of sin(θ/2)/θ and cos(θ/2) are exact to rounding.
	sin := 0.5 + float64(sq*(-1.0/48+float64(sq*(1.0/3840+float64(sq*(-1.0/645120))))))
	cos := 1 + float64(sq*(-1.0/8+float64(sq*(1.0/384+float64(sq*(-1.0/46080+float64(sq*(1.0/10321920))))))))
	v = v.Scale(sin)
	return Quat{v.X, v.Y, v.Z, cos}
}

// RotationBetween returns the shortest rotation that turns the direction from into the direction to.
func RotationBetween(from, to Vec3) Quat {
	from, to = from.Unit(), to.Unit()
	half := from.Add(to)
	v := from.Cross(half)
	if v.LenSq() < oppositeSq && from.Dot(to) < 0 {
		axis, _ := from.Basis()
		return Quat{axis.X, axis.Y, axis.Z, 0}
	}
	// |half|²/2 is 1 + cos θ, and keeps its digits when the two are nearly opposite.
	return Quat{v.X, v.Y, v.Z, float64(0.5 * half.LenSq())}.Unit()
}

// IsFinite reports whether no part of q is NaN or infinite.
func (q Quat) IsFinite() bool { return Vec3{q.X, q.Y, q.Z}.IsFinite() && Vec3{X: q.W}.IsFinite() }

// orIdentity spells out the zero Quat.
func (q Quat) orIdentity() Quat {
	if q == (Quat{}) {
		q.W = 1
	}
	return q
}

// Rotate returns v turned by q.
func (q Quat) Rotate(v Vec3) Vec3 {
	u := Vec3{q.X, q.Y, q.Z}
	t := u.Cross(v)
	t = t.Add(t)
	return v.AddScaled(t, q.W).Add(u.Cross(t))
}

// Unrotate returns v turned by the inverse of q.
func (q Quat) Unrotate(v Vec3) Vec3 { return q.Inverse().Rotate(v) }

// Mul returns the rotation r followed by q.
func (q Quat) Mul(r Quat) Quat {
	q, r = q.orIdentity(), r.orIdentity()
	return Quat{
		float64(q.W*r.X) + float64(q.X*r.W) + (float64(q.Y*r.Z) - float64(q.Z*r.Y)),
		float64(q.W*r.Y) + float64(q.Y*r.W) + (float64(q.Z*r.X) - float64(q.X*r.Z)),
		float64(q.W*r.Z) + float64(q.Z*r.W) + (float64(q.X*r.Y) - float64(q.Y*r.X)),
		float64(q.W*r.W) - float64(q.X*r.X) - float64(q.Y*r.Y) - float64(q.Z*r.Z),
	}
}

// Inverse returns the rotation that undoes q.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Unit returns q scaled to length 1. The zero Quat becomes {W: 1}.
func (q Quat) Unit() Quat {
	sq := float64(q.X*q.X) + float64(q.Y*q.Y) + float64(q.Z*q.Z) + float64(q.W*q.W)
	if sq == 0 {
		return Quat{W: 1}
	}
	k := 1 / math.Sqrt(sq)
	return Quat{float64(q.X * k), float64(q.Y * k), float64(q.Z * k), float64(q.W * k)}
}

// RotationVector returns q's axis times its angle, taking the short way round.
func (q Quat) RotationVector() Vec3 {
	v := Vec3{q.X, q.Y, q.Z}
	sin := v.Len()
	if sin == 0 {
		return Vec3{}
	}
	if q.W < 0 {
		v = v.Neg()
	}
	return v.Scale(2 * Atan2(sin, math.Abs(q.W)) / sin)
}

// Slerp returns the rotation a fraction t of the way from q to r, turning
// evenly and the short way round.
func (q Quat) Slerp(r Quat, t float64) Quat {
	if q == r {
		return q.orIdentity()
	}
	return FromRotationVector(r.Mul(q.Inverse()).RotationVector().Scale(t)).Mul(q)
}

// Mat3 returns q as a rotation matrix.
func (q Quat) Mat3() Mat3 {
	x, y, z := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float64(q.X*x), float64(q.Y*y), float64(q.Z*z)
	xy, xz, yz := float64(q.X*y), float64(q.X*z), float64(q.Y*z)
	wx, wy, wz := float64(q.W*x), float64(q.W*y), float64(q.W*z)
	return Mat3{
		Vec3{1 - (yy + zz), xy + wz, xz - wy},
		Vec3{xy - wz, 1 - (xx + zz), yz + wx},
		Vec3{xz + wy, yz - wx, 1 - (xx + yy)},
	}
}
