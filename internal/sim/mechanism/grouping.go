package mechanism

import (
	"cmp"
	"slices"

	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/island"
	"github.com/fulcrum/fulcrum/internal/sim/stack"
	"github.com/fulcrum/fulcrum/internal/solver"
	"github.com/fulcrum/fulcrum/internal/solver/assembly"
	"github.com/fulcrum/fulcrum/internal/solver/sparse"
)

// A grouper decides which bodies and constraints the direct solver takes. It holds only scratch space.
type grouper struct {
	*Loader
	survey  assembly.Survey
	place   []int32 // by slot: in found, plus one; zero between surveys
	found   []body.Slot
	census  []census // by island
	memory  []assembly.BodyMemory
	leaving []solver.ID
}

// census is what decides how much of an island the direct solver takes.
type census struct {
	mechanisms         int32   // bodies of that class
	jointEnds          int32   // as Island.Ends counts them
	lightest, heaviest float64 // their greatest inverse mass, and their greatest mass
	strained           bool    // one of them is
	sheet              int32   // bodies of that class
	pitch              float64 // the sum of theirs
	barred             bool    // it has a sheet or a seesaw, whose contacts only the iterative solver knows
	next               int32   // where its next body goes in Groups.Bodies
}

// Regroup makes the scene's groups anew, once its islands after those kept have been built.
func (s *Stage) Regroup(kept int, hasSeesaws bool) {
	m, g := &s.grouper, &s.Islands.Groups
	m.classify()
	if hasSeesaws || m.Joints.Len() > 0 || len(g.All) > 0 {
		kept = 0
	}
	if !m.takeCensus(kept, hasSeesaws) && len(g.All) == 0 {
		return
	}
	m.listBodies()
	g.Joints, g.Contacts, g.Coupled = g.Joints[:0], g.Contacts[:0], g.Coupled[:0]
	for i := range g.All {
		m.listConstraints(&g.All[i])
		if g.All[i].Coupled {
			g.Coupled = append(g.Coupled, int32(i))
		}
	}
	m.releaseOthers()
}

// classify gives a class to each set of joined bodies in which something has changed.
func (m *grouper) classify() {
	g := &m.Islands.Groups
	m.place, m.found = room.Reach(m.place, len(g.Members)), m.found[:0]
	for _, slot := range g.Unclassified {
		if motion := &m.Bodies.Motions[slot]; !motion.IsDynamic || !motion.IsJointed {
			g.Members[slot].Class, g.Members[slot].JointEnds = assembly.Unjointed, 0
		} else if m.place[slot] == 0 {
			first := len(m.found)
			class := m.surveyFrom(slot)
			for _, joined := range m.found[first:] {
				g.Members[joined].Class = class
			}
		}
	}
	for _, slot := range m.found {
		m.place[slot] = 0
	}
	g.Unclassified = g.Unclassified[:0]
}

// surveyFrom appends to found all that joints link to a body, and returns its class.
func (m *grouper) surveyFrom(start body.Slot) assembly.Class {
	m.survey.Reset()
	first, motions := int32(len(m.found)), m.Bodies.Motions
	visit := func(slot body.Slot) int32 {
		if m.place[slot] == 0 {
			b := m.Bodies.At(slot)
			m.survey.AddBody(1/b.InvMass, b.LeastMoment, max(b.Moments.X, b.Moments.Y, b.Moments.Z), b.Spin.LenSq())
			m.found = append(m.found, slot)
			m.place[slot] = int32(len(m.found))
		}
		return m.place[slot] - 1 - first
	}
	for next := visit(start); int(first+next) < len(m.found); next++ {
		slot := m.found[first+next]
		own := &m.Islands.Groups.Members[slot]
		own.JointEnds, own.Pitch = m.Joints.ByBody.Degree(slot), 0
		for j, other := range m.Joints.ByBody.At(slot) {
			link := &m.Joints.All[j]
			link.Spare = false
			if !motions[other].IsDynamic {
				m.survey.AddAnchor(m.Joints.SettingsOf(link))
				own.JointEnds++
			} else if index := visit(other); index > next {
				m.survey.AddJoint(j, sparse.Edge{next, index}, m.Joints.SettingsOf(link), link.CanBreak())
				own.Pitch = max(own.Pitch, float32(motions[other].Pose.Position.Sub(motions[slot].Pose.Position).Len()))
			}
		}
	}
	class := m.survey.Class()
	for _, j := range m.survey.Spare {
		m.Joints.All[j].Spare = true
	}
	return class
}

// takeCensus decides what the direct solver takes of each island from the first given, and reports whether that is anything.
func (m *grouper) takeCensus(first int, hasSeesaws bool) (some bool) {
	islands := m.Islands
	m.census = room.Reach(m.census[:0], len(islands.All))[:len(islands.All)]
	if hasSeesaws || m.Joints.Len() > 0 {
		for _, slot := range islands.Constrained {
			m.count(slot)
		}
	}
	for i := first; i < len(m.census); i++ {
		c, is := &m.census[i], &islands.All[i]
		is.Direct = !c.barred && assembly.Island{
			Mechanisms: c.mechanisms, Contacts: (is.Ends - c.jointEnds + 1) / 2, Ratio: is.Lightest / is.Heaviest,
			Strained: c.strained || c.lightest*c.heaviest > assembly.HardRatio,
		}.IsDirect()
		is.Mechanisms = c.mechanisms
		if c.pitch > 0 {
			is.LeastFrequency = stack.SheetFrequency(m.Pass.Field.Uniform(1).Len(), float64(c.sheet), c.pitch/float64(c.sheet), is.Lightest/is.Heaviest)
		}
		some = some || c.mechanisms > 0 || is.Direct
	}
	return some
}

// count enters a body in the census of its island.
func (m *grouper) count(slot body.Slot) {
	link, member := &m.Bodies.Links[slot], m.Islands.Groups.Member(slot)
	c := &m.census[link.Island]
	c.jointEnds += member.JointEnds
	switch member.Class {
	case assembly.Mechanism, assembly.FastRagdoll:
		c.mechanisms, c.strained = c.mechanisms+1, c.strained || member.Strained > 0
		c.lightest, c.heaviest = max(c.lightest, link.InvMass), max(c.heaviest, 1/link.InvMass)
	case assembly.Sheet:
		c.barred, c.sheet, c.pitch = true, c.sheet+1, c.pitch+float64(member.Pitch)
	default:
		c.barred = c.barred || link.InvMass == 0 && m.Bodies.Details[slot].SeesawAt != 0
	}
}

// listBodies lists each group's bodies in the order of their slots, which does not depend on what else is in the scene.
func (m *grouper) listBodies() {
	islands, g, links := m.Islands, &m.Islands.Groups, m.Bodies.Links
	var total int32
	g.All = g.All[:0]
	for i := range m.census {
		is, count := &islands.All[i], m.census[i].mechanisms
		if is.Direct {
			count = is.Bodies
		}
		m.census[i].next = total
		if count > 0 {
			g.All = append(g.All, island.Group{Bodies: island.Span{From: total, To: total + count}, Coupled: !is.Direct, Driven: is.Driven})
			total += count
		}
	}

	m.found = room.Reach(m.found[:0], total)[:total]
	for _, slot := range islands.Constrained {
		if islands.Of(slot).Direct && links[slot].InvMass != 0 || g.Member(slot).Class.IsDirect() {
			c := &m.census[links[slot].Island]
			m.found[c.next] = slot
			c.next++
		}
	}
	for i := range g.All {
		slices.Sort(island.Within(m.found, g.All[i].Bodies))
	}

	m.memory = m.memory[:0]
	for _, slot := range m.found {
		var memory assembly.BodyMemory
		if links[slot].Integrator.IsDirect() {
			memory = *g.MemoryOf(slot)
		}
		m.memory = append(m.memory, memory)
	}
	for _, slot := range g.Bodies {
		links[slot].Integrator &^= layout.Direct
	}
	g.Bodies, g.Memory = append(g.Bodies[:0], m.found...), append(g.Memory[:0], m.memory...)
	for i, slot := range g.Bodies {
		g.Members = room.Reach(g.Members, slot)
		g.Members[slot].Index = int32(i)
		links[slot].Integrator |= layout.Direct
	}
}

// listConstraints lists a group's constraints, each at the last of its bodies, and takes them out of the iterative solver's sweeps.
func (m *grouper) listConstraints(to *island.Group) {
	g, links := &m.Islands.Groups, m.Bodies.Links
	to.Joints.From, to.Contacts.From = int32(len(g.Joints)), int32(len(g.Contacts))
	for _, slot := range island.Within(g.Bodies, to.Bodies) {
		isLast := func(other body.Slot) bool { return other < slot || links[other].InvMass == 0 }
		for i, other := range m.Joints.ByBody.At(slot) {
			if isLast(other) && m.Joints.HandToDirectSolver(i) {
				g.Joints = append(g.Joints, i)
			}
		}
		if to.Coupled {
			continue
		}
		for p, other := range m.Contacts.ByBody.At(slot) {
			if !isLast(other) {
				continue
			}
			for id := range m.Contacts.Of(p) {
				m.Islands.Graph.SetDirect(id, true)
				g.Contacts = append(g.Contacts, id)
			}
		}
	}
	to.Joints.To, to.Contacts.To = int32(len(g.Joints)), int32(len(g.Contacts))
}

// releaseOthers gives back to the iterative solver the constraints that are in no group any more.
func (m *grouper) releaseOthers() {
	islands, graph, links := m.Islands, &m.Islands.Graph, m.Bodies.Links
	m.leaving = m.leaving[:0]
	for ids, ends := range graph.DirectEnds() {
		for i, id := range ids {
			stays := islands.Between(ends[i]).Direct
			if graph.Kind(id).IsJoint() {
				stays = (links[ends[i][0]].Integrator | links[ends[i][1]].Integrator).IsDirect()
			}
			if !stays {
				m.leaving = append(m.leaving, id)
			}
		}
	}
	// The solver's colours depend on this order. Sorted, an island's do not depend on what else is in the scene.
	slices.SortFunc(m.leaving, func(x, y solver.ID) int {
		a, b := graph.EndsOf(x), graph.EndsOf(y)
		return cmp.Or(slices.Compare(a[:], b[:]), cmp.Compare(x, y))
	})
	for _, id := range m.leaving {
		graph.SetDirect(id, false)
		batch, lane := graph.Lane(id)
		if kind := graph.Kind(id); kind.IsJoint() {
			batch.ClearLane(lane)
			m.Joints.MarkStale(m.Joints.OwnerOf(id))
		} else {
			// A few sweeps could not take back the impulse of a wedge, or of a load that has gone.
			is := islands.Between(graph.EndsOf(id))
			assembly.LimitImpulses(kind, batch, lane, float64(is.Bodies)/is.Heaviest*islands.Groups.Gain.Len())
		}
	}
}
