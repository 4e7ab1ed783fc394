package dynamics

import (
	"github.com/fulcrum/fulcrum/geom"
)

// move takes every body to where it is at the end of the pass.
func (s *Stepper) move() {
	s.drift.origin = s.drift.origin.AddScaled(s.drift.velocity, s.h)
	s.moveGround(s.ground.velocity.Scale(s.h))
	outputs := s.each(len(s.awake), bodyGrain, (*Stepper).moveSome)
	for i := range outputs {
		s.Wild = append(s.Wild, outputs[i].others...)
		for _, slot := range outputs[i].items {
			s.putBox(slot)
		}
	}
	s.turnPivots()
}

func (s *Stepper) moveSome(_ *scratch, out *output, lo, hi int) {
	for _, slot := range s.awake[lo:hi] {
		if s.coasted[slot] {
			s.coasted[slot] = false
		} else if m := &s.motions[slot]; m.isDynamic || s.Body(slot).Kind != Pivoted {
			if s.moveBody(slot, m, out); m.outran {
				out.items = append(out.items, slot)
			}
		}
	}
}

func (s *Stepper) moveBody(slot Slot, m *motion, out *output) {
	lag, least := s.lag, 0.0
	if !m.plain {
		lag = s.influenceOn(m).lag
	}
	if m.isBound && m.isDynamic {
		record, entry := s.record(slot), &s.entry[slot]
		least = s.neededMoment(record)
		linear, angular := gained(&record.Velocity.Linear, &entry.Linear), gained(&record.Velocity.Angular, &entry.Angular)
		if linear != (geom.Vec3{}) || angular != (geom.Vec3{}) {
			if m.collect(linear, angular); !m.plain {
				s.react(m, linear)
			}
			// The solver has seen to where the velocity takes the body. But what all of an island share, it cannot see.
			if !s.islandOf(slot).falling {
				lag = geom.Vec3{}
			}
			if m.isWild() {
				s.tame(slot)
				out.others, least = append(out.others, slot), 0
			}
		}
	}
	shift, turn := m.Velocity.Sub(lag).Scale(s.h), m.Spin.Scale(s.h)
	if m.bounced {
		d := s.influenceOn(m)
		shift, turn, d.detour, m.bounced = shift.Add(d.detour.linear), turn.Add(d.detour.angular), twist{}, false
	}
	if !m.plain && m.influence != 0 && s.passDone == s.passes-1 {
		d := s.influenceOn(m)
		m.Velocity, d.late = m.Velocity.Add(d.late), geom.Vec3{}
	}
	m.Pose.Position = m.Pose.Position.Add(shift)
	if !m.isEven || s.Field.Turning {
		s.turn(slot, turn, least)
	} else {
		if turn != (geom.Vec3{}) {
			m.Pose.Rotation = rotated(m.Pose.Rotation, turn)
		}
		if m.eased || least > 0 && least > s.forms.All[m.form].leastMoment {
			s.Body(slot).ease(least)
			s.writeAnswer(slot)
		}
	}
	s.noteMove(slot, m, shift, turn)
}

// Fastest is the greatest speed, and spin, that a body may have. It is above that
// of light, and its square is well within float32.
const Fastest = 1e9

func (m *motion) isWild() bool { return !(m.Velocity.LenSq()+m.Spin.LenSq() < Fastest*Fastest) }

// Calm throws away the impulses on a body listed in Wild, which may not be finite.
func (s *Scene) Calm(slot Slot) {
	for p := range s.pairsOf.at(slot) {
		s.dropContacts(p)
	}
	for j := range s.jointsOf.at(slot) {
		s.relane(j)
	}
	if s.Body(slot).isWild() {
		s.tame(slot)
	}
}

// tame stops a body that has blown up, before it can spoil the trees.
func (s *Scene) tame(slot Slot) {
	b := s.Body(slot)
	b.Velocity, b.Spin = s.ground.velocity, geom.Vec3{}
	b.plain, b.bounced, s.travel[slot].ahead = false, false, s.travel[slot].done
	if b.influence != 0 {
		*b.Influence = Influence{}
	}
}

// noteMove tells the solver, the pairs and the trees how a body has moved.
func (s *Stepper) noteMove(slot Slot, m *motion, shift, turn geom.Vec3) {
	turned := turn.Len()
	m.turned += turned
	s.travel[slot].done += shift.AddScaled(s.ground.velocity, -s.h).Len() + float64(turned*float64(m.reach))
	if m.isBound {
		record, common := s.record(slot), s.islandOf(slot).velocity
		narrowVec(&record.Velocity.Linear, m.Velocity.Sub(common))
		narrowVec(&record.Velocity.Angular, m.Spin)
		narrowVec(&record.Moved.Linear, shift.AddScaled(common, -s.h))
		narrowVec(&record.Moved.Angular, turn)
		if m.isJointed && m.isEven {
			s.writeFrame(slot, geom.Vec3{})
		} else if m.isJointed {
			s.writeFrame(slot, s.details[slot].Arm)
		}
	}
	if !m.room.Holds(m.Pose.Position.Sub(s.drift.origin)) || m.turned > m.turnLimit {
		s.fitBox(s.Body(slot), lookAhead)
	}
}
