package geometry

import "github.com/fulcrum/fulcrum/geom"

// Surface gives collision detection the triangles of a mesh or a height field. It is a small value, and
// its methods choose with a branch. Triangles have numbers, which need not be consecutive.
type Surface struct {
	// Just one is set.
	mesh      *Mesh
	field     *HeightField
	stretched *stretchedSurface
}

// Surface returns the triangles of m.
func (m *Mesh) Surface() Surface {
	if m.stretched != nil {
		return Surface{stretched: m.stretched}
	}
	return Surface{mesh: m}
}

// Surface returns the triangles of f.
func (f *HeightField) Surface() Surface {
	if f.stretched != nil {
		return Surface{stretched: f.stretched}
	}
	return Surface{field: f}
}

// Overlap appends to found the triangles whose bounds touch the AABB from lo to hi, and may add some near misses.
// Triangles that are near each other in the list tend to be so in space.
func (s Surface) Overlap(lo, hi geom.Vec3, found []int32) []int32 {
	switch {
	case s.mesh != nil:
		return s.mesh.Overlap(lo, hi, found)
	case s.field != nil:
		return s.field.overlap(lo, hi, found)
	}
	return s.stretched.overlap(lo, hi, found)
}

// Load sets points to the corners of triangle i, moved by offset. They run counter-clockwise about the unit normal that it returns.
func (s Surface) Load(points *[3]geom.Vec3, i int32, offset geom.Vec3) (normal geom.Vec3) {
	switch m := s.mesh; {
	case m != nil:
		c := &m.corners[i]
		points[0], points[1], points[2] = m.Vertex(c[0]).Add(offset), m.Vertex(c[1]).Add(offset), m.Vertex(c[2]).Add(offset)
		return m.normals[i]
	case s.field != nil:
		return s.field.load(points, i, offset)
	}
	p := s.stretched.points(i)
	points[0], points[1], points[2] = p[0].Add(offset), p[1].Add(offset), p[2].Add(offset)
	return s.stretched.normal(i)
}

// Number returns the number that a game knows triangle i by. In a mesh that is its place among those that were
// given. In a height field it is twice the place of its cell, counted row by row and holes included, plus its half.
func (s Surface) Number(i int32) int32 {
	if s.stretched != nil {
		s = s.stretched.base
	}
	if s.mesh == nil {
		f, vertex := s.field, i>>1
		return 2*(vertex>>f.shift*int32(f.x.cells)+vertex&(1<<f.shift-1)) + i&1
	}
	return s.mesh.Number(i)
}

// Numbers returns how many numbers [Surface.Number] has to choose from.
func (s Surface) Numbers() int {
	if s.mesh == nil {
		return 2 * s.field.x.cells * s.field.z.cells
	}
	return s.mesh.Len() + len(s.mesh.dropped)
}

// Points returns the corners of triangle i.
func (s Surface) Points(i int32) [3]geom.Vec3 {
	switch {
	case s.mesh != nil:
		return s.mesh.Points(i)
	case s.field != nil:
		return s.field.points(i)
	}
	return s.stretched.points(i)
}

// Normal returns the unit normal of triangle i.
func (s Surface) Normal(i int32) geom.Vec3 {
	switch {
	case s.mesh != nil:
		return s.mesh.Normal(i)
	case s.field != nil:
		return s.field.normal(i)
	}
	return s.stretched.normal(i)
}

// Corners returns the vertex numbers of triangle i. Corners at the same place have the same number.
func (s Surface) Corners(i int32) [3]int32 {
	switch {
	case s.mesh != nil:
		return s.mesh.Corners(i)
	case s.field != nil:
		return s.field.corners(i)
	}
	return Wound(s.stretched.by, s.stretched.base.Corners(i))
}

// Vertex returns the place of vertex v.
func (s Surface) Vertex(v int32) geom.Vec3 {
	switch {
	case s.mesh != nil:
		return s.mesh.Vertex(v)
	case s.field != nil:
		return s.field.vertex(v)
	}
	return s.stretched.by.point(s.stretched.base.Vertex(v))
}

// IsBorder reports whether the surface ends at the edge of triangle i that runs from the given corner to the next.
func (s Surface) IsBorder(i int32, edge int) bool {
	switch {
	case s.mesh != nil:
		return s.mesh.IsBorder(i, edge)
	case s.field != nil:
		return s.field.isBorder(i, edge)
	}
	return s.stretched.isBorder(i, edge)
}

// Cast offers visit the triangles that a swept AABB may meet, as [BVH.Cast] does.
func (s Surface) Cast(origin, direction, half geom.Vec3, limit float64, visit func(triangle int32, limit float64) float64) {
	switch {
	case s.mesh != nil:
		s.mesh.tree.Cast(origin, direction, half, limit, visit)
	case s.field != nil:
		s.field.cast(origin, direction, half, limit, visit)
	default:
		s.stretched.cast(origin, direction, half, limit, visit)
	}
}

// Nearest offers visit the triangles that may lie within limit of point, as [BVH.Nearest] does.
func (s Surface) Nearest(point geom.Vec3, limit float64, visit func(triangle int32, limit float64) float64) {
	switch {
	case s.mesh != nil:
		s.mesh.tree.Nearest(point, limit, visit)
	case s.field != nil:
		s.field.nearest(point, limit, visit)
	default:
		s.stretched.nearest(point, limit, visit)
	}
}

// Raycast returns the least distance, in directions and up to limit, at which a ray meets a triangle, and
// that triangle. It is watertight: no ray slips through a shared edge or vertex.
func (s Surface) Raycast(origin, direction geom.Vec3, limit float64) (distance float64, triangle int32, hit bool) {
	switch {
	case s.mesh != nil:
		return s.mesh.Raycast(origin, direction, limit)
	case s.field != nil:
		return s.field.raycast(origin, direction, limit)
	}
	return s.stretched.base.Raycast(s.stretched.by.inverse.Apply(origin), s.stretched.by.inverse.Apply(direction), limit)
}

// All yields the number of every triangle, in the order in which they were given.
func (s Surface) All(yield func(triangle int32) bool) {
	if s.stretched != nil {
		s = s.stretched.base
	}
	if s.mesh == nil {
		s.field.all(yield)
		return
	}
	for i := range int32(s.mesh.Len()) {
		if !yield(i) {
			return
		}
	}
}
