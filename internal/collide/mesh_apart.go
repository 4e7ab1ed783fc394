package collide

// Most triangles near a mover are not touched, and need only a lower bound on their gap. Neighbours mostly
// share their nearest edge, so a plane that parts the mover from one of them is tried on the others before GJK is.

// A guard is a plane that has all of the mover above it, and a facet gap below it.
type guard struct {
	normal     vec
	level, gap float64
}

// staysClear reports whether b can touch no facet in the pass, and if so lowers the clearance to their distance.
func (w *meshCollider) staysClear(b *piece, now *instant) bool {
	g, centre := &w.motion, b.centre()
	within, before, runway := w.contactDistance(), w.clearance, w.runway
	mayTouch := func(found *separation) bool {
		return found.gap <= within || found.gap <= g.travel && found.gap <= g.closing(now, found.normal)
	}
	w.measureAll(b, centre)
	// The gap from a face that b is over is exact, and may rule out the rest.
	for i := range w.facets {
		if f := &w.facets[i]; f.over < w.clearance && f.covers(centre, 0) && f.covers(b.lowest(f.normal), 0) {
			if mayTouch(&f.found) {
				w.clearance = before
				return false
			}
			w.clearance = f.over
		}
	}
	w.guards = w.guards[:0]
	for i := range w.facets {
		f := &w.facets[i]
		if f.over < w.clearance-w.flush || mayTouch(&f.found) {
			w.separateFacet(f, b, max(within, g.travel))
			if mayTouch(&f.found) {
				w.clearance, w.runway = before, runway
				return false
			}
		}
		w.limitClearanceAcross(f.found.gap, f.found.normal, g.heading)
	}
	return true
}

// separateFacet finds the separation of b from a facet that has been measured. A gap above near may be only a lower bound.
func (w *meshCollider) separateFacet(f *facet, b *piece, near float64) {
	// Of very many guards, the latest are the nearest to f.
	for i := max(len(w.guards)-mostGuards, 0); i < len(w.guards); i++ {
		g := &w.guards[i]
		if gap := g.level - f.top(g.normal); w.isFarEnough(gap, g.gap, near) {
			if gap > f.over {
				f.found.normal, f.found.gap = g.normal, gap
			}
			return
		}
	}
	if !w.separateByCentre(f, b, near) {
		var a piece
		a.setTriangle(&f.corners)
		w.followTriangle(&f.found, &a, b, near)
	}
	if found := &f.found; found.gap > near {
		w.guards = append(w.guards, guard{found.normal, f.top(found.normal) + found.gap, found.gap})
	}
}

// separateByCentre tries the direction from f to the centre of b, and reports whether the gap along that will do.
func (w *meshCollider) separateByCentre(f *facet, b *piece, near float64) bool {
	centre := b.centre()
	on, _ := f.nearest(centre)
	distance := centre.Sub(on).Len()
	if distance-b.inner <= near {
		return false
	}
	normal := centre.Sub(on).Scale(1 / distance)
	gap := b.level(normal) - on.Dot(normal)
	if !w.isFarEnough(gap, centreShare*(distance-b.inner), near) {
		return false
	}
	if gap > f.over {
		f.found.normal, f.found.gap = normal, gap
	}
	return true
}
