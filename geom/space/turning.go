package space

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// Surface is a point that turns with a planet, and whose axes turn with it.
type Surface struct {
	Center Path // nil: the absolute origin

	// Position is from the centre at Epoch, and Spin is the planet's, in rad/s. Both are in the absolute axes.
	Position, Spin geom.Vec3

	Rotation geom.Quat // its axes at Epoch
	Epoch    float64   // seconds
}

// At returns the state at the given time.
func (p Surface) At(time float64) State {
	angle := lenSq(p.Spin).sqrt().mul(since(p.Epoch, time)).wrap(fullTurn())
	turn := geom.AxisAngle(p.Spin, angle)
	s := carried(turn.Rotate(p.Position), p.Spin, geom.Vec3{}).about(p.Center, time)
	s.Rotation, s.Spin = turn.Mul(unitLength(p.Rotation)), p.Spin
	return s
}

// Circle is steady circular motion that keeps the absolute axes, like a car of
// a Ferris wheel. Its fields are those of [Surface].
type Circle struct {
	Center         Path
	Position, Spin geom.Vec3
	Epoch          float64
}

// At returns the state at the given time.
func (p Circle) At(time float64) State {
	s := Surface{Center: p.Center, Position: p.Position, Spin: p.Spin, Epoch: p.Epoch}.At(time)
	s.Rotation, s.Spin = geom.Quat{W: 1}, geom.Vec3{}
	return s
}

// SpinUp is a [Surface] whose spin changes at a constant rate, about a fixed axis.
type SpinUp struct {
	Center   Path
	Position geom.Vec3 // from the centre, at Epoch
	Axis     geom.Vec3 // in the absolute axes; of any length, but zero never turns
	Spin     float64   // rad/s, at Epoch
	SpinRate float64   // rad/s²
	Rotation geom.Quat // its axes at Epoch
	Epoch    float64   // seconds
}

// At returns the state at the given time.
func (p SpinUp) At(time float64) State {
	t, axis := since(p.Epoch, time), p.Axis.Unit()
	turn := geom.AxisAngle(axis, travel(p.Spin, p.SpinRate, t).wrap(fullTurn()))
	spin, rate := axis.Scale(p.Spin+float64(p.SpinRate*t.hi)), axis.Scale(p.SpinRate)
	s := carried(turn.Rotate(p.Position), spin, rate).about(p.Center, time)
	s.Rotation, s.Spin, s.SpinRate = turn.Mul(unitLength(p.Rotation)), spin, rate
	return s
}

// unitLength rescales a quaternion that was typed in or has been through a
// float32, and would stretch what it turns. A good one keeps its bits.
func unitLength(q geom.Quat) geom.Quat {
	if math.Abs(geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}.LenSq()+float64(q.W*q.W)-1) < noise {
		return q
	}
	return q.Unit()
}

// carried returns the motion of a point at the end of a turning arm.
func carried(arm, spin, spinRate geom.Vec3) motion {
	velocity := spin.Cross(arm)
	return motion{arm, velocity, spin.Cross(velocity).Add(spinRate.Cross(arm))}
}
