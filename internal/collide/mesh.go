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

// A meshCollider finds the manifolds of one mover against one mesh.
type meshCollider struct {
	*Scratch // that it is part of, which has the motion and the tolerances, and takes the manifolds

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
func (w *meshCollider) measureAll(b *piece, centre vec) {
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

// queued is a facet that waits to be admitted.
type queued struct {
	rank        float64
	facet, turn int32
}

// contacts finds the manifolds of a mover against a mesh whose origin is at origin, and which is on the given side of them.
func (w *meshCollider) contacts(m geometry.Surface, origin vec, b *piece, side int32) {
	g := &w.motion
	g.measure(nil, b)
	swing := min(g.swingB, float64(2*g.leverB)) + min(g.swingA, float64(2*g.leverA))
	need, far := w.queryMargins(b.size, g.travel-g.swingA-g.swingB, swing)
	w.mesh, w.origin, w.facets, w.planes = m, origin, w.facets[:0], w.planes[:0]
	w.lo, w.hi = splat(math.Inf(1)), splat(math.Inf(-1))
	now := instant{path: path{shift: g.shift}}
	w.gatherTriangles(b, now.path, far)
	w.limitClearance(far)
	if far > need && w.staysClear(b, &now) {
		return
	}
	if len(w.facets) > 0 {
		w.points, w.owners = w.points[:0], w.owners[:0]
		w.admitNear(b, &now, w.contactDistance())
		for i := range w.facets {
			if f := &w.facets[i]; !f.held {
				f.atStart, f.parting = f.found.gap, f.found.normal
				w.limitClearanceAlong(&now, f.found.normal, f.found.gap+w.runUp(f))
			}
		}
		if w.isSwept() {
			w.sweep(b, need)
		}
	}
	for i := range w.planes {
		w.addPlaneManifolds(int32(i), side)
	}
}

// runUp returns how far beyond its gap the mover may go towards a facet that rises gently from one of its planes, before it is more than slop deep.
func (w *meshCollider) runUp(f *facet) float64 {
	if f.shadow == 0 || w.give == 0 {
		return 0
	}
	plane := &w.planes[f.shadow-1]
	if plane.normal.Dot(f.normal) < cornerCos {
		return 0
	}
	return min(w.give, runUpSlop*w.slop/f.normal.Cross(plane.normal).Len())
}

// gatherTriangles adds the triangles within pad of b's path that are not among the facets yet.
func (w *meshCollider) gatherTriangles(b *piece, p path, pad float64) {
	lo, hi := b.aabb()
	from := p.lift.Sub(w.origin)
	to := from.Add(p.shift)
	lo, hi = lo.Add(lower(from, to)).Sub(splat(pad)), hi.Add(upper(from, to)).Add(splat(pad))
	oldLo, oldHi := w.lo, w.hi
	w.lo, w.hi = lower(lo, oldLo), upper(hi, oldHi)
	if w.lo == oldLo && w.hi == oldHi {
		return
	}
	start, known := len(w.found), len(w.facets)
	for i := range w.facets {
		w.found = append(w.found, w.facets[i].index)
	}
	slices.Sort(w.found[start:])
	w.found = w.mesh.Overlap(w.lo, w.hi, w.found)
	for _, i := range w.found[start+known:] {
		if known > 0 {
			if _, isKnown := slices.BinarySearch(w.found[start:start+known], i); isKnown {
				continue
			}
		}
		f := extend(&w.facets)
		f.normal = w.mesh.Load(&f.v, i, w.origin)
		f.index, f.held, f.shadow, f.over, f.atStart = i, false, 0, math.Inf(-1), math.Inf(-1)
	}
	w.found = w.found[:start]
}

func (w *meshCollider) enqueue(facet int, rank float64) {
	w.queue = append(w.queue, queued{rank, int32(facet), int32(len(w.queue))})
}

// sortQueue puts the lowest ranks first, and equal ones in the order of their turns.
func (w *meshCollider) sortQueue() {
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
func (w *meshCollider) admissions(yield func(facet int32) bool) {
	most := len(w.planes) + mostPlanes
	for _, q := range w.queue {
		if len(w.planes) >= most || !yield(q.facet) {
			return
		}
	}
}
