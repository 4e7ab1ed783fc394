package geometry

import (
	"slices"

	"github.com/fulcrum/fulcrum/geom"
)

// Mesh is a surface of triangles that collide on both sides. Their winding need not agree.
// They are numbered in the order given, less those of no area.
type Mesh struct {
	extent    extent
	vertices  [][3]float64
	corners   [][3]int32
	normals   []geom.Vec3
	dropped   []int32 // for each triangle of no area, how many were kept before it
	borders   []uint8 // of each triangle, a bit for each edge
	quantiser quantiser
	bounds    []packedBox // of each triangle
	tree      BVH
	inLeaves  [][3]int32 // the corners of the tree's items, and spare ones, so that the assembly can read a full leaf's worth from any

	stretched *stretchedSurface // if it is a view of another. It then has only an extent besides
}

// IsBuilt reports whether m is not the zero Mesh.
func (m *Mesh) IsBuilt() bool { return m.corners != nil || m.stretched != nil }

// Source returns what m can be built again from, to the bit. A triangle of no area stands
// in the place of each that was dropped, so that the others keep their numbers.
func (m *Mesh) Source() (vertices []geom.Vec3, triangles [][3]int32) {
	for v := range m.vertices {
		vertices = append(vertices, m.Vertex(int32(v)))
	}
	triangles = make([][3]int32, m.Number(int32(m.Len()-1))+1)
	for i, corners := range m.corners {
		triangles[m.Number(int32(i))] = corners
	}
	return vertices, triangles
}

// Widened returns triangles as [NewMesh] takes them.
func Widened(triangles [][3]int32) [][3]int {
	wide := make([][3]int, len(triangles))
	for i, t := range triangles {
		wide[i] = [3]int{int(t[0]), int(t[1]), int(t[2])}
	}
	return wide
}

// Len returns the number of triangles that m holds itself.
func (m *Mesh) Len() int { return len(m.corners) }

// Bounds returns the corners of the smallest AABB that holds the mesh.
func (m *Mesh) Bounds() (lo, hi geom.Vec3) { return m.extent.lo, m.extent.hi }

// Reach returns the distance from the origin to the farthest vertex, or for a stretched mesh an upper bound.
func (m *Mesh) Reach() float64 { return m.extent.reach }

// Number returns the place of triangle i among those that the mesh was built from.
func (m *Mesh) Number(i int32) int32 {
	before, _ := slices.BinarySearch(m.dropped, i+1)
	return i + int32(before)
}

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

// IsBorder reports whether the mesh ends at the edge of triangle i that runs from the given corner
// to the next. Triangles that lie on one another count as one.
func (m *Mesh) IsBorder(i int32, edge int) bool { return m.borders[i]>>edge&1 != 0 }

// BVH returns the hierarchy over the triangles. Of those with the same three corners it holds the first.
func (m *Mesh) BVH() *BVH { return &m.tree }

// Overlap appends to found the triangles whose bounds touch the box from lo to hi, or miss it by under a millionth of the mesh's size.
func (m *Mesh) Overlap(lo, hi geom.Vec3, found []int32) []int32 {
	kept := len(found)
	found = m.tree.Overlap(lo, hi, found)
	box := m.quantiser.pack(lo, hi)
	for _, i := range found[kept:] {
		found[kept] = i
		kept += bit(box.touches(m.bounds[i]))
	}
	return found[:kept]
}

func bit(is bool) int {
	if is {
		return 1
	}
	return 0
}
