package geometry

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// treeAbove is the number of corners above which a tree finds those inside an ear sooner than trying them all.
const treeAbove = 64

// Triangulator cuts polygons into triangles by clipping ears (Meisters, 1975).
// The zero Triangulator is ready, and reuses its memory from one polygon to the next.
type Triangulator struct {
	corners []polygonCorner
	queue   []queuedCorner
	tree    BVH
	left    int // corners not yet clipped
}

type polygonCorner struct {
	at             geom.Vec3 // in the polygon's plane: Z is 0
	vertex         int
	previous, next int32
	version        int32 // goes up when a neighbour is clipped
	clipped        bool
}

type queuedCorner struct{ corner, version int32 }

// Append appends the len(loop) − 2 triangles of a polygon, which has at least three corners,
// to triangles. They keep its winding. The polygon may be concave, somewhat bent, and joined to its holes
// by seams; a convex quadrilateral is cut from its first corner to its third. One that crosses itself has
// no right answer, and gets some answer.
func (t *Triangulator) Append(triangles [][3]int, vertices []geom.Vec3, loop []int) [][3]int {
	if len(loop) == 3 {
		return append(triangles, [3]int(loop))
	}
	t.project(vertices, loop)

	// Slivers have unreliable normals, so they are cut only when nothing else can be.
	last := int32(1)
	for _, isEar := range [...]func(int32) bool{
		func(i int32) bool { return t.isEar(i, thinEarRatio) },
		func(i int32) bool { return t.isEar(i, 0) },
		func(i int32) bool { return turn(t.ear(i)) >= 0 },
		func(int32) bool { return true },
	} {
		t.queue = t.queue[:0]
		for range t.left {
			t.queue = append(t.queue, queuedCorner{last, t.corners[last].version})
			last = t.corners[last].next
		}
		// Clipping changes only whether the two neighbours are ears, so there are under three tests
		// a corner. They wait their turn again, which keeps the triangles from forming a fan.
		for k := 0; k < len(t.queue) && t.left > 3; k++ {
			if q := t.queue[k]; q.version == t.corners[q.corner].version && isEar(q.corner) {
				triangles = append(triangles, t.triangle(q.corner))
				last = t.clip(q.corner)
			}
		}
		if t.left == 3 {
			break
		}
	}
	return append(triangles, t.triangle(last))
}

// project lays the polygon in its own plane, counter-clockwise.
func (t *Triangulator) project(vertices []geom.Vec3, loop []int) {
	origin := vertices[loop[0]]
	var normal, widest geom.Vec3
	for i := 2; i < len(loop); i++ {
		cross := vertices[loop[i-1]].Sub(origin).Cross(vertices[loop[i]].Sub(origin))
		normal = normal.Add(cross)
		if cross.LenSq() > widest.LenSq() {
			widest = cross
		}
	}
	if normal.LenSq() < 1e-18*widest.LenSq() {
		normal = widest // the lobes of a bow tie cancel
	}
	u, v := normal.Unit().Basis()

	n := int32(len(loop))
	t.corners, t.left = t.corners[:0], len(loop)
	for i := range n {
		p := vertices[loop[i]].Sub(origin)
		t.corners = append(t.corners, polygonCorner{
			at: geom.Vec3{X: p.Dot(u), Y: p.Dot(v)}, vertex: loop[i], previous: (i + n - 1) % n, next: (i + 1) % n,
		})
	}
	if n > treeAbove {
		items := make([]int32, n)
		for i := range n {
			items[i] = i
		}
		room := extentOf(len(loop), func(i int) geom.Vec3 { return t.corners[i].at })
		t.tree = newBVH(items, room.lo, room.hi, maxLeaf, func(i int32) (lo, hi geom.Vec3) { return t.corners[i].at, t.corners[i].at })
	}
}

func (t *Triangulator) ear(i int32) (a, b, c geom.Vec3) {
	tip := &t.corners[i]
	return t.corners[tip.previous].at, tip.at, t.corners[tip.next].at
}

func (t *Triangulator) triangle(i int32) [3]int {
	tip := &t.corners[i]
	return [3]int{t.corners[tip.previous].vertex, tip.vertex, t.corners[tip.next].vertex}
}

// clip removes a corner, queues its neighbours, and returns the one after it.
func (t *Triangulator) clip(i int32) int32 {
	tip := &t.corners[i]
	tip.clipped = true
	t.left--
	t.corners[tip.previous].next, t.corners[tip.next].previous = tip.next, tip.previous
	for _, neighbour := range [...]int32{tip.previous, tip.next} {
		t.corners[neighbour].version++
		t.queue = append(t.queue, queuedCorner{neighbour, t.corners[neighbour].version})
	}
	return tip.next
}

// turn returns twice the area of a triangle in the plane, which is positive if it is counter-clockwise.
func turn(a, b, c geom.Vec3) float64 {
	return float64((b.X-a.X)*(c.Y-a.Y)) - float64((b.Y-a.Y)*(c.X-a.X))
}

// isEar reports whether corner i can be clipped without making, or leaving, a triangle thinner than ratio.
func (t *Triangulator) isEar(i int32, ratio float64) bool {
	a, b, c := t.ear(i)
	if a == b || b == c || a == c {
		return true // a repeated corner or the end of a seam: there is no area to get wrong
	}
	from, longest := a, b.Sub(a)
	if side := c.Sub(b); side.LenSq() > longest.LenSq() {
		from, longest = b, side
	}
	if side := a.Sub(c); side.LenSq() > longest.LenSq() {
		from, longest = c, side
	}
	area := turn(a, b, c)
	if area <= ratio*longest.LenSq() {
		return false
	}

	// The far side of a seam repeats the ear's own corners, and is not in its way.
	margin := ratio * c.Sub(a).LenSq()
	blocks := func(j int32) bool {
		p := t.corners[j].at
		return !t.corners[j].clipped && turn(c, a, p) >= -margin && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
			p != a && p != b && p != c
	}
	if len(t.corners) <= treeAbove {
		for j := range t.corners {
			if blocks(int32(j)) {
				return false
			}
		}
		return true
	}
	// A box swept along the longest side fits a thin ear far better than the ear's own bounds do.
	free, height := true, 1.001*(area+float64(margin))/math.Sqrt(longest.LenSq())
	t.tree.Cast(from, longest, geom.Vec3{X: height, Y: height}, 1, func(j int32, limit float64) float64 {
		free = !blocks(j)
		if !free {
			return -1
		}
		return limit
	})
	return free
}
