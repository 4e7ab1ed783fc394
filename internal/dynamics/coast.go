package dynamics

import (
	"github.com/fulcrum/fulcrum/geom"
)

// A body that is near nothing would be read three times in a pass, to no end. It makes its whole move the
// first time, and in the rare pass in which something then comes upon it, the move is taken back.

// coast makes the move of a plain body that has no constraint, if that is as simple as it usually is.
func (s *Stepper) coast(slot Slot, m *motion) bool {
	if s.passes > 1 || m.isJointed || s.pairsOf.degree(slot) > 0 {
		return false
	}
	velocity := m.Velocity.Add(s.spread)
	to := m.Pose.Position.Add(velocity.Sub(s.lag).Scale(s.h))
	if !m.room.Holds(to.Sub(s.drift.origin).AddScaled(s.drift.velocity, -s.h)) || !(velocity.LenSq() < Fastest*Fastest/4) {
		return false
	}
	if m.Spin != (geom.Vec3{}) {
		turn := m.Spin.Scale(s.h)
		turned := m.turned + turn.Len()
		if !m.isEven || turned > m.turnLimit || !(m.Spin.LenSq() < Fastest*Fastest/4) {
			return false
		}
		m.turned, m.Pose.Rotation = turned, rotated(m.Pose.Rotation, turn)
	}
	m.Velocity, m.Pose.Position, s.coasted[slot] = velocity, to, true
	return true
}

// recall takes a body's move back, if it has coasted.
func (s *Stepper) recall(slot Slot) {
	if s.coasted[slot] {
		s.coasted[slot], s.motions[slot].Pose = false, s.motions[slot].previous
	}
}
