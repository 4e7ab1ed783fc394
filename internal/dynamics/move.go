package dynamics

import (
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// move takes every body to where it is at the end of the pass.
func (s *Stepper) move() {
	s.drift.origin = s.drift.origin.AddScaled(s.drift.velocity, s.h)
	s.moveGround(s.ground.velocity.Scale(s.h))
	if s.coasting == len(s.awake) {
		return
	}
	s.aimKernels()
	outputs := s.each(len(s.awake), bodyGrain, (*Stepper).moveSome)
	for i := range outputs {
		s.Wild, s.HeldBack = append(s.Wild, outputs[i].others...), append(s.HeldBack, outputs[i].held...)
		for _, slot := range outputs[i].items {
			s.putBox(slot)
		}
	}
	s.turnPivots()
}

func (s *Stepper) moveSome(w *scratch, out *output, lo, hi int) {
	slots, bonds := s.uncoasted(w, s.awake[lo:hi]), s.bonds
	if len(slots) == 0 {
		return
	}
	footing := bonds[slots[0]].Footing
	if !slices.ContainsFunc(slots, func(slot Slot) bool { return bonds[slot].Footing != footing }) {
		s.moveAlike(w, kernels.MoveOf(footing), slots, out)
		return
	}
	var ends [kernels.Moves + 2]int // a counting sort
	for _, slot := range slots {
		ends[kernels.MoveOf(bonds[slot].Footing)+1]++
	}
	for move := range kernels.Moves {
		ends[move+1] += ends[move]
	}
	for _, slot := range slots {
		end := &ends[kernels.MoveOf(bonds[slot].Footing)]
		w.alike[*end] = slot
		*end++
	}
	from := 0
	for move, end := range ends[:kernels.Moves+1] {
		s.moveAlike(w, move, w.alike[from:end], out)
		from = end
	}
}

// moveAlike moves bodies that one kernel suits, or that none does.
func (s *Stepper) moveAlike(w *scratch, move int, slots []Slot, out *output) {
	if move < kernels.Moves && len(slots) > 0 && !s.Field.Turning {
		var outrun []Slot
		slots, outrun = w.rigid.Run(kernels.MoveStage(move), &s.view, slots)
		s.refit(outrun, lookAhead, out)
	}
	for _, slot := range slots {
		s.moveAlone(slot, out)
	}
}

// moveAlone is for any body.
func (s *Stepper) moveAlone(slot Slot, out *output) {
	m := &s.motions[slot]
	switch {
	case s.bonds[slot].Gait.IsDirect():
		place(s, slot, out)
	case m.IsDynamic || s.Body(slot).Kind != Pivoted:
		s.moveBody(slot, m, out)
	default:
		return
	}
	if m.Outran {
		out.items = append(out.items, slot)
	}
}

func (s *Stepper) moveBody(slot Slot, m *motion, out *output) {
	lag, least := s.lag, 0.0
	if !m.Plain {
		lag = s.influenceOn(m).Lag
	}
	if m.IsBound && m.IsDynamic {
		record, entry := s.record(slot), &s.entry[slot]
		least = s.neededMoment(record)
		linear, angular := gained(&record.Velocity.Linear, &entry.Linear), gained(&record.Velocity.Angular, &entry.Angular)
		if linear != (geom.Vec3{}) || angular != (geom.Vec3{}) {
			if m.collect(linear, angular); !m.Plain {
				s.react(m, linear)
			}
			// The solver has seen to where the velocity takes the body. But what all of an island share, it cannot see.
			if !s.islandOf(slot).Falling {
				lag = geom.Vec3{}
			}
			if m.isWild() {
				s.tame(slot)
				out.others, least, lag = append(out.others, slot), 0, geom.Vec3{}
			}
		}
	}
	shift, turn := m.Velocity.Sub(lag).Scale(s.h), m.Spin.Scale(s.h)
	detour := s.endMove(m)
	shift = shift.Add(detour.linear)
	m.Pose.Position = m.Pose.Position.Add(shift)
	if !m.IsEven || s.Field.Turning {
		s.turn(slot, turn, least)
	} else {
		if turn != (geom.Vec3{}) {
			m.Pose.Rotation = rotated(m.Pose.Rotation, turn)
		}
		if m.Eased || least > 0 && least > s.forms.All[m.FormAt].value.LeastMoment {
			s.Body(slot).ease(least)
			s.writeAnswer(slot)
		}
	}
	s.nudge(slot, detour.angular)
	s.noteMove(slot, m, shift, turn.Add(detour.angular))
}

// endMove gives a body the velocity that is due after a substep's last move, and takes its detour from it.
func (s *Stepper) endMove(m *motion) (detour twist) {
	d := s.influenceOn(m)
	if m.Bounced {
		detour, d.detour, m.Bounced = d.detour, twist{}, false
	}
	if !m.Plain && m.InfluenceAt != 0 && s.passDone == s.passes-1 {
		m.Velocity, d.Late = m.Velocity.Add(d.Late), geom.Vec3{}
	}
	return detour
}

// Fastest is the greatest speed, and spin, that a body may have.
const Fastest = layout.Fastest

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
	b.Plain, b.Bounced, s.travel[slot].Ahead = false, false, s.travel[slot].Done
	if b.InfluenceAt != 0 {
		*b.Influence = Influence{}
	}
}

// noteMove tells the solver, the pairs and the trees how a body has moved.
func (s *Stepper) noteMove(slot Slot, m *motion, shift, turn geom.Vec3) {
	turned := turn.Len()
	m.Turned += turned
	s.travel[slot].Done += shift.AddScaled(s.ground.velocity, -s.h).Len() + float64(turned*float64(m.Reach))
	if m.IsBound {
		record, common := s.record(slot), s.islandOf(slot).Velocity
		narrowVec(&record.Velocity.Linear, m.Velocity.Sub(common))
		narrowVec(&record.Velocity.Angular, m.Spin)
		narrowVec(&record.Moved.Linear, shift.AddScaled(common, -s.h))
		narrowVec(&record.Moved.Angular, turn)
		if m.IsJointed && m.IsEven {
			s.writeFrame(slot, geom.Vec3{})
		} else if m.IsJointed {
			s.writeFrame(slot, s.details[slot].Arm)
		}
	}
	if !m.Room.Holds(m.Pose.Position.Sub(s.drift.origin)) || m.Turned > m.TurnLimit {
		s.fitBox(s.Body(slot), lookAhead)
	}
}
