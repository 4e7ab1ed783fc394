package geometry

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// BVH is a bounding volume hierarchy of AABBs over numbered items, four children to a node.
// Its traversals allocate nothing. They miss no item, and may offer some that are a near miss.
type BVH struct {
	nodes  []node
	items  []int32   // in leaf order, with the capacity for a full leaf from any
	centre geom.Vec3 // node bounds count from here, so that float32 serves far from the origin
	scale  float64   // the largest coordinate of any item
}

// node holds the bounds of its children, rounded outwards. A missing child's are inside out.
// The assembly knows this layout, and that of a slab.
type node struct {
	bounds [3][2][4]float32 // axis; low and high; child
	child  [4]link
}

// link is the index of a node or, if negative, a leaf: a run of BVH.items.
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

func (t *BVH) leaf(l link) []int32 {
	first := ^l >> leafBits
	return t.items[first : first+^l&(maxLeaf-1)+1]
}

// slack bounds the rounding error of a traversal whose coordinates are no larger than those of v.
func (t *BVH) slack(v geom.Vec3) float64 { return float64(0x1p-48 * (t.scale + largest(v))) }

// largest returns the largest magnitude among v's coordinates.
func largest(v geom.Vec3) float64 {
	return math.Float64frombits(uint64(max(ordered(math.Abs(v.X)), ordered(math.Abs(v.Y)), ordered(math.Abs(v.Z)))))
}

// ordered returns an integer that sorts as x does if x is positive, and is negative if x is.
// The minimum of integers takes one instruction and no branch; that of floats has NaN to mind.
func ordered(x float64) int64 { return int64(math.Float64bits(x)) }

// Overlap appends to found the items whose bounds may touch the box from lo to hi.
func (t *BVH) Overlap(lo, hi geom.Vec3, found []int32) []int32 {
	// Subtraction and conversion both keep order, so boxes that touched still do.
	lo, hi = lo.Sub(t.centre), hi.Sub(t.centre)
	return t.overlapFastest(&[2][3]float32{{float32(lo.X), float32(lo.Y), float32(lo.Z)}, {float32(hi.X), float32(hi.Y), float32(hi.Z)}}, found)
}

// overlapGo has twins in AVX2 and NEON that find the same items in the same order.
func (t *BVH) overlapGo(box *[2][3]float32, found []int32) []int32 {
	loX, loY, loZ, hiX, hiY, hiZ := box[0][0], box[0][1], box[0][2], box[1][0], box[1][1], box[1][2]
	var stack [stackSize]link
	for top := 1; top > 0; {
		top--
		n := &t.nodes[stack[top]]
		x, y, z := &n.bounds[0], &n.bounds[1], &n.bounds[2]
		for i := range 4 {
			if x[0][i] <= hiX && x[1][i] >= loX && z[0][i] <= hiZ && z[1][i] >= loZ && y[0][i] <= hiY && y[1][i] >= loY {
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
