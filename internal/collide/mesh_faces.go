package collide

import (
	"math"
)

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
		if f.held || f.over > within || f.over < beyond {
			continue
		}
		if last == nil || last.normal.Dot(f.normal) < sameCos {
			foot = s.footOn(f, b)
		} else if isQueued && math.Abs(f.over-last.over) <= s.flush {
			continue // it will be merged with its neighbour
		}
		last, isQueued = f, s.standsOn(f, b, foot, centre)
		if isQueued {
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

// standWholly makes the patch of the corners of b's tip, or of the lowest face of a box, and reports whether each is over f or a facet in its plane.
// Where the mesh has regions it is always clipped, since their borders are edges too.
func (s *Scratch) standWholly(f *facet, b *piece) bool {
	p, tip := &s.patch, &s.patch.ofB.tip
	if !b.kind.isAngular() || s.regions[0].Solid != nil || s.regions[1].Solid != nil {
		return false
	}
	if b.kind == hull && tip.count <= len(Manifold{}.Points) {
		p.ofB.Reset()
		for _, v := range tip.corners[:tip.count] {
			p.ofB.Points = append(p.ofB.Points, b.place(b.hull.Vertex(v)))
		}
	} else {
		p.ofB.fromTip(b, f.normal.Neg(), s.flush)
		p.hasFeatures = true
	}
	level, under, corners := f.v[0].Dot(f.normal), f, p.ofB.Points
	if b.kind == hull && p.hasFeatures {
		p.buffers[0] = append(p.buffers[0][:0], corners...)
		corners = p.ofB.appendBeside(p.buffers[0], b, f.normal, level+max(f.over, 0)+float64(besideSlop*s.slop), s.flush)
		p.buffers[0] = corners
	}
	for _, corner := range corners {
		gap := corner.Dot(f.normal) - level
		if gap >= p.reach {
			continue
		}
		if under = s.floorUnder(corner, f, under); under == nil {
			return false
		}
		p.add(corner.AddScaled(f.normal, -gap), gap)
	}
	p.isWhole, p.ofHull = true, p.ofHull || b.kind == hull
	return true
}

// floorUnder returns a facet in the plane of f that a point is over, or nil. It tries the likeliest first.
func (s *Scratch) floorUnder(point vec, f, likeliest *facet) *facet {
	crack := float64(crackSlop * s.slop)
	if likeliest.covers(point, crack) {
		return likeliest
	}
	for i := range s.onMesh.facets {
		other := &s.onMesh.facets[i]
		if other != likeliest && math.Abs(other.normal.Dot(f.normal)) >= agreeCos && other.covers(point, crack) && f.continuedBy(&other.corners, s.flush) {
			return other
		}
	}
	return nil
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
		if top.over >= -footing.sinkage(top.normal) && (cos < cornerCos || top.over <= s.slop) {
			return true
		}
	}
	return false
}
