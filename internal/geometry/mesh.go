package geometry

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// Mesh is a surface of triangles that collide on both sides. Their winding need not agree.
// They are numbered in the order given, less those of no area.
type Mesh struct {
	extent     extent
	vertices   [][3]float64
	corners    [][3]int32
	normals    []geom.Vec3
	convex     []ConvexEdges
	neighbours [][2][3]int32 // triangle; side; edge
	tree       Tree
}

// Side is one of the two sides of a triangle.
type Side uint8

// The front is the side that the normal points to, from which the corners run counter-clockwise.
const (
	Front Side = iota
	Back
)

// ConvexEdges says which edges of a triangle stand proud, so that a body can touch the edge itself.
// Edge k runs from corner k to corner (k+1) mod 3.
//
// An edge is convex from a side if more than half a turn of free space opens round it from that side
// before the next triangle. So a ridge is convex from above and not from below, a boundary from both
// sides, and a flat seam, or the foot of a wall on a floor, from neither. Triangles that lie on one
// another count as one.
type ConvexEdges uint8

// Has reports whether edge is convex as seen from side.
func (c ConvexEdges) Has(side Side, edge int) bool { return c.From(side)>>edge&1 != 0 }

// From returns the edges that are convex as seen from side: bit k for edge k.
func (c ConvexEdges) From(side Side) uint8 { return uint8(c) >> (3 * side) & 7 }

// Triangle is what collision detection needs of one triangle.
type Triangle struct {
	V      [3]geom.Vec3
	Normal geom.Vec3 // unit, along (V[1] − V[0]) × (V[2] − V[0])
	Convex ConvexEdges
}

// Len returns the number of triangles: 0 only for the zero Mesh.
func (m *Mesh) Len() int { return len(m.corners) }

// Bounds returns the corners of the smallest box along the axes that holds the mesh.
func (m *Mesh) Bounds() (lo, hi geom.Vec3) { return m.extent.lo, m.extent.hi }

// Reach returns the distance from the origin to the farthest vertex.
func (m *Mesh) Reach() float64 { return m.extent.reach }

// Triangle returns triangle i.
func (m *Mesh) Triangle(i int32) Triangle { return Triangle{m.Points(i), m.normals[i], m.convex[i]} }

// Points returns the corners of triangle i.
func (m *Mesh) Points(i int32) [3]geom.Vec3 {
	c := &m.corners[i]
	return [3]geom.Vec3{m.Vertex(c[0]), m.Vertex(c[1]), m.Vertex(c[2])}
}

// Normal returns the unit normal of triangle i.
func (m *Mesh) Normal(i int32) geom.Vec3 { return m.normals[i] }

// Corners returns the vertex numbers of triangle i. Corners at the same place have the same number.
func (m *Mesh) Corners(i int32) [3]int32 { return m.corners[i] }

// Vertex returns the place of vertex v.
func (m *Mesh) Vertex(v int32) geom.Vec3 {
	p := &m.vertices[v]
	return geom.Vec3{X: p[0], Y: p[1], Z: p[2]}
}

// Neighbour returns the first triangle met on going round an edge of triangle i from the given side,
// or −1 at a boundary. The two sides differ only where three or more triangles share the edge.
func (m *Mesh) Neighbour(i int32, side Side, edge int) int32 { return m.neighbours[i][side][edge] }

// Tree returns the hierarchy over the triangles. Of those with the same three corners it holds the first.
func (m *Mesh) Tree() *Tree { return &m.tree }

// Overlap appends to found the triangles whose bounds touch the box from lo to hi.
func (m *Mesh) Overlap(lo, hi geom.Vec3, found []int32) []int32 {
	kept := len(found)
	found = m.tree.Overlap(lo, hi, found)
	for _, i := range found[kept:] {
		corners := &m.corners[i]
		a, b, c := &m.vertices[corners[0]], &m.vertices[corners[1]], &m.vertices[corners[2]]
		if spans(a[0], b[0], c[0], lo.X, hi.X) && spans(a[1], b[1], c[1], lo.Y, hi.Y) && spans(a[2], b[2], c[2], lo.Z, hi.Z) {
			found[kept] = i
			kept++
		}
	}
	return found[:kept]
}

// spans reports whether the interval that holds a, b and c touches [lo, hi].
func spans(a, b, c, lo, hi float64) bool {
	return (a >= lo || b >= lo || c >= lo) && (a <= hi || b <= hi || c <= hi)
}

// Raycast returns the least s from 0 to limit at which origin + s·direction is on a triangle, and
// that triangle. It is watertight: no ray slips through a shared edge or vertex.
func (m *Mesh) Raycast(origin, direction geom.Vec3, limit float64) (s float64, triangle int32, hit bool) {
	if direction == (geom.Vec3{}) {
		return 0, -1, false
	}
	// After Woop, Benthin and Wald (2013): shear space so that the ray runs along an axis. A vertex
	// lands on the same spot for all its triangles, and rounding never flips the sign of a 2D cross product.
	o, d := [3]float64{origin.X, origin.Y, origin.Z}, [3]float64{direction.X, direction.Y, direction.Z}
	z := int(max(ordered(math.Abs(d[0]))&^3, ordered(math.Abs(d[1]))&^3|1, ordered(math.Abs(d[2]))&^3|2) & 3) // the longest axis
	x, y := [3]int{1, 2, 0}[z], [3]int{2, 0, 1}[z]
	ox, oy, oz, shearX, shearY := o[x], o[y], o[z], d[x]/d[z], d[y]/d[z]

	triangle = -1
	m.tree.Cast(origin, direction, geom.Vec3{}, limit, func(i int32, limit float64) float64 {
		corners := &m.corners[i]
		a, b, c := &m.vertices[corners[0]], &m.vertices[corners[1]], &m.vertices[corners[2]]
		az, bz, cz := a[z]-oz, b[z]-oz, c[z]-oz
		ax, ay := a[x]-ox-float64(shearX*az), a[y]-oy-float64(shearY*az)
		bx, by := b[x]-ox-float64(shearX*bz), b[y]-oy-float64(shearY*bz)
		cx, cy := c[x]-ox-float64(shearX*cz), c[y]-oy-float64(shearY*cz)
		u, v, w := float64(bx*cy)-float64(by*cx), float64(cx*ay)-float64(cy*ax), float64(ax*by)-float64(ay*bx)
		sum := u + v + w
		if sum == 0 || math.Abs(sum) != math.Abs(u)+math.Abs(v)+math.Abs(w) {
			return limit // edge on, or the signs differ
		}
		at := (float64(u*az) + float64(v*bz) + float64(w*cz)) / (sum * d[z])
		if at >= 0 && (at < limit || at == limit && triangle < 0) {
			s, triangle = math.Abs(at), i
			return s
		}
		return limit
	})
	return s, triangle, triangle >= 0
}
