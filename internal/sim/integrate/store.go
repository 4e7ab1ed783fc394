package integrate

import (
	"slices"

	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
)

// StoreVelocities adds to the bodies what relaxing has done to the solver's copies of their velocities. In
// a substep's last pass it writes the components as it goes, if the rows hold every body.
func (s *Stage) StoreVelocities() {
	var tasks []pass.Task
	s.Output.written = s.pass.IsLast() && s.Output.holdsAll(s.Bodies, s.Sleep)
	if s.Output.written {
		tasks = s.eachRows((*Stage).storeAndWrite)
	} else {
		tasks = s.loop.Run(len(s.Islands.Constrained), pass.BodyGrain, func(s *Stage, t *pass.Task) {
			s.store(s.Islands.Constrained[t.Lo:t.Hi], t)
		})
	}
	for i := range tasks {
		s.Bodies.Diverged = append(s.Bodies.Diverged, tasks[i].Second...)
	}
	slices.Sort(s.Bodies.Diverged) // the rows are in no set order
}

func (s *Stage) storeAndWrite(t *pass.Task) {
	links, w := s.Bodies.Links, &s.scratch[t.Worker]
	for k := t.Lo; k < t.Hi; k++ {
		rows, slots := &s.Output.rows[k], w.slots[:0]
		for _, proxy := range rows.Proxies {
			if links[proxy.Slot].IsConstrained {
				slots = append(slots, proxy.Slot)
			}
		}
		s.store(slots, t)
		s.Output.write(rows, s.Bodies.Motions, false)
	}
}

func (s *Stage) store(slots []body.Slot, t *pass.Task) {
	w := &s.scratch[t.Worker]
	plain, forced := w.partition(s.Bodies.Links, slots, layout.Forced)
	declined, _ := w.rigid.Run(kernels.StoreVelocity, &s.view, plain)
	for _, slot := range declined {
		s.storeOne(slot, t)
	}
	declined, _ = w.rigid.Run(kernels.StoreForcedVelocity, &s.view, forced)
	for _, slot := range declined {
		s.storeOne(slot, t)
	}
}

func (s *Stage) storeOne(slot body.Slot, t *pass.Task) {
	var one kernels.One
	s.showSolved(&one, slot, &s.scratch[t.Worker])
	if !one.StoreVelocity(&s.view.Stepping) {
		s.halt(slot, t)
	}
}
