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
	for _, i := range w.behind {
		f := &w.facets[i]
		leader := &w.facets[f.shadow]
		f.held, f.found, f.shadow = leader.held, leader.found, leader.shadow
	}
	for i := range w.facets {
		if f := &w.facets[i]; !f.held {
			s.mergeCoplanar(f, b, now, reach)
		}
	}
}

// admitFaces admits the faces that b stands squarely on. They need no GJK, and cannot be ghost collisions.
func (s *Scratch) admitFaces(b *piece, now *instant, beyond, within, reach float64) {
	w, centre := &s.onMesh, b.centre()
	w.queue = w.queue[:0]
	w.measureAll(b, centre)
	var (
		last     *facet // that was near
		foot     vec    // on its plane
		isQueued bool
	)
	for i := range w.facets {
		f := &w.facets[i]
		if f.held {
			continue
		}
		if f.over > within || f.over < beyond {
			continue
		}
		if last == nil || last.normal.Dot(f.normal) < sameCos {
			foot, isQueued = s.footOn(f, b), false
		} else if isQueued && math.Abs(f.over-last.over) <= s.flush {
			continue // it will be merged with its neighbour
		}
		if last, isQueued = f, s.standsOn(f, b, foot, centre); isQueued {
			w.enqueue(i, f.over)
		}
	}
	w.sortQueue()
	for facet := range w.admissions {
		if !s.mergeCoplanar(&w.facets[facet], b, now, reach) && !s.underLedge(facet) {
			s.admitFace(facet, b, now, reach)
		}
	}
}

// admitFace admits a face that b stands on. Its patch is clipped only if a corner that could touch is over the edge of the floor.
func (s *Scratch) admitFace(facet int32, b *piece, now *instant, reach float64) {
	f, p := &s.onMesh.facets[facet], &s.patch
	lowest := b.lowest(f.normal)
	foot := lowest.AddScaled(f.normal, -f.over)
	p.reset(f.normal, reach)
	p.ofB.tip.find(b, lowest, f.normal.Neg(), s.playAlong(now, f.normal, f.over))
	p.ofB.along, p.isWhole = vec{}, p.ofB.tip.count == 1
	if !p.isWhole && !s.standWholly(f, b) {
		var a piece
		a.setTriangle(&f.corners)
		p.reset(f.normal, reach)
		p.ofA.find(&a, f.normal, s.flush)
		p.ofB.fromTip(b, f.normal.Neg(), s.flush)
		p.overlap(&a, b, s.flush)
	}
	if len(p.points) == 0 {
		p.add(foot, f.over)
	}
	s.admit(facet, b, foot, now)
}

// standWholly makes the corners of b's tip the patch, and reports whether each is over f or a facet in its plane.
func (s *Scratch) standWholly(f *facet, b *piece) bool {
	w, p := &s.onMesh, &s.patch
	tip := &p.ofB.tip
	if b.kind != hull && b.kind != box || tip.count == manyCorners || s.regions[0].Solid != nil || s.regions[1].Solid != nil {
		return false
	}
	level, crack, last := f.v[0].Dot(f.normal), float64(crackSlop*s.slop), f
	for k := range tip.count {
		corner := tip.corner(b, k)
		gap := corner.Dot(f.normal) - level
		if gap >= p.reach {
			continue
		}
		if !last.covers(corner, crack) {
			i := 0
			for ; i < len(w.facets); i++ {
				if other := &w.facets[i]; other != last && math.Abs(other.normal.Dot(f.normal)) >= agreeCos && other.covers(corner, crack) && f.continuedBy(&other.corners, s.flush) {
					break
				}
			}
			if i == len(w.facets) {
				return false
			}
			last = &w.facets[i]
		}
		p.add(corner.AddScaled(f.normal, -gap), gap)
	}
	p.isWhole, p.ofHull = true, p.ofHull || b.kind == hull
	return true
}

// queueEdges queues the other facets that are near.
func (s *Scratch) queueEdges(b *piece, now *instant, beyond, within, reach float64) {
	w := &s.onMesh
	w.queue, w.guards, w.behind = w.queue[:0], w.guards[:0], w.behind[:0]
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
			if beside := f.beside(b.pos) - b.size; beside > within {
				f.found.normal, f.found.gap = s.motion.shift.Unit().Neg(), beside // it could be met head on
			} else if now.t == 0 {
				f.held = s.restOn(plane, f, b, now, reach)
			}
			continue
		}
		if shareEdges > 0 && s.motion.isTumbling() && s.fallsAway(f) {
			w.behind = append(w.behind, int32(i))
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

// footOn returns a point of b that is nearest to the plane of f. When a whole face is, every triangle of a floor must pick the same corner of it.
func (s *Scratch) footOn(f *facet, b *piece) vec {
	foot := b.support(askew().Scale(tieBreak).Sub(f.normal)).AddScaled(f.normal, -b.skin)
	if foot.Sub(f.v[0]).Dot(f.normal) > f.over+s.flush {
		return b.lowest(f.normal)
	}
	return foot
}

// standsOn reports whether b meets the face of f with its foot, and with more than a sliver of itself.
func (s *Scratch) standsOn(f *facet, b *piece, foot, centre vec) bool {
	gap := f.over
	if gap < 0 {
		height := centre.Sub(f.v[0]).Dot(f.normal)
		foot = centre.Lerp(foot, height/(height-gap)) // where it goes through the plane
	}
	if !f.covers(foot, float64(crackSlop*s.slop)) {
		return false
	}
	sliver := max(s.slop, min(-gap, float64(b.inner/4)))
	for k := range 3 {
		from, to := f.edge(k)
		outward := to.Sub(from).Cross(f.normal)
		if inside := from.Sub(foot).Dot(outward); inside > 0 && inside*inside > sliver*sliver*outward.LenSq() {
			continue
		}
		if outward = outward.Unit(); from.Dot(outward)-b.level(outward) <= sliver {
			return f.covers(centre, 0)
		}
	}
	return true
}

// underLedge reports whether a facet ends below the plane of another that the mover is above, and is either a wall, as the
// inner ones of a floor made of blocks are, or is met at the level of that plane, as the chamfer of a floor is.
func (s *Scratch) underLedge(facet int32) bool {
	facets, footing := s.onMesh.facets, s.footingAt(&instant{})
	f, around := &facets[facet], facets[max(int(facet)-ledgeSpan, 0):min(int(facet)+ledgeSpan, len(facets))]
	for i := range around {
		top := &around[i]
		cos := top.normal.Dot(f.normal)
		if cos >= agreeCos || !f.isBelow(top.normal, top.v[0].Dot(top.normal)+s.flush) {
			continue
		}
		if cos < cornerCos && top.over >= -footing.sinkage(top.normal) || math.Abs(top.over) <= s.slop {
			return true
		}
	}
	return false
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

// fallsAway reports whether f shares the edge at which a queued facet is touched, and falls away from there too steeply to be touched anywhere else.
func (s *Scratch) fallsAway(f *facet) bool {
	w := &s.onMesh
	for _, q := range w.queue {
		other := &w.facets[q.facet]
		found := &other.found
		if cos := found.normal.Dot(f.normal); cos*cos > 1-s.tilt*s.tilt || !f.isBelow(found.normal, found.onA.Dot(found.normal)+s.flush) {
			continue
		}
		level, shared := found.onA.Dot(found.normal)-s.flush, 0
		for _, v := range &f.v {
			if v.Dot(found.normal) >= level && (v == other.v[0] || v == other.v[1] || v == other.v[2]) {
				shared++
			}
		}
		if shared == 2 {
			f.shadow = q.facet
			return true
		}
	}
	return false
}

const shareEdges = 1
