package body

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// A Twist is a linear and an angular quantity together: a velocity, a move or an impulse.
type Twist struct{ Linear, Angular geom.Vec3 }

// AddScaled returns t + k·u.
func (t Twist) AddScaled(u Twist, k float64) Twist {
	return Twist{t.Linear.AddScaled(u.Linear, k), t.Angular.AddScaled(u.Angular, k)}
}

// Dot returns the sum of the dot products of the two parts.
func (t Twist) Dot(u Twist) float64 { return t.Linear.Dot(u.Linear) + t.Angular.Dot(u.Angular) }

// IsUnder reports whether t is finite and smaller than most.
func (t Twist) IsUnder(most float64) bool { return t.Dot(t) < most*most }

// At returns the motion of the point at the end of an arm.
func (t Twist) At(arm geom.Vec3) geom.Vec3 { return t.Linear.Add(t.Angular.Cross(arm)) }

// NarrowTo rounds t into one of the solver's float32 twists, and leaves its padding alone.
func (t Twist) NarrowTo(to *layout.Twist) {
	Narrow(&to.Linear, t.Linear)
	Narrow(&to.Angular, t.Angular)
}

// WidenTwist undoes [Twist.NarrowTo].
func WidenTwist(t *layout.Twist) Twist { return Twist{Widen(&t.Linear), Widen(&t.Angular)} }

// Narrow rounds v into one of the solver's float32 vectors, and leaves its fourth element alone.
func Narrow(to *[4]float32, v geom.Vec3) {
	to[0], to[1], to[2] = float32(v.X), float32(v.Y), float32(v.Z)
}

// Widen undoes [Narrow].
func Widen(v *[4]float32) geom.Vec3 {
	return geom.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}

// Change returns now − was, subtracted in float32 so that it is exactly zero where the solver has changed nothing.
func Change(now, was *[4]float32) geom.Vec3 {
	return geom.Vec3{X: float64(now[0] - was[0]), Y: float64(now[1] - was[1]), Z: float64(now[2] - was[2])}
}

// Norm1 returns the sum of the magnitudes of a vector's components, which bounds its length from above without a square root.
func Norm1(v geom.Vec3) float64 { return math.Abs(v.X) + math.Abs(v.Y) + math.Abs(v.Z) }
