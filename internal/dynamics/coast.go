package dynamics

import (
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/room"
)

// A body that is near nothing would be read three times in a pass, to no end. It makes its whole move at the start,
// and its row is written at once. In the rare pass in which something then comes upon it, the move is taken back.

// restamp makes ready for a substep in which no body has coasted yet.
func (s *Stepper) restamp() {
	s.coasted, s.coasting = room.Reach(s.coasted, Slot(s.Slots())), 0
	if s.stamp++; s.stamp == 0 {
		clear(s.coasted)
		s.stamp++
	}
}

func (s *Stepper) coast() {
	// A veto may read the components, and must not find some bodies ahead of the others.
	if s.passes > 1 || len(s.bound) == len(s.awake) && !s.regroupDue || !s.Field.IsUniform() || s.HasScreened() {
		return
	}
	s.eachRows((*Stepper).coastRows)
	for i := range s.scratch {
		s.coasting, s.scratch[i].coasted = s.coasting+s.scratch[i].coasted, 0
	}
}

func (s *Stepper) coastRows(w *scratch, _ *output, lo, hi int) {
	bonds, coasted, stamp := s.bonds, s.coasted, s.stamp
	for k := lo; k < hi; k++ {
		slots := w.slots[:0]
		for _, proxy := range s.rows[k].Proxies {
			if b := &bonds[proxy.Slot]; b.IsAwake && !b.Gait.IsLone() && !b.IsBound && !b.IsJointed && s.pairsOf.degree(proxy.Slot) == 0 {
				slots, coasted[proxy.Slot] = append(slots, proxy.Slot), stamp
			}
		}
		declined, _ := w.rigid.Run(kernels.Coast, &s.view, slots)
		for _, slot := range declined {
			coasted[slot] = 0
		}
		if w.coasted += len(slots) - len(declined); len(slots) > len(declined) {
			s.write(&s.rows[k], true)
		}
	}
}

// uncoasted returns those of some slots whose bodies have not coasted.
func (s *Stepper) uncoasted(w *scratch, slots []Slot) []Slot {
	if s.coasting == 0 {
		return slots
	}
	left := w.slots[:0]
	for _, slot := range slots {
		if s.coasted[slot] != s.stamp {
			left = append(left, slot)
		}
	}
	return left
}

// recall takes a body's move back, if it has coasted.
func (s *Stepper) recall(slot Slot) {
	if s.coasted[slot] == s.stamp {
		s.coasted[slot], s.coasting, s.motions[slot].Pose = 0, s.coasting-1, s.motions[slot].Previous
		s.revised = append(s.revised, slot)
	}
}
