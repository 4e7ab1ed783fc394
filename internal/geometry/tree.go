package geometry

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// Tree is a bounding volume hierarchy over numbered items, four children to a node.
// Its traversals allocate nothing. They miss no item, and may offer some that are a near miss.
type Tree struct {
	nodes  []node
	items  []int32   // in leaf order
	centre geom.Vec3 // node bounds count from here, so that float32 serves far from the origin
	scale  float64   // the largest coordinate of any item
}

// node holds the bounds of its children, rounded outwards. A missing child's are inside out.
type node struct {
	bounds [2][3][4]float32 // low and high; axis; child
	child  [4]link
}

// link is the index of a node or, if negative, a leaf: a run of Tree.items.
type link int32

const (
	leafBits = 2
	maxLeaf  = 1 << leafBits

	// MaxItems is the most triangles or parts that one shape can hold.
	MaxItems = 1 << 28

	// Nodes deeper than sahDepth are cut into equal quarters, so at most 14 levels follow.
	sahDepth  = 18
	maxDepth  = sahDepth + 14
	stackSize = 3*maxDepth + 4
)

func leafLink(first, count int) link { return ^link(first<<leafBits | (count - 1)) }

func (t *Tree) leaf(l link) []int32 {
	first := ^l >> leafBits
	return t.items[first : first+^l&(maxLeaf-1)+1]
}

// pending is a subtree yet to be visited, and how near it comes.
type pending struct {
	distance float64
	link     link
}

// pushSorted puts p on the stack, keeping stack[base:top+1] ordered with the nearest on top.
func pushSorted(stack *[stackSize]pending, base, top int, p pending) {
	for ; top > base && stack[top-1].distance < p.distance; top-- {
		stack[top] = stack[top-1]
	}
	stack[top] = p
}

// slack bounds the rounding error of a traversal whose coordinates are no larger than those of v.
func (t *Tree) slack(v geom.Vec3) float64 { return float64(0x1p-48 * (t.scale + largest(v))) }

// largest returns the largest magnitude among v's coordinates.
func largest(v geom.Vec3) float64 { return max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)) }

// Overlap appends to found the items whose bounds may touch the box from lo to hi.
func (t *Tree) Overlap(lo, hi geom.Vec3, found []int32) []int32 {
	// Subtraction and conversion both keep order, so boxes that touched still do.
	lo, hi = lo.Sub(t.centre), hi.Sub(t.centre)
	loX, loY, loZ := float32(lo.X), float32(lo.Y), float32(lo.Z)
	hiX, hiY, hiZ := float32(hi.X), float32(hi.Y), float32(hi.Z)
	var stack [stackSize]link
	for top := 1; top > 0; {
		top--
		n := &t.nodes[stack[top]]
		l, h := &n.bounds[0], &n.bounds[1]
		for i := range 4 {
			if l[0][i] <= hiX && h[0][i] >= loX && l[2][i] <= hiZ && h[2][i] >= loZ && l[1][i] <= hiY && h[1][i] >= loY {
				if c := n.child[i]; c < 0 {
					found = append(found, t.leaf(c)...)
				} else if c > 0 {
					stack[top] = c
					top++
				}
			}
		}
	}
	return found
}

// Cast sweeps a box of half-extents half (zero for a ray) along origin + s·direction for s from 0
// to limit, and offers visit each item that it may meet, nearer leaves first. visit is given the
// limit so far and returns the new one: the same, a smaller one after a hit, or a negative one to stop.
// The direction may have any length, even none.
func (t *Tree) Cast(origin, direction, half geom.Vec3, limit float64, visit func(item int32, limit float64) float64) {
	slack := t.slack(origin.Abs().Add(half))
	origin = origin.Sub(t.centre)
	x := newSlab(origin.X, direction.X, half.X+slack)
	y := newSlab(origin.Y, direction.Y, half.Y+slack)
	z := newSlab(origin.Z, direction.Z, half.Z+slack)

	var stack [stackSize]pending
	for top := 1; top > 0; {
		top--
		next := stack[top]
		if next.distance > limit {
			continue
		}
		if next.link < 0 {
			for _, item := range t.leaf(next.link) {
				if limit = visit(item, limit); limit < 0 {
					return
				}
			}
			continue
		}
		n, base := &t.nodes[next.link], top
		nearX, farX := &n.bounds[x.side&1][0], &n.bounds[^x.side&1][0]
		nearY, farY := &n.bounds[y.side&1][1], &n.bounds[^y.side&1][1]
		nearZ, farZ := &n.bounds[z.side&1][2], &n.bounds[^z.side&1][2]
		for i := range 4 {
			enter := max(0, x.enter(nearX[i]), y.enter(nearY[i]), z.enter(nearZ[i]))
			leave := min(ordered(math.Abs(limit)), x.leave(farX[i]), y.leave(farY[i]), z.leave(farZ[i]))
			if enter <= leave && n.child[i] != 0 {
				pushSorted(&stack, base, top, pending{math.Float64frombits(uint64(enter)), n.child[i]})
				top++
			}
		}
	}
}

// slab finds when a swept box crosses planes that lie square to one axis.
type slab struct {
	front, back float64 // where the box's leading and trailing faces start
	inverse     float64 // of the direction
	side        uint    // of a node's bounds that is met first
}

func newSlab(origin, direction, half float64) slab {
	switch {
	case math.Abs(direction) < 1e-200:
		return slab{origin + half, origin - half, 1e200, 0} // finite, since 0·∞ is NaN
	case direction < 0:
		return slab{origin - half, origin + half, 1 / direction, 1}
	}
	return slab{origin + half, origin - half, 1 / direction, 0}
}

func (s slab) enter(plane float32) int64 { return ordered((float64(plane) - s.front) * s.inverse) }
func (s slab) leave(plane float32) int64 { return ordered((float64(plane) - s.back) * s.inverse) }

// ordered returns an integer that sorts as x does if x is positive, and is negative if x is.
// The minimum of integers takes one instruction and no branch; that of floats has NaN to mind.
func ordered(x float64) int64 { return int64(math.Float64bits(x)) }

// Nearest offers visit each item that may lie within limit of point, nearer leaves first.
// visit returns the new limit, as in [Tree.Cast]. Limits are distances, not their squares.
func (t *Tree) Nearest(point geom.Vec3, limit float64, visit func(item int32, limit float64) float64) {
	slack := t.slack(point)
	point = point.Sub(t.centre)

	var stack [stackSize]pending
	for top := 1; top > 0 && limit >= 0; {
		top--
		next, reachSq := stack[top], (limit+slack)*(limit+slack)
		if next.distance > reachSq {
			continue
		}
		if next.link < 0 {
			for _, item := range t.leaf(next.link) {
				if limit = visit(item, limit); limit < 0 {
					return
				}
			}
			continue
		}
		n, base := &t.nodes[next.link], top
		lo, hi := &n.bounds[0], &n.bounds[1]
		for i := range 4 {
			gap := geom.Vec3{
				X: outside(point.X, lo[0][i], hi[0][i]),
				Y: outside(point.Y, lo[1][i], hi[1][i]),
				Z: outside(point.Z, lo[2][i], hi[2][i]),
			}
			if sq := gap.LenSq(); sq <= reachSq && n.child[i] != 0 {
				pushSorted(&stack, base, top, pending{sq, n.child[i]})
				top++
			}
		}
	}
}

// outside returns how far x is from the interval [lo, hi].
func outside(x float64, lo, hi float32) float64 {
	return math.Float64frombits(uint64(max(0, ordered(float64(lo)-x), ordered(x-float64(hi)))))
}
