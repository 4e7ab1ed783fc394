package geometry

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// rank returns the [ordered] distance of a node's child, with the child's slot in place of the two lowest bits.
func rank(distance int64, slot int) int64 { return distance&^3 | int64(slot) }

// lastRank returns the highest rank that is within limit.
func lastRank(limit float64) int64 { return min(ordered(math.Abs(limit))|3, math.MaxInt64-1) }

// sortRanks is a sorting network.
func sortRanks(r *[4]int64) {
	a, b, c, d := min(r[0], r[1]), max(r[0], r[1]), min(r[2], r[3]), max(r[2], r[3])
	low, high := max(a, c), min(b, d)
	r[0], r[1], r[2], r[3] = min(a, c), min(low, high), max(low, high), max(b, d)
}

// visitLeaf offers a leaf's items to visit, and returns the new limit.
func (t *BVH) visitLeaf(l link, limit float64, visit func(int32, float64) float64) float64 {
	for _, item := range t.leaf(l) {
		limit = visit(item, limit)
		if limit < 0 {
			break
		}
	}
	return limit
}

// Nearest offers visit each item that may lie within limit of point, nearer subtrees first.
// visit returns the new limit, as in [BVH.Cast]. Limits are distances, not their squares.
func (t *BVH) Nearest(point geom.Vec3, limit float64, visit func(item int32, limit float64) float64) {
	if limit >= 0 {
		t.nearest(&t.nodes[0], point.Sub(t.centre), t.slack(point), limit, visit)
	}
}

func (t *BVH) nearest(n *node, point geom.Vec3, slack, limit float64, visit func(int32, float64) float64) float64 {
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
