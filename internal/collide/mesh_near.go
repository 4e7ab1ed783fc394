package collide

import "math"

// admitNear makes contacts with the triangles that are within the given gap of b: faces first, then edges. See mesh.go.
func (s *Scratch) admitNear(b *piece, now *instant, within float64) {
	// A path that has been followed on past a hit goes through things, which are not for this moment.
	beyond := math.Inf(-1)
	if now.t > 0 {
		beyond = -s.slop
	}
	reach := s.reachAt(now.t)
	s.patch.ofB.along = vec{}
	if b.kind == ball {
		s.admitSphere(b, now, beyond, within, reach)
		return
	}
	s.admitFaces(b, now, beyond, within, reach)
	s.queueEdges(b, now, beyond, within, reach)
	w := &s.onMesh
	if len(w.queue) == 0 {
		return
	}
	s.breakTies()
	for facet := range w.admissions {
		if !s.mergeCoplanar(&w.facets[facet], b, now, reach) {
			s.admitEdge(facet, b, now, reach)
		}
	}
	for _, pair := range w.followers {
		f, leader := &w.facets[pair.follower], &w.facets[pair.leader]
		f.held, f.found, f.shadow = leader.held, leader.found, leader.shadow
	}
	for i := range w.facets {
		if f := &w.facets[i]; !f.held {
			s.mergeCoplanar(f, b, now, reach)
		}
	}
}

// queueEdges queues the other facets that are near.
func (s *Scratch) queueEdges(b *piece, now *instant, beyond, within, reach float64) {
	w := &s.onMesh
	w.queue, w.guards, w.followers = w.queue[:0], w.guards[:0], w.followers[:0]
	for i := range w.facets {
		f := &w.facets[i]
		if f.held {
			continue
		}
		plane := w.hiding(f, s.flush)
		if plane >= 0 && (now.t == 0 && w.planes[plane].isWhole || s.mergeCoplanar(f, b, now, reach)) {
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
				f.held = s.restOn(plane, f, b, now, reach)
			}
			continue
		}
		if leader := s.leaderOf(f); leader >= 0 {
			w.followers = append(w.followers, following{int32(i), leader})
			continue
		}
		s.separateFacet(f, b, max(within, s.margin))
		if f.found.gap <= within {
			var a piece
			a.setTriangle(&f.corners)
			s.respectLocks(&f.found, &a, b)
			if f.found.gap >= beyond {
				w.enqueue(i, f.found.gap)
			}
		}
	}
}

// leaderOf returns a queued facet whose contact will do for f too, or −1. They share the edge that is touched, and f falls away from
// that too steeply to be touched anywhere else. A mover that slides needs both, to tell a seam from a step.
func (s *Scratch) leaderOf(f *facet) int32 {
	w := &s.onMesh
	for i := 0; i < min(len(w.queue), mostPlanes) && s.motion.isTumbling(); i++ {
		other := &w.facets[w.queue[i].facet]
		normal := other.found.normal
		level, cos := other.found.onA.Dot(normal), normal.Dot(f.normal)
		if cos*cos > 1-float64(s.tilt*s.tilt) || !f.isBelow(normal, level+s.flush) {
			continue
		}
		shared := 0
		for _, v := range &f.v {
			if v.Dot(normal) >= level-s.flush && (v == other.v[0] || v == other.v[1] || v == other.v[2]) {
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
func (s *Scratch) restOn(plane int, f *facet, b *piece, now *instant, reach float64) bool {
	p := &s.onMesh.planes[plane]
	if p.isWhole {
		return true
	}
	var a piece
	a.setTriangle(&f.corners)
	s.patch.widen(&a, b, p.normal, reach, s.flush)
	if s.patch.deepest < min(p.gap, 0)-s.slop {
		return false // it has measured to a part that is over b
	}
	s.join(plane, f, now)
	return true
}

// mergeCoplanar reports whether f continues the triangle of an admitted plane, and if so widens that
// plane's manifold over it. A triangle that is merely behind a plane does not count, as b can tip onto it.
func (s *Scratch) mergeCoplanar(f *facet, b *piece, now *instant, reach float64) bool {
	w := &s.onMesh
	for i := range w.planes {
		if p := &w.planes[i]; p.hides(&f.corners, s.flush) && w.facets[p.facet].continuedBy(&f.corners, s.flush) {
			if !p.isWhole {
				var a piece
				a.setTriangle(&f.corners)
				s.patch.widen(&a, b, p.normal, reach, s.flush)
				s.join(i, f, now)
			}
			f.held = true
			return true
		}
	}
	return false
}
