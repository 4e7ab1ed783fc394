package collide

import "math"

// breakTies sorts the queue of triangles that wait to become contacts (see mesh.go). Of facets that are as near to
// within flush, faces come before edges, and the border of the mesh before a triangle that only has a corner there.
func (s *Scratch) breakTies() {
	w := &s.onMesh
	queue := w.queue
	if len(queue) < 2 {
		return
	}
	w.sortQueue()
	w.queue = queue[:0]
	tied := queue[0].rank + float64(2*s.flush)
	for _, q := range queue {
		switch f := &w.facets[q.facet]; {
		case q.rank > tied:
		case f.found.normal.Dot(f.normal) >= agreeCos && !s.underLedge(q.facet):
			q.rank -= float64(2 * s.flush)
		case s.atBorder(f):
			q.rank -= s.flush
		}
		w.enqueue(int(q.facet), q.rank)
	}
	w.sortQueue()
}

// admitEdge admits a facet that b does not stand squarely on, unless the contact is a ghost collision with an internal edge.
func (s *Scratch) admitEdge(facet int32, b *piece, now *instant, reach float64) {
	w := &s.onMesh
	f := &w.facets[facet]
	var a piece
	a.setTriangle(&f.corners)
	found := f.found
	switch facing := found.normal.Dot(f.normal); {
	case facing >= agreeCos && b.kind != ball:
		found.normal = f.normal
	case facing <= -agreeCos && found.gap < 0:
		// The short way out is through the triangle, but a mover keeps to the side its centre is on.
		s.patch.along(&a, b, f.normal, reach, s.flush)
		if len(s.patch.points) > 0 {
			s.admit(facet, b, f.v[0], now)
			return
		}
	}
	if f.shadow = int32(w.shadow(&found, 0, s.flush) + 1); f.shadow > 0 {
		if now.t == 0 { // else the next sweep looks, from a lifted path
			s.admitShadowed(facet, &a, b, now, reach)
		}
		return
	}
	if found.normal != f.normal && s.atBorder(f) {
		// The floor may go on in another body.
		s.findLedges(&a, b, b.centre(), s.footingAt(now))
		if len(s.ledges) > 0 {
			s.ledgePatch(&a, b, &found, now, reach)
			s.admit(facet, b, found.onA, now)
			return
		}
	}
	s.patch.fromSeparation(&a, b, &found, s.playAlong(now, found.normal, found.gap), reach, s.flush)
	s.admit(facet, b, found.onA, now)
}

// shadow returns a plane, from first on, that has another normal than found and that its point of
// the mesh does not rise above; or −1.
func (w *meshScratch) shadow(found *separation, first int, flush float64) int {
	for i := first; i < len(w.planes); i++ {
		p := &w.planes[i]
		if found.onA.Dot(p.normal) <= p.level+flush && found.normal.Dot(p.normal) < agreeCos {
			return i
		}
	}
	return -1
}

// admitShadowed deals with a contact that the mover may have only because it has sunk into a plane,
// such as with the foot of a ramp. It looks again with the mover lifted out.
func (s *Scratch) admitShadowed(facet int32, a, b *piece, now *instant, reach float64) {
	w := &s.onMesh
	f := &w.facets[facet]
	lifted := *b
	for range liftRounds {
		for i := range w.planes {
			p := &w.planes[i]
			if short := p.level + float64(liftSlop*s.slop) - lifted.level(p.normal); short > 0 && f.found.onA.Dot(p.normal) <= p.level+s.flush {
				lifted.pos = lifted.pos.AddScaled(p.normal, short)
			}
		}
	}
	lift := lifted.pos.Sub(b.pos)
	found := f.found
	if sq := lift.LenSq(); sq > 0 && found.gap < s.slop+math.Sqrt(sq) {
		s.followTriangle(&found, a, &lifted, reach+lift.Len())
	}
	if found.gap <= 0 || found.gap <= reach && w.shadow(&found, 0, s.flush) < 0 {
		s.patch.fromSeparation(a, &lifted, &found, s.playAlong(now, found.normal, found.gap), reach, s.flush)
		s.patch.ofB.along, s.patch.deepest = vec{}, s.patch.deepest-lift.Dot(found.normal)
		for i := range s.patch.points {
			at := &s.patch.points[i]
			at.onA, at.gap = at.onA.Sub(lift.Reject(found.normal)), at.gap-lift.Dot(found.normal)
		}
		s.admit(facet, b, found.onA, now)
		return
	}
	if plane := w.shadow(&f.found, 0, s.flush); plane >= 0 {
		s.restOn(plane, f, b, now, reach)
	}
}

// atBorder reports whether f touches with an edge at which the mesh ends.
func (s *Scratch) atBorder(f *facet) bool {
	w := &s.onMesh
	for k := range 3 {
		if w.mesh.IsBorder(f.index, k) {
			v, on := w.mesh.Points(f.index), f.found.onA.Sub(w.origin)
			if nearestOnSegment(v[k], v[(k+1)%3], on).Sub(on).LenSq() <= s.slop*s.slop {
				return true
			}
		}
	}
	return false
}
