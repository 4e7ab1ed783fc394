package collide

import (
	"math"
)

// admitFaces admits the faces that b stands squarely on. They need no GJK, and cannot be ghost collisions.
func (w *meshCollider) admitFaces(b *piece, now *instant, beyond, within, reach float64) {
	centre := b.centre()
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
			foot = w.footOn(f, b)
		} else if isQueued && math.Abs(f.over-last.over) <= w.flush {
			continue // it will be merged with its neighbour
		}
		last, isQueued = f, w.standsOn(f, b, foot, centre)
		if isQueued {
			w.enqueue(i, f.over)
		}
	}
	w.sortQueue()
	for facet := range w.admissions {
		if !w.mergeCoplanar(&w.facets[facet], b, now, reach) && !w.underLedge(facet) {
			w.admitFace(facet, b, now, reach)
		}
	}
}

// admitFace admits a face that b stands on. Its patch is clipped only if a corner that could touch is over the edge of the floor.
func (w *meshCollider) admitFace(facet int32, b *piece, now *instant, reach float64) {
	f, p := &w.facets[facet], &w.patch
	lowest := b.lowest(f.normal)
	foot := lowest.AddScaled(f.normal, -f.over)
	p.reset(f.normal, reach)
	p.ofB.tip.find(b, lowest, f.normal.Neg(), w.playAlong(now, f.normal, f.over))
	p.ofB.along, p.isWhole = vec{}, p.ofB.tip.count == 1
	if !p.isWhole && !w.standWholly(f, b) {
		var a piece
		a.setTriangle(&f.corners)
		p.reset(f.normal, reach)
		p.ofA.find(&a, f.normal, w.flush)
		p.ofB.fromTip(b, f.normal.Neg(), w.flush)
		p.overlap(&a, b, w.flush)
	}
	if len(p.points) == 0 {
		p.add(foot, f.over)
	}
	w.admit(facet, b, foot, now)
}

// standWholly makes the patch of the corners of b's tip, or of the lowest face of a box, and reports whether each is over f or a facet in its plane.
// Where the mesh has regions it is always clipped, since their borders are edges too.
func (w *meshCollider) standWholly(f *facet, b *piece) bool {
	p, tip := &w.patch, &w.patch.ofB.tip
	if !b.kind.isAngular() || w.regions[0].Solid != nil || w.regions[1].Solid != nil {
		return false
	}
	if b.kind == hull && tip.count <= len(Manifold{}.Points) {
		p.ofB.Reset()
		for _, v := range tip.corners[:tip.count] {
			p.ofB.Points = append(p.ofB.Points, b.place(b.hull.Vertex(v)))
		}
	} else {
		p.ofB.fromTip(b, f.normal.Neg(), w.flush)
		p.hasFeatures = true
	}
	level, under, corners := f.v[0].Dot(f.normal), f, p.ofB.Points
	if b.kind == hull && p.hasFeatures {
		p.buffers[0] = append(p.buffers[0][:0], corners...)
		corners = p.ofB.appendBeside(p.buffers[0], b, f.normal, level+max(f.over, 0)+float64(besideSlop*w.slop), w.flush)
		p.buffers[0] = corners
	}
	for _, corner := range corners {
		gap := corner.Dot(f.normal) - level
		if gap >= p.reach {
			continue
		}
		if under = w.floorUnder(corner, f, under); under == nil {
			return false
		}
		p.add(corner.AddScaled(f.normal, -gap), gap)
	}
	p.isWhole, p.ofHull = true, p.ofHull || b.kind == hull
	return true
}

// floorUnder returns a facet in the plane of f that a point is over, or nil. It tries the likeliest first.
func (w *meshCollider) floorUnder(point vec, f, likeliest *facet) *facet {
	crack := float64(crackSlop * w.slop)
	if likeliest.covers(point, crack) {
		return likeliest
	}
	for i := range w.facets {
		other := &w.facets[i]
		if other != likeliest && math.Abs(other.normal.Dot(f.normal)) >= agreeCos && other.covers(point, crack) && f.continuedBy(&other.corners, w.flush) {
			return other
		}
	}
	return nil
}

// footOn returns a point of b that is nearest to the plane of f. When a whole face is, every triangle of a floor must pick the same corner of it.
func (w *meshCollider) footOn(f *facet, b *piece) vec {
	foot := b.support(askew().Scale(tieBreak).Sub(f.normal)).AddScaled(f.normal, -b.skin)
	if foot.Sub(f.v[0]).Dot(f.normal) > f.over+w.flush {
		return b.lowest(f.normal)
	}
	return foot
}

// standsOn reports whether b meets the face of f with its foot, and with more than a sliver of itself.
func (w *meshCollider) standsOn(f *facet, b *piece, foot, centre vec) bool {
	gap := f.over
	if gap < 0 {
		height := centre.Sub(f.v[0]).Dot(f.normal)
		foot = centre.Lerp(foot, height/(height-gap)) // where it goes through the plane
	}
	if !f.covers(foot, float64(crackSlop*w.slop)) {
		return false
	}
	sliver := max(w.slop, min(-gap, float64(b.inner/4)))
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
func (w *meshCollider) underLedge(facet int32) bool {
	facets, footing := w.facets, w.footingAt(&instant{})
	f, around := &facets[facet], facets[max(int(facet)-ledgeSpan, 0):min(int(facet)+ledgeSpan, len(facets))]
	for i := range around {
		top := &around[i]
		cos := top.normal.Dot(f.normal)
		if cos >= agreeCos || !f.isBelow(top.normal, top.v[0].Dot(top.normal)+w.flush) {
			continue
		}
		if top.over >= -footing.sinkage(top.normal) && (cos < cornerCos || top.over <= w.slop) {
			return true
		}
	}
	return false
}
