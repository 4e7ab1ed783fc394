package collide

import (
	"math"
	"slices"
)

// emit appends the manifold of points, which it may reorder, to the results.
func (s *Scratch) emit(normal vec, points []Point) {
	if len(points) == 0 {
		return
	}
	s.manifolds = append(s.manifolds, Manifold{Normal: normal})
	m := &s.manifolds[len(s.manifolds)-1]
	if len(points) == 1 {
		m.Count, m.Points[0] = 1, points[0]
		return
	}
	m.spread(points, s.flush)
	if m.Count == len(points) {
		return
	}
	// The points of one face lie in a plane, and its corners guard them all. Those of several
	// pieces need not: the legs of a table must not give way to its wider top that is not touching.
	touching := max(m.Points[0].Gap, 0) + s.slop
	switch sagging := m.sagging(points, float64(sagSlop*s.slop)); {
	case sagging > touching:
		s.note(sagging)
	case slices.ContainsFunc(m.Points[:m.Count], func(p Point) bool { return p.Gap > touching }):
		*m = Manifold{Normal: normal}
		m.spread(slices.DeleteFunc(points, func(p Point) bool { return p.Gap > touching }), s.flush)
		s.note(touching)
	}
}

// spread fills m with up to four of points: the deepest, and those that enclose the most with it.
// Of points that are as deep to within flush it starts from the farthest in a fixed direction, so
// that rounding does not change the choice from call to call.
func (m *Manifold) spread(points []Point, flush float64) {
	deepest := 0
	for i := range points {
		if points[i].Gap < points[deepest].Gap {
			deepest = i
		}
	}
	n := m.Normal
	bearing := vec{X: 0.83, Y: 0.47, Z: 0.29}.Reject(n) // along no edge or diagonal of a box that is square to the axes
	first, most := deepest, points[deepest].OnB.Dot(bearing)+flush
	for i := range points {
		if along := points[i].OnB.Dot(bearing); along > most && points[i].Gap <= points[deepest].Gap+flush {
			first, most = i, along
		}
	}
	m.add(&points[first])
	a := points[first].OnB

	second, lengthSq := remotest(points, a, n)
	if lengthSq <= flush*flush {
		return
	}
	m.add(&points[second])
	b := points[second].OnB

	// Heights are measured from the line a b, times its length.
	left, thin := n.Cross(b.Sub(a)), float64(flush*math.Sqrt(lengthSq))
	third, height := highest(points, a, left)
	fourth, depth := highest(points, a, left.Neg())
	if depth > height {
		third, fourth, height, depth, n = fourth, third, depth, height, n.Neg()
	}
	if height <= thin {
		if end, sq := remotest(points, b, n); math.Sqrt(sq) > math.Sqrt(lengthSq)+flush {
			m.add(&points[end]) // the deepest is in the middle of a line
		}
		return
	}
	m.add(&points[third])
	c := points[third].OnB
	if len(points) > 4 || depth <= thin {
		for _, edge := range [2][2]vec{{b, c}, {c, a}} {
			if i, beyond := highest(points, edge[0], edge[1].Sub(edge[0]).Cross(n)); beyond > depth {
				fourth, depth = i, beyond
			}
		}
	}
	if depth > thin {
		m.add(&points[fourth])
	}
}

func (m *Manifold) add(p *Point) {
	m.Points[m.Count] = *p
	m.Count++
}

// remotest returns the point that is farthest from origin as seen along n, and the square of the distance.
func remotest(points []Point, origin, n vec) (best int, most float64) {
	for i := range points {
		if sq := points[i].OnB.Sub(origin).Reject(n).LenSq(); sq > most {
			best, most = i, sq
		}
	}
	return best, most
}

// highest returns the point that is farthest from origin along d, and how far that is times d's length.
func highest(points []Point, origin, d vec) (best int, most float64) {
	for i := range points {
		if along := points[i].OnB.Sub(origin).Dot(d); along > most {
			best, most = i, along
		}
	}
	return best, most
}

// sagging returns the least gap among the points that lie more than sag below the plane through
// the gaps of m's first three, or +Inf.
func (m *Manifold) sagging(points []Point, sag float64) float64 {
	first, least := &m.Points[0], math.Inf(1)
	var slope vec
	if m.Count > 1 {
		u := m.Points[1].OnB.Sub(first.OnB).Reject(m.Normal)
		slope = u.Scale((m.Points[1].Gap - first.Gap) / u.LenSq())
		if m.Count > 2 {
			arm, v := m.Points[2].OnB.Sub(first.OnB), m.Normal.Cross(u)
			if across := arm.Dot(v); math.Abs(across) > crackShare*u.LenSq() {
				slope = slope.AddScaled(v, (m.Points[2].Gap-first.Gap-slope.Dot(arm))/across)
			}
		}
	}
	for i := range points {
		p := &points[i]
		if p.Gap < least && p.Gap < first.Gap+slope.Dot(p.OnB.Sub(first.OnB))-sag && !slices.Contains(m.Points[:m.Count], *p) {
			least = p.Gap
		}
	}
	return least
}

// merge joins the manifolds whose normals agree.
func (s *Scratch) merge() {
	s.unmerged, s.manifolds = s.manifolds, s.unmerged[:0]
	for i := range s.unmerged {
		leader := &s.unmerged[i]
		if leader.Count == 0 {
			continue
		}
		s.points = s.points[:0]
		for j := i; j < len(s.unmerged); j++ {
			if m := &s.unmerged[j]; m.Normal.Dot(leader.Normal) >= agreeCos {
				s.points = append(s.points, m.Points[:m.Count]...)
				m.Count = 0
			}
		}
		s.emit(leader.Normal, s.points)
	}
}

// rank puts the deepest manifolds first, and keeps no more than maxManifolds.
func (s *Scratch) rank() {
	all := s.manifolds
	for i := range min(len(all)-1, maxManifolds+1) {
		best := i
		for j := i + 1; j < len(all); j++ {
			if all[j].Points[0].Gap < all[best].Points[0].Gap {
				best = j
			}
		}
		if best != i {
			all[i], all[best] = all[best], all[i]
		}
	}
	if len(all) > maxManifolds {
		s.note(all[maxManifolds].Points[0].Gap - s.flush)
		s.manifolds = all[:maxManifolds]
	}
}
