package collide

import "math"

// admitNear makes contacts with the triangles that are within the given gap of b: faces first, then edges. See mesh.go.
func (w *meshCollider) admitNear(b *piece, now *instant, within float64) {
	// A path that has been followed on past a hit goes through things, which are not for this moment.
	beyond := math.Inf(-1)
	if now.t > 0 {
		beyond = -w.slop
	}
	reach := w.reachAt(now.t)
	w.patch.ofB.along = vec{}
	if b.kind == ball {
		w.admitSphere(b, now, beyond, within, reach)
		return
	}
	w.admitFaces(b, now, beyond, within, reach)
	w.queueEdges(b, now, beyond, within, reach)
	if len(w.queue) == 0 {
		return
	}
	w.breakTies()
	for facet := range w.admissions {
		if !w.mergeCoplanar(&w.facets[facet], b, now, reach) {
			w.admitEdge(facet, b, now, reach)
		}
	}
	for _, pair := range w.followers {
		f, leader := &w.facets[pair.follower], &w.facets[pair.leader]
		f.held, f.found, f.shadow = leader.held, leader.found, leader.shadow
	}
	for i := range w.facets {
		if f := &w.facets[i]; !f.held {
			w.mergeCoplanar(f, b, now, reach)
		}
	}
}

// queueEdges queues the other facets that are near.
func (w *meshCollider) queueEdges(b *piece, now *instant, beyond, within, reach float64) {
	w.queue, w.guards, w.followers = w.queue[:0], w.guards[:0], w.followers[:0]
	for i := range w.facets {
		f := &w.facets[i]
		if f.held {
			continue
		}
		plane := w.hiding(f)
		if plane >= 0 && (now.t == 0 && w.planes[plane].isWhole || w.mergeCoplanar(f, b, now, reach)) {
			f.held = true
			continue
		}
		if f.over > within {
			continue
		}
		if plane >= 0 {
			on, _ := f.nearest(b.pos)
			if away := b.pos.Sub(on); away.Len()-b.size > within {
				f.found.normal, f.found.gap = away.Unit(), away.Len()-b.size
			} else if now.t == 0 {
				f.held = w.restOn(plane, f, b, now, reach)
			}
			continue
		}
		if leader := w.leaderOf(f); leader >= 0 {
			w.followers = append(w.followers, following{int32(i), leader})
			continue
		}
		w.separateFacet(f, b, max(within, w.margin))
		if f.found.gap <= within {
			var a piece
			a.setTriangle(&f.corners)
			w.respectLocks(&f.found, &a, b)
			if f.found.gap >= beyond {
				w.enqueue(i, f.found.gap)
			}
		}
	}
}

// leaderOf returns a queued facet whose contact will do for f too, or −1. They share the edge that is touched, and f falls away from
// that too steeply to be touched anywhere else. A mover that slides needs both, to tell a seam from a step.
func (w *meshCollider) leaderOf(f *facet) int32 {
	for i := 0; i < min(len(w.queue), mostPlanes) && w.motion.isTumbling(); i++ {
		other := &w.facets[w.queue[i].facet]
		normal := other.found.normal
		level, cos := other.found.onA.Dot(normal), normal.Dot(f.normal)
		if cos*cos > 1-float64(w.tilt*w.tilt) || !f.isBelow(normal, level+w.flush) {
			continue
		}
		shared := 0
		for _, v := range &f.v {
			if v.Dot(normal) >= level-w.flush && (v == other.v[0] || v == other.v[1] || v == other.v[2]) {
				shared++
			}
		}
		if shared == 2 {
			return w.queue[i].facet
		}
	}
	return -1
}

// restOn widens a plane's manifold over a triangle that is no obstacle, but that b may come to rest on. It reports whether it could.
func (w *meshCollider) restOn(plane int, f *facet, b *piece, now *instant, reach float64) bool {
	p := &w.planes[plane]
	if p.isWhole {
		return true
	}
	var a piece
	a.setTriangle(&f.corners)
	w.patch.widen(&a, b, p.normal, reach, w.flush)
	if w.patch.deepest < min(p.gap, 0)-w.slop {
		return false // it has measured to a part that is over b
	}
	w.join(plane, f, now)
	return true
}

// mergeCoplanar reports whether f continues the triangle of an admitted plane, and if so widens that
// plane's manifold over it. A triangle that is merely behind a plane does not count, as b can tip onto it.
func (w *meshCollider) mergeCoplanar(f *facet, b *piece, now *instant, reach float64) bool {
	for i := range w.planes {
		if p := &w.planes[i]; p.hides(&f.corners, w.flush) && w.facets[p.facet].continuedBy(&f.corners, w.flush) {
			if !p.isWhole {
				var a piece
				a.setTriangle(&f.corners)
				w.patch.widen(&a, b, p.normal, reach, w.flush)
				w.join(i, f, now)
			}
			f.held = true
			return true
		}
	}
	return false
}
