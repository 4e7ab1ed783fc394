package collide

import (
	"math"

	"github.com/fulcrum/fulcrum/internal/geometry"
)

// A mesh is not its triangles taken one by one: the edges between them are not there to be hit.
// So contacts are admitted in order of trust, and each becomes a plane that the mover is kept above.
// A triangle that continues a plane only widens its manifold, and an edge that does not rise above
// a plane is in its shadow. This needs no adjacency, so it holds as well for T-junctions, unwelded
// vertices and walls that pass through floors.

// surface is the work space for one mover against one mesh.
type surface struct {
	mesh   *geometry.Mesh
	origin vec // of the mesh, in working coordinates
	lo, hi vec // the box, in the mesh's coordinates, whose triangles are in facets

	facets []facet
	planes []plane
	queue  []queued
	owners []int32 // the plane of each of Scratch.points
	picked []Point
}

// facet is a triangle near the mover.
type facet struct {
	corners
	found separation // at the last look; the gap may be only a lower bound
	over  float64    // the gap from its plane, at the last look
	index int32
	held  bool // a manifold guards it
}

// plane is an admitted contact. Its manifold keeps the mover where normal·x ≥ level.
type plane struct {
	normal vec
	level  float64
	out    vec     // the normal for the solver, which differs if the mesh has turned by the time of a hit
	gap    float64 // the least of its points, as the solver sees it; +Inf while it has none
	push   float64 // how far settle has moved the end of the path along out
	facet  int32   // that it began with
}

// queued is a facet that waits to be admitted.
type queued struct {
	rank  float64
	facet int32
}

// mesh finds the manifolds of a mover against a mesh whose origin is at origin.
func (s *Scratch) mesh(m *geometry.Mesh, origin vec, b *piece) {
	g, w := &s.stage, &s.surface
	g.measure(nil, b)
	swing := g.swingA + g.swingB
	pad := s.look(b.size, g.travel-swing, min(g.swingB, float64(2*g.leverB))+min(g.swingA, float64(2*g.leverA)))
	w.mesh, w.origin, w.facets, w.planes = m, origin, w.facets[:0], w.planes[:0]
	w.lo, w.hi = splat(math.Inf(1)), splat(math.Inf(-1))
	now := instant{path: path{shift: g.shift}}
	if s.gather(b, now.path, pad); len(w.facets) == 0 {
		return
	}
	s.points, w.owners = s.points[:0], w.owners[:0]
	s.admitNear(b, &now, s.within())
	for i := range w.facets {
		if f := &w.facets[i]; !f.held {
			s.note(f.found.gap)
		}
	}
	if g.travel > s.margin {
		s.sweepMesh(b, pad)
	}
	for i := range w.planes {
		points := s.points
		if len(w.planes) > 1 {
			w.picked = w.picked[:0]
			for j, owner := range w.owners {
				if int(owner) == i {
					w.picked = append(w.picked, s.points[j])
				}
			}
			points = w.picked
		}
		s.emit(g.outward(w.planes[i].out), points)
	}
}

// gather adds the triangles within pad of b's path that are not among the facets yet.
func (s *Scratch) gather(b *piece, p path, pad float64) {
	w := &s.surface
	lo, hi := b.bounds()
	from := p.lift.Sub(w.origin)
	to := from.Add(p.shift)
	lo, hi = lo.Add(lower(from, to)).Sub(splat(pad)), hi.Add(upper(from, to)).Add(splat(pad))
	oldLo, oldHi, again := w.lo, w.hi, len(w.facets) > 0
	if w.lo, w.hi = lower(lo, oldLo), upper(hi, oldHi); w.lo == oldLo && w.hi == oldHi {
		return
	}
	start := len(s.found)
	s.found = w.mesh.Overlap(w.lo, w.hi, s.found)
	for _, i := range s.found[start:] {
		v := w.mesh.Points(i)
		if again && boxesTouch(lower(lower(v[0], v[1]), v[2]), upper(upper(v[0], v[1]), v[2]), oldLo, oldHi) {
			continue
		}
		w.facets = append(w.facets, facet{index: i})
		f := &w.facets[len(w.facets)-1]
		f.v[0], f.v[1], f.v[2], f.normal = v[0].Add(w.origin), v[1].Add(w.origin), v[2].Add(w.origin), w.mesh.Normal(i)
	}
	s.found = s.found[:start]
}

// admitNear admits the facets that are within the given gap of b.
func (s *Scratch) admitNear(b *piece, now *instant, within float64) {
	w := &s.surface
	centre, reach := b.centre(), s.reachAt(now.t)
	// A path that has been followed on past a hit goes through things, which are not for this moment.
	beyond := math.Inf(-1)
	if now.t > 0 {
		beyond = -s.slop
	}
	var a piece

	// First come faces that the mover stands squarely on. They need no search, and cannot be ghosts.
	w.queue = w.queue[:0]
	for i := range w.facets {
		f := &w.facets[i]
		if f.held {
			continue
		}
		height := f.face(centre)
		low := b.lowest(f.normal)
		f.over = low.Sub(f.v[0]).Dot(f.normal)
		f.found = above(low, f.normal, f.over)
		if f.found.gap <= within && f.found.gap >= beyond && s.standsOn(f, b, centre, height) {
			w.enqueue(i, f.found.gap)
		}
	}
	for _, q := range w.queue {
		if f := &w.facets[q.facet]; !s.absorb(f, b, now, reach) && (b.kind == ball || !s.underLedge(f)) {
			a.setTriangle(&f.corners)
			if s.patch.along(&a, b, f.normal, reach, s.flush); len(s.patch.spots) == 0 {
				s.patch.add(f.found.onA, f.found.gap)
			}
			s.admit(q.facet, b, f.found.onA, now)
		}
	}

	// Then edges and vertices, the nearest first.
	w.queue = w.queue[:0]
	for i := range w.facets {
		f := &w.facets[i]
		if f.held || s.absorb(f, b, now, reach) || f.found.gap > max(within, s.clear) {
			continue
		}
		a.setTriangle(&f.corners)
		if b.kind == ball {
			f.found = a.toPoint(b.pos).skinned(0, b.skin)
		} else if f.found.gap = max(f.found.gap, a.toPoint(b.pos).gap-b.size); f.found.gap <= within {
			f.found = s.separate(&a, b, max(within, s.clear))
		}
		if f.found.gap <= within && f.found.gap >= beyond {
			w.enqueue(i, f.found.gap)
		}
	}
	s.breakTies()
	for _, q := range w.queue {
		if !s.absorb(&w.facets[q.facet], b, now, reach) {
			s.admitEdge(q.facet, b, now, reach)
		}
	}
	if len(w.queue) > 0 {
		for i := range w.facets {
			if f := &w.facets[i]; !f.held {
				s.absorb(f, b, now, reach)
			}
		}
	}
}

func (w *surface) enqueue(facet int, rank float64) {
	at := len(w.queue)
	w.queue = append(w.queue, queued{})
	for ; at > 0 && w.queue[at-1].rank > rank; at-- {
		w.queue[at] = w.queue[at-1]
	}
	w.queue[at] = queued{rank, int32(facet)}
}

// standsOn reports whether b, whose centre is height above f and whose lowest point is in f.found,
// meets the face of f, and with more than a sliver of itself.
func (s *Scratch) standsOn(f *facet, b *piece, centre vec, height float64) bool {
	foot, gap := f.found.onB, f.over
	if b.kind != ball {
		// When a whole face is lowest, every triangle of the floor must pick the same corner of it.
		corner := b.support(askew().Scale(tieBreak).Sub(f.normal)).AddScaled(f.normal, -b.skin)
		if corner.Sub(foot).Dot(f.normal) <= s.flush {
			foot = corner
		}
	}
	if gap < 0 {
		foot = centre.Lerp(foot, height/(height-gap)) // where it goes through the plane
	}
	if !f.covers(foot, float64(crackSlop*s.slop)) {
		return false
	}
	if b.kind == ball || f.covers(centre, 0) {
		return true
	}
	for k := range 3 {
		from, to := f.edge(k)
		outward := to.Sub(from).Cross(f.normal).Unit()
		if from.Sub(b.lowest(outward)).Dot(outward) <= max(s.slop, min(-gap, float64(b.inner/4))) {
			return false
		}
	}
	return true
}

// underLedge reports whether f is a wall that ends below the plane of a facet that the mover is
// above, as the inner walls of a floor made of blocks do.
func (s *Scratch) underLedge(f *facet) bool {
	w := &s.surface
	for i := range w.facets {
		if top := &w.facets[i]; top.over >= -s.slop && top.normal.Dot(f.normal) < cornerCos {
			if p := (plane{normal: top.normal, level: top.v[0].Dot(top.normal)}); p.hides(&f.corners, s.flush) {
				return true
			}
		}
	}
	return false
}

// absorb reports whether an admitted plane guards f, and widens that plane's manifold over it.
// One point guards a ball from all that is behind its plane. Other movers can tip, so they are
// guarded only from triangles that continue the one that they touch.
func (s *Scratch) absorb(f *facet, b *piece, now *instant, reach float64) bool {
	w := &s.surface
	for i := range w.planes {
		p := &w.planes[i]
		if !p.hides(&f.corners, s.flush) {
			continue
		}
		if b.kind != ball {
			if !w.facets[p.facet].continuedBy(&f.corners, s.flush) {
				continue
			}
			var a piece
			a.setTriangle(&f.corners)
			s.patch.along(&a, b, p.normal, reach, s.flush)
			s.join(i, now)
		}
		f.held = true
		return true
	}
	return false
}

// hides reports whether no part of t rises more than flush above p.
func (p *plane) hides(t *corners, flush float64) bool {
	top := p.level + flush
	return t.v[0].Dot(p.normal) <= top && t.v[1].Dot(p.normal) <= top && t.v[2].Dot(p.normal) <= top
}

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
	w, normal := &s.surface, s.patch.normal
	w.facets[facet].held = true
	if b.kind == hull {
		s.noteBeside(b, &s.patch.ofB, normal.Neg(), w.facets[facet].found.gap)
	}
	for i := range w.planes {
		if w.planes[i].normal.Dot(normal) >= agreeCos {
			s.join(i, now)
			return
		}
	}
	w.planes = append(w.planes, plane{normal: normal, level: onA.Dot(normal), out: now.unturn(normal), gap: math.Inf(1), facet: facet})
	s.join(len(w.planes)-1, now)
}

// join adds the patch to a plane's points.
func (s *Scratch) join(plane int, now *instant) {
	w := &s.surface
	if _, gap := s.collect(now); gap < w.planes[plane].gap {
		w.planes[plane].gap = gap
	}
	for len(w.owners) < len(s.points) {
		w.owners = append(w.owners, int32(plane))
	}
}
