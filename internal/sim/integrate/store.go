package integrate

import (
	"slices"

	"github.com/fulcrum/fulcrum/geom"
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
	bonds, w := s.Bodies.Bonds, &s.scratch[t.Worker]
	for k := t.Lo; k < t.Hi; k++ {
		rows, slots := &s.Output.rows[k], w.slots[:0]
		for _, proxy := range rows.Proxies {
			if bonds[proxy.Slot].IsBound {
				slots = append(slots, proxy.Slot)
			}
		}
		s.store(slots, t)
		s.Output.write(rows, s.Bodies.Motions, false)
	}
}

func (s *Stage) store(slots []body.Slot, t *pass.Task) {
	w := &s.scratch[t.Worker]
	plain, forced := w.partition(s.Bodies.Bonds, slots)
	declined, _ := w.rigid.Run(kernels.Settle, &s.view, plain)
	for _, slot := range declined {
		s.storeOne(slot, t)
	}
	declined, _ = w.rigid.Run(kernels.LoneSettle, &s.view, forced)
	for _, slot := range declined {
		s.storeOne(slot, t)
	}
}

func (s *Stage) storeOne(slot body.Slot, t *pass.Task) {
	m, now := &s.Bodies.Motions[slot], &s.velocities.Records[slot].Velocity
	if !m.IsDynamic {
		return
	}
	var was layout.Twist
	body.Twist{Linear: m.Velocity.Sub(s.Islands.Of(slot).Velocity), Angular: m.Spin}.NarrowTo(&was)
	if s.addSolved(m, now, &was) && m.HasDiverged() {
		s.halt(slot, t)
	}
}

// addSolved adds to a body's motion the change that the solver has made to its copy, and reports whether there is any.
func (s *Stage) addSolved(m *body.Motion, now, was *layout.Twist) bool {
	linear, angular := body.Change(&now.Linear, &was.Linear), body.Change(&now.Angular, &was.Angular)
	if linear == (geom.Vec3{}) && angular == (geom.Vec3{}) {
		return false
	}
	m.Velocity, m.Spin, m.Supported = m.Velocity.Add(linear), m.Spin.Add(angular), true
	if !m.Plain {
		s.addReaction(m, linear)
	}
	return true
}

// addReaction notes velocity that constraints have given a body, from which its friction predicts that of the next substep.
func (s *Stage) addReaction(m *body.Motion, linear geom.Vec3) {
	if m.InfluenceAt != 0 {
		on := s.Bodies.ForcesOn(m)
		on.Reaction = on.Reaction.Add(linear)
	}
}
