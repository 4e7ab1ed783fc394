package collide

import (
	"cmp"

	"github.com/fulcrum/fulcrum/geom"
)

// Approach is how two shapes are about to move, and the tolerances of their contacts. Lengths are metres.
type Approach struct {
	// Shift is how far B's origin is expected to move, less A's, in the coming solver pass.
	Shift geom.Vec3
	// Fall is the part of Shift that gravity has just added, and that any support will take away again.
	Fall geom.Vec3
	// Centre is B's centre of mass, from its origin.
	Centre geom.Vec3
	// Heading, unless it is zero, is the unit vector along which [Scratch.Runway] is wanted.
	Heading geom.Vec3
	// Sunk is the way out of any scenery that B is pressed into, which A may be the next tile of.
	Sunk geom.Vec3
	// Floor is a contact that B has with some scenery, if one is known to cover the [Scratch.Step] of A.
	Floor Tread
	// TurnA and TurnB are the rotation vectors of that pass, about each origin.
	TurnA, TurnB geom.Vec3

	// Margin is how far the shapes may move before their manifolds are found again. Slop is the
	// overlap that does not matter, and the highest step that is slid over. Horizon is the largest
	// clearance that is worth finding. 0 < Slop ≤ Margin ≤ Horizon.
	Margin, Slop, Horizon float64
	// Keep, if it is more than Margin, is how far they may move on manifolds that they have. Tilt
	// is the angle, in radians, through which they may turn against each other on them.
	Keep, Tilt float64
	// Passes is how many the manifolds are expected to be kept for, if that is known.
	Passes float64
	// Witness, unless it is nil, is kept by the caller from one call on a pair to the next.
	Witness *Witness

	// FixedA and FixedB may say that a shape is scenery. Where an edge meets an edge, either shape
	// could be the floor that the other slides over: it is the fixed one, or else the larger.
	FixedA, FixedB bool
	// Locked has the axes of the world along which neither shape can move.
	Locked [3]bool
	// Regions are those of A and of B.
	Regions [2]Regions
}

// Point is a place where two shapes touch or may come to.
type Point struct {
	OnA, OnB geom.Vec3 // from each shape's own origin, in world axes
	Gap      float64   // along the normal; negative is overlap
}

// Manifold is up to four points that share a normal, the deepest, or the first to touch, first.
type Manifold struct {
	Normal geom.Vec3 // unit, from A to B
	Count  int
	Points [4]Point
	Sites  [2]Site // on A and on B. If the points are on several pieces, it names one of them
}

// Scratch is the work space in which one goroutine finds manifolds. The zero Scratch is ready, and once it has grown to
// suit the shapes nothing is allocated.
type Scratch struct {
	separator
	ledgeFinder
	single [1]Manifold // the result of the direct routines for balls

	margin, slop, flush float64
	give                float64 // how far past its bound the clearance of a part may be taken, if only a rare motion would use that up
	centre              vec     // as in Approach
	isSwapped           bool    // the caller's B is A in the manifolds, until they are returned
	locked              [3]bool
	keep, tilt, passes  float64
	shift, turnA, turnB vec     // in the axes and order of the manifolds
	bearings                    // likewise
	step                Tread   // see [Scratch.Step]
	stepRise            float64 // how far that faces upward
	start               piece   // the mover in hand as the pass began, once it has been swept to a hit
	clearance           float64 // the lower bound that Contacts returns, so far
	runway              float64 // and that of [Scratch.Runway]
	motion              relativeMotion
	sites               [2]Site    // of the pieces in hand, in the order of the manifolds
	regions             [2]Regions // likewise

	manifolds, unmerged []Manifold
	points              []Point
	found               []int32 // a stack of lists of parts and triangles
	partPairs           partPairs
	patch               patch
	spread              spread
	simplex             simplex
	rim                 []vec // of the Minkowski difference, as seen down a locked axis
	onMesh              meshCollider
}

// Contacts returns the constraints that keep a and b apart in the coming pass, deepest first, in a
// slice that is valid until the next call. Each point stands for
//
//	Gap + Normal·(displacement of OnB − displacement of OnA) ≥ 0.
//
// Pieces that are slow or already touch give the points that are near now. Fast ones are swept (CCD). A
// miss gives nothing; a hit gives speculative contacts: the points at the time of impact, with gaps that close just then.
// Two surfaces never have manifolds.
//
// clearance, from 0 to Horizon, is a lower bound on the distance between the parts that the manifolds do not constrain. If there are
// manifolds, and Keep is as much as Horizon, it may be more for parts that are not being approached, by less than the shapes are thick.
func (s *Scratch) Contacts(a, b *Placed, m *Approach) (manifolds []Manifold, clearance float64) {
	if s.runway, s.step.Normal = 0, (vec{}); m.Witness != nil {
		m.Witness.IsApart = false
	}
	switch ka, kb := a.Solid.kind, b.Solid.kind; {
	case ka == ball && kb == ball:
		return s.sphereSphere(a, b, m)
	case ka == box && kb == ball:
		if count, clearance, ok := s.boxSphere(a, b, m.TurnA, m); ok {
			return s.single[:count], clearance
		}
	case ka == ball && kb == box:
		if count, clearance, ok := s.boxSphere(b, a, m.TurnB, m); ok {
			s.single[0].flip()
			return s.single[:count], clearance
		}
	case ka == capsule && kb == capsule:
		if gap, ok := capsulesMiss(a, b, m); ok {
			return nil, min(gap, m.Horizon)
		}
	case a.Solid.surface && b.Solid.surface:
		return nil, m.Horizon
	}
	return s.generalContacts(a, b, m)
}

// member is a shape, or a part of one, on one side of a call to Contacts.
type member struct {
	solid    *Solid
	offset   vec // from its body's origin, in world axes
	rotation geom.Quat
	turn     vec
	angle    float64 // of the turn, up to the 2 radians that move a point as far as any can; set only for a compound's sake
	part     int32   // its number, if it is a compound's
	fixed    bool
	isB      bool // it is part of the shape that generalContacts took as the mover
}

// generalContacts is Contacts for any pair that has no fast path.
func (s *Scratch) generalContacts(a, b *Placed, m *Approach) ([]Manifold, float64) {
	s.margin, s.slop, s.flush, s.clearance = m.Margin, m.Slop, float64(flushSlop*m.Slop), m.Horizon
	turn := m.TurnB.Sub(m.TurnA).Len()
	s.keep, s.tilt, s.passes, s.locked, s.centre = max(m.Keep, m.Margin), m.Tilt+turn, m.Passes, m.Locked, m.Centre
	if s.give = 0; m.Horizon <= s.keep {
		travel := m.Shift.Len() + float64(turn*min(a.Solid.outer, b.Solid.outer))
		s.give = min(giveShare*(s.keep-s.margin), thickShare*thinnest(a.Solid, b.Solid), givePasses*travel)
	}
	s.manifolds, s.patch.ofHull, s.patch.tilt = s.manifolds[:0], false, s.tilt
	floor := &member{solid: a.Solid, rotation: a.Pose.Rotation, turn: m.TurnA, fixed: m.FixedA}
	mover := &member{solid: b.Solid, rotation: b.Pose.Rotation, turn: m.TurnB, fixed: m.FixedB}
	if a.Solid.kind == compound || b.Solid.kind == compound {
		floor.angle, mover.angle = min(m.TurnA.Len(), 2), min(m.TurnB.Len(), 2)
	}
	pivot := a.Pose.Position.Sub(b.Pose.Position)
	s.shift, s.regions, s.isSwapped = m.Shift, m.Regions, mover.isFloorTo(floor)
	if s.fall, s.sunk, s.heading, s.floor = m.Fall, m.Sunk, m.Heading, m.Floor; s.heading != (vec{}) {
		s.runway = m.Horizon
	}
	if s.isSwapped {
		s.regions = [...]Regions{m.Regions[1], m.Regions[0]}
		floor, mover, pivot = mover, floor, pivot.Neg()
		s.shift = s.shift.Neg()
		s.reverse()
		m.Witness.flip()
	}
	mover.isB, s.turnA, s.turnB = true, floor.turn, mover.turn
	s.pairContacts(floor, mover, pivot, s.shift, m.Witness)
	if len(s.manifolds) == 0 && s.give > 0 {
		s.clearance = max(s.clearance-s.give, 0)
	}
	if len(s.manifolds) > 1 {
		if a.Solid.kind == compound || b.Solid.kind == compound {
			s.mergeManifolds()
		}
		s.rankManifolds()
	}
	if s.isSwapped {
		m.Witness.flip()
		for i := range s.manifolds {
			s.manifolds[i].flip()
		}
	}
	return s.manifolds, s.clearance
}

// thinnest returns the lesser inner radius of two solids. A surface has none.
func thinnest(a, b *Solid) float64 {
	if a.surface || b.surface {
		return max(a.inner, b.inner)
	}
	return min(a.inner, b.inner)
}

// flip exchanges A and B.
func (m *Manifold) flip() {
	m.Normal, m.Sites = m.Normal.Neg(), [...]Site{m.Sites[1], m.Sites[0]}
	for i := range m.Points[:m.Count] {
		p := &m.Points[i]
		p.OnA, p.OnB = p.OnB, p.OnA
	}
}

// pairContacts finds the manifolds of two members. a's body has its origin at pivot, and b's moves by shift.
func (s *Scratch) pairContacts(a, b *member, pivot, shift vec, w *Witness) {
	if b.isFloorTo(a) {
		a, b, pivot, shift = b, a, pivot.Neg(), shift.Neg()
	}
	if a.solid.kind == compound {
		s.compoundContacts(a, b, pivot, shift)
		return
	}
	g := &s.motion
	g.pivot, g.shift, g.turnA, g.turnB, g.swapped, g.turned = pivot, shift, a.turn, b.turn, a.isB, false
	if g.isFloorFixed, g.bearings = a.fixed, s.bearings; a.isB {
		g.reverse()
	}
	g.freedom.set(s.locked)
	s.sites[a.side()], s.sites[b.side()] = Site{Part: a.part}, Site{Part: b.part}
	var floor, mover piece
	if a.solid.kind != mesh {
		floor.set(a.solid, pivot.Add(a.offset), a.rotation)
		mover.set(b.solid, b.offset, b.rotation)
		first := len(s.manifolds)
		s.convexContacts(&floor, &mover, cmp.Or(w, &Witness{}))
		s.label(first)
		return
	}
	origin, offset, rotation := pivot.Add(a.offset), b.offset, b.rotation
	if q := a.rotation; q.X != 0 || q.Y != 0 || q.Z != 0 {
		// Working in the mesh's axes saves turning every triangle.
		axes := q.Mat3()
		g.turned, g.axes = true, q
		g.unapply(&axes)
		g.freedom.axes = [...]vec{unapply(&axes, g.freedom.axes[0]), unapply(&axes, g.freedom.axes[1])}
		g.pivot, g.shift, g.turnA, g.turnB = unapply(&axes, pivot), unapply(&axes, shift), unapply(&axes, a.turn), unapply(&axes, b.turn)
		origin, offset, rotation = unapply(&axes, origin), unapply(&axes, offset), q.Inverse().Mul(rotation)
	}
	mover.set(b.solid, offset, rotation)
	s.onMesh.Scratch = s
	s.onMesh.contacts(a.solid.mesh(), origin, &mover, a.side())
}

// isFloorTo reports whether m, and not other, should be the floor: the one that is taken apart
// first, and whose faces give the normals.
func (m *member) isFloorTo(other *member) bool {
	mine, theirs := m.solid.kind, other.solid.kind
	switch {
	case min(mine, theirs) < declared || max(mine, theirs) > hull:
		if mine != theirs {
			return mine > theirs
		}
	case m.fixed != other.fixed:
		return m.fixed
	case (mine == declared) != (theirs == declared):
		return mine > theirs
	}
	return m.solid.outer > other.solid.outer
}

// queryMargins returns how far round the path of a mover of the given size pieces need to be gathered, and
// how far to search so as to report a useful clearance. That is no farther, unless it would let the caller skip a pass.
func (s *Scratch) queryMargins(size, shift, swing float64) (need, far float64) {
	need = s.keep + swing
	if shift+swing <= s.keep {
		need += shift
	}
	far = min(s.clearance, s.margin+float64(2*size))
	if far > s.keep+shift+swing {
		return need, far
	}
	return need, need
}
