package collide

import (
	"math"
	"slices"
)

// reduceHullManifold fills m, the last manifold, from more than four vertices of a hull, whose gaps have been advanced
// by the share t of the pass. If it rests on several faces, or on one that it would tip off four corners of, it gets a second
// manifold.
func (s *Scratch) reduceHullManifold(m *Manifold, points []Point, t float64) {
	all, normal, flatGap := &s.spread, m.Normal, float64(levelSlop*s.slop)
	s.chooseHullPoints(m, points, t)
	if s.motion.travel <= s.margin && m.Points[0].Gap > -restingMargins*s.margin &&
		(all.sagging(s.flush) < s.slop || all.leastLeft(math.Inf(-1)) <= max(all.first().gap, 0)+flatGap && !m.bears(s.centre, s.isSwapped)) {
		rest := points[:0]
		for i := range points {
			if !all.repeatsChosen(&all.points[i]) {
				rest = append(rest, points[i])
			}
		}
		m = extend(&s.manifolds)
		*m = Manifold{Normal: normal}
		all.set(normal, rest, s.flush)
		s.chooseHullPoints(m, rest, t)
	}
	s.limitClearanceAcross(all.leastLeft(flatGap)-s.slop+s.give, normal, s.heading)
}

// bears reports whether B's centre of mass, at an arm from its origin, is over the polygon of m's points. B is A in m if they are swapped.
func (m *Manifold) bears(arm vec, isSwapped bool) bool {
	var corners [len(m.Points)]vec
	for i := range m.Count {
		if corners[i] = m.Points[i].OnB.Sub(arm); isSwapped {
			corners[i] = m.Points[i].OnA.Sub(arm)
		}
	}
	// It is outside if, seen from it, all the corners are to one side of one of them.
	return !slices.ContainsFunc(corners[:m.Count], func(p vec) bool {
		return !slices.ContainsFunc(corners[:m.Count], func(q vec) bool { return p.Cross(q).Dot(m.Normal) < 0 })
	})
}

// chooseHullPoints fills m with the widest points of a hull that lies flat, and otherwise with its lowest.
func (s *Scratch) chooseHullPoints(m *Manifold, points []Point, t float64) {
	all := &s.spread
	isFlat := all.chooseWidestUpTo(max(all.points[all.deepest].gap, 0) + float64(levelSlop*s.slop))
	all.fill(m, points)
	if !isFlat && (m.Count < 3 || !m.bears(s.centre, s.isSwapped)) {
		m.Count = 0
		clear(m.Points[:])
		all.chooseLowest(s.turnB.Sub(s.turnA).Cross(m.Normal))
		all.fill(m, points)
	}
	s.advanceGaps(m.Normal, m.Points[:m.Count], -t)
}
