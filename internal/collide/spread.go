package collide

import (
	"math"
	"slices"
)

// A spread is some contact points as they are seen along their normal, and the few of them that are chosen for a manifold.
type spread struct {
	points  []flatPoint
	x, y    vec // the axes. The first is a fixed bearing, so that rounding does not change a choice from call to call
	flush   float64
	deepest int
	highest float64 // of the gaps

	chosen [len(Manifold{}.Points)]int
	count  int

	low    []flatPoint // work space: some of the points
	places []int       // and their indices
}

type flatPoint struct {
	planar
	gap float64
}

// planar is a point or a direction in the plane of a spread.
type planar struct{ x, y float64 }

func (a planar) sub(b planar) planar    { return planar{a.x - b.x, a.y - b.y} }
func (a planar) scale(k float64) planar { return planar{float64(a.x * k), float64(a.y * k)} }
func (a planar) dot(b planar) float64   { return float64(a.x*b.x) + float64(a.y*b.y) }
func (a planar) length() float64        { return math.Sqrt(a.dot(a)) }
func (a planar) left() planar           { return planar{-a.y, a.x} }
func (s *spread) first() *flatPoint     { return &s.points[s.chosen[0]] }
func (s *spread) project(v vec) planar  { return planar{v.Dot(s.x), v.Dot(s.y)} }

// set takes some points, of which there is at least one. Gaps within flush of each other count as equal.
func (s *spread) set(normal vec, points []Point, flush float64) {
	bearing := askew().Reject(normal)
	if sq := bearing.LenSq(); sq > skewSinSq {
		s.x = bearing.Scale(1 / math.Sqrt(sq))
	} else {
		s.x, _ = normal.Basis()
	}
	s.y, s.flush = normal.Cross(s.x), flush
	s.points = slices.Grow(s.points[:0], len(points))[:len(points)]
	deepest, least, most := 0, points[0].Gap, points[0].Gap
	for i := range points {
		from, to := &points[i], &s.points[i]
		to.planar, to.gap = s.project(from.OnB.Sub(points[0].OnB)), from.Gap
		if from.Gap < least {
			deepest, least = i, from.Gap
		}
		if from.Gap > most {
			most = from.Gap
		}
	}
	s.deepest, s.highest = deepest, most
}

func (s *spread) choose(i int) {
	s.chosen[s.count] = i
	s.count++
}

// fill adds the chosen ones of the points that s was set from to m.
func (s *spread) fill(m *Manifold, points []Point) {
	for _, i := range s.chosen[:s.count] {
		m.add(&points[i])
	}
}

// chooseWidest chooses the deepest point, and those that enclose the most with it. Of points that are as deep, it starts from the farthest along the bearing.
func (s *spread) chooseWidest() {
	first, level := s.deepest, s.points[s.deepest].gap+s.flush
	most := s.points[first].x + s.flush
	for i := range s.points {
		if p := &s.points[i]; p.gap <= level && p.x > most {
			first, most = i, p.x
		}
	}
	s.count = 0
	s.choose(first)
	a := s.points[first].planar

	second, length := s.remotest(a)
	if length <= s.flush {
		return
	}
	s.choose(second)
	b := s.points[second].planar

	// Heights are measured from the line a b, times its length.
	left, thin, hand := b.sub(a).left(), float64(s.flush*length), 1.0
	third, height := s.farthest(a, left, hand)
	fourth, depth := s.farthest(a, left.scale(-1), hand)
	if depth > (1+tieBreak)*height {
		third, fourth, height, depth, hand = fourth, third, depth, height, -1
	}
	if height <= thin {
		if end, longer := s.remotest(b); longer > length+s.flush {
			s.choose(end) // the deepest is in the middle of a line
		}
		return
	}
	s.choose(third)
	c := s.points[third].planar
	if len(s.points) > len(s.chosen) || depth <= thin && len(s.points) > s.count {
		for _, edge := range [2][2]planar{{b, c}, {c, a}} {
			if i, beyond := s.farthest(edge[0], edge[1].sub(edge[0]).left().scale(-hand), hand); beyond > (1+tieBreak)*depth {
				fourth, depth = i, beyond
			}
		}
	}
	if depth > thin {
		s.choose(fourth)
	}
}

// chooseWidestUpTo is [spread.chooseWidest] among the points whose gaps are no more than level, and reports whether those are all.
// It chooses none if they are too few to stand on.
func (s *spread) chooseWidestUpTo(level float64) (areAll bool) {
	if s.highest <= level {
		s.chooseWidest()
		return true
	}
	all, deepest := s.points, s.deepest
	s.low, s.places, s.count = s.low[:0], s.places[:0], 0
	for i := range all {
		if i == deepest {
			s.deepest = len(s.low)
		}
		if all[i].gap <= level {
			s.low, s.places = append(s.low, all[i]), append(s.places, i)
		}
	}
	if len(s.low) >= 3 {
		s.points = s.low
		s.chooseWidest()
		for k, i := range s.chosen[:s.count] {
			s.chosen[k] = s.places[i]
		}
	}
	s.points, s.deepest = all, deepest
	return false
}

// remotest returns the point that is farthest from origin, and its distance.
func (s *spread) remotest(origin planar) (best int, distance float64) {
	most := int64(0)
	for i := range s.points {
		arm := s.points[i].sub(origin)
		if score := sign(float64(arm.x*arm.x) + float64((1+tieBreak)*arm.y*arm.y)); score > most {
			best, most = i, score
		}
	}
	if most == 0 {
		return 0, 0
	}
	return best, s.points[best].sub(origin).length()
}

// farthest returns the point that is farthest from origin along d, and how far that is times d's length, or 0 if none is that way.
// A tie goes to the left, or to the right if hand is −1.
func (s *spread) farthest(origin, d planar, hand float64) (best int, height float64) {
	skewed, most := d.sub(d.left().scale(-tieBreak*hand)), math.Inf(-1)
	for i := range s.points {
		arm := s.points[i].sub(origin)
		if along, score := arm.dot(d), arm.dot(skewed); score > most && along > 0 {
			best, most, height = i, score, along
		}
	}
	return best, height
}

// chooseLowest chooses the deepest point of a hull that is tilted, or is round underneath, and those that will touch next. The widest
// would let those between them sink in, and lifting each out again would keep the hull rocking for ever.
func (s *spread) chooseLowest(rolling vec) {
	s.count = 0
	s.choose(s.deepest)
	// The second is the first in the way that the hull is rolling, or else in any way. The others lie on either side of those two.
	way := s.project(rolling)
	if length := way.length(); length > 0 && s.chooseNext(planar{}, way.scale(1/length)) || s.chooseNext(planar{}, planar{}) {
		second := &s.points[s.chosen[1]]
		edge := second.sub(s.first().planar)
		per := 1 / edge.length()
		slope, left := edge.scale((max(second.gap, 0)-max(s.first().gap, 0))*per*per), edge.left().scale(per)
		s.chooseNext(slope, left)
		s.chooseNext(slope, left.scale(-1))
	}
}

// chooseNext chooses the point that comes down first as the hull tips a given way, or any way if that is zero. Its gaps have some slope already.
func (s *spread) chooseNext(slope, way planar) bool {
	first, isAnyWay := s.first(), way == planar{}
	// Contacts are soft, so points that overlap all bear weight, and count as level.
	// Adding flush to every height makes the fastest, and so the farthest, win among points that are level.
	base, best, soonest := max(first.gap, 0)-s.flush, -1, math.Inf(1)
	for i := range s.points {
		p := &s.points[i]
		arm := p.sub(first.planar)
		rate := arm.dot(way)
		if isAnyWay {
			rate = arm.length()
		}
		if when := (float64(0.5*(p.gap+math.Abs(p.gap))) - base - slope.dot(arm)) / rate; signBit(s.flush-rate)&signBit(when-soonest) != 0 {
			best, soonest = i, when
		}
	}
	if best >= 0 {
		s.choose(best)
	}
	return best >= 0
}

// sagging returns the least gap among the points that lie more than sag below the plane through the gaps of the first three chosen, or +Inf.
func (s *spread) sagging(sag float64) float64 {
	first, least := s.first(), math.Inf(1)
	var slope planar
	if s.count > 1 {
		second := &s.points[s.chosen[1]]
		u := second.sub(first.planar)
		slope = u.scale((second.gap - first.gap) / u.dot(u))
		if s.count > 2 {
			third := &s.points[s.chosen[2]]
			arm, v := third.sub(first.planar), u.left()
			if across := arm.dot(v); math.Abs(across) > crackShare*u.dot(u) {
				slope = slope.sub(v.scale((first.gap + slope.dot(arm) - third.gap) / across))
			}
		}
	}
	for i := range s.points {
		if p := &s.points[i]; p.gap < first.gap+slope.dot(p.sub(first.planar))-sag && p.gap < least && !s.repeatsChosen(p) {
			least = p.gap
		}
	}
	return least
}

// leastLeft returns the least gap, of more than a given one, among the points that are not chosen, or +Inf. Those that repeat a chosen one do not count.
func (s *spread) leastLeft(above float64) float64 {
	least := math.Inf(1)
	for i := range s.points {
		if p := &s.points[i]; p.gap > above && p.gap < least && !s.repeatsChosen(p) {
			least = p.gap
		}
	}
	return least
}

func (s *spread) repeatsChosen(p *flatPoint) bool {
	for _, i := range s.chosen[:s.count] {
		if s.points[i].planar == p.planar {
			return true
		}
	}
	return false
}
