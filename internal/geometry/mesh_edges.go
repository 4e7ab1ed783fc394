package geometry

import (
	"cmp"
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
)

// edgeUse is one triangle's use of an edge, filed under the edge's lower vertex.
type edgeUse struct {
	upper int32 // the edge's other vertex
	id    int32 // 4 × triangle + edge
}

func (u edgeUse) triangle() int32 { return u.id >> 2 }
func (u edgeUse) edge() int32     { return u.id & 3 }

// findBorders marks the edges at which the mesh ends. It returns the triangles that repeat no earlier one.
func (m *Mesh) findBorders() (distinct []int32) {
	m.borders = make([]uint8, m.Len())
	repeats := make([]bool, m.Len())
	uses, ends := m.usesByVertex()
	start := int32(0)
	for lower, end := range ends {
		at := uses[start:end]
		start = end
		slices.SortFunc(at, func(a, b edgeUse) int {
			if a.upper != b.upper {
				return cmp.Compare(a.upper, b.upper)
			}
			return cmp.Or(cmp.Compare(m.apex(a), m.apex(b)), cmp.Compare(a.id, b.id))
		})
		for len(at) > 0 {
			count := 1
			for ; count < len(at) && at[count].upper == at[0].upper; count++ {
				if m.apex(at[count]) == m.apex(at[count-1]) {
					repeats[at[count].triangle()] = true
				}
			}
			if count == 1 || m.areOneSheet(int32(lower), at[:count]) {
				for _, u := range at[:count] {
					m.borders[u.triangle()] |= 1 << u.edge()
				}
			}
			at = at[count:]
		}
	}
	distinct = make([]int32, 0, m.Len())
	for i, repeat := range repeats {
		if !repeat {
			distinct = append(distinct, int32(i))
		}
	}
	return distinct
}

// usesByVertex sorts the edges of all triangles by their lower vertex, and returns where each vertex's run ends.
func (m *Mesh) usesByVertex() (uses []edgeUse, ends []int32) {
	next := make([]int32, len(m.vertices)+1)
	for _, c := range m.corners {
		for k := range 3 {
			next[min(c[k], c[(k+1)%3])+1]++
		}
	}
	for v := range m.vertices {
		next[v+1] += next[v]
	}
	uses = make([]edgeUse, 3*m.Len())
	for i, c := range m.corners {
		for k := range 3 {
			a, b := c[k], c[(k+1)%3]
			uses[next[min(a, b)]] = edgeUse{max(a, b), int32(i<<2 | k)}
			next[min(a, b)]++
		}
	}
	return uses, next[:len(m.vertices)]
}

// apex returns the vertex of a triangle that is not on the edge.
func (m *Mesh) apex(u edgeUse) int32 { return m.corners[u.triangle()][(u.edge()+2)%3] }

// areOneSheet reports whether the triangles that share an edge all lie on one another.
func (m *Mesh) areOneSheet(lower int32, uses []edgeUse) bool {
	from, to := m.Vertex(lower), m.Vertex(uses[0].upper)
	axis := to.Sub(from).Unit()
	rounding := absoluteRounding + float64(relativeRounding*max(largest(from), largest(to)))
	// blade returns the way from the edge into a triangle, and the radians by which rounding may have turned it.
	blade := func(u edgeUse) (out geom.Vec3, doubt float64) {
		arm := m.Vertex(m.apex(u)).Sub(from).Reject(axis)
		return arm.Unit(), rounding / max(arm.Len(), rounding)
	}
	first, firstDoubt := blade(uses[0])
	for _, u := range uses[1:] {
		out, doubt := blade(u)
		if out.Dot(first) <= 0 || math.Abs(out.Cross(first).Dot(axis)) > min(minFlatAngle+firstDoubt+doubt, maxFlatAngle) {
			return false
		}
	}
	return true
}
