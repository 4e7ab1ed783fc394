package collide

import (
	"math"
	"slices"
)

// addManifold reduces points, which it may reorder, to a manifold and appends that to the results.
func (s *Scratch) addManifold(normal vec, points []Point) {
	if len(points) == 0 {
		return
	}
	m := extend(&s.manifolds)
	*m = Manifold{}
	m.Normal = normal
	if len(points) == 1 {
		m.add(&points[0])
		return
	}
	// Where the shapes turn, points close at different rates. They are compared as they will be when the first one touches.
	t := s.firstBinding(normal, points)
	s.advanceGaps(normal, points, t)
	s.spread.set(normal, points, s.flush)
	if s.patch.ofHull && len(points) > len(m.Points) {
		s.reduceHullManifold(m, points, t)
		return
	}
	s.choosePoints(m, points)
	s.advanceGaps(normal, m.Points[:m.Count], -t)
}

// addOutline is [Scratch.addManifold] for the corners of a convex polygon, in order, if they all fit and are plainly apart. It reports whether they did.
func (s *Scratch) addOutline(normal vec, points []Point) bool {
	n := len(points)
	if n < 2 || n > len(Manifold{}.Points) {
		return false
	}
	first, bearing, before, isClose := 0, askew(), &points[n-1], int32(0)
	least := math.Inf(1)
	for i := range points {
		p := &points[i]
		isClose |= signBit(p.OnB.Sub(before.OnB).LenSq() - float64(s.slop*s.slop))
		least, before = min(least, p.Gap), p
	}
	if isClose != 0 || least > s.margin {
		return false
	}
	// As in [spread.chooseWidest], rounding must not choose the first point, and the second is across from it.
	most := math.Inf(-1)
	for i := range points {
		if along := points[i].OnB.Dot(bearing); points[i].Gap <= least+s.flush && along > most+s.flush {
			first, most = i, along
		}
	}
	m := extend(&s.manifolds)
	m.Normal, m.Count = normal, 0
	for _, step := range outlineOrders[n] {
		m.add(&points[(first+int(step))%n])
	}
	clear(m.Points[n:])
	return true
}

var outlineOrders = [...][]uint8{2: {0, 1}, 3: {0, 1, 2}, 4: {0, 2, 1, 3}}

// gapClosed returns how much of p's gap the pass will close.
func (s *Scratch) gapClosed(normal vec, p *Point) float64 {
	return -normal.Dot(s.shift.Add(s.turnB.Cross(p.OnB)).Sub(s.turnA.Cross(p.OnA)))
}

// firstBinding returns the share of the pass after which the first of points touches, or 0 if that makes no difference
// to their order.
func (s *Scratch) firstBinding(normal vec, points []Point) float64 {
	if s.turnA == (vec{}) && s.turnB == (vec{}) {
		return 0
	}
	first := 1.0
	for i := range points {
		p := &points[i]
		if p.Gap <= s.margin {
			return 0
		}
		if rate := s.gapClosed(normal, p); p.Gap < first*rate {
			first = p.Gap / rate
		}
	}
	return first
}

// advanceGaps moves the gaps of points on by the share t of the pass.
func (s *Scratch) advanceGaps(normal vec, points []Point, t float64) {
	if t == 0 {
		return
	}
	for i := range points {
		points[i].Gap -= float64(t * s.gapClosed(normal, &points[i]))
	}
}

// choosePoints fills m with the points that best stand for them all. s.spread has them already.
func (s *Scratch) choosePoints(m *Manifold, points []Point) {
	all := &s.spread
	all.chooseWidest()
	if all.count < len(points) {
		// The points of one face lie in a plane, and constraining its corners keeps them all out. Those of several
		// pieces need not: the legs of a table must not give way to its wider top that is not touching.
		touching := max(all.first().gap, 0) + s.slop
		switch sagging := all.sagging(float64(sagSlop * s.slop)); {
		case sagging > touching:
			s.limitClearanceAcross(sagging+s.give, m.Normal, s.heading)
		case slices.ContainsFunc(all.chosen[:all.count], func(i int) bool { return points[i].Gap > touching }):
			points = slices.DeleteFunc(points, func(p Point) bool { return p.Gap > touching })
			all.set(m.Normal, points, s.flush)
			all.chooseWidest()
			s.limitClearanceAcross(touching+s.give, m.Normal, s.heading)
		}
	}
	all.fill(m, points)
}

// askew returns a direction along no edge or diagonal of a box that is square to the axes.
func askew() vec { return vec{X: 0.83, Y: 0.47, Z: 0.29} }

func (m *Manifold) add(p *Point) {
	q := &m.Points[m.Count]
	q.OnA, q.OnB, q.Gap = p.OnA, p.OnB, p.Gap
	m.Count++
}

// mergeManifolds joins the manifolds whose normals agree, and that are in the same regions.
func (s *Scratch) mergeManifolds() {
	s.unmerged, s.manifolds = s.manifolds, s.unmerged[:0]
	for i := range s.unmerged {
		leader := &s.unmerged[i]
		if leader.Count == 0 {
			continue
		}
		if len(s.manifolds) >= mostPlanes { // so many normals differ that the rest are left to rankManifolds as they are
			rest := slices.DeleteFunc(s.unmerged[i:], func(m Manifold) bool { return m.Count == 0 })
			s.manifolds = append(s.manifolds, rest...)
			return
		}
		s.points = s.points[:0]
		deepest, first := leader, len(s.manifolds)
		for j := i; j < len(s.unmerged); j++ {
			if m := &s.unmerged[j]; m.Count > 0 && m.Normal.Dot(leader.Normal) >= agreeCos && s.shareRegions(m, leader) {
				s.points = append(s.points, m.Points[:m.Count]...)
				m.Count = 0
				if m.Points[0].Gap < deepest.Points[0].Gap {
					deepest = m
				}
			}
		}
		s.addManifold(leader.Normal, s.points)
		s.sites = deepest.Sites
		s.label(first)
	}
}

// bindingTime returns about how many passes it will be until a manifold touches.
func (s *Scratch) bindingTime(m *Manifold) float64 {
	return m.Points[0].Gap / (s.margin + max(-m.Normal.Dot(s.shift), 0))
}

// rankManifolds puts the deepest manifolds first, and keeps the maxManifolds that will touch soonest.
func (s *Scratch) rankManifolds() {
	if len(s.manifolds) > maxManifolds {
		bringForward(s.manifolds, maxManifolds, s.bindingTime)
		for i := maxManifolds; i < len(s.manifolds); i++ {
			s.limitClearance(s.manifolds[i].Points[0].Gap - s.flush)
		}
		s.manifolds = s.manifolds[:maxManifolds]
	}
	bringForward(s.manifolds, len(s.manifolds)-1, func(m *Manifold) float64 { return m.Points[0].Gap })
}

// bringForward puts the count manifolds with the least keys first, in order.
func bringForward(all []Manifold, count int, key func(*Manifold) float64) {
	for i := range count {
		best := i
		for j := i + 1; j < len(all); j++ {
			if key(&all[j]) < key(&all[best]) {
				best = j
			}
		}
		if best != i {
			all[i], all[best] = all[best], all[i]
		}
	}
}
