package collide

import "math"

// breakTies sorts the queue of triangles that wait to become contacts (see mesh.go). Of facets that are as near to
// within flush, faces come before edges, and the border of the mesh before a triangle that only has a corner there.
func (w *meshCollider) breakTies() {
	queue := w.queue
	if len(queue) < 2 {
		return
	}
	w.sortQueue()
	w.queue = queue[:0]
	tied := queue[0].rank + float64(2*w.flush)
	for _, q := range queue {
		switch f := &w.facets[q.facet]; {
		case q.rank > tied:
		case f.found.normal.Dot(f.normal) >= agreeCos && !w.underLedge(q.facet):
			q.rank -= float64(2 * w.flush)
		case w.atBorder(f):
			q.rank -= w.flush
		}
		w.enqueue(int(q.facet), q.rank)
	}
	w.sortQueue()
}

// admitEdge admits a facet that b does not stand squarely on, unless the contact is a ghost collision with an internal edge.
func (w *meshCollider) admitEdge(facet int32, b *piece, now *instant, reach float64) {
	f := &w.facets[facet]
	var a piece
	a.setTriangle(&f.corners)
	found := f.found
	switch facing := found.normal.Dot(f.normal); {
	case facing >= agreeCos && b.kind != ball:
		found.normal = f.normal
	case facing <= -agreeCos && found.gap < 0:
		// The short way out is through the triangle, but a mover keeps to the side its centre is on.
		w.patch.along(&a, b, f.normal, reach, w.flush)
		if len(w.patch.points) > 0 {
			w.admit(facet, b, f.v[0], now)
			return
		}
	}
	if f.shadow = int32(w.shadow(&found, 0) + 1); f.shadow > 0 {
		if now.t == 0 { // else the next sweep looks, from a lifted path
			w.admitShadowed(facet, &a, b, now, reach)
		}
		return
	}
	if found.normal != f.normal && w.atBorder(f) {
		// The floor may go on in another body.
		w.findLedges(&a, b, b.centre(), now)
		if len(w.ledges) > 0 {
			w.ledgePatch(&a, b, &found, now, reach)
			w.admit(facet, b, found.onA, now)
			return
		}
	}
	w.patch.fromSeparation(&a, b, &found, w.playAlong(now, found.normal, found.gap), reach, w.flush)
	w.admit(facet, b, found.onA, now)
}

// shadow returns a plane, from first on, that has another normal than found and that its point of
// the mesh does not rise above; or −1.
func (w *meshCollider) shadow(found *separation, first int) int {
	for i := first; i < len(w.planes); i++ {
		p := &w.planes[i]
		if found.onA.Dot(p.normal) <= p.level+w.flush && found.normal.Dot(p.normal) < agreeCos {
			return i
		}
	}
	return -1
}

// admitShadowed deals with a contact that the mover may have only because it has sunk into a plane,
// such as with the foot of a ramp. It looks again with the mover lifted out.
func (w *meshCollider) admitShadowed(facet int32, a, b *piece, now *instant, reach float64) {
	f := &w.facets[facet]
	lifted := *b
	for range liftRounds {
		for i := range w.planes {
			p := &w.planes[i]
			if short := p.level + float64(liftSlop*w.slop) - lifted.level(p.normal); short > 0 && f.found.onA.Dot(p.normal) <= p.level+w.flush {
				lifted.pos = lifted.pos.AddScaled(p.normal, short)
			}
		}
	}
	lift := lifted.pos.Sub(b.pos)
	found := f.found
	if sq := lift.LenSq(); sq > 0 && found.gap < w.slop+math.Sqrt(sq) {
		w.followTriangle(&found, a, &lifted, reach+lift.Len())
	}
	if found.gap <= 0 || found.gap <= reach && w.shadow(&found, 0) < 0 {
		if w.leadsUnder(f, &found) {
			w.patch.along(a, &lifted, f.normal, reach, w.flush)
			found.normal = f.normal
		} else {
			w.patch.fromSeparation(a, &lifted, &found, w.playAlong(now, found.normal, found.gap), reach, w.flush)
		}
		w.patch.ofB.along, w.patch.deepest = vec{}, w.patch.deepest-lift.Dot(found.normal)
		for i := range w.patch.points {
			at := &w.patch.points[i]
			at.onA, at.gap = at.onA.Sub(lift.Reject(found.normal)), at.gap-lift.Dot(found.normal)
		}
		w.admit(facet, b, found.onA, now)
		return
	}
	if plane := w.shadow(&f.found, 0); plane >= 0 {
		w.restOn(plane, f, b, now, reach)
	}
}

// leadsUnder reports whether the shortest way out of a wall f is down into the floor that shadows its foot, as it is for a thin mover.
func (w *meshCollider) leadsUnder(f *facet, found *separation) bool {
	floor := w.planes[f.shadow-1].normal
	return found.gap < 0 && found.normal.Dot(floor) < -rimCos && math.Abs(f.normal.Dot(floor)) < edgeOnCos
}

// atBorder reports whether f touches with an edge at which the mesh ends.
func (w *meshCollider) atBorder(f *facet) bool {
	for k := range 3 {
		if w.mesh.IsBorder(f.index, k) {
			v, on := w.mesh.Points(f.index), f.found.onA.Sub(w.origin)
			if nearestOnSegment(v[k], v[(k+1)%3], on).Sub(on).LenSq() <= w.slop*w.slop {
				return true
			}
		}
	}
	return false
}
