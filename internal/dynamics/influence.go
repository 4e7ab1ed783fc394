package dynamics

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// Influence is all that acts on a body otherwise than uniform gravity and the solver do. Statics never have
// one, and simple bodies only once they have needed one. Those that have none share the first, which stays zero.
type Influence struct {
	layout.Fall
	kicked bool // a force or a spring has changed its velocity at once, as the substep began
	pushed bool // more than gravity acts on it in this substep
	// Force, Torque and Capped act for the coming substep.
	Force, Torque, Capped geom.Vec3
	// detour is the part of this pass's move that the final velocity does not
	// account for, because the body bounced or was stopped short.
	detour twist
}

// Influence returns a body whose Influence is its own, and may be written.
func (s *Scene) Influence(slot Slot) Body {
	if m := &s.motions[slot]; m.InfluenceAt == 0 && s.Body(slot).Kind != Static {
		m.InfluenceAt = s.influences.add(Influence{})
	}
	return s.Body(slot)
}

func (s *Scene) influenceOn(m *motion) *Influence { return &s.influences.All[m.InfluenceAt] }

// influenceAll makes ready for a field in which no two bodies fall alike.
func (s *Scene) influenceAll() {
	for slot := Slot(0); s.mayLack && int(slot) < s.Slots(); slot++ {
		s.Influence(slot)
	}
	s.mayLack = false
}

// fallOf returns what gravity has added to a body's velocity in this pass, given what it has added to a plain one's.
func fallOf(s *Scene, m *motion, spread geom.Vec3) geom.Vec3 {
	if m.Plain {
		return spread
	}
	return s.influenceOn(m).Spread
}
