package integrate

import (
	"slices"

	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/aabb"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/decay"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
)

// Velocities gives every awake body the velocity that it would end the pass
// with if it touched nothing, and a new AABB if it is about to escape from its own.
func (s *Stage) Velocities() {
	p, v := s.pass, s.velocities
	if !p.Field.IsUniform() {
		s.Bodies.GiveAllForces()
	}
	if p.Index == 0 && p.Ticks(decay.FlushHertz, p.Dt) {
		s.flushSubnormals()
	}
	v.Outdated, v.Bounced, v.Loaded = v.Outdated[:0], v.Bounced[:0], s.Islands.Graph.Iterations() > 0
	if v.Loaded {
		v.Reserve(s.Bodies)
	}
	s.showKernels()
	s.ownFall = layout.Forced | layout.LockedAlong(p.Gain.X != 0, p.Gain.Y != 0, p.Gain.Z != 0)
	if s.Bodies.HasForces() {
		s.forces.ShowKernels(&s.view)
	}
	s.coast()
	s.accelerated = len(s.Bodies.Awake)
	if s.Output.coasting == s.accelerated {
		return
	}
	tasks := s.loop.Run(s.accelerated, pass.BodyGrain, (*Stage).accelerate)
	for i := range tasks {
		s.Bodies.Diverged = append(s.Bodies.Diverged, tasks[i].Second...)
		for _, slot := range tasks[i].First {
			if s.Bodies.Motions[slot].AABBStale {
				s.Trees.Put(slot)
			}
			if !s.Bodies.Motions[slot].IsDynamic {
				s.Sleep.WakeRiders(slot)
			}
		}
	}
	s.CatchUp()
}

// CatchUp applies this pass's forces and gravity to the bodies that have woken since [Stage.Velocities] ran.
func (s *Stage) CatchUp() {
	woken, w := s.Bodies.Awake[s.accelerated:], &s.scratch[0]
	if len(woken) == 0 {
		return
	}
	for _, slot := range woken {
		s.Bodies.WithForces(slot)
	}
	s.forces.Fluids.CatchUp(woken)
	s.showKernels()
	s.forces.ShowKernels(&s.view)
	for some := range slices.Chunk(woken, pass.BodyGrain) {
		s.forces.Kick(some, &s.view, &w.rigid, &w.kicks)
	}
	s.forces.Fluids.Buoy(woken, 0)
	for _, slot := range woken {
		if finite, _ := s.fall(slot, w, false); !finite {
			s.Bodies.Diverged = append(s.Bodies.Diverged, slot)
		}
		s.velocities.Outdated = append(s.velocities.Outdated, slot)
	}
	s.accelerated = len(s.Bodies.Awake)
}

func (s *Stage) flushSubnormals() {
	decay.FlushLanes(&s.Islands.Graph)
	for _, slot := range s.Islands.Constrained {
		if m := &s.Bodies.Motions[slot]; m.IsConstrained && m.IsDynamic {
			decay.FlushMotion((*layout.Motion)(m))
		}
	}
}

func (s *Stage) accelerate(t *pass.Task) {
	w := &s.scratch[t.Worker]
	plain, forced := []body.Slot(nil), s.Output.notCoasted(w, s.Bodies.Awake[t.Lo:t.Hi])
	if s.pass.Field.IsUniform() {
		plain, forced = w.partition(s.Bodies.Links, forced, s.ownFall)
	}
	declined, escaped := w.rigid.Run(kernels.GravityStage(s.pass.Index == 0, s.velocities.Loaded), &s.view, plain)
	s.refit(escaped, max(aabb.LookAhead, s.pass.H), t)
	others := append(append(w.alike[:0], declined...), forced...)
	if len(others) == 0 {
		return
	}
	if s.pass.Index == 0 {
		s.beginSubstep(others, w)
	}
	s.forces.Fluids.Buoy(others, t.Worker)
	kicked := others[:0]
	for _, slot := range others {
		if s.noteForced(slot) {
			kicked = append(kicked, slot)
		} else {
			s.accelerateOne(slot, t)
		}
	}
	declined, escaped = w.rigid.Run(kernels.ForcedGravityStage(s.velocities.Loaded), &s.view, kicked)
	s.refit(escaped, max(aabb.LookAhead, s.pass.H), t)
	for _, slot := range declined {
		s.accelerateOne(slot, t)
	}
}

// beginSubstep begins that of any bodies, in its first pass.
func (s *Stage) beginSubstep(slots []body.Slot, w *scratch) {
	kicked, uniform, lockedAlongGravity := w.forced[:0], s.pass.Field.IsUniform(), s.ownFall&^layout.Forced
	for i, slot := range slots {
		s.Bodies.PrefetchForces(slots[i:])
		if m := &s.Bodies.Motions[slot]; uniform && m.IsSimple && !m.MayHaveForce && s.Bodies.Links[slot].Integrator&lockedAlongGravity == 0 {
			m.Previous, m.GravityOnly, m.Supported = m.Pose, true, false
		} else {
			kicked = append(kicked, slot)
		}
	}
	s.forces.Kick(kicked, &s.view, &w.rigid, &w.kicks)
}

// noteForced flags a body that has forces of its own, and reports whether it has and is dynamic.
func (s *Stage) noteForced(slot body.Slot) bool {
	m, link := &s.Bodies.Motions[slot], &s.Bodies.Links[slot]
	link.Integrator &^= layout.Forced
	if !m.GravityOnly && m.ForcesAt != 0 {
		link.Integrator |= layout.Forced
	}
	return m.IsDynamic && link.Integrator.IsForced()
}

func (s *Stage) accelerateOne(slot body.Slot, t *pass.Task) {
	bodies, p, m := s.Bodies, s.pass, &s.Bodies.Motions[slot]
	finite, escapes := s.fall(slot, &s.scratch[t.Worker], s.velocities.Loaded)
	if !finite {
		t.Second = append(t.Second, slot)
	}
	if escapes {
		s.Trees.Fit(bodies.At(slot), max(aabb.LookAhead, p.H))
	}
	if m.AABBStale || !m.IsDynamic && bodies.IsMoving(bodies.At(slot)) {
		t.First = append(t.First, slot)
	}
}

// fall gives any body this pass's share of gravity, or halts it if it has diverged. It reports whether the body is about to escape from its AABB.
func (s *Stage) fall(slot body.Slot, w *scratch, loading bool) (finite, escapes bool) {
	var one kernels.One
	s.show(&one, slot, w, loading)
	finite, escapes = one.ApplyGravity(&s.view.Stepping)
	if !finite {
		s.Bodies.Halt(slot)
		_, escapes = one.ApplyGravity(&s.view.Stepping)
	}
	return finite, escapes
}
