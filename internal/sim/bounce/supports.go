package bounce

import (
	"slices"

	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/mechanism"
	"github.com/fulcrum/fulcrum/internal/solver"
	"github.com/fulcrum/fulcrum/internal/solver/assembly"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
	"github.com/fulcrum/fulcrum/internal/solver/sparse"
)

// A plank that lies on the floor is, to a ball that lands on it, as heavy as the floor. So a bounce takes in whatever
// bears its two bodies, and is then resolved by the direct solver.

// mostSupports bounds the bodies of one bounce. Any more are a heap, in which the bounce sees just its two.
const mostSupports = 12

// supports are the bodies and the constraints that take part in a bounce. It is scratch space.
type supports struct {
	bodies   []body.Slot
	joints   []int32
	contacts []solver.ID // the first is the one that bounces
	borne    [mostSupports]bool

	assembly    assembly.Assembly
	pattern     sparse.Pattern
	jointMemory assembly.JointMemory
}

// include lists a body if it is dynamic, and reports false if it cannot take part.
func (u *supports) include(bodies *body.Store, slot body.Slot) bool {
	switch kind := bodies.At(slot).Kind; {
	case kind != body.Dynamic || slices.Contains(u.bodies, slot):
		return kind != body.Seesaw
	case len(u.bodies) == mostSupports:
		return false
	}
	u.bodies = append(u.bodies, slot)
	return true
}

// isBorne reports whether a contact bears a body of the bounce, which then does not really fall in this pass.
func (u *supports) isBorne(slot body.Slot) bool {
	i := slices.Index(u.bodies, slot)
	return i >= 0 && u.borne[i]
}

// gatherSupports finds what bears the bodies of a contact, and reports whether there is anything, but not too much.
func (s *Stage) gatherSupports(id solver.ID) bool {
	u, contacts := &s.supports, s.Contacts
	bouncing, pair := contacts.All[id].Pair, contacts.PairOf(id)
	u.bodies, u.joints, u.contacts, u.borne = u.bodies[:0], u.joints[:0], append(u.contacts[:0], id), [mostSupports]bool{}
	if !u.include(s.Bodies, pair.A) || !u.include(s.Bodies, pair.B) {
		return false
	}
	for i := 0; i < len(u.bodies); i++ { //nolint:intrange // the list grows
		slot, listed := u.bodies[i], u.bodies[:i]
		for j, other := range s.Joints.ByBody.At(slot) {
			if slices.Contains(listed, other) {
				continue
			}
			if !u.include(s.Bodies, other) {
				return false
			}
			u.joints = append(u.joints, j)
		}
		for p, other := range contacts.ByBody.At(slot) {
			for id := range contacts.Of(p) {
				if p == bouncing || !contacts.All[id].Touching {
					continue
				}
				// A contact that can bounce, and bears nothing, passes the impact on by a bounce of its own.
				loaded := contacts.TouchOf(id).Force*s.Bodies.Links[slot].InvMass > 0.1*s.Pass.Field.Uniform(1).Len()
				u.borne[i] = u.borne[i] || loaded
				if !loaded && contacts.All[id].Restitution != 0 || slices.Contains(listed, other) {
					continue
				}
				if !u.include(s.Bodies, other) {
					return false
				}
				u.contacts = append(u.contacts, id)
			}
		}
	}
	return len(u.joints)+len(u.contacts) > 1
}

// strikeSupported resolves an impact among the bodies that have been gathered, deflects them, and returns the impulse.
func (s *Stage) strikeSupported(at *impact) float64 {
	u := &s.supports
	a := &u.assembly
	a.Reset(assembly.Pass{H: s.Pass.H})
	l := mechanism.Load{
		Loader: s.Loader, To: &a.Model, Origin: s.Bodies.Motions[u.bodies[0]].Pose.Position,
		IndexOf: func(slot body.Slot) int32 { return int32(slices.Index(u.bodies, slot)) },
	}
	var before [mostSupports]direct.Twist
	for i, slot := range u.bodies {
		b := l.AddBody(slot)
		b.Velocity.Linear = s.motionAt(s.Bodies.At(slot), at.when, u.borne[i]).Linear.Sub(s.Bodies.Ground.Velocity)
		before[i] = b.Velocity
	}
	for _, j := range u.joints {
		l.AddJoint(j, &u.jointMemory)
	}
	for _, id := range u.contacts {
		l.AddContact(id)
	}
	a.Prepare(&u.pattern)
	impulse := a.Strike(at.strikes, float64(s.Contacts.All[u.contacts[0]].Restitution))

	var changes [mostSupports]body.Twist
	for i := range u.bodies {
		changes[i] = body.Twist(a.Model.Bodies[i].Velocity.AddScaled(&before[i], -1))
		if !(impulse > 0) || !changes[i].IsUnder(mostChange) {
			return 0
		}
	}
	for i, slot := range u.bodies {
		s.deflect(slot, changes[i], at.when)
	}
	return impulse
}
