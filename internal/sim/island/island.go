// Package island keeps a scene's constraint graph, and finds its islands: the sets of awake bodies that contacts and joints link.
//
// An island is the unit that falls asleep, and for which it is decided how hard the solver works and which solver that is.
package island

import (
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// An Island is a set of awake bodies that constraints link.
type Island struct {
	layout.Drift           // its velocity is the ground's, or else the root's
	Root         body.Slot // the lowest slot
	Grounded     bool      // a constraint ties it to a static
	Driven       bool      // or to a kinematic body or a seesaw
	Carrier      body.Slot // that body, if it is the only one
	Direct       bool      // the direct solver takes all of it
	level        uint8     // index in efforts
	hubLevel     uint8     // the least level that keeps the loads of its hubs steady
	Halvings     uint8     // of its passes, which it takes in place of more iterations

	Bodies     int32 // that are dynamic
	Ends       int32 // of its constraints; both ends of one to the ground count
	mostEnds   int32 // at any one of those bodies
	Mechanisms int32 // how many of the bodies have joints that the direct solver takes
	// The least and the greatest inverse mass.
	Heaviest, Lightest float64
	LeastFrequency     float64 // at which its contacts bear its weight, in rad/s
	HasMechanism       bool    // it has a joint or a seesaw
}

// heap is the least number of bodies in one.
const heap = 256

// IsHeap reports whether an island is so large that it is slow to find, and hardly changed by one constraint.
func (is *Island) IsHeap() bool {
	return is.Bodies >= heap && (is.Grounded || is.Driven) && (is.level == 0 || is.Halvings == 0 && !is.HasMechanism) && !is.Direct
}

// mayTakeIn reports whether a heap would be solved just as it is with one more body.
func (is *Island) mayTakeIn(link *layout.IslandLink) bool {
	return !link.IsJointed && link.InvMass >= is.Heaviest && link.InvMass <= is.Lightest
}

// A tie is a constraint and one of its bodies, which is not the ground.
type tie struct {
	id         solver.ID
	body       body.Slot
	isToGround bool // its first end is the ground, as that of any contact with a static is
}

// A Set is the constraints of a scene, and the islands that they make.
type Set struct {
	bodies *body.Store `state:"scratch"`

	All         []Island
	Constrained []body.Slot // the awake bodies that have constraints
	Floating    []body.Slot // those of them whose islands hold on to no static
	Due         bool        // all the islands must be built again before they are next used
	changed     []body.Slot // or else those of these bodies must be, as their constraints have come or gone
	Halved      bool        // some have Halvings
	dueSoon     bool        // all must be by the end of the epoch

	rebuilt []tie `state:"scratch"` // the constraints of the bodies that the last build has given islands

	Graph  solver.Graph
	Groups Groups
}

// Link tells the set where the rest of its scene is.
func (s *Set) Link(bodies *body.Store) { s.bodies = bodies }

// Of returns the island of a constrained body.
func (s *Set) Of(slot body.Slot) *Island { return &s.All[s.bodies.Links[slot].Island] }

// Between returns the island of a constraint, given its ends.
func (s *Set) Between(ends [2]int32) *Island { return s.Of(max(ends[0], ends[1])) }

// End returns a body as the solver knows it. All statics share the ground's record.
func (s *Set) End(slot body.Slot) solver.End {
	kind := s.bodies.At(slot).Kind
	if kind == body.Static {
		return solver.End{}
	}
	return solver.End{Body: slot, Moves: kind == body.Dynamic}
}

// Connect adds a constraint between two bodies.
func (s *Set) Connect(kind kernels.Kind, a, b body.Slot) solver.ID {
	endA, endB := s.End(a), s.End(b)
	id := s.Graph.Add(kind, endA, endB)
	if isKept := s.noteChange(endA.Body, endB.Body); isKept {
		s.Graph.SetIterations(id, s.Between([2]int32{endA.Body, endB.Body}).Iterations())
	}
	return id
}

// Disconnect removes a constraint.
func (s *Set) Disconnect(id solver.ID) {
	ends := s.Graph.EndsOf(id)
	s.Graph.Remove(id)
	s.noteChange(ends[0], ends[1])
}

// IsDue reports whether any island must be built again before it is next used.
func (s *Set) IsDue() bool { return s.Due || len(s.changed) > 0 }

// noteChange has the islands of two bodies built again, since a constraint between them has come or gone. Within a heap
// that happens in every pass and seldom matters, so there it waits for the end of the epoch, and it reports that the island is kept.
// A heap takes in the few bodies that come to touch it without being built again either.
func (s *Set) noteChange(a, b body.Slot) (isKept bool) {
	if a == body.Ground {
		a = b
	} else if b == body.Ground {
		b = a
	}
	s.Interrupt(a)
	s.Interrupt(b)
	x, y := &s.bodies.Links[a], &s.bodies.Links[b]
	switch isHeapA, isHeapB := x.IsConstrained && s.All[x.Island].IsHeap(), y.IsConstrained && s.All[y.Island].IsHeap(); {
	case s.Due:
	case isHeapA && isHeapB && x.Island == y.Island && s.Graph.Iterations() > 0:
		s.dueSoon = true
		return true
	case len(s.changed) >= len(s.bodies.Awake):
		s.Due = true
	case isHeapA && !isHeapB && s.All[x.Island].mayTakeIn(y):
		s.changed, s.dueSoon = append(s.changed, b), true
	case isHeapB && !isHeapA && s.All[y.Island].mayTakeIn(x):
		s.changed, s.dueSoon = append(s.changed, a), true
	default:
		s.changed = append(s.changed, a, b)
	}
	return false
}

// EndEpoch makes due the rebuilding that has been put off.
func (s *Set) EndEpoch() { s.Due = s.Due || s.dueSoon }

// UpdateVelocities sets the velocity that the solver measures each island's from, and says which islands are in free fall.
func (s *Set) UpdateVelocities() {
	for i := range s.All {
		is := &s.All[i]
		is.Velocity, is.Falling = s.bodies.Ground.Velocity, !is.Grounded && !is.Driven
		if !is.Grounded {
			is.Velocity = s.bodies.Motions[is.Root].Velocity
		}
	}
	for _, slot := range s.Floating {
		if m := &s.bodies.Motions[slot]; !m.GravityOnly && s.bodies.ForcesOn(m).Pushed {
			s.Of(slot).Falling = false
		}
	}
}
