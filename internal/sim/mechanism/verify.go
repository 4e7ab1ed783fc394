package mechanism

import (
	"slices"

	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/island"
	"github.com/fulcrum/fulcrum/internal/sim/joint"
	"github.com/fulcrum/fulcrum/internal/solver"
	"github.com/fulcrum/fulcrum/internal/solver/assembly"
	"github.com/fulcrum/fulcrum/internal/solver/sparse"
	"github.com/fulcrum/fulcrum/internal/verify"
)

// Verify checks the groups of a scene that has come from a file, once its islands have been.
// Groups that are about to be made anew need only find their bodies' memories.
func Verify(bodies *body.Store, islands *island.Set, joints *joint.Store) {
	v, g := verifier{bodies, islands, joints, &islands.Groups}, &islands.Groups
	v.classes()
	verify.That(len(g.Memory) == len(g.Bodies), "the direct solver remembers other bodies than it has")
	bodies.VerifyLists(g.Bodies)
	for slot := range body.Slot(bodies.Slots()) {
		verify.That(!bodies.Links[slot].Integrator.IsDirect() || g.Bodies[g.Members[slot].Index] == slot, "a body is not in its group")
	}
	if len(g.All) == 0 {
		verify.That(len(g.Bodies)+len(g.Joints)+len(g.Contacts)+len(g.Coupled) == 0, "the direct solver has work but no groups")
		for ids := range islands.Graph.DirectEnds() {
			verify.That(len(ids) == 0, "the direct solver has work but no groups")
		}
	}
	if islands.IsDue() {
		return
	}
	for _, slot := range bodies.Awake {
		verify.That(!g.Member(slot).Class.IsDirect() || bodies.Links[slot].Integrator.IsDirect(), "a mechanism is in no group")
	}
	var last island.Group
	var coupled []int32
	taken := verify.NewOwners(islands.Graph.IDs(), "a constraint is in two groups")
	for i, of := range g.All {
		verify.That(of.Bodies.From == last.Bodies.To && of.Joints.From == last.Joints.To && of.Contacts.From == last.Contacts.To, "the groups overlap")
		v.group(&of, taken)
		if of.Coupled {
			coupled = append(coupled, int32(i))
		}
		last = of
	}
	verify.That(int(last.Bodies.To) == len(g.Bodies) && int(last.Joints.To) == len(g.Joints) && int(last.Contacts.To) == len(g.Contacts) &&
		slices.Equal(coupled, g.Coupled), "the groups are not all listed")
}

type verifier struct {
	bodies  *body.Store
	islands *island.Set
	joints  *joint.Store
	groups  *island.Groups
}

// classes checks that bodies which are joined have one class, unless they are about to be classified.
func (v verifier) classes() {
	g, motions := v.groups, v.bodies.Motions
	verify.That(len(g.Members) <= len(motions) && (v.islands.Due || len(g.Unclassified) == 0), "the classes of the bodies are out of date")
	isDue := make([]bool, len(g.Members))
	for _, slot := range g.Unclassified {
		isDue[slot] = true
	}
	for slot := body.Slot(1); int(slot) < len(motions); slot++ {
		m, own := &motions[slot], g.Member(slot)
		verify.That(own.Class <= assembly.Sheet && (!m.IsJointed || int(slot) < len(g.Members)), "a body is of no known class")
		switch {
		case int(slot) >= len(g.Members) || isDue[slot]:
		case !m.IsDynamic || !m.IsJointed:
			verify.That(own.Class == assembly.Unjointed && own.JointEnds == 0, "a body with no joints has a class")
		default:
			verify.Below(int(2*v.joints.ByBody.Degree(slot))+1, "a body's joints are miscounted", own.JointEnds)
			for _, other := range v.joints.ByBody.At(slot) {
				verify.That(!motions[other].IsDynamic || isDue[other] || g.Members[other].Class == own.Class, "joined bodies differ in class")
			}
		}
	}
	v.fillIn(isDue)
}

// fillIn checks that no sheet passes for a mechanism, whose factors could take all memory. Its
// budget is several times that of a survey, since fill-in depends on the order in which the bodies are met.
func (v verifier) fillIn(isDue []bool) {
	const aBody, allowance = 100, 1_000_000 // products of blocks
	var orderer sparse.Orderer
	var pattern sparse.Pattern
	motions := v.bodies.Motions
	place := make([]int32, len(v.groups.Members)) // in its set, plus one
	for start, m := range v.groups.Members {
		if !m.Class.IsDirect() || place[start] != 0 || !motions[start].IsDynamic {
			continue
		}
		set, edges, anyDue := []body.Slot{body.Slot(start)}, []sparse.Edge(nil), false
		place[start] = 1
		for next := int32(0); int(next) < len(set); next++ {
			anyDue = anyDue || isDue[set[next]]
			for j, other := range v.joints.ByBody.At(set[next]) {
				if motions[other].IsDynamic && place[other] == 0 {
					set = append(set, other)
					place[other] = int32(len(set))
				}
				if motions[other].IsDynamic && place[other]-1 > next && !v.joints.All[j].Spare {
					edges = append(edges, sparse.Edge{next, place[other] - 1})
				}
			}
		}
		verify.That(anyDue || orderer.Order(&pattern, len(set), edges, aBody*len(set)+allowance), "a sheet passes for a mechanism")
	}
}

func (v verifier) group(of *island.Group, taken *verify.Owners) {
	g, graph, motions, links := v.groups, &v.islands.Graph, v.bodies.Motions, v.bodies.Links
	slots, contacts := island.Within(g.Bodies, of.Bodies), island.Within(g.Contacts, of.Contacts)
	atMost := assembly.Island{Mechanisms: int32(len(slots)), Contacts: int32(len(contacts)), Strained: true}
	verify.That(len(slots) > 0 && atMost.IsDirect() && (!of.Coupled || len(contacts) == 0), "a group is empty, or too large")
	for k, slot := range slots {
		link := &links[slot]
		verify.That(motions[slot].IsDynamic && link.IsConstrained && link.Integrator.IsDirect() && link.Island == links[slots[0]].Island &&
			g.Members[slot].Index == of.Bodies.From+int32(k), "a body is not in its group")
	}
	take := func(id solver.ID) {
		taken.Claim(int32(id))
		verify.That(graph.IsDirect(id), "a group has a constraint of the iterative solver")
		for _, end := range graph.EndsOf(id) {
			verify.That(!motions[end].IsDynamic || slots[g.Members[end].Index-of.Bodies.From] == end, "a constraint leads out of its group")
		}
	}
	for _, i := range island.Within(g.Joints, of.Joints) {
		verify.Below(min(len(v.joints.Memory), len(v.joints.Stride)), "the direct solver does not remember a joint", i)
		verify.That(v.joints.All[i].ID != 0, "a group has a joint that cannot act")
		take(v.joints.All[i].ID)
	}
	for _, id := range contacts {
		verify.That(graph.Has(id) && !graph.Kind(id).IsJoint(), "a group has a contact that does not exist")
		take(id)
	}
}
