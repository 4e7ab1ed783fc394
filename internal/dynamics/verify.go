package dynamics

import "github.com/fulcrum/fulcrum/internal/verify"

// Verify checks a scene that has come from a file, and works out again what follows from the rest, such as counts
// and mass properties. That changes nothing in an honest scene. Call it within [verify.Run].
//
// The rules are those that hold between substeps and that stepping relies on: every index leads to something of the
// right kind, and what is recorded in two places agrees. They say nothing of quantities. The engine compares those
// of bodies and joints with the components before it steps, and a body that any other makes blow up is stopped.
func (s *Scene) Verify() {
	verifyBodies(s)
	constraints := s.graph.Verify(s.Slots())
	anchored := s.anchors.owners("a contact's anchors belong to none, or to two")
	verifyJoints(s, constraints)
	verifyPairs(s, constraints, anchored)
	constraints.Done()
	anchored.Done()
	verifyIslands(s)
	verifyGroups(s)
}

// Owners returns the slots and the joints that are in use, for their entities to claim.
func (s *Scene) Owners() (bodies, joints *verify.Owners) {
	return verify.Pool(s.Slots(), s.vacant, "a body belongs to no entity, or to two"), s.Joints.owners("a joint belongs to no entity, or to two")
}

// owners returns the elements that are in use, for their users to claim.
func (p *pool[T]) owners(complaint string) *verify.Owners {
	return verify.Pool(len(p.All), p.vacant, complaint)
}

// recount counts the users of each value anew. first is the value that all start with, and uses calls use for each user.
func (s *shared[T]) recount(first T, uses func(use func(int32))) {
	const complaint = "a shared value is vacant but has users, or the reverse"
	s.All[0].value = first
	verify.Below(len(s.All), complaint, s.recent[:]...)
	for i := range s.All {
		s.All[i].users = 0
	}
	used := s.owners(complaint)
	uses(func(i int32) {
		if i == 0 {
			return
		}
		if s.All[i].users == 0 {
			used.Claim(i)
		}
		s.All[i].users++
	})
	used.Done()
}

// verify checks that the lists hold each of so many edges at its two ends, and nothing else. ends returns zeros for a vacant edge.
func (a *adjacency) verify(bodies, edges int, ends func(edge int32) [2]Slot) {
	const complaint = "a body's pairs or joints are wrongly linked"
	verify.That(len(a.heads) <= bodies, complaint)
	found := 0
	for body := range Slot(len(a.heads)) {
		h := &a.heads[body]
		h.count = 0
		for previous, l := int32(0), h.first; l != 0; previous, l = l, a.links[l].next {
			here, both := a.links[l], ends(l/2)
			verify.That(here.previous == previous && both[0] != both[1] && both[l%2] == body && both[1-l%2] == here.other, complaint)
			h.count++
		}
		found += int(h.count)
	}
	verify.That(found == 2*edges, complaint)
}
