package dynamics

import (
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/assembly"
	"github.com/fulcrum/fulcrum/internal/solver"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
	"github.com/fulcrum/fulcrum/internal/solver/sparse"
)

// A plank that lies on the floor is, to a ball that lands on it, as heavy as the floor. So a bounce takes in whatever
// bears its two bodies, and is then resolved by the direct solver.

// mostSupports bounds the bodies of one bounce. Any more are a heap, in which the bounce sees just its two.
const mostSupports = 12

// supports are the bodies and the constraints that take part in a bounce. It is scratch space.
type supports struct {
	bodies   []Slot
	joints   []int32
	contacts []solver.ID // the first is the one that bounces
	borne    [mostSupports]bool

	assembly    assembly.Assembly
	pattern     sparse.Pattern
	jointMemory assembly.JointMemory
}

// gather finds what bears the bodies of a contact, and reports whether there is anything, but not too much.
func (u *supports) gather(s *Scene, id solver.ID) bool {
	bouncing := s.contacts[id].pair
	u.bodies, u.joints, u.contacts, u.borne = u.bodies[:0], u.joints[:0], append(u.contacts[:0], id), [mostSupports]bool{}
	fits := u.include(s, s.pairs.All[bouncing].a) && u.include(s, s.pairs.All[bouncing].b)
	for i := 0; fits && i < len(u.bodies); i++ {
		slot, listed := u.bodies[i], u.bodies[:i]
		for j, other := range s.jointsOf.at(slot) {
			if !slices.Contains(listed, other) {
				u.joints, fits = append(u.joints, j), fits && u.include(s, other)
			}
		}
		for p, other := range s.pairsOf.at(slot) {
			for id := s.pairs.All[p].first; id != 0 && p != bouncing; id = s.contacts[id].next {
				if !s.contacts[id].on {
					continue
				}
				// A contact that can bounce, and bears nothing, passes the impact on by a bounce of its own.
				loaded := s.touchOf(id).Force*s.bonds[slot].InvMass > 0.1*s.Field.Uniform(1).Len()
				u.borne[i] = u.borne[i] || loaded
				if (loaded || s.contacts[id].restitution == 0) && !slices.Contains(listed, other) {
					u.contacts, fits = append(u.contacts, id), fits && u.include(s, other)
				}
			}
		}
	}
	return fits && len(u.joints)+len(u.contacts) > 1
}

// include lists a body if it is dynamic, and reports false if it cannot take part.
func (u *supports) include(s *Scene, slot Slot) bool {
	switch kind := s.Body(slot).Kind; {
	case kind != Dynamic || slices.Contains(u.bodies, slot):
		return kind != Pivoted
	case len(u.bodies) == mostSupports:
		return false
	}
	u.bodies = append(u.bodies, slot)
	return true
}

// isBorne reports whether a contact bears a body of the bounce, which then does not really fall in this pass.
func (u *supports) isBorne(slot Slot) bool {
	i := slices.Index(u.bodies, slot)
	return i >= 0 && u.borne[i]
}

// strike resolves the bounce at a time within the pass, deflects the bodies, and returns the impulse.
func (u *supports) strike(s *Stepper, strikes [4]bool, when float64) float64 {
	a, origin := &u.assembly, s.motions[u.bodies[0]].Pose.Position
	a.Reset(assembly.Pass{H: s.h})
	var before [mostSupports]direct.Twist
	for i, slot := range u.bodies {
		b := a.AddBody()
		loadBody(s.Scene, b, slot, origin)
		b.Velocity.Linear = velocityAt(s, slot, when, u.borne[i]).Sub(s.ground.velocity)
		before[i] = b.Velocity
	}
	load := loader{s, a, origin, func(slot Slot) int32 { return int32(slices.Index(u.bodies, slot)) }}
	for _, j := range u.joints {
		load.joint(j, &u.jointMemory)
	}
	for _, id := range u.contacts {
		load.contact(id)
	}
	a.Prepare(&u.pattern)
	impulse := a.Strike(strikes, float64(s.contacts[u.contacts[0]].restitution))

	var changes [mostSupports]twist
	for i := range u.bodies {
		change := a.Bodies[i].Velocity.AddScaled(&before[i], -1)
		changes[i] = twist{change.Linear, change.Angular}
		if !(impulse > 0) || !changes[i].isUnder(mostBounce) {
			return 0
		}
	}
	for i, slot := range u.bodies {
		s.deflect(slot, changes[i], when)
	}
	return impulse
}

// velocityAt returns a body's velocity at a time within the pass. It holds the whole pass's fall already, which one that is borne does not make.
func velocityAt(s *Stepper, slot Slot, when float64, borne bool) geom.Vec3 {
	b := s.Body(slot)
	if borne {
		when = 0
	}
	return b.Velocity.AddScaled(s.lagOf(b), -2*(1-when/s.h))
}
