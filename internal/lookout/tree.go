package lookout

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/broadphase"
)

const (
	// leafSize is the number of spheres that are not worth dividing.
	leafSize = 8
	// rounding is well above the relative error of a distance between two offsets.
	rounding = 1e-14
	// remote is how many times its own size a node may be from its anchor, before it takes one of its own.
	remote = 1e6
)

// A Tree finds which of many spheres are near a place, anywhere in the galaxy. It is scratch space.
//
// It is a k-d tree that is divided only where searches come back to. So one search costs
// what a loop over the spheres does, and many cost what they would in a finished tree.
type Tree struct {
	places  []space.Coord // in the order of Add
	spheres []sphere
	nodes   []node
	anchor  int32 // of the root
}

type sphere struct {
	offset geom.Vec3 // from the anchor of its leaf
	radius float64
	index  int32
}

// node is a range of the spheres.
type node struct {
	box      broadphase.AABB // of their centres, from its parent's anchor
	radius   float64         // the greatest
	lo, hi   int32           // equal once all have been taken
	anchor   int32           // the place that offsets below it count from
	children int32           // the first of two; 0 in a leaf
	visited  bool
}

// Reset empties the tree.
func (t *Tree) Reset() { t.places, t.spheres, t.nodes = t.places[:0], t.spheres[:0], t.nodes[:0] }

// Len returns how many spheres have been added.
func (t *Tree) Len() int { return len(t.places) }

// Add gives a sphere the next index. All are added before the first search. One whose place has a NaN is never found.
func (t *Tree) Add(place space.Coord, radius float64) {
	t.places = append(t.places, place)
	index := int32(len(t.places) - 1)
	if place.Offset.IsFinite() {
		if len(t.spheres) == 0 {
			t.anchor = index
		}
		t.spheres = append(t.spheres, sphere{place.Sub(t.places[t.anchor]), radius, index})
	}
}

// Fill makes the tree one of posts.
func (t *Tree) Fill(posts []Post) {
	t.Reset()
	for _, post := range posts {
		t.Add(post.Place, post.Reach)
	}
}

// A Visitor is given a sphere's index. It returns the gap that is still of interest, and whether to take the sphere out of the tree.
type Visitor func(index int) (within float64, take bool)

// Search visits the spheres whose gap from a place may be within a distance, roughly the nearest first.
// A gap is the distance to the centre, less scale times the radius. The visitor must not search this tree.
func (t *Tree) Search(at space.Coord, scale, within float64, visit Visitor) {
	if len(t.spheres) == 0 {
		return
	}
	if len(t.nodes) == 0 {
		t.nodes = append(t.nodes, node{hi: int32(len(t.spheres)), anchor: t.anchor})
	}
	s := search{t, at, scale, within}
	s.descend(0, at.Sub(t.places[t.anchor]), visit)
}

type search struct {
	*Tree
	at            space.Coord
	scale, within float64
}

// gap returns a lower bound on that of a sphere from the place, given as offsets from one anchor.
func (s *search) gap(from, centre geom.Vec3, radius float64) float64 {
	distance := centre.Sub(from).Len()
	return distance - float64(rounding*(distance+math.Abs(from.X)+math.Abs(from.Y)+math.Abs(from.Z))) - float64(s.scale*radius)
}

// descend searches a node. from is the place, as an offset from the node's anchor.
func (s *search) descend(at int32, from geom.Vec3, visit Visitor) {
	if n := &s.nodes[at]; n.children == 0 {
		if !n.visited || n.hi-n.lo <= leafSize {
			n.visited = true
			s.scan(n, from, visit)
			return
		}
		s.divide(at)
	}
	first := s.nodes[at].children
	var gaps [2]float64
	for i := range gaps {
		child := &s.nodes[int(first)+i]
		gaps[i] = s.gap(from, child.box.Nearest(from), child.radius)
	}
	order := [2]int32{0, 1}
	if gaps[1] < gaps[0] {
		order = [2]int32{1, 0}
	}
	for _, i := range order {
		switch child := &s.nodes[first+i]; {
		case child.lo == child.hi || !(gaps[i] <= s.within):
		case child.anchor == s.nodes[at].anchor:
			s.descend(first+i, from, visit)
		default:
			s.descend(first+i, s.at.Sub(s.places[child.anchor]), visit)
		}
	}
	if left, right := &s.nodes[first], &s.nodes[first+1]; left.lo == left.hi && right.lo == right.hi {
		s.nodes[at].hi = s.nodes[at].lo
	}
}

func (s *search) scan(leaf *node, from geom.Vec3, visit Visitor) {
	for i := leaf.lo; i < leaf.hi; i++ {
		one := &s.spheres[i]
		if !(s.gap(from, one.offset, one.radius) <= s.within) {
			continue
		}
		var take bool
		s.within, take = visit(int(one.index))
		if take {
			*one = s.spheres[leaf.lo]
			leaf.lo++
		}
	}
}

// divide gives a leaf two children, on either side of the middle of its longest side.
func (t *Tree) divide(at int32) {
	n := t.nodes[at]
	spheres := t.spheres[n.lo:n.hi]
	box, _ := boundsOf(spheres)
	size, middle := box.Hi.Sub(box.Lo), box.Lo.Lerp(box.Hi, 0.5)
	axis := geom.Vec3{X: 1}
	if size.Y > size.X && size.Y >= size.Z {
		axis = geom.Vec3{Y: 1}
	} else if size.Z > size.X {
		axis = geom.Vec3{Z: 1}
	}
	below, level := 0, middle.Dot(axis)
	for i := range spheres {
		if spheres[i].offset.Dot(axis) < level {
			spheres[i], spheres[below] = spheres[below], spheres[i]
			below++
		}
	}
	if below == 0 || below == len(spheres) { // they are on one point
		below = len(spheres) / 2
	}
	t.nodes[at].children = int32(len(t.nodes))
	t.nodes = append(t.nodes, t.leaf(n.lo, n.lo+int32(below), n.anchor), t.leaf(n.lo+int32(below), n.hi, n.anchor))
}

// leaf returns the node of a range of spheres whose offsets count from an anchor.
func (t *Tree) leaf(lo, hi, anchor int32) node {
	n, spheres := node{lo: lo, hi: hi, anchor: anchor}, t.spheres[lo:hi]
	n.box, n.radius = boundsOf(spheres)
	if n.box.Lo.LenSq() > remote*remote*(1+n.box.Hi.Sub(n.box.Lo).LenSq()) {
		n.anchor = spheres[0].index
		for i := range spheres {
			spheres[i].offset = t.places[spheres[i].index].Sub(t.places[n.anchor])
		}
	}
	return n
}

func boundsOf(spheres []sphere) (box broadphase.AABB, radius float64) {
	box = broadphase.AABB{Lo: spheres[0].offset, Hi: spheres[0].offset}
	for i := range spheres {
		one := &spheres[i]
		box.Join(&broadphase.AABB{Lo: one.offset, Hi: one.offset})
		radius = max(radius, one.radius)
	}
	return box, radius
}
