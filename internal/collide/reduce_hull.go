package collide

import (
	"math"
	"slices"
)

// reduceHullManifold fills m, the last manifold, from more than four vertices of a hull, whose gaps have been advanced
// by the share t of the pass. If it rests on several faces, or on one that it would tip off four corners of, it gets a second
// manifold.
func (s *Scratch) reduceHullManifold(m *Manifold, points []Point, t float64) {
	normal := m.Normal
	s.chooseHullPoints(m, points)
	unguarded := m.sagging(points, s.flush) < s.slop
	points = slices.DeleteFunc(points, func(p Point) bool { return slices.Contains(m.Points[:m.Count], p) })
	level := max(m.Points[0].Gap, 0) + float64(levelSlop*s.slop)
	unguarded = unguarded || slices.ContainsFunc(points, func(p Point) bool { return p.Gap <= level }) && !m.bears(s.centre, s.isSwapped)
	s.advanceGaps(normal, m.Points[:m.Count], -t)
	if resting := s.motion.travel <= s.margin && m.Points[0].Gap > -restingMargins*s.margin; resting && unguarded {
		m = extend(&s.manifolds)
		*m = Manifold{Normal: normal}
		s.chooseHullPoints(m, points)
		points = slices.DeleteFunc(points, func(p Point) bool { return slices.Contains(m.Points[:m.Count], p) })
		s.advanceGaps(normal, m.Points[:m.Count], -t)
	}
	for i := range points {
		if points[i].Gap > float64(levelSlop*s.slop) {
			s.limitClearance(points[i].Gap - s.slop + s.give)
		}
	}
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

// chooseHullPoints takes the widest points of a hull that lies flat, and otherwise its lowest.
func (s *Scratch) chooseHullPoints(m *Manifold, points []Point) {
	m.reduceManifold(points, s.flush)
	level := max(m.Points[0].Gap, 0) + float64(levelSlop*s.slop)
	if slices.ContainsFunc(points, func(p Point) bool { return p.Gap > level }) {
		s.reduceToLowest(m, points)
	}
}

// reduceToLowest fills m with up to four vertices of a hull that is tilted, or is round underneath: the deepest, and
// those that will touch next. The widest four would let those between them sink in, and lifting each out again would
// keep the hull rocking for ever.
func (s *Scratch) reduceToLowest(m *Manifold, points []Point) {
	n, first := m.Normal, &points[0]
	for i := range points {
		if points[i].Gap < first.Gap {
			first = &points[i]
		}
	}
	*m = Manifold{Normal: n}
	m.add(first)
	arm := func(p *Point) vec { return p.OnB.Sub(first.OnB).Reject(n) }
	// Contacts are soft, so points that overlap all bear weight, and count as level.
	height := func(p *Point) float64 { return max(p.Gap, 0) - max(first.Gap, 0) }

	// next adds the point that comes down first, given how fast each does so and the slope that the gaps have already.
	// Adding flush to every height makes the fastest, and so the farthest, win among points that are level.
	next := func(slope vec, rate func(arm vec) float64) bool {
		var best *Point
		soonest := math.Inf(1)
		for i := range points {
			p := &points[i]
			if r := rate(arm(p)); r > s.flush {
				if when := (height(p) - slope.Dot(arm(p)) + s.flush) / r; when < soonest {
					best, soonest = p, when
				}
			}
		}
		if best != nil {
			m.add(best)
		}
		return best != nil
	}
	// The second is the first in the way that the hull is rolling, or else in any way. The others lie on either side of those two.
	rolling := s.turnB.Sub(s.turnA).Cross(n).Unit()
	if next(vec{}, rolling.Dot) || next(vec{}, vec.Len) {
		edge := arm(&m.Points[1])
		slope, left := edge.Scale(height(&m.Points[1])/edge.LenSq()), n.Cross(edge).Unit()
		next(slope, left.Dot)
		next(slope, left.Neg().Dot)
	}
}
