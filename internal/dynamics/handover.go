package dynamics

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// The solver works in float32 on velocities measured from the island's own. What
// it changes is added to the float64 state, so a body that it leaves alone keeps every digit.

func narrow(to *layout.Twist, linear, angular geom.Vec3) {
	narrowVec(&to.Linear, linear)
	narrowVec(&to.Angular, angular)
}

func narrowVec(to *[4]float32, v geom.Vec3) {
	to[0], to[1], to[2] = float32(v.X), float32(v.Y), float32(v.Z)
}

// gained returns what has been added to a vector of the solver's.
func gained(now, was *[4]float32) geom.Vec3 {
	return geom.Vec3{X: float64(now[0] - was[0]), Y: float64(now[1] - was[1]), Z: float64(now[2] - was[2])}
}

// hand gives the solver a body's velocity.
func (s *Scene) hand(to *layout.Twist, b Body) {
	narrow(to, b.Velocity.Sub(s.islands[b.root].velocity), b.Spin)
}

// load hands over the bound bodies, and keeps what they entered with.
func (s *Stepper) load(_ *scratch, _ *output, lo, hi int) {
	for _, slot := range s.bound[lo:hi] {
		b := s.Body(slot)
		v := b.Velocity.Sub(s.islands[b.root].velocity)
		narrow(&s.entry[slot], v, b.Spin)
		narrow(&s.graph.Bodies[slot].Velocity, v, b.Spin)
	}
}

// collect adds what the solver has done to a body's motion, and reports whether it did anything.
func (b Body) collect(now, given *layout.Twist) bool {
	linear, angular := gained(&now.Linear, &given.Linear), gained(&now.Angular, &given.Angular)
	if size(linear)+size(angular) == 0 {
		return false
	}
	b.Velocity, b.Spin, b.supported = b.Velocity.Add(linear), b.Spin.Add(angular), true
	if !b.plain {
		b.reaction = b.reaction.Add(linear)
	}
	return true
}

// store takes the relaxed velocities back.
func (s *Stepper) store(_ *scratch, _ *output, lo, hi int) {
	var given layout.Twist
	for _, slot := range s.bound[lo:hi] {
		if b := s.Body(slot); b.isDynamic {
			s.hand(&given, b)
			b.collect(&s.graph.Bodies[slot].Velocity, &given)
		}
	}
}

// writeFrame tells the pins how a body stands.
func (s *Scene) writeFrame(slot Slot) {
	if len(s.graph.Frames) == 0 {
		return
	}
	b, f := s.Body(slot), &s.graph.Frames[slot]
	q, l, a := &b.Pose.Rotation, &b.answer.Linear, &b.answer.Angular
	f.Axis[0], f.Axis[1], f.Axis[2], f.W[0] = float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)
	high, low := split(b.Pose.Position.Sub(s.ground.origin).Add(b.Arm))
	narrowVec(&f.High, high)
	narrowVec(&f.Low, low)
	narrowVec(&f.Spin, b.Spin)
	f.Linear[0], f.Linear[1], f.Linear[2] = l.X, l.Y, l.Z
	f.AngularX[0], f.AngularX[1], f.AngularX[2] = a.XX, a.XY, a.XZ
	f.AngularYZ[0], f.AngularYZ[1], f.AngularYZ[2] = a.YY, a.YZ, a.ZZ
}

// split returns the part of v that float32 holds, and the rest.
func split(v geom.Vec3) (high, low geom.Vec3) {
	high = geom.Vec3{X: float64(float32(v.X)), Y: float64(float32(v.Y)), Z: float64(float32(v.Z))}
	return high, v.Sub(high)
}
