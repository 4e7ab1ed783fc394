// Package contact stores the pairs of bodies whose AABBs overlap, and the contacts between them, and sends their events.
//
// Package broad finds the pairs, and package narrow gives each a contact for every manifold. A contact's
// points, impulses and friction are kept in its lane of the constraint graph, and carry over from pass to pass as a warm start.
package contact

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/island"
	"github.com/fulcrum/fulcrum/internal/sim/joint"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/sim/pool"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// A Pair is two bodies whose AABBs overlap. The fields that are read most come first.
type Pair struct {
	layout.Coherence
	Witness collide.Witness

	A, B body.Slot // a sensor comes first, then the lower rank, then the lower slot
	// Fixtures are those of A and B that meet. Bodies that carry fixtures have a pair for every two of them.
	Fixtures [2]int32

	First     solver.ID // of its contacts
	activeAt  int32     // index in its list of active pairs, plus one; 0: not there
	Touches   int16     // how many of its contacts are touching
	Sensor    bool
	Begun     bool // a begin event has been sent, and no end
	Unsettled bool // it may have begun or ceased to touch in this pass
	Vetoed    bool
	IsLoose   bool // its manifolds were found while it moved, and may be kept for longer than would do at rest
	Anchored  bool // the contacts' friction anchors are still good

	last lastTouch
}

// An Active pair has an awake body.
type Active = layout.ActivePair

// Due is a budget that is always spent.
const Due = -1

// A Store holds the pairs and the contacts of a scene.
type Store struct {
	bodies  *body.Store  `state:"scratch"`
	islands *island.Set  `state:"scratch"`
	joints  *joint.Store `state:"scratch"`
	clock   *pass.Clock  `state:"scratch"`

	Bubble ecs.Entity           // that the events name
	Events []components.Contact // since this was last emptied

	Solid, Sensors []Active
	disorder       solver.Disorder // of Solid
	Bouncy         int             // how many contacts have restitution
	Sticky         int             // how many have a static friction that is more than the sliding one
	IsModified     bool            // a game may have changed the surface of some
	unsettled      []int32
	Sinkings       []Sinking // in the order of their bodies
	arrivals       []Sinking `state:"scratch"` // that are not among those yet

	Pairs   pool.Pool[Pair]
	ByBody  pool.Adjacency // the pairs
	All     []Contact      // by solver.ID
	Anchors pool.Pool[Anchors]
}

// Link tells the store where the rest of its scene is.
func (s *Store) Link(bodies *body.Store, islands *island.Set, joints *joint.Store, clock *pass.Clock) {
	s.bodies, s.islands, s.joints, s.clock = bodies, islands, joints, clock
}

// MayPair is the collision filter: it reports whether two bodies can touch, or one sense the other.
func (s *Store) MayPair(x, y body.Slot) bool { return s.mayPair(x, y, s.bodies.At(x), s.bodies.At(y)) }

// MayPairFixtures is [Store.MayPair] for a fixture of each.
func (s *Store) MayPairFixtures(x, y body.Slot, fixtures [2]int32) bool {
	return s.mayPair(x, y, s.bodies.Fixture(x, fixtures[0]), s.bodies.Fixture(y, fixtures[1]))
}

// StillHolds reports whether the filter still lets a pair through, as the kind of pair that it is.
func (s *Store) StillHolds(p *Pair) bool {
	a, b := s.Ends(p)
	return s.mayPair(p.A, p.B, a, b) && p.Sensor == a.Sensor && !b.Sensor
}

// Ends returns a pair's bodies, with the shapes and the materials of its fixtures.
func (s *Store) Ends(p *Pair) (a, b body.Body) {
	return s.bodies.Fixture(p.A, p.Fixtures[0]), s.bodies.Fixture(p.B, p.Fixtures[1])
}

// Entities returns the entities whose colliders a pair is of.
func (s *Store) Entities(p *Pair) (a, b ecs.Entity) {
	return s.bodies.EntityOf(p.A, p.Fixtures[0]), s.bodies.EntityOf(p.B, p.Fixtures[1])
}

func (s *Store) mayPair(x, y body.Slot, a, b body.Body) bool {
	switch {
	case a.Shape == nil || b.Shape == nil || !body.Meets(a.Layers, b.Layers) || a.Sensor && b.Sensor:
		return false
	case a.Sensor || b.Sensor:
		if a.Kind == body.Static && b.Kind == body.Static {
			return false
		}
	case a.Kind != body.Dynamic && b.Kind != body.Dynamic, a.Steered && b.Steered:
		return false
	}
	return !a.IsJointed || s.joints.LetCollide(x, y)
}

// Between returns a pair of two bodies, or 0.
func (s *Store) Between(x, y body.Slot) int32 {
	x, y = s.ByBody.FewerFirst(x, y)
	for p, other := range s.ByBody.At(x) {
		if other == y {
			return p
		}
	}
	return 0
}

// AddPair returns a new pair, for which the narrow phase is due. Call [Store.Relist] once its bodies have been woken, if they are to be.
func (s *Store) AddPair(a, b body.Slot, fixtures [2]int32) int32 {
	x, y := s.bodies.Fixture(a, fixtures[0]), s.bodies.Fixture(b, fixtures[1])
	if y.Sensor || !x.Sensor && (rankOf(y) < rankOf(x) || rankOf(y) == rankOf(x) && b < a) {
		a, b, fixtures = b, a, [2]int32{fixtures[1], fixtures[0]}
	}
	p := s.Pairs.Add(Pair{Coherence: layout.Coherence{Budget: Due, Passing: 1}, A: a, B: b, Fixtures: fixtures, Sensor: x.Sensor || y.Sensor})
	s.ByBody.Add(p, a, b)
	s.Rouse(a, b)
	return p
}

// rankOf orders bodies by their kinds, with the steered before the other dynamic ones.
func rankOf(b body.Body) int {
	if b.Steered {
		return 2*int(b.Kind) - 1
	}
	return 2 * int(b.Kind)
}

// RemovePair ends a pair, and its contacts.
func (s *Store) RemovePair(p int32) {
	s.DropContacts(p)
	if s.Pairs.All[p].Begun {
		s.emitEnd(&s.Pairs.All[p], s.clock.Time)
	}
	s.setActive(p, false)
	s.ByBody.Remove(p)
	s.Pairs.Remove(p)
}

// MakeDue has the narrow phase run on a pair in the next pass.
func (s *Store) MakeDue(p *Pair) {
	p.Budget, p.Passing, p.Onward, p.Credit = Due, 1, 0, 0
	if p.activeAt != 0 && !p.Sensor {
		s.Solid[p.activeAt-1].Until = Due
	}
}

// Relist keeps a pair active for just as long as one of its bodies is awake.
func (s *Store) Relist(p int32) {
	pair := &s.Pairs.All[p]
	s.setActive(p, !s.bodies.Motions[pair.A].KeepsToGround() || !s.bodies.Motions[pair.B].KeepsToGround())
}

func (s *Store) listOf(p *Pair) *[]Active {
	if p.Sensor {
		return &s.Sensors
	}
	return &s.Solid
}

func (s *Store) setActive(p int32, active bool) {
	pair := &s.Pairs.All[p]
	if active == (pair.activeAt != 0) {
		return
	}
	s.disorder.Stray()
	list := s.listOf(pair)
	if active {
		*list = room.Append(*list, Active{Pair: p, A: pair.A, B: pair.B, Until: Due})
		pair.activeAt = int32(len(*list))
		return
	}
	last := (*list)[len(*list)-1]
	(*list)[pair.activeAt-1], s.Pairs.All[last.Pair].activeAt = last, pair.activeAt
	*list, pair.activeAt = (*list)[:len(*list)-1], 0
}

// IsSortDue is to be asked once an epoch. It reports whether the active pairs are far enough out of order for [Store.Sort] to pay.
func (s *Store) IsSortDue() bool { return s.disorder.IsDue(len(s.Solid)) }

// Sort puts the active pairs back in the order of their bodies, in which the narrow phase streams through memory.
func (s *Store) Sort(sorter *solver.Sorter) {
	list := s.Solid
	var held Active
	sorter.Sort(len(list), body.Slot(s.bodies.Slots()), func(i int32) body.Slot { return list[i].B }, func(to, from int32) {
		switch {
		case to == solver.Aside:
			held = list[from]
			return
		case from == solver.Aside:
			list[to] = held
		default:
			list[to] = list[from]
		}
		s.Pairs.All[list[to].Pair].activeAt = to + 1
	})
}
