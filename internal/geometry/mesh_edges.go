package geometry

import (
	"cmp"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
)

// Two triangles are flat, or lie on one another, if they are within an angle of it that grows with
// what rounding can have done to them: a vertex moved by δ tilts a triangle of height h by δ/h.
const (
	minFlatAngle = 1e-3 // radians
	maxFlatAngle = 0.02 // what a sliver may claim, and so the most that a real ridge can be overlooked by

	// Modelling tools hold coordinates as float32 and write them to six decimals.
	relativeRounding = 0x1p-22
	absoluteRounding = 1e-6
)

// edgeUse is one triangle's use of an edge, filed under the edge's lower vertex.
type edgeUse struct {
	upper int32 // the edge's other vertex
	id    int32 // 4 × triangle + edge
}

func (u edgeUse) triangle() int32 { return u.id >> 2 }
func (u edgeUse) edge() int32     { return u.id & 3 }

// blade is a triangle as seen along one of its edges: one of a fan about that edge.
type blade struct {
	edgeUse
	out     geom.Vec3 // unit, from the edge into the triangle
	onward  geom.Vec3 // the normal on the side to which the fan is ordered
	side    Side      // that side
	bearing float64   // grows with the angle round the edge
	doubt   float64   // radians by which rounding may have turned it
}

// linkEdges finds the neighbours and the convex edges. It returns the triangles that repeat no earlier one.
func (m *Mesh) linkEdges() (distinct []int32) {
	m.convex = make([]ConvexEdges, m.Len())
	m.neighbours = make([][2][3]int32, m.Len())
	repeats := make([]bool, m.Len())
	uses, ends := m.usesByVertex()
	var fan []blade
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
			fan = m.fanOut(int32(lower), at[:count], fan[:0])
			m.linkFan(fan)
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

// fanOut appends the triangles that share an edge to fan, in right-handed order about the edge.
func (m *Mesh) fanOut(lower int32, uses []edgeUse, fan []blade) []blade {
	from, to := m.Vertex(lower), m.Vertex(uses[0].upper)
	axis := to.Sub(from).Unit()
	rounding := absoluteRounding + float64(relativeRounding*max(largest(from), largest(to)))
	for _, u := range uses {
		b := blade{edgeUse: u, onward: m.normals[u.triangle()]}
		if m.corners[u.triangle()][u.edge()] != lower {
			b.onward, b.side = b.onward.Neg(), Back
		}
		b.out = b.onward.Cross(axis)
		arm := m.Vertex(m.apex(u)).Sub(from)
		b.doubt = rounding / max(arm.Dot(b.out), rounding)
		fan = append(fan, b)
	}
	if len(fan) > 2 {
		for i := range fan {
			fan[i].bearing = bearing(fan[i].out.Dot(fan[0].out), fan[i].out.Dot(fan[0].onward))
		}
		slices.SortFunc(fan, func(a, b blade) int { return cmp.Or(cmp.Compare(a.bearing, b.bearing), cmp.Compare(a.id, b.id)) })
	}
	return fan
}

// bearing grows from 0 to 4 as the angle with this cosine and sine makes a full turn.
func bearing(cos, sin float64) float64 {
	rise := sin / (max(cos, -cos) + max(sin, -sin))
	switch {
	case cos < 0:
		return 2 - rise
	case sin < 0:
		return 4 + rise
	}
	return rise
}

// opening classifies the wedge of free space from a onward to b.
func opening(a, b *blade) (shut, convex bool) {
	tolerance := min(minFlatAngle+a.doubt+b.doubt, maxFlatAngle)
	cos, sin := b.out.Dot(a.out), b.out.Dot(a.onward)
	return cos > 0 && max(sin, -sin) <= tolerance, sin < -tolerance
}

// linkFan joins each sheet of a fan to the next. A sheet is a run of blades that lie on one another.
func (m *Mesh) linkFan(fan []blade) {
	n := len(fan)
	endsSheet := func(i int) bool {
		shut, _ := opening(&fan[i%n], &fan[(i+1)%n])
		return !shut
	}
	sheets, last := 0, 0
	for i := range fan {
		if endsSheet(i) {
			sheets, last = sheets+1, i
		}
	}
	if sheets < 2 {
		for i := range fan {
			m.link(&fan[i], Front, -1, true)
			m.link(&fan[i], Back, -1, true)
		}
		return
	}
	for first := last + 1; first <= last+n; {
		end := first
		for !endsSheet(end) {
			end++
		}
		before, after := &fan[(first-1)%n], &fan[(end+1)%n]
		_, convexBefore := opening(before, &fan[first%n])
		_, convexAfter := opening(&fan[end%n], after)
		for ; first <= end; first++ {
			b := &fan[first%n]
			m.link(b, b.side, after.triangle(), convexAfter)
			m.link(b, b.side^1, before.triangle(), convexBefore)
		}
	}
}

func (m *Mesh) link(b *blade, side Side, neighbour int32, convex bool) {
	m.neighbours[b.triangle()][side][b.edge()] = neighbour
	if convex {
		m.convex[b.triangle()] |= 1 << (3*int32(side) + b.edge())
	}
}
