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
		s.Wild = append(s.Wild, outputs[i].wild...)
		for _, slot := range outputs[i].items {
			s.putBox(slot)
		}
	}
	s.turnPivots()
}

func (s *Stepper) moveSome(_ *scratch, out *output, lo, hi int) {
	for _, slot := range s.awake[lo:hi] {
		b := s.Body(slot)
		if !b.isDynamic && b.Kind == Pivoted {
			continue
		}
		lag := s.lagOf(b)
		if b.isBound && b.isDynamic && b.collect(&s.graph.Bodies[slot].Velocity, &s.entry[slot]) {
			if lag = (geom.Vec3{}); b.isWild() {
				s.tame(slot)
				out.wild = append(out.wild, slot)
			}
		}
		shift, turn := b.Velocity.Sub(lag).Scale(s.h), b.Spin.Scale(s.h)
		if b.bounced {
			shift, turn, b.detour, b.bounced = shift.Add(b.detour.linear), turn.Add(b.detour.angular), twist{}, false
		}
		if !b.plain && s.passDone == s.passes-1 {
			b.Velocity, b.late = b.Velocity.Add(b.late), geom.Vec3{}
		}
		b.Pose.Position = b.Pose.Position.Add(shift)
		turned := size(turn)
		b.turned += turned
		switch {
		case s.Field.Turning || b.tense || !b.isEven && turned > 0:
			s.turn(slot, turn)
		case turned > 0:
			b.Pose.Rotation = rotated(b.Pose.Rotation, turn)
		}
		s.noteMove(slot, b, shift, turn)
		if s.keepBox(b); b.outran {
			out.items = append(out.items, slot)
		}
	}
}

// Fastest is the greatest speed, and spin, that a body may have. It is above that
// of light, and its square is well within float32.
const Fastest = 1e9

func (b Body) isWild() bool { return !(b.Velocity.LenSq()+b.Spin.LenSq() < Fastest*Fastest) }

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
	b.Velocity, b.Spin, b.reaction = s.ground.velocity, geom.Vec3{}, geom.Vec3{}
	b.plain, b.bounced, s.travel[slot].ahead = false, false, s.travel[slot].done
	b.spread, b.lag, b.late, b.detour = geom.Vec3{}, geom.Vec3{}, geom.Vec3{}, twist{}
	s.graph.Bodies[slot].Velocity, s.graph.Bodies[slot].Moved = twist{}.narrow(), twist{}.narrow()
}

// noteMove tells the solver, and the pairs, how a body has moved.
func (s *Stepper) noteMove(slot Slot, b Body, shift, turn geom.Vec3) {
	s.travel[slot].done += size(shift.AddScaled(s.ground.velocity, -s.h)) + float64(size(turn)*float64(b.reach))
	if !b.isBound {
		return
	}
	record, common := &s.graph.Bodies[slot], s.islands[b.root].velocity
	narrow(&record.Velocity, b.Velocity.Sub(common), b.Spin)
	narrow(&record.Moved, shift.AddScaled(common, -s.h), turn)
	if b.isJointed {
		s.writeFrame(slot)
	}
}
