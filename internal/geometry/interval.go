package geometry

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// Interval is the stretch of t for which a line origin + t·delta is inside a convex solid,
// and the solid's outward normal where the line enters. A raycast clips one by each surface in turn.
type Interval struct {
	Enter, Leave float64
	Normal       geom.Vec3
}

// WholeLine returns the interval that nothing has clipped.
func WholeLine() Interval { return Interval{Enter: math.Inf(-1), Leave: math.Inf(1)} }

// Miss returns an empty interval.
func Miss() Interval { return Interval{Enter: math.Inf(1), Leave: math.Inf(-1)} }

// InBall returns the interval of a line that is within radius of the origin.
func InBall(origin, delta geom.Vec3, radius float64) Interval {
	enter, leave, ok := Chord(origin, delta, radius)
	switch {
	case !ok:
		return Miss()
	case math.IsInf(enter, 0):
		return WholeLine()
	}
	normal := origin.AddScaled(delta, enter).Unit()
	if normal == (geom.Vec3{}) {
		normal = delta.Unit().Neg()
	}
	return Interval{enter, leave, normal}
}

// InCylinder returns the interval of a line that is inside a cylinder along Y, about the origin.
func InCylinder(origin, delta geom.Vec3, radius, halfHeight float64) Interval {
	in := InBall(geom.Vec3{X: origin.X, Z: origin.Z}, geom.Vec3{X: delta.X, Z: delta.Z}, radius)
	in.ClipToSlab(geom.Vec3{Y: 1}, origin, delta, halfHeight)
	return in
}

// ClipToSlab keeps what is within half of the origin along a unit axis.
func (in *Interval) ClipToSlab(axis, origin, delta geom.Vec3, half float64) {
	in.ClipToPlane(axis, origin.Dot(axis)-half, delta.Dot(axis))
	in.ClipToPlane(axis.Neg(), -origin.Dot(axis)-half, -delta.Dot(axis))
}

// ClipToPlane keeps what is below a plane that the line starts height above, and climbs at rate.
func (in *Interval) ClipToPlane(normal geom.Vec3, height, rate float64) {
	switch t := -height / rate; {
	case rate < 0 && t > in.Enter:
		in.Enter, in.Normal = t, normal
	case rate > 0 && t < in.Leave:
		in.Leave = t
	case rate == 0 && height > 0:
		in.Enter, in.Leave = math.Inf(1), math.Inf(-1)
	}
}

// Join widens the interval to take in that of another part of the same convex solid.
func (in *Interval) Join(part Interval) {
	switch {
	case !(part.Enter <= part.Leave):
	case in.Enter > in.Leave:
		*in = part
	case part.Enter < in.Enter:
		*in = Interval{part.Enter, max(in.Leave, part.Leave), part.Normal}
	default:
		in.Leave = max(in.Leave, part.Leave)
	}
}

// Chord returns the stretch of t for which origin + t·delta is within radius of the origin.
// Starting from the line's nearest point keeps the digits when it comes from far away.
func Chord(origin, delta geom.Vec3, radius float64) (enter, leave float64, ok bool) {
	sq := delta.LenSq()
	if sq == 0 {
		return math.Inf(-1), math.Inf(1), origin.LenSq() <= radius*radius
	}
	middle := -origin.Dot(delta) / sq
	inside := float64(radius*radius) - origin.AddScaled(delta, middle).LenSq()
	if !(inside >= 0) {
		return 0, 0, false
	}
	half := math.Sqrt(inside / sq)
	return middle - half, middle + half, true
}
