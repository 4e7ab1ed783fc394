package island

import (
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/solver"
	"github.com/fulcrum/fulcrum/internal/verify"
)

// VerifyConstraint checks what a joint's constraint and a contact's have in common, in a scene that has come from a file.
func (s *Set) VerifyConstraint(id solver.ID, a, b body.Slot) {
	x, y := s.bodies.At(a), s.bodies.At(b)
	verify.That(s.Graph.Joins(id, s.End(a), s.End(b)), "a constraint is between other bodies")
	if s.Graph.IsParked(id) {
		verify.That(x.Asleep == x.IsDynamic && y.Asleep == y.IsDynamic, "an awake body's constraint is parked")
	} else {
		verify.That(!x.Asleep && !y.Asleep, "a sleeper's constraint is not parked")
	}
	verify.That(s.EffortOf(id).Iterations == s.Graph.IterationsOf(id), "a constraint's effort is out of range")
}

// Verify checks islands that have come from a file, once the constraints have been. Those that are due to be built again need only be safe to read.
func (s *Set) Verify() {
	slots, links := s.bodies.Slots(), s.bodies.Links
	s.bodies.VerifyLists(s.Constrained, s.Floating, s.changed)
	for i := range s.All {
		is := &s.All[i]
		verify.That(int(max(is.level, is.hubLevel)) < len(efforts) && is.Halvings <= MostHalvings, "an island's effort is out of range")
		verify.Below(slots, "an island's root or carrier does not exist", is.Root, is.Carrier)
	}
	for i := range links {
		if links[i].IsConstrained {
			verify.Below(len(s.All), "a body's island does not exist", links[i].Island)
		}
	}
	if s.Due {
		return
	}
	const complaint = "the list of bodies in islands is wrong"
	unlisted := verify.NewOwners(slots, complaint)
	for _, slot := range s.Constrained {
		unlisted.Claim(slot)
	}
	for slot := range body.Slot(slots) {
		verify.That(links[slot].IsConstrained != unlisted.IsUnclaimed(slot), complaint)
	}
	if s.IsDue() {
		return
	}
	floating := verify.NewOwners(slots, complaint)
	for _, slot := range s.Floating {
		floating.Claim(slot)
		verify.That(links[slot].IsConstrained, complaint)
	}
	verify.That(len(s.Constrained) == 0 || s.Graph.Iterations() > 0, "there are islands but no constraints")
	for ids, ends := range s.Graph.Ends() {
		for i, id := range ids {
			last := max(ends[i][0], ends[i][1])
			for _, end := range ends[i] {
				verify.That(end == body.Ground || links[end].IsConstrained && links[end].Island == links[last].Island, "a constraint is between two islands")
			}
			verify.That(s.Of(last).Halvings == 0 || s.Graph.IsSwept(id) && !s.Graph.Kind(id).IsJoint(), "an island with joints takes short steps")
		}
	}
}
