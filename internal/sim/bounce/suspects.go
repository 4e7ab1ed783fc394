package bounce

import (
	"slices"

	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// Most contacts that can bounce are at rest, or rolling, or far from closing. A SIMD kernel rules those out, eight at a time.

// findSuspects lists the contacts that have restitution and may close within the pass.
func (s *Stage) findSuspects() {
	s.suspects = s.suspects[:0]
	s.showBodies()
	s.records.Bodies, s.step.H = s.velocities.Records, float32(s.Pass.H)
	all := s.Contacts.All
	s.Islands.Graph.Batches(func(kind kernels.Kind, batch kernels.Batch, ids []solver.ID) {
		if kind.IsJoint() || !slices.ContainsFunc(ids, func(id solver.ID) bool { return all[id].Restitution > 0 }) {
			return
		}
		kernels.Sweep(kind, kernels.FindImpacts, batch, len(ids), &s.records, &s.step)
		flags := &batch.Contact().Changed
		for lane, id := range ids {
			if flags[lane] > 0 && all[id].Restitution > 0 {
				s.suspects = append(s.suspects, id)
			}
		}
	})
}

// showBodies gives the kernel each awake body's velocity over the ground, and what falling has added to that in this pass.
func (s *Stage) showBodies() {
	bodies, v := s.Bodies, s.velocities
	v.Reserve(bodies)
	var usual [4]float32
	body.Narrow(&usual, s.Pass.Lag.Scale(2))
	for _, slot := range bodies.Awake {
		if link := &bodies.Links[slot]; link.InvMass != 0 && !link.Integrator.IsForced() {
			v.Records[slot].Moved.Linear = usual
		} else {
			s.showFall(slot)
		}
	}
	unloaded := v.Outdated
	if !v.Loaded {
		unloaded = bodies.Awake
	}
	for _, slot := range unloaded {
		v.Load(bodies, slot, bodies.Ground.Velocity)
		s.showFall(slot)
	}
}

func (s *Stage) showFall(slot body.Slot) {
	body.Narrow(&s.velocities.Records[slot].Moved.Linear, s.Pass.LagOf(s.Bodies.At(slot)).Scale(2))
}
