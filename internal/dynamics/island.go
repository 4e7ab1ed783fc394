package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// island is a group of awake bodies that constraints link.
type island struct {
	layout.Drift      // its velocity is the ground's, or else the root's
	root         Slot // the lowest slot
	grounded     bool // a constraint ties it to a static
	driven       bool // or to a body that it cannot move
	direct       bool // the direct solver takes all of it
	effort       uint8
	halvings     uint8 // of its passes, which it takes in place of that effort

	bodies, ends int32
	mechanisms   int32 // how many of the bodies have joints that the direct solver takes
	// The least and the greatest inverse mass.
	heaviest, lightest float64
	burden
	restless, held, still bool // worked out by doze
}

// tie is a body's entry in a union-find.
type tie struct {
	parent   Slot
	ends     int32 // of constraints; both ends of one to the ground count
	island   int32 // of a root, plus one
	grounded bool
}

// islandOf returns the island of a bound body.
func (s *Scene) islandOf(slot Slot) *island { return &s.islands[s.bonds[slot].Island] }

func find(ties []tie, slot Slot) Slot {
	for ties[slot].parent != slot {
		up := ties[ties[slot].parent].parent
		ties[slot].parent, slot = up, up
	}
	return slot
}

// noteLink has the islands found again, since a constraint between two bodies has come or gone. Within a heap
// that happens in every pass and seldom matters, so there it waits for the end of the epoch.
func (s *Scene) noteLink(a, b Slot) {
	if a == Ground {
		a = b
	} else if b == Ground {
		b = a
	}
	s.interrupt(a)
	s.interrupt(b)
	x, y := &s.bonds[a], &s.bonds[b]
	if !s.regroupDue && x.IsBound && y.IsBound && x.Island == y.Island && s.islands[x.Island].isHeap() && s.graph.Iterations() > 0 {
		s.regroupSoon = true
	} else {
		s.regroupDue = true
	}
}

func (is *island) isHeap() bool {
	return is.bodies >= heap && is.grounded && is.effort == 0 && !is.direct
}

// regroup finds the islands again if constraints have come or gone, and says how each moves as a whole.
func (s *Stepper) regroup() {
	if s.regroupDue {
		s.regroupDue, s.regroupSoon = false, false
		s.link()
		s.weigh()
		s.surveys = surveyIslands(s.Scene, s.surveys)
		s.groupWork.regroup(s.Scene)
		s.assignEfforts()
	}
	for i := range s.islands {
		is := &s.islands[i]
		if is.Velocity, is.Falling = s.ground.velocity, !is.grounded && !is.driven; !is.grounded {
			is.Velocity = s.motions[is.root].Velocity
		}
	}
	for _, slot := range s.adrift {
		if m := &s.motions[slot]; !m.Plain && s.influenceOn(m).pushed {
			s.islandOf(slot).Falling = false
		}
	}
}

func (s *Stepper) link() {
	s.ties = room.Reach(s.ties, Slot(s.Slots()))
	ties := s.ties
	for _, slot := range s.awake {
		ties[slot] = tie{parent: slot}
	}
	for _, ends := range s.graph.Ends() {
		for _, e := range ends {
			a, b := &ties[e[0]], &ties[e[1]]
			if e[0] == Ground || e[1] == Ground {
				t := &ties[e[0]|e[1]]
				t.ends, t.grounded = t.ends+2, true
				continue
			}
			a.ends++
			if b.ends++; a.parent != b.parent {
				x, y := find(ties, a.parent), find(ties, b.parent)
				root := min(x, y)
				ties[x].parent, ties[y].parent, a.parent, b.parent = root, root, root, root
			}
		}
	}
}

func (s *Stepper) weigh() {
	s.bound, s.adrift, s.islands = s.bound[:0], s.adrift[:0], s.islands[:0]
	for _, slot := range s.awake {
		b, t := &s.bonds[slot], &s.ties[slot]
		if bound := t.ends > 0; bound != b.IsBound {
			b.IsBound, s.motions[slot].IsBound = bound, bound
		}
		if !b.IsBound {
			continue
		}
		root := find(s.ties, slot)
		if s.ties[root].island == 0 {
			s.islands = append(s.islands, island{root: root, heaviest: math.Inf(1)})
			s.ties[root].island = int32(len(s.islands))
		}
		b.Island, s.bound = s.ties[root].island-1, append(s.bound, slot)
		is := &s.islands[b.Island]
		if is.ends += t.ends; t.grounded {
			is.grounded = true
		}
		if b.InvMass == 0 {
			is.driven = true
			continue
		}
		if is.bodies++; b.InvMass < is.heaviest {
			is.heaviest = b.InvMass
		}
		if b.InvMass > is.lightest {
			is.lightest = b.InvMass
		}
	}
	for _, slot := range s.bound {
		if !s.islandOf(slot).grounded {
			s.adrift = append(s.adrift, slot)
		}
	}
}

// assignEfforts gives each constraint the iterations and the stiffness of its island.
func (s *Stepper) assignEfforts() {
	easy := s.graph.Iterations() <= efforts[0].iterations
	for i := range s.islands {
		is := &s.islands[i]
		is.effort, is.halvings = effortFor(is), halvingsFor(is)
		easy = easy && is.effort == 0
	}
	if easy {
		return
	}
	for ids, ends := range s.graph.Ends() {
		for i, id := range ids {
			if effort := s.islandOf(max(ends[i][0], ends[i][1])).laneEffort(); s.contacts[id].effort != effort {
				s.setEffort(id, effort)
			}
		}
	}
}

func (s *Stepper) setEffort(id solver.ID, effort uint8) {
	s.contacts[id].effort = effort
	s.graph.SetIterations(id, efforts[effort].iterations)
	if s.graph.Kind(id).IsJoint() {
		s.makeStale(s.contacts[id].pair)
	} else {
		batch, lane := s.graph.Lane(id)
		batch.Contact().Frequency[lane] = s.contactFrequency(id)
	}
}
