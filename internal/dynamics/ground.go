package dynamics

import "github.com/fulcrum/fulcrum/geom"

// GroundShift returns how far the ground moved in the last substep.
func (s *Scene) GroundShift() geom.Vec3 { return s.groundShift }

// GroundOrigin returns where the point of the ground that began at the origin is now.
func (s *Scene) GroundOrigin() geom.Vec3 { return s.ground.origin }

// Before returns the pose that a body had when the last substep began.
func (s *Scene) Before(b Body) geom.Pose {
	if b.KeepsToGround() {
		return geom.Pose{Position: b.Pose.Position.Sub(s.ground.origin.Sub(s.ground.previous)), Rotation: b.Pose.Rotation}
	}
	return b.Previous
}

// moveGround carries the statics and the sleepers along with the ground.
func (s *Stepper) moveGround(by geom.Vec3) {
	if by == (geom.Vec3{}) {
		return
	}
	s.ground.origin = s.ground.origin.Add(by)
	s.still.TouchAll()
	for i := range s.Slots() - 1 {
		if b := s.Body(Slot(i + 1)); b.KeepsToGround() {
			b.Pose.Position = b.Pose.Position.Add(by)
		}
	}
	for i := range s.Pivots.All {
		if p := &s.Pivots.All[i]; p.Base == Ground {
			p.neutral.Position = p.neutral.Position.Add(by)
		}
	}
	for i := range s.Joints.All {
		if j := &s.Joints.All[i]; j.B == Ground {
			j.AnchorB = j.AnchorB.Add(by)
		}
	}
}

// moveAnchors carries the springs' anchors along with the ground.
func (s *Scene) moveAnchors(by geom.Vec3) {
	if by == (geom.Vec3{}) {
		return
	}
	for i := range s.extras.All {
		if x := &s.extras.All[i]; x.HasSpring {
			x.Spring.Anchor = x.Spring.Anchor.Add(by)
		}
	}
}

// Rebase subtracts shift from every position and boost from every velocity, at
// the end of a substep of length dt. Nothing wakes, and no contact notices.
func (s *Scene) Rebase(shift, boost geom.Vec3, dt float64) {
	// The new origin was elsewhere a substep ago.
	before := shift.AddScaled(boost, -dt)
	s.still.TouchAll()
	for _, f := range [...]*frame{&s.ground, &s.drift} {
		f.origin, f.previous, f.velocity = f.origin.Sub(shift), f.previous.Sub(before), f.velocity.Sub(boost)
	}
	s.Body(Ground).Velocity, s.groundShift = s.ground.velocity, s.ground.velocity.Scale(dt)
	for i := range s.Slots() - 1 {
		b := s.Body(Slot(i + 1))
		b.Pose.Position, b.Previous.Position = b.Pose.Position.Sub(shift), b.Previous.Position.Sub(before)
		b.Velocity = b.Velocity.Sub(boost)
	}
	for i := range s.Pivots.All {
		if p := &s.Pivots.All[i]; p.Base == Ground {
			p.neutral.Position = p.neutral.Position.Sub(shift)
		}
	}
	for i := range s.Joints.All {
		if j := &s.Joints.All[i]; j.B == Ground {
			j.AnchorB = j.AnchorB.Sub(shift)
		}
	}
	s.moveAnchors(shift.Neg())
	for i := range s.Events {
		s.Events[i].Point = s.Events[i].Point.Sub(shift)
	}
}
