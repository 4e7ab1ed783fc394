package dynamics

import (
	"cmp"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/assembly"
	"github.com/fulcrum/fulcrum/internal/sim/joint"
	"github.com/fulcrum/fulcrum/internal/sim/stack"
	"github.com/fulcrum/fulcrum/internal/solver"
	"github.com/fulcrum/fulcrum/internal/solver/sparse"
)

// groups says which bodies and constraints of a scene the direct solver takes. It is made anew along with the islands.
type groups struct {
	all      []group
	bodies   []Slot
	joints   []int32
	contacts []solver.ID
	coupled  []int32 // the indices of the groups that are

	bodyMemory  []assembly.BodyMemory  // as bodies
	jointMemory []assembly.JointMemory // by joint
	travels     []float64              // by joint: how far it travels in each pass of a stride
	members     []member               // by slot, as far as the last that has needed one
	unsurveyed  []Slot                 // bodies whose joints or mass have changed

	spread   geom.Vec3 // the fall of the last pass
	isSteady bool      // this pass is like it

	patterns []sparse.Pattern `state:"scratch"` // as all
}

// A group is what the direct solver takes of one island: all of it, or, if it is coupled, just its mechanisms and their joints.
type group struct {
	bodies, joints, contacts span
	coupled                  bool
	kinematic                bool // a kinematic body or a seesaw is in its island, and may move at any time
}

type span struct{ from, to int32 }

func within[T any](all []T, s span) []T { return all[s.from:s.to] }

type member struct {
	index     int32   // in groups.bodies, while its gait says that it is there
	pitch     float32 // how far it was from a body that it is joined to, when it was surveyed
	jointEnds int32   // of its joints, where both ends of one to something immovable count
	class     assembly.Class
	strained  uint8 // how many more epochs its contacts are to be solved with its joints, however many they are
}

// resurvey has the class of a body, and of all that is joined to it, decided again.
func (g *groups) resurvey(slot Slot) {
	if slot != Ground {
		g.members, g.unsurveyed = room.Reach(g.members, slot), append(g.unsurveyed, slot)
	}
}

// review ends an epoch. It has ragdolls surveyed again that may have become too fast for the iterative
// solver, or slow enough for it, and lets that solver try again on contacts that it has failed to hold.
func (g *groups) review(s *Scene) {
	for _, slot := range s.bound {
		m := g.member(slot)
		if m.class == assembly.FastRagdoll || m.class == assembly.Ragdoll && s.motions[slot].Spin.LenSq() > assembly.FastBone*assembly.FastBone {
			s.resurvey(slot)
		}
		if m.strained > 0 {
			g.members[slot].strained--
			s.regroupDue = s.regroupDue || m.strained == 1
		}
	}
}

// strain asks for the contacts of a coupled group to be solved with its joints for a while.
func (g *groups) strain(s *Scene, of *group) {
	const epochs = 30
	for _, slot := range within(g.bodies, of.bodies) {
		s.regroupDue = s.regroupDue || g.members[slot].strained == 0
		g.members[slot].strained = epochs
	}
}

// interrupt has the group of a body, if it has one, solved again in the coming pass.
func (s *Scene) interrupt(slot Slot) {
	if s.bonds[slot].Gait.IsDirect() {
		s.groups.bodyMemory[s.groups.members[slot].index].Course.Interrupt()
	}
}

func (g *groups) member(slot Slot) member {
	if int(slot) < len(g.members) {
		return g.members[slot]
	}
	return member{}
}

// A grouper makes groups. It holds only scratch space.
type grouper struct {
	survey  assembly.Survey
	place   []int32 // by slot: in found, plus one; zero between surveys
	found   []Slot
	census  []census // by island
	memory  []assembly.BodyMemory
	leaving []solver.ID
}

// census is what decides how much of an island the direct solver takes.
type census struct {
	mechanisms         int32   // bodies of that class
	jointEnds          int32   // as island.ends counts them
	lightest, heaviest float64 // their greatest inverse mass, and their greatest mass
	strained           bool    // one of them is
	sheet              int32   // bodies of that class
	pitch              float64 // the sum of theirs
	barred             bool    // it has a sheet or a seesaw, whose contacts only the iterative solver knows
	next               int32   // where its next body goes in groups.bodies
}

// classify gives a class to each set of joined bodies in which something has changed.
func (m *grouper) classify(s *Scene) {
	g := &s.groups
	m.place, m.found = room.Reach(m.place, len(g.members)), m.found[:0]
	for _, slot := range g.unsurveyed {
		if !s.motions[slot].IsDynamic || !s.motions[slot].IsJointed {
			g.members[slot].class, g.members[slot].jointEnds = assembly.Unjointed, 0
		} else if m.place[slot] == 0 {
			first := len(m.found)
			class := m.surveyFrom(s, slot)
			for _, joined := range m.found[first:] {
				g.members[joined].class = class
			}
		}
	}
	for _, slot := range m.found {
		m.place[slot] = 0
	}
	g.unsurveyed = g.unsurveyed[:0]
}

// surveyFrom appends to found all that joints link to a body, and returns its class.
func (m *grouper) surveyFrom(s *Scene, start Slot) assembly.Class {
	m.survey.Reset()
	first := int32(len(m.found))
	visit := func(slot Slot) int32 {
		if m.place[slot] == 0 {
			b := s.Body(slot)
			m.survey.AddBody(1/b.InvMass, b.LeastMoment, max(b.Moments.X, b.Moments.Y, b.Moments.Z), b.Spin.LenSq())
			m.found = append(m.found, slot)
			m.place[slot] = int32(len(m.found))
		}
		return m.place[slot] - 1 - first
	}
	for next := visit(start); int(first+next) < len(m.found); next++ {
		slot := m.found[first+next]
		own := &s.groups.members[slot]
		own.jointEnds, own.pitch = s.jointsOf.degree(slot), 0
		for j, other := range s.jointsOf.at(slot) {
			link := &s.Joints.All[j]
			link.spare = false
			if !s.motions[other].IsDynamic {
				m.survey.AddAnchor()
				own.jointEnds++
			} else if index := visit(other); index > next {
				m.survey.AddJoint(j, sparse.Edge{next, index}, &s.rigs.All[link.rig].value, link.breaks())
				own.pitch = max(own.pitch, float32(s.motions[other].Pose.Position.Sub(s.motions[slot].Pose.Position).Len()))
			}
		}
	}
	class := m.survey.Class()
	for _, j := range m.survey.Spare {
		s.Joints.All[j].spare = true
	}
	return class
}

// regroup makes a scene's groups anew, once its islands have been found.
func (m *grouper) regroup(s *Scene) {
	g := &s.groups
	m.classify(s)
	if !m.takeCensus(s) && len(g.all) == 0 {
		return
	}
	m.listBodies(s)
	g.joints, g.contacts, g.coupled = g.joints[:0], g.contacts[:0], g.coupled[:0]
	for i := range g.all {
		if listConstraints(s, &g.all[i]); g.all[i].coupled {
			g.coupled = append(g.coupled, int32(i))
		}
	}
	m.releaseOthers(s)
}

// takeCensus decides what the direct solver takes of each island, and reports whether that is anything.
func (m *grouper) takeCensus(s *Scene) (some bool) {
	m.census = room.Reach(m.census[:0], len(s.islands))[:len(s.islands)]
	for i := 0; i < len(s.bound) && s.Joints.Len()+s.Pivots.Len() > 0; i++ {
		slot := s.bound[i]
		c := &m.census[s.bonds[slot].Island]
		c.jointEnds += s.groups.member(slot).jointEnds
		switch s.groups.member(slot).class {
		case assembly.Mechanism, assembly.FastRagdoll:
			c.mechanisms, c.strained = c.mechanisms+1, c.strained || s.groups.members[slot].strained > 0
			c.lightest, c.heaviest = max(c.lightest, s.bonds[slot].InvMass), max(c.heaviest, 1/s.bonds[slot].InvMass)
		case assembly.Sheet:
			c.barred, c.sheet, c.pitch = true, c.sheet+1, c.pitch+float64(s.groups.members[slot].pitch)
		default:
			c.barred = c.barred || s.bonds[slot].InvMass == 0 && s.details[slot].pivot != 0
		}
	}
	for i := range m.census {
		c, is := &m.census[i], &s.islands[i]
		is.direct = !c.barred && assembly.Island{
			Mechanisms: c.mechanisms, Contacts: (is.ends - c.jointEnds + 1) / 2, Ratio: is.lightest / is.heaviest,
			Strained: c.strained || c.lightest*c.heaviest > assembly.HardRatio,
		}.IsDirect()
		is.mechanisms = c.mechanisms
		if c.pitch > 0 {
			is.leastFrequency = stack.SheetFrequency(s.Field.Uniform(1).Len(), float64(c.sheet), c.pitch/float64(c.sheet), is.lightest/is.heaviest)
		}
		some = some || c.mechanisms > 0 || is.direct
	}
	return some
}

// listBodies lists each group's bodies in the order of their slots, which does not depend on what else is in the scene.
func (m *grouper) listBodies(s *Scene) {
	g := &s.groups
	var total int32
	g.all = g.all[:0]
	for i := range m.census {
		c, count := &m.census[i], m.census[i].mechanisms
		if s.islands[i].direct {
			count = s.islands[i].bodies
		}
		if c.next = total; count > 0 {
			total += count
			g.all = append(g.all, group{bodies: span{c.next, total}, coupled: !s.islands[i].direct, kinematic: s.islands[i].driven})
		}
	}

	m.found = room.Reach(m.found[:0], total)[:total]
	for _, slot := range s.bound {
		if c := &m.census[s.bonds[slot].Island]; s.islandOf(slot).direct && s.bonds[slot].InvMass != 0 || g.member(slot).class.IsDirect() {
			m.found[c.next] = slot
			c.next++
		}
	}
	for i := range g.all {
		slices.Sort(within(m.found, g.all[i].bodies))
	}

	m.memory = m.memory[:0]
	for _, slot := range m.found {
		var memory assembly.BodyMemory
		if s.bonds[slot].Gait.IsDirect() {
			memory = g.bodyMemory[g.members[slot].index]
		}
		m.memory = append(m.memory, memory)
	}
	for _, slot := range g.bodies {
		s.bonds[slot].Gait &^= layout.Direct
	}
	g.bodies, g.bodyMemory = append(g.bodies[:0], m.found...), append(g.bodyMemory[:0], m.memory...)
	for i, slot := range g.bodies {
		g.members = room.Reach(g.members, slot)
		g.members[slot].index = int32(i)
		s.bonds[slot].Gait |= layout.Direct
	}
}

// listConstraints lists a group's constraints, each at the last of its bodies, and takes them out of the iterative solver's sweeps.
func listConstraints(s *Scene, to *group) {
	g := &s.groups
	to.joints.from, to.contacts.from = int32(len(g.joints)), int32(len(g.contacts))
	for _, slot := range within(g.bodies, to.bodies) {
		for i, other := range s.jointsOf.at(slot) {
			if other > slot && s.bonds[other].InvMass != 0 {
				continue
			}
			if j := &s.Joints.All[i]; !s.graph.IsDirect(j.id) {
				j.last, j.filled = s.Reading(i), false
				s.graph.SetDirect(j.id, true)
			}
			if j := &s.Joints.All[i]; j.spare {
				if j.last != (joint.Reading{}) {
					j.last, s.Orphans = joint.Reading{}, append(s.Orphans, j.Entity)
				}
				continue
			}
			g.joints, g.jointMemory, g.travels = append(g.joints, i), room.Reach(g.jointMemory, i), room.Reach(g.travels, i)
		}
		if to.coupled {
			continue
		}
		for p, other := range s.pairsOf.at(slot) {
			for id := s.pairs.All[p].first; id != 0 && (other < slot || s.bonds[other].InvMass == 0); id = s.contacts[id].next {
				s.graph.SetDirect(id, true)
				g.contacts = append(g.contacts, id)
			}
		}
	}
	to.joints.to, to.contacts.to = int32(len(g.joints)), int32(len(g.contacts))
}

// releaseOthers gives back to the iterative solver the constraints that are in no group any more.
func (m *grouper) releaseOthers(s *Scene) {
	m.leaving = m.leaving[:0]
	for ids, ends := range s.graph.DirectEnds() {
		for i, id := range ids {
			a, b := ends[i][0], ends[i][1]
			stays := s.islandOf(max(a, b)).direct
			if s.graph.Kind(id).IsJoint() {
				stays = (s.bonds[a].Gait | s.bonds[b].Gait).IsDirect()
			}
			if !stays {
				m.leaving = append(m.leaving, id)
			}
		}
	}
	// Colours depend on this order. Sorted, an island's do not depend on what else is in the scene.
	slices.SortFunc(m.leaving, func(x, y solver.ID) int {
		a, b := s.graph.EndsOf(x), s.graph.EndsOf(y)
		return cmp.Or(slices.Compare(a[:], b[:]), cmp.Compare(x, y))
	})
	for _, id := range m.leaving {
		s.graph.SetDirect(id, false)
		batch, lane := s.graph.Lane(id)
		if kind := s.graph.Kind(id); kind.IsJoint() {
			batch.ClearBody(lane)
			s.makeStale(s.contacts[id].pair)
		} else {
			// A few sweeps could not take back the impulse of a wedge, or of a load that has gone.
			ends := s.graph.EndsOf(id)
			is := s.islandOf(max(ends[0], ends[1]))
			assembly.LimitImpulses(kind, batch, lane, float64(is.bodies)/is.heaviest*s.groups.spread.Len())
		}
	}
}
