package dynamics

import (
	"slices"

	"github.com/fulcrum/fulcrum/internal/sim/assembly"
	"github.com/fulcrum/fulcrum/internal/solver"
	"github.com/fulcrum/fulcrum/internal/solver/sparse"
	"github.com/fulcrum/fulcrum/internal/verify"
)

// verifyGroups checks what the direct solver takes. Groups that are about to be made anew need only find their bodies' memories.
func verifyGroups(s *Scene) {
	g := &s.groups
	verifyClasses(s)
	verify.That(len(g.bodyMemory) == len(g.bodies), "the direct solver remembers other bodies than it has")
	verify.Below(s.Slots(), "a group's body does not exist", g.bodies...)
	for slot := range Slot(s.Slots()) {
		verify.That(!s.bonds[slot].Gait.IsDirect() || g.bodies[g.members[slot].index] == slot, "a body is not in its group")
	}
	if len(g.all) == 0 {
		verify.That(len(g.bodies)+len(g.joints)+len(g.contacts)+len(g.coupled) == 0, "the direct solver has work but no groups")
		for ids := range s.graph.DirectEnds() {
			verify.That(len(ids) == 0, "the direct solver has work but no groups")
		}
	}
	if s.regroupDue {
		return
	}
	for _, slot := range s.awake {
		verify.That(!g.member(slot).class.IsDirect() || s.bonds[slot].Gait.IsDirect(), "a mechanism is in no group")
	}
	var last group
	var coupled []int32
	taken := verify.NewOwners(len(s.contacts), "a constraint is in two groups")
	for i, of := range g.all {
		verify.That(of.bodies.from == last.bodies.to && of.joints.from == last.joints.to && of.contacts.from == last.contacts.to, "the groups overlap")
		verifyGroup(s, &of, taken)
		if of.coupled {
			coupled = append(coupled, int32(i))
		}
		last = of
	}
	verify.That(int(last.bodies.to) == len(g.bodies) && int(last.joints.to) == len(g.joints) && int(last.contacts.to) == len(g.contacts) &&
		slices.Equal(coupled, g.coupled), "the groups are not all listed")
}

// verifyClasses checks that bodies which are joined have one class, unless they are about to be surveyed.
func verifyClasses(s *Scene) {
	g := &s.groups
	verify.That(len(g.members) <= s.Slots() && (s.regroupDue || len(g.unsurveyed) == 0), "the classes of the bodies are out of date")
	isDue := make([]bool, len(g.members))
	for _, slot := range g.unsurveyed {
		isDue[slot] = true
	}
	for slot := Slot(1); int(slot) < s.Slots(); slot++ {
		m, own := &s.motions[slot], g.member(slot)
		verify.That(own.class <= assembly.Sheet && (!m.IsJointed || int(slot) < len(g.members)), "a body is of no known class")
		switch {
		case int(slot) >= len(g.members) || isDue[slot]:
		case !m.IsDynamic || !m.IsJointed:
			verify.That(own.class == assembly.Unjointed && own.jointEnds == 0, "a body with no joints has a class")
		default:
			verify.Below(int(2*s.jointsOf.degree(slot))+1, "a body's joints are miscounted", own.jointEnds)
			for _, other := range s.jointsOf.at(slot) {
				verify.That(!s.motions[other].IsDynamic || isDue[other] || g.members[other].class == own.class, "joined bodies differ in class")
			}
		}
	}
	verifyFillIn(s, isDue)
}

// verifyFillIn checks that no sheet passes for a mechanism, whose factors could take all memory. Its
// budget is several times that of a survey, since fill-in depends on the order in which the bodies are met.
func verifyFillIn(s *Scene, isDue []bool) {
	const aBody, allowance = 100, 1_000_000 // products of blocks
	var orderer sparse.Orderer
	var pattern sparse.Pattern
	place := make([]int32, len(s.groups.members)) // in its set, plus one
	for start, m := range s.groups.members {
		if !m.class.IsDirect() || place[start] != 0 || !s.motions[start].IsDynamic {
			continue
		}
		set, edges, anyDue := []Slot{Slot(start)}, []sparse.Edge(nil), false
		place[start] = 1
		for next := int32(0); int(next) < len(set); next++ {
			anyDue = anyDue || isDue[set[next]]
			for j, other := range s.jointsOf.at(set[next]) {
				if s.motions[other].IsDynamic && place[other] == 0 {
					set = append(set, other)
					place[other] = int32(len(set))
				}
				if s.motions[other].IsDynamic && place[other]-1 > next && !s.Joints.All[j].spare {
					edges = append(edges, sparse.Edge{next, place[other] - 1})
				}
			}
		}
		verify.That(anyDue || orderer.Order(&pattern, len(set), edges, aBody*len(set)+allowance), "a sheet passes for a mechanism")
	}
}

func verifyGroup(s *Scene, of *group, taken *verify.Owners) {
	g := &s.groups
	slots, contacts := within(g.bodies, of.bodies), within(g.contacts, of.contacts)
	atMost := assembly.Island{Mechanisms: int32(len(slots)), Contacts: int32(len(contacts)), Strained: true}
	verify.That(len(slots) > 0 && atMost.IsDirect() && (!of.coupled || len(contacts) == 0), "a group is empty, or too large")
	for k, slot := range slots {
		bond := &s.bonds[slot]
		verify.That(s.motions[slot].IsDynamic && bond.IsBound && bond.Gait.IsDirect() && bond.Island == s.bonds[slots[0]].Island &&
			g.members[slot].index == of.bodies.from+int32(k), "a body is not in its group")
	}
	take := func(id solver.ID) {
		taken.Claim(int32(id))
		verify.That(s.graph.IsDirect(id), "a group has a constraint of the iterative solver")
		for _, end := range s.graph.EndsOf(id) {
			verify.That(!s.motions[end].IsDynamic || slots[g.members[end].index-of.bodies.from] == end, "a constraint leads out of its group")
		}
	}
	for _, i := range within(g.joints, of.joints) {
		verify.Below(min(len(g.jointMemory), len(g.travels)), "the direct solver does not remember a joint", i)
		verify.That(s.Joints.All[i].id != 0, "a group has a joint that cannot act")
		take(s.Joints.All[i].id)
	}
	for _, id := range contacts {
		verify.That(s.graph.Has(id) && !s.graph.Kind(id).IsJoint(), "a group has a contact that does not exist")
		take(id)
	}
}
