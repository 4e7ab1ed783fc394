package dynamics

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/joint"
	"github.com/fulcrum/fulcrum/internal/solver"
	"github.com/fulcrum/fulcrum/internal/verify"
)

// verifyJoints checks the joints, and claims their constraints.
func verifyJoints(s *Scene, constraints *verify.Owners) {
	joints := s.Joints.owners("a joint is vacant twice")
	s.rigs.recount(joint.Settings{}, func(use func(int32)) {
		for i := range s.Joints.All {
			use(s.Joints.All[i].rig)
		}
	})
	for i := range int32(len(s.Joints.All)) {
		if j := &s.Joints.All[i]; joints.IsUnclaimed(i) {
			verifyJoint(s, i, constraints)
		} else {
			verify.That(j.Entity == ecs.Entity{} && j.A|j.B|j.rig == 0 && j.id == 0 && !j.filled, "a vacant joint is in use")
		}
	}
	verify.Below(len(s.Joints.All), "a stale joint does not exist", s.stale...)
	s.jointsOf.verify(s.Slots(), s.Joints.Len(), func(i int32) [2]Slot { return [2]Slot{s.Joints.All[i].A, s.Joints.All[i].B} })
	for slot := range Slot(s.Slots()) {
		m, jointed := &s.motions[slot], s.jointsOf.degree(slot) > 0
		verify.That(m.IsJointed == jointed && s.bonds[slot].IsJointed == jointed, "a body is both jointed and not")
		verify.That(int(slot) < len(s.frames) || !jointed && !m.Eased, "a jointed body has no frame")
	}
	s.graph.Batches(func(kind kernels.Kind, batch kernels.Batch, ids []solver.ID) {
		for lane := 0; lane < layout.Width && kind.IsJoint(); lane++ {
			named := entityOf(batch.Joint(), lane)
			verify.That(named == ecs.Entity{} || lane < len(ids) && named == s.Joints.All[s.contacts[ids[lane]].pair].Entity, "a lane names another joint")
		}
	})
}

func verifyJoint(s *Scene, i int32, constraints *verify.Owners) {
	j := &s.Joints.All[i]
	a, b, rig := s.Body(j.A), s.Body(j.B), &s.rigs.All[j.rig].value
	verify.That(!j.Entity.IsZero() && !a.Entity.IsZero() && (j.B == Ground || !b.Entity.IsZero()), "a joint lacks its entity or a body")
	verify.That(rig.Type <= joint.Link && rig.IsPlainBall() == (j.rig == 0), "a joint is of an unknown type")
	verify.That((j.id != 0) == (a.IsDynamic || b.IsDynamic) && (j.id != 0 || !j.filled), "a joint lacks its lane, or has no use for one")
	if j.id != 0 {
		constraints.Claim(int32(j.id))
		c := verifyLane(s, j.id, j.B, j.A)
		verify.That(s.graph.Kind(j.id) == kindOf(rig) && c.pair == i && c.anchors == 0 && c.restitution == 0, "a joint's lane is of another kind")
	}
}

// verifyLane checks what a joint's constraint and a contact's have in common.
func verifyLane(s *Scene, id solver.ID, a, b Slot) *contact {
	x, y := s.Body(a), s.Body(b)
	verify.That(s.graph.Joins(id, s.end(a), s.end(b)), "a constraint is between other bodies")
	if s.graph.IsParked(id) {
		verify.That(x.Asleep == x.IsDynamic && y.Asleep == y.IsDynamic, "an awake body's constraint is parked")
	} else {
		verify.That(!x.Asleep && !y.Asleep, "a sleeper's constraint is not parked")
	}
	verify.Below(len(efforts), "a constraint's effort is out of range", s.contacts[id].effort)
	return &s.contacts[id]
}

// verifyPairs checks the pairs, and claims their contacts' constraints and anchors.
func verifyPairs(s *Scene, constraints, anchored *verify.Owners) {
	pairs, listed := s.pairs.owners("a pair is vacant twice"), 0
	isUnsettled := make([]bool, len(s.pairs.All))
	for _, i := range s.unsettled {
		isUnsettled[i] = true
	}
	s.bouncy = 0
	for i := range int32(len(s.pairs.All)) {
		p := &s.pairs.All[i]
		if !pairs.IsUnclaimed(i) {
			verify.That(*p == pair{}, "a vacant pair is in use")
			continue
		}
		a, b := s.Body(p.a), s.Body(p.b)
		verify.That(s.mayPair(p.a, p.b) && p.sensor == a.Sensor && !b.Sensor, "a pair's bodies cannot meet")
		verify.That((p.listedAt == 0) == (a.KeepsToGround() && b.KeepsToGround()), "a pair is both active and not")
		verify.That(!p.unsettled || isUnsettled[i], "an unsettled pair is not listed")
		if p.listedAt != 0 {
			list := s.active[0]
			if p.sensor {
				list = s.active[1]
			}
			w := list[p.listedAt-1]
			verify.That(w.pair == i && w.a == p.a && w.b == p.b, "the list of active pairs is wrong")
			listed++
		}
		verifyContacts(s, i, constraints, anchored)
	}
	verify.That(listed == len(s.active[0])+len(s.active[1]), "the list of active pairs is wrong")
	s.pairsOf.verify(s.Slots(), s.pairs.Len(), func(i int32) [2]Slot { return [2]Slot{s.pairs.All[i].a, s.pairs.All[i].b} })
}

func verifyContacts(s *Scene, i int32, constraints, anchored *verify.Owners) {
	p, count := &s.pairs.All[i], 0
	p.touches = 0
	for id := p.first; id != 0; id = s.contacts[id].next {
		constraints.Claim(int32(id))
		c, kind := verifyLane(s, id, p.a, p.b), s.graph.Kind(id)
		count++
		verify.That(!p.sensor && !kind.IsJoint() && c.pair == i && count <= mostManifolds, "a contact is not its pair's")
		if kind > kernels.Point {
			anchored.Claim(c.anchors)
		} else {
			verify.That(c.anchors == 0 && !c.hasAnchors, "a contact of one point has anchors")
		}
		if c.on {
			p.touches++
		}
		if c.restitution > 0 {
			s.bouncy++
		}
	}
	verify.That(p.announced || p.touches == 0, "a contact touches but has not begun")
}

// verifyIslands checks the islands. Those that are about to be found again need only be safe to read.
func verifyIslands(s *Scene) {
	for i := range s.islands {
		is := &s.islands[i]
		verify.That(int(is.effort) < len(efforts) && is.halvings <= mostHalvings, "an island's effort is out of range")
		verify.Below(s.Slots(), "an island's root does not exist", is.root)
	}
	if s.regroupDue {
		return
	}
	const complaint = "the list of bodies in islands is wrong"
	unlisted := verify.NewOwners(s.Slots(), complaint)
	for _, slot := range s.bound {
		unlisted.Claim(slot)
	}
	for slot := range Slot(s.Slots()) {
		verify.That(s.bonds[slot].IsBound != unlisted.IsUnclaimed(slot), complaint)
	}
	adrift := verify.NewOwners(s.Slots(), complaint)
	for _, slot := range s.adrift {
		adrift.Claim(slot)
		verify.That(s.bonds[slot].IsBound, complaint)
	}
	verify.That(len(s.bound) == 0 || s.graph.Iterations() > 0, "there are islands but no constraints")
	for ids, ends := range s.graph.Ends() {
		for i, id := range ids {
			last := max(ends[i][0], ends[i][1])
			for _, end := range ends[i] {
				verify.That(end == Ground || s.bonds[end].IsBound && s.bonds[end].Island == s.bonds[last].Island, "a constraint is between two islands")
			}
			verify.That(s.islandOf(last).halvings == 0 || s.graph.IsSwept(id) && !s.graph.Kind(id).IsJoint(), "an island with joints takes short steps")
		}
	}
}
