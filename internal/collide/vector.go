package collide

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
)

type vec = geom.Vec3

var unitAxes = [...]vec{{X: 1}, {Y: 1}, {Z: 1}}

// apply returns m·v without copying m.
func apply(m *geom.Mat3, v vec) vec { return m.X.Scale(v.X).AddScaled(m.Y, v.Y).AddScaled(m.Z, v.Z) }

// unapply returns mᵀ·v.
func unapply(m *geom.Mat3, v vec) vec { return vec{X: m.X.Dot(v), Y: m.Y.Dot(v), Z: m.Z.Dot(v)} }

// setAxes is Quat.Mat3 without copying a matrix, which Go does through memory.
func setAxes(m *geom.Mat3, q geom.Quat) {
	x, y, z := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float64(q.X*x), float64(q.Y*y), float64(q.Z*z)
	xy, xz, yz := float64(q.X*y), float64(q.X*z), float64(q.Y*z)
	wx, wy, wz := float64(q.W*x), float64(q.W*y), float64(q.W*z)
	m.X, m.Y, m.Z = vec{X: 1 - (yy + zz), Y: xy + wz, Z: xz - wy}, vec{X: xy - wz, Y: 1 - (xx + zz), Z: yz + wx}, vec{X: xz + wy, Y: yz - wx, Z: 1 - (xx + yy)}
}

// span returns the half-extents of a box of the given half-extents once it is turned to axes.
func span(axes *geom.Mat3, half vec) vec {
	return axes.X.Abs().Scale(half.X).AddScaled(axes.Y.Abs(), half.Y).AddScaled(axes.Z.Abs(), half.Z)
}

// extend lengthens list by one element, which holds whatever was there, and returns it to be filled in.
// A large struct that is built first and then appended is read back wider than it was written,
// which stalls the processor for longer than most of these routines take.
func extend[T any](list *[]T) *T {
	if len(*list) == cap(*list) {
		*list = slices.Grow(*list, 1)
	}
	*list = (*list)[:len(*list)+1]
	return &(*list)[len(*list)-1]
}

func splat(x float64) vec { return vec{X: x, Y: x, Z: x} }

func signBit(x float64) int32 { return int32(math.Float64bits(x) >> 63) }

// signBits returns a bit for each axis on which v is negative.
func signBits(v vec) int32 { return signBit(v.X) | signBit(v.Y)<<1 | signBit(v.Z)<<2 }

// greatestOf returns which of three numbers is the greatest, from 0, and takes no branch.
func greatestOf(x, y, z float64) int32 {
	last := signBit(x-z) & signBit(y-z)
	return last<<1 | signBit(x-y)&^last
}

// positive returns v with zero in place of each negative part, and takes no branch.
func positive(v vec) vec { return v.Add(v.Abs()).Scale(0.5) }

// signed returns v with the signs of like.
func signed(v, like vec) vec {
	return vec{X: math.Copysign(v.X, like.X), Y: math.Copysign(v.Y, like.Y), Z: math.Copysign(v.Z, like.Z)}
}

// flipped returns v with the sign changed on each axis whose bit is set.
func flipped(v vec, axes int32) vec {
	flip := func(x float64, bit int32) float64 { return math.Float64frombits(math.Float64bits(x) ^ uint64(bit)<<63) }
	return vec{X: flip(v.X, axes), Y: flip(v.Y, axes>>1), Z: flip(v.Z, axes>>2)}
}

func clamp(x, lo, hi float64) float64 {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}

// lower and upper are Vec3.Min and Max without the cost of minding NaN.
func lower(a, b vec) vec {
	if b.X < a.X {
		a.X = b.X
	}
	if b.Y < a.Y {
		a.Y = b.Y
	}
	if b.Z < a.Z {
		a.Z = b.Z
	}
	return a
}

func upper(a, b vec) vec {
	if b.X > a.X {
		a.X = b.X
	}
	if b.Y > a.Y {
		a.Y = b.Y
	}
	if b.Z > a.Z {
		a.Z = b.Z
	}
	return a
}
