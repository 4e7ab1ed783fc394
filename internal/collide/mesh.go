package collide

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/internal/geometry"
)

// Colliding with a mesh's triangles one by one would give ghost collisions with its internal edges. So contacts are
// accepted, or "admitted", faces before edges and the deepest first, and each becomes a plane that the mover is kept
// above. A triangle that continues a plane only widens its manifold, and an edge that does not rise above a plane is "in
// its shadow" and is ignored. This needs no adjacency, so it holds as well for T-junctions, unwelded vertices and walls
// that pass through floors.

// meshScratch is the work space for one mover against one mesh.
type meshScratch struct {
	mesh   geometry.Surface
	origin vec // of the mesh, in working coordinates
	lo, hi vec // the AABB, in the mesh's coordinates, whose triangles are in facets

	facets    []facet
	planes    []plane
	queue     []queued
	owners    []owner // of each of Scratch.points
	picked    []Point
	guards    []guard
	followers []following
}

// An owner is the plane that a point belongs to, and the index of the triangle that it is on.
type owner struct{ plane, triangle int32 }

// A following is a facet that is left to the contact of another.
type following struct{ follower, leader int32 }

// facet is a triangle near the mover.
type facet struct {
	corners
	found   separation // when it was last tested; unless it was queued, only a lower bound on the gap is set, and its direction
	over    float64    // the gap from its plane, when it was last tested
	atStart float64    // a lower bound on its gap as the pass begins
	parting vec        // the direction of that gap
	index   int32
	shadow  int32 // a plane that its nearest point is not above, plus one
	held    bool  // a manifold already keeps the mover out of it
}

// measureAll turns the facets that are not held to face the centre of b, and finds the gaps from their planes.
// In loops of their own, with no branch on a gap, the work on several facets overlaps.
func (w *meshScratch) measureAll(b *piece, centre vec) {
	for i := range w.facets {
		if f := &w.facets[i]; !f.held {
			f.face(centre)
		}
	}
	for i := range w.facets {
		if f := &w.facets[i]; !f.held {
			f.over = b.level(f.normal) - f.v[0].Dot(f.normal)
			f.found.normal, f.found.gap = f.normal, f.over
		}
	}
}

// plane is an admitted contact. Its manifold keeps the mover where normal·x ≥ level.
type plane struct {
	normal vec
	level  float64
	out    vec     // the normal for the solver, which differs if the mesh has turned by the time of a hit
	gap    float64 // the least of its points, as the solver sees it; +Inf while it has none
	push   float64 // how far slidePath has moved the end of the path along out
	facet  int32   // that it began with

	isWhole bool // its points keep all of the mover above it
}

// queued is a facet that waits to be admitted.
type queued struct {
	rank        float64
	facet, turn int32
}

// meshContacts finds the manifolds of a mover against a mesh whose origin is at origin, and which is on the given side of them.
func (s *Scratch) meshContacts(m geometry.Surface, origin vec, b *piece, side int32) {
	g, w := &s.motion, &s.onMesh
	g.measure(nil, b)
	swing := min(g.swingB, float64(2*g.leverB)) + min(g.swingA, float64(2*g.leverA))
	need, far := s.queryMargins(b.size, g.travel-g.swingA-g.swingB, swing)
	w.mesh, w.origin, w.facets, w.planes = m, origin, w.facets[:0], w.planes[:0]
	w.lo, w.hi = splat(math.Inf(1)), splat(math.Inf(-1))
	now := instant{path: path{shift: g.shift}}
	s.gatherTriangles(b, now.path, far)
	s.limitClearance(far)
	if far > need && s.staysClear(b, &now) {
		return
	}
	if len(w.facets) > 0 {
		s.points, w.owners = s.points[:0], w.owners[:0]
		s.admitNear(b, &now, s.contactDistance())
		for i := range w.facets {
			if f := &w.facets[i]; !f.held {
				f.atStart, f.parting = f.found.gap, f.found.normal
				s.limitClearanceAlong(&now, f.found.normal, f.found.gap+s.runUp(f))
			}
		}
		if s.isSwept() {
			s.sweepMesh(b, need)
		}
	}
	for i := range w.planes {
		s.addPlaneManifolds(int32(i), side)
	}
}

// runUp returns how far beyond its gap the mover may go towards a facet that rises gently from one of its planes, before it is more than slop deep.
func (s *Scratch) runUp(f *facet) float64 {
	if f.shadow == 0 || s.give == 0 {
		return 0
	}
	plane := &s.onMesh.planes[f.shadow-1]
	if plane.normal.Dot(f.normal) < cornerCos {
		return 0
	}
	return min(s.give, runUpSlop*s.slop/f.normal.Cross(plane.normal).Len())
}

// gatherTriangles adds the triangles within pad of b's path that are not among the facets yet.
func (s *Scratch) gatherTriangles(b *piece, p path, pad float64) {
	w := &s.onMesh
	lo, hi := b.aabb()
	from := p.lift.Sub(w.origin)
	to := from.Add(p.shift)
	lo, hi = lo.Add(lower(from, to)).Sub(splat(pad)), hi.Add(upper(from, to)).Add(splat(pad))
	oldLo, oldHi := w.lo, w.hi
	w.lo, w.hi = lower(lo, oldLo), upper(hi, oldHi)
	if w.lo == oldLo && w.hi == oldHi {
		return
	}
	start, known := len(s.found), len(w.facets)
	for i := range w.facets {
		s.found = append(s.found, w.facets[i].index)
	}
	slices.Sort(s.found[start:])
	s.found = w.mesh.Overlap(w.lo, w.hi, s.found)
	for _, i := range s.found[start+known:] {
		if known > 0 {
			if _, isKnown := slices.BinarySearch(s.found[start:start+known], i); isKnown {
				continue
			}
		}
		f := extend(&w.facets)
		f.normal = w.mesh.Load(&f.v, i, w.origin)
		f.index, f.held, f.shadow, f.over, f.atStart = i, false, 0, math.Inf(-1), math.Inf(-1)
	}
	s.found = s.found[:start]
}

func (w *meshScratch) enqueue(facet int, rank float64) {
	w.queue = append(w.queue, queued{rank, int32(facet), int32(len(w.queue))})
}

// sortQueue puts the lowest ranks first, and equal ones in the order of their turns.
func (w *meshScratch) sortQueue() {
	slices.SortFunc(w.queue, func(a, b queued) int {
		switch {
		case a.rank < b.rank:
			return -1
		case a.rank > b.rank:
			return 1
		}
		return int(a.turn - b.turn)
	})
}

// admissions yields the queued facets until they have made mostPlanes planes. The rest are shallower, and would get no manifold.
func (w *meshScratch) admissions(yield func(facet int32) bool) {
	most := len(w.planes) + mostPlanes
	for _, q := range w.queue {
		if len(w.planes) >= most || !yield(q.facet) {
			return
		}
	}
}

// hides reports whether no part of t rises more than flush above p.
func (p *plane) hides(t *corners, flush float64) bool { return t.isBelow(p.normal, p.level+flush) }

// continuedBy reports whether other lies in the plane of t.
func (t *corners) continuedBy(other *corners, flush float64) bool {
	for _, v := range &other.v {
		if math.Abs(v.Sub(t.v[0]).Dot(t.normal)) > flush {
			return false
		}
	}
	return true
}

// admit adds the patch, which touches a facet at onA, to the plane with its normal or to a new one.
func (s *Scratch) admit(facet int32, b *piece, onA vec, now *instant) {
	w, normal := &s.onMesh, s.patch.normal
	w.facets[facet].held = true
	s.leadRim(b)
	if b.kind == hull {
		s.limitClearanceByHull(b, &s.patch.ofB, normal.Neg(), w.facets[facet].found.gap)
	}
	for i := range w.planes {
		if w.planes[i].normal.Dot(normal) >= agreeCos {
			s.join(i, &w.facets[facet], now)
			return
		}
	}
	p := extend(&w.planes)
	p.normal, p.level, p.out, p.gap, p.facet = normal, onA.Dot(normal), now.unturn(normal), math.Inf(1), facet
	p.isWhole = s.patch.isWhole
	s.join(len(w.planes)-1, &w.facets[facet], now)
}

// join adds the patch, which is on a facet, to a plane's points.
func (s *Scratch) join(plane int, f *facet, now *instant) {
	w := &s.onMesh
	if _, gap := s.collect(now); gap < w.planes[plane].gap {
		w.planes[plane].gap = gap
	}
	for len(w.owners) < len(s.points) {
		w.owners = append(w.owners, owner{int32(plane), f.index})
	}
}

// hiding returns a plane that f does not rise above, or −1.
func (w *meshScratch) hiding(f *facet, flush float64) int {
	for i := range w.planes {
		if w.planes[i].hides(&f.corners, flush) {
			return i
		}
	}
	return -1
}
