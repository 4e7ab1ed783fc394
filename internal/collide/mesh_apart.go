package collide

// Most triangles near a mover are not touched, and need only a lower bound on their gap. Neighbours mostly
// share their nearest edge, so a plane that parts the mover from one of them is tried on the others before GJK is.

// A guard is a plane that has all of the mover above it, and a facet gap below it.
type guard struct {
	normal     vec
	level, gap float64
}

// staysClear reports whether b can touch no facet in the pass, and if so lowers the clearance to their distance.
func (s *Scratch) staysClear(b *piece, now *instant) bool {
	g, w, centre := &s.motion, &s.onMesh, b.centre()
	within, least := s.contactDistance(), s.clearance
	mayTouch := func(found *separation) bool {
		return found.gap <= within || found.gap <= g.travel && found.gap <= g.closing(now, found.normal)
	}
	w.measureAll(b, centre)
	// The gap from a face that b is over is exact, and may rule out the rest.
	for i := range w.facets {
		f := &w.facets[i]
		if f.over < least && f.covers(centre, 0) && f.covers(b.lowest(f.normal), 0) {
			if mayTouch(&f.found) {
				return false
			}
			least = f.over
		}
	}
	w.guards = w.guards[:0]
	clearance := s.clearance
	for i := range w.facets {
		f := &w.facets[i]
		if s.clearance = least; f.over < least-s.flush || mayTouch(&f.found) {
			s.separateFacet(f, b, max(within, g.travel))
			if mayTouch(&f.found) {
				s.clearance = clearance
				return false
			}
		}
		least = min(least, f.found.gap)
	}
	s.clearance = least
	return true
}

// separateFacet finds the separation of b from a facet that has been measured. A gap above near may be only a lower bound.
func (s *Scratch) separateFacet(f *facet, b *piece, near float64) {
	w := &s.onMesh
	for i := range w.guards {
		g := &w.guards[i]
		if gap := g.level - f.top(g.normal); s.isFarEnough(gap, g.gap, near) {
			if gap > f.over {
				f.found.normal, f.found.gap = g.normal, gap
			}
			return
		}
	}
	if b.kind == ball || useCentre > 0 {
		centre := b.centre()
		on, _ := f.nearest(centre)
		way := centre.Sub(on)
		if distance := way.Len(); distance-b.inner > near {
			normal := way.Scale(1 / distance)
			if gap := b.level(normal) - on.Dot(normal); s.isFarEnough(gap, (distance-b.inner)*useCentre, near) {
				f.found.normal, f.found.gap = normal, gap
				w.guards = append(w.guards, guard{normal, on.Dot(normal) + gap, gap})
				return
			}
		}
	}
	var a piece
	a.setTriangle(&f.corners)
	s.followTriangle(&f.found, &a, b, near)
	if found := &f.found; found.gap > near {
		w.guards = append(w.guards, guard{found.normal, f.top(found.normal) + found.gap, found.gap})
	}
}

const useCentre = 0.3
