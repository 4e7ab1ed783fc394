package geometry

import (
	"cmp"
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
)

// box is an AABB: a low and a high corner, each coordinate held as an integer that sorts as its float32
// does. Building a tree is mostly minima and maxima, and those of integers are much the cheaper.
type box struct{ lo, hi [3]int32 }

func toKey(x float32) int32   { return flip(int32(math.Float32bits(x))) }
func fromKey(k int32) float32 { return math.Float32frombits(uint32(flip(k))) }
func flip(bits int32) int32   { return bits ^ bits>>31&math.MaxInt32 }

func emptyBox() box {
	lo, hi := toKey(float32(math.Inf(1))), toKey(float32(math.Inf(-1)))
	return box{[3]int32{lo, lo, lo}, [3]int32{hi, hi, hi}}
}

// enclose returns a box that holds the given one, whatever rounding does.
func enclose(lo, hi geom.Vec3) box {
	// The step outwards stays clear of subnormal numbers, which some processors are slow on.
	down := func(x float64) int32 { return toKey(float32(x-0x1p-100)) - 1 }
	up := func(x float64) int32 { return toKey(float32(x+0x1p-100)) + 1 }
	return box{[3]int32{down(lo.X), down(lo.Y), down(lo.Z)}, [3]int32{up(hi.X), up(hi.Y), up(hi.Z)}}
}

func (b *box) grow(c *box) {
	b.lo[0], b.lo[1], b.lo[2] = min(b.lo[0], c.lo[0]), min(b.lo[1], c.lo[1]), min(b.lo[2], c.lo[2])
	b.hi[0], b.hi[1], b.hi[2] = max(b.hi[0], c.hi[0]), max(b.hi[1], c.hi[1]), max(b.hi[2], c.hi[2])
}

func (b *box) extent(axis int) float64 {
	return float64(fromKey(b.hi[axis])) - float64(fromKey(b.lo[axis]))
}

// middle returns twice the centre of b.
func (b *box) middle(axis int) float32 { return fromKey(b.lo[axis]) + fromKey(b.hi[axis]) }

// area returns half the surface of b, to which the chance that a ray meets it is proportional.
func (b *box) area() float64 {
	x, y, z := b.extent(0), b.extent(1), b.extent(2)
	return float64(x*(y+z)) + float64(y*z)
}

type boxedItem struct {
	box
	item int32
}

// group is a run of the builder's items, and their bounds.
type group struct {
	box
	first, count int
}

type treeBuilder struct {
	items    []boxedItem
	nodes    []node
	leafSize int
}

// newBVH returns a tree over items, which lie between lo and hi. It takes over the slice.
func newBVH(items []int32, lo, hi geom.Vec3, leafSize int, bounds func(item int32) (lo, hi geom.Vec3)) BVH {
	t := BVH{items: slices.Grow(items, maxLeaf-1), centre: lo.Lerp(hi, 0.5), scale: max(largest(lo), largest(hi))}
	b := treeBuilder{items: make([]boxedItem, len(items)), leafSize: leafSize}
	for i, item := range items {
		lo, hi := bounds(item)
		b.items[i] = boxedItem{enclose(lo.Sub(t.centre), hi.Sub(t.centre)), item}
	}
	b.nodes = make([]node, 0, len(items)/(2*leafSize)+1)
	b.addNode(b.group(0, len(items)), 0)
	for i := range items {
		t.items[i] = b.items[i].item
	}
	t.nodes = b.nodes
	return t
}

func (b *treeBuilder) group(first, count int) group {
	g := group{emptyBox(), first, count}
	for i := range count {
		g.grow(&b.items[first+i].box)
	}
	return g
}

// addNode builds the subtree over all, by splitting its largest group until there are four.
func (b *treeBuilder) addNode(all group, depth int) link {
	groups := append(make([]group, 0, 4), all)
	for len(groups) < 4 {
		pick, most := -1, -1.0
		for i := range groups {
			size := groups[i].area()
			if depth >= sahDepth {
				size = float64(groups[i].count)
			}
			if groups[i].count > 1 && size > most && (groups[i].count > b.leafSize || pick < 0) {
				pick, most = i, size
				if groups[i].count <= b.leafSize {
					most = -1 // splitting a leaf only fills a slot that nothing else wants
				}
			}
		}
		if pick < 0 {
			break
		}
		left, right := b.split(groups[pick], depth)
		groups[pick] = left
		groups = append(groups, right)
	}

	index := len(b.nodes)
	b.nodes = append(b.nodes, node{})
	var n node
	for i := range 4 {
		bounds := emptyBox()
		if i < len(groups) {
			g := groups[i]
			bounds = g.box
			if g.count <= b.leafSize {
				n.child[i] = leafLink(g.first, g.count)
			} else {
				n.child[i] = b.addNode(g, depth+1)
			}
		}
		for axis := range 3 {
			n.bounds[axis][0][i], n.bounds[axis][1][i] = fromKey(bounds.lo[axis]), fromKey(bounds.hi[axis])
		}
	}
	b.nodes[index] = n
	return link(index)
}

// split cuts g in two, neither empty.
func (b *treeBuilder) split(g group, depth int) (left, right group) {
	items := b.items[g.first : g.first+g.count]
	count := 0
	if depth < sahDepth && g.count > 2 {
		count = splitByArea(items)
	}
	if count == 0 {
		count = splitInHalf(items, &g.box)
	}
	return b.group(g.first, count), b.group(g.first+count, g.count-count)
}

// splitInHalf orders items along the longest axis of their bounds, and returns half their number.
func splitInHalf(items []boxedItem, bounds *box) int {
	axis := 0
	for a := 1; a < 3; a++ {
		if bounds.extent(a) > bounds.extent(axis) {
			axis = a
		}
	}
	slices.SortFunc(items, func(p, q boxedItem) int {
		return cmp.Or(cmp.Compare(p.middle(axis), q.middle(axis)), cmp.Compare(p.item, q.item))
	})
	return len(items) / 2
}

const maxBins = 16

// binning sorts items into equal intervals by their centres on one axis.
type binning struct {
	axis, bins   int
	start, scale float64
}

func (b binning) of(item *boxedItem) int {
	return min(int((float64(item.middle(b.axis))-b.start)*b.scale), b.bins-1)
}

// splitByArea partitions items where the binned surface area heuristic (SAH; Wald, 2007) is least,
// and returns how many went to the front: 0 if their centres coincide.
func splitByArea(items []boxedItem) int {
	var best binning
	bestBin, bestCost := 0, math.Inf(1)
	for axis := range 3 {
		lo, hi := int32(math.MaxInt32), int32(math.MinInt32)
		for i := range items {
			key := toKey(items[i].middle(axis))
			lo, hi = min(lo, key), max(hi, key)
		}
		start, end := float64(fromKey(lo)), float64(fromKey(hi))
		if start == end {
			continue
		}
		bins := min(maxBins, len(items))
		by := binning{axis, bins, start, float64(bins) / (end - start)}
		if bin, cost := by.cheapest(items); cost < bestCost {
			best, bestBin, bestCost = by, bin, cost
		}
	}
	if bestBin == 0 {
		return 0
	}
	front := 0
	for i := range items {
		if best.of(&items[i]) < bestBin {
			items[front], items[i] = items[i], items[front]
			front++
		}
	}
	return front
}

// cheapest returns the bin before which to cut, and the sum of area × count over the two sides.
// The first and last bins are never empty, so neither is a side.
func (b binning) cheapest(items []boxedItem) (bin int, cost float64) {
	var boxes [maxBins]box
	var counts [maxBins]int
	for i := range b.bins {
		boxes[i] = emptyBox()
	}
	for i := range items {
		k := b.of(&items[i])
		boxes[k].grow(&items[i].box)
		counts[k]++
	}
	var before [maxBins]float64
	side, count := emptyBox(), 0
	for i := 1; i < b.bins; i++ {
		side.grow(&boxes[i-1])
		count += counts[i-1]
		before[i] = side.area() * float64(count)
	}
	side, count, cost = emptyBox(), 0, math.Inf(1)
	for i := b.bins - 1; i > 0; i-- {
		side.grow(&boxes[i])
		count += counts[i]
		if c := before[i] + float64(side.area()*float64(count)); c < cost {
			bin, cost = i, c
		}
	}
	return bin, cost
}
