package geometry

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// A rank is the [ordered] distance of a node's child, with the child's slot in place of the two lowest
// bits. Ranks sort without a branch, and it is wrongly guessed branches that a traversal spends its time on.
const missed = math.MaxInt64

func rank(distance int64, slot int) int64 { return distance&^3 | int64(slot) }

// lastRank returns the highest rank that is within limit.
func lastRank(limit float64) int64 { return min(ordered(math.Abs(limit))|3, missed-1) }

// sortRanks is a sorting network.
func sortRanks(r *[4]int64) {
	a, b, c, d := min(r[0], r[1]), max(r[0], r[1]), min(r[2], r[3]), max(r[2], r[3])
	low, high := max(a, c), min(b, d)
	r[0], r[1], r[2], r[3] = min(a, c), min(low, high), max(low, high), max(b, d)
}

// visitLeaf offers a leaf's items to visit, and returns the new limit.
func (t *Tree) visitLeaf(l link, limit float64, visit func(int32, float64) float64) float64 {
	for _, item := range t.leaf(l) {
		if limit = visit(item, limit); limit < 0 {
			break
		}
	}
	return limit
}

// Cast sweeps a box of half-extents half (zero for a ray) along origin + s·direction for s from 0
// to limit, and offers visit each item that it may meet, nearer subtrees first. visit is given the
// limit so far and returns the new one: the same, a smaller one after a hit, or a negative one to stop.
// The direction may have any length, even none.
func (t *Tree) Cast(origin, direction, half geom.Vec3, limit float64, visit func(item int32, limit float64) float64) {
	if limit >= 0 {
		slack := t.slack(origin.Abs().Add(half))
		var s sweep
		s.x.set(origin.X-t.centre.X, direction.X, half.X+slack)
		s.y.set(origin.Y-t.centre.Y, direction.Y, half.Y+slack)
		s.z.set(origin.Z-t.centre.Z, direction.Z, half.Z+slack)
		t.cast(&t.nodes[0], &s, limit, visit)
	}
}

func (t *Tree) cast(n *node, s *sweep, limit float64, visit func(int32, float64) float64) float64 {
	var ranks [4]int64
	s.rank(n, &ranks)
	for _, r := range &ranks {
		if limit < 0 || r > lastRank(limit) {
			break
		}
		if child := n.child[r&3]; child > 0 {
			limit = t.cast(&t.nodes[child], s, limit, visit)
		} else if child < 0 {
			limit = t.visitLeaf(child, limit, visit)
		}
	}
	return limit
}

// sweep is a box moving in a straight line.
type sweep struct{ x, y, z slab }

// rank orders n's children by when the box meets them.
func (s *sweep) rank(n *node, ranks *[4]int64) {
	nearX, farX := &n.bounds[0][s.x.side&1], &n.bounds[0][^s.x.side&1]
	nearY, farY := &n.bounds[1][s.y.side&1], &n.bounds[1][^s.y.side&1]
	nearZ, farZ := &n.bounds[2][s.z.side&1], &n.bounds[2][^s.z.side&1]
	for i := range 4 {
		enter := max(0, s.x.enter(nearX[i]), s.y.enter(nearY[i]), s.z.enter(nearZ[i]))
		r := rank(enter, i)
		if enter > min(s.x.leave(farX[i]), s.y.leave(farY[i]), s.z.leave(farZ[i])) {
			r = missed
		}
		ranks[i] = r
	}
	sortRanks(ranks)
}

// slab finds when a swept box crosses planes that lie square to one axis.
type slab struct {
	front, back float64 // where the box's leading and trailing faces start
	inverse     float64 // of the direction
	side        uint64  // of a node's bounds that is met first
}

func (s *slab) set(origin, direction, half float64) {
	// The nudge keeps the inverse finite, since 0·∞ is NaN.
	s.side = math.Float64bits(direction) >> 63
	sign := [2]float64{1, -1}[s.side]
	s.front, s.back, s.inverse = origin+float64(sign*half), origin-float64(sign*half), 1/(direction+float64(sign*1e-200))
}

func (s *slab) enter(plane float32) int64 { return ordered((float64(plane) - s.front) * s.inverse) }
func (s *slab) leave(plane float32) int64 { return ordered((float64(plane) - s.back) * s.inverse) }

// Nearest offers visit each item that may lie within limit of point, nearer subtrees first.
// visit returns the new limit, as in [Tree.Cast]. Limits are distances, not their squares.
func (t *Tree) Nearest(point geom.Vec3, limit float64, visit func(item int32, limit float64) float64) {
	if limit >= 0 {
		t.nearest(&t.nodes[0], point.Sub(t.centre), t.slack(point), limit, visit)
	}
}

func (t *Tree) nearest(n *node, point geom.Vec3, slack, limit float64, visit func(int32, float64) float64) float64 {
	var ranks [4]int64
	for i := range 4 {
		gap := geom.Vec3{X: outside(point.X, &n.bounds[0], i), Y: outside(point.Y, &n.bounds[1], i), Z: outside(point.Z, &n.bounds[2], i)}
		ranks[i] = rank(ordered(math.Abs(gap.LenSq())), i)
	}
	sortRanks(&ranks)
	for _, r := range &ranks {
		if limit < 0 || r > lastRank((limit+slack)*(limit+slack)) {
			break
		}
		if child := n.child[r&3]; child > 0 {
			limit = t.nearest(&t.nodes[child], point, slack, limit, visit)
		} else if child < 0 {
			limit = t.visitLeaf(child, limit, visit)
		}
	}
	return limit
}

// outside returns how far x is from the bounds of child i on one axis.
func outside(x float64, bounds *[2][4]float32, i int) float64 {
	return math.Float64frombits(uint64(max(0, ordered(float64(bounds[0][i])-x), ordered(x-float64(bounds[1][i])))))
}
