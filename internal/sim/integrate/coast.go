package integrate

import (
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
)

// A body in free flight, with no pair and no joint, would be read three times in a pass to no end. So it coasts: it makes its
// whole move at the start, and its components are written at once. In the rare pass in which something then comes upon it, the move is undone.

func (s *Stage) coast() {
	// A veto may read the components, and must not find some bodies ahead of the others.
	allConstrained := len(s.Islands.Constrained) == len(s.Bodies.Awake) && !s.Islands.IsDue()
	if s.pass.Count > 1 || allConstrained || !s.pass.Field.IsUniform() || s.Bodies.HasScreened() {
		return
	}
	s.eachRows((*Stage).coastRows)
	for i := range s.scratch {
		s.Output.coasting, s.scratch[i].coasted = s.Output.coasting+s.scratch[i].coasted, 0
	}
}

func (s *Stage) coastRows(t *pass.Task) {
	w, out := &s.scratch[t.Worker], &s.Output
	links, pairs, coasted, stamp, ownFall := s.Bodies.Links, s.Pairs, out.coasted, out.stamp, s.ownFall
	for k := t.Lo; k < t.Hi; k++ {
		slots := w.slots[:0]
		for _, proxy := range out.rows[k].Proxies {
			if b := &links[proxy.Slot]; b.IsAwake && b.Integrator&ownFall == 0 && !b.IsConstrained && !b.IsJointed && pairs.Degree(proxy.Slot) == 0 {
				slots, coasted[proxy.Slot] = append(slots, proxy.Slot), stamp
			}
		}
		declined, _ := w.rigid.Run(kernels.IntegrateIsolated, &s.view, slots)
		for _, slot := range declined {
			coasted[slot] = 0
		}
		w.coasted += len(slots) - len(declined)
		if len(slots) > len(declined) {
			out.write(&out.rows[k], s.Bodies.Motions, true)
		}
	}
}

// UndoCoasting takes a body's move back, if it has made it early. A stage calls it before it looks at a body that it has just come upon.
func (s *Stage) UndoCoasting(slot body.Slot) {
	if out := &s.Output; out.coasted[slot] == out.stamp {
		m := &s.Bodies.Motions[slot]
		out.coasted[slot], out.coasting, m.Pose = 0, out.coasting-1, m.Previous
		s.velocities.Outdated = append(s.velocities.Outdated, slot)
	}
}

// HaveCoasted reports whether there are bodies for which [Stage.UndoCoasting] would do anything.
func (s *Stage) HaveCoasted() bool { return s.Output.coasting > 0 }

// notCoasted returns those of some slots whose bodies have not coasted.
func (o *Output) notCoasted(w *scratch, slots []body.Slot) []body.Slot {
	if o.coasting == 0 {
		return slots
	}
	left := w.slots[:0]
	for _, slot := range slots {
		if o.coasted[slot] != o.stamp {
			left = append(left, slot)
		}
	}
	return left
}
