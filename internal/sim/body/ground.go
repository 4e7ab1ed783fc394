package body

import "github.com/fulcrum/fulcrum/geom"

// A bubble has a floating origin, which may also move at a steady velocity. The ground then moves through the bubble
// the other way, and carries the statics, the sleepers and the anchors of springs along.

// A Frame is an origin that moves through the bubble without turning.
type Frame struct {
	Origin, Velocity geom.Vec3
	Previous         geom.Vec3 // the origin when the substep began
}

// Rebase subtracts shift from the origin, before from where it was, and boost from its velocity.
func (f *Frame) Rebase(shift, before, boost geom.Vec3) {
	f.Origin, f.Previous, f.Velocity = f.Origin.Sub(shift), f.Previous.Sub(before), f.Velocity.Sub(boost)
}

// Recentre brings the origin back to the bubble's.
func (f *Frame) Recentre() { f.Origin, f.Previous = geom.Vec3{}, f.Previous.Sub(f.Origin) }

// IsMoving reports whether a body moves over the ground, or turns.
func (s *Store) IsMoving(b Body) bool {
	return b.Velocity != s.Ground.Velocity || b.Spin != (geom.Vec3{})
}

// Before returns the pose that a body had when the last substep began.
func (s *Store) Before(b Body) geom.Pose {
	if b.KeepsToGround() {
		return geom.Pose{Position: b.Pose.Position.Sub(s.Ground.Origin.Sub(s.Ground.Previous)), Rotation: b.Pose.Rotation}
	}
	return b.Previous
}

// MoveGround moves the ground, and the statics and the sleepers with it.
func (s *Store) MoveGround(by geom.Vec3) {
	s.Ground.Origin = s.Ground.Origin.Add(by)
	s.Unchanged.TouchAll()
	for i := 1; i < len(s.Motions); i++ {
		if m := &s.Motions[i]; m.KeepsToGround() {
			m.Pose.Position = m.Pose.Position.Add(by)
		}
	}
}

// MoveAnchors moves the anchors of the bodies' springs.
func (s *Store) MoveAnchors(by geom.Vec3) {
	if by == (geom.Vec3{}) {
		return
	}
	for i := range s.extras.All {
		if x := &s.extras.All[i]; x.HasSpring {
			x.Spring.Anchor = x.Spring.Anchor.Add(by)
		}
	}
}

// Rebase is [Frame.Rebase] for the ground and every body.
func (s *Store) Rebase(shift, before, boost geom.Vec3) {
	s.Unchanged.TouchAll()
	s.Ground.Rebase(shift, before, boost)
	s.Motions[Ground].Velocity = s.Ground.Velocity
	for i := 1; i < len(s.Motions); i++ {
		m := &s.Motions[i]
		m.Pose.Position, m.Previous.Position, m.Velocity = m.Pose.Position.Sub(shift), m.Previous.Position.Sub(before), m.Velocity.Sub(boost)
	}
	s.MoveAnchors(shift.Neg())
}

// SitOut stands for a substep that is not simulated: no body has moved, and the forces on them are forgotten.
func (s *Store) SitOut() {
	s.Ground.Previous, s.GroundShift = s.Ground.Origin, geom.Vec3{}
	for _, slot := range s.Awake {
		b := s.At(slot)
		b.Previous, b.Force, b.Torque, b.Capped = b.Pose, geom.Vec3{}, geom.Vec3{}, geom.Vec3{}
	}
}
