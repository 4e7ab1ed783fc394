package island

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/solver"
	"github.com/fulcrum/fulcrum/internal/solver/assembly"
	"github.com/fulcrum/fulcrum/internal/solver/sparse"
)

// Groups say which bodies and constraints of a scene the direct solver takes. Package mechanism makes them
// anew whenever the islands are built, and steps them.
type Groups struct {
	All     []Group
	Coupled []int32 // the indices of the groups that are

	// The groups' spans lie one after another in these.
	Bodies   []body.Slot
	Memory   []assembly.BodyMemory // as Bodies
	Joints   []int32
	Contacts []solver.ID

	Members      []Member    // by slot, as far as the last that has needed one
	Unclassified []body.Slot // bodies whose joints or mass have changed

	Gain     geom.Vec3 // from gravity in the last pass
	IsSteady bool      // this pass is like that one

	Patterns []sparse.Pattern `state:"scratch"` // as All: a cache of the orders of elimination
}

// A Group is what the direct solver takes of one island: all of it, or, if it is coupled, just its mechanisms and their joints.
type Group struct {
	Bodies, Joints, Contacts Span
	Coupled                  bool // the iterative solver has its contacts
	Driven                   bool // a kinematic body or a seesaw is in its island, and may move at any time
}

// A Span is part of a list.
type Span struct{ From, To int32 }

// Within returns a span of a list.
func Within[T any](all []T, s Span) []T { return all[s.From:s.To] }

// A Member is what is known of a body for choosing its solver.
type Member struct {
	Index     int32   // in Groups.Bodies, while the body is marked as layout.Direct
	Pitch     float32 // how far it was from a body that it is joined to, when it was classified
	JointEnds int32   // of its joints, where both ends of one to something immovable count
	Class     assembly.Class
	Strained  uint8 // how many more epochs its contacts are to be solved with its joints, however many they are
}

// Member returns that of any body.
func (g *Groups) Member(slot body.Slot) Member {
	if int(slot) < len(g.Members) {
		return g.Members[slot]
	}
	return Member{}
}

// MemoryOf returns what the direct solver remembers of a body that it has.
func (g *Groups) MemoryOf(slot body.Slot) *assembly.BodyMemory {
	return &g.Memory[g.Members[slot].Index]
}

// Reclassify has the solver for some bodies, and for all that is joined to them, chosen again.
func (s *Set) Reclassify(slots ...body.Slot) {
	g := &s.Groups
	for _, slot := range slots {
		if slot != body.Ground {
			g.Members, g.Unclassified = room.Reach(g.Members, slot), append(g.Unclassified, slot)
		}
	}
	s.Due = true
}

// Interrupt has a body's group, if it has one, solved again in the coming pass. A calm group otherwise takes one step for several passes.
func (s *Set) Interrupt(slot body.Slot) {
	if s.bodies.Links[slot].Integrator.IsDirect() {
		s.Groups.MemoryOf(slot).Course.Interrupt()
	}
}

// Strain asks for the contacts of a coupled group to be solved with its joints for a while, since sweeps have failed to hold them.
func (s *Set) Strain(of *Group) {
	const epochs = 30
	g := &s.Groups
	for _, slot := range Within(g.Bodies, of.Bodies) {
		s.Due = s.Due || g.Members[slot].Strained == 0
		g.Members[slot].Strained = epochs
	}
}

// ReviewGroups ends an epoch. It reclassifies ragdolls that may have become too fast for the iterative
// solver, or slow enough for it, and lets that solver try again on contacts that it has failed to hold.
func (s *Set) ReviewGroups() {
	for _, slot := range s.Constrained {
		m := s.Groups.Member(slot)
		if m.Class == assembly.FastRagdoll || m.Class == assembly.Ragdoll && s.bodies.Motions[slot].Spin.LenSq() > assembly.FastBone*assembly.FastBone {
			s.Reclassify(slot)
		}
		if m.Strained > 0 {
			s.Groups.Members[slot].Strained--
			s.Due = s.Due || m.Strained == 1
		}
	}
}
