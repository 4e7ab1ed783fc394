package collide

import (
	"slices"

	"github.com/fulcrum/fulcrum/geom"
)

type vec = geom.Vec3

// apply returns m·v without copying m.
func apply(m *geom.Mat3, v vec) vec { return m.X.Scale(v.X).AddScaled(m.Y, v.Y).AddScaled(m.Z, v.Z) }

// unapply returns mᵀ·v.
func unapply(m *geom.Mat3, v vec) vec { return vec{X: m.X.Dot(v), Y: m.Y.Dot(v), Z: m.Z.Dot(v)} }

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

func aabbsOverlap(lo, hi, otherLo, otherHi vec) bool {
	return lo.X <= otherHi.X && lo.Y <= otherHi.Y && lo.Z <= otherHi.Z && hi.X >= otherLo.X && hi.Y >= otherLo.Y && hi.Z >= otherLo.Z
}
