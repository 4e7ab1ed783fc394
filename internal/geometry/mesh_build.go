package geometry

import (
	"errors"
	"fmt"
	"math"
	"math/bits"

	"github.com/fulcrum/fulcrum/geom"
)

// meshLeafSize is the most triangles in a leaf of a mesh's tree.
const meshLeafSize = 4

// NewMesh builds a mesh from triangles that index vertices. It welds vertices at the very same place,
// and drops triangles of no area and vertices that are not used. It keeps neither slice.
func NewMesh(vertices []geom.Vec3, triangles [][3]int) (*Mesh, error) {
	if len(triangles) == 0 {
		return nil, errors.New("there are no triangles; a mesh needs at least one")
	}
	if len(triangles) > MaxItems {
		return nil, fmt.Errorf("there are %d triangles; split them into meshes of at most %d", len(triangles), MaxItems)
	}
	for i, v := range vertices {
		if err := CheckPoint(v); err != nil {
			return nil, fmt.Errorf("vertex %d %w", i, err)
		}
	}
	m := &Mesh{corners: make([][3]int32, 0, len(triangles)), normals: make([]geom.Vec3, 0, len(triangles))}
	weld := newWelder(vertices, min(len(vertices), 3*len(triangles)))
	for i, t := range triangles {
		for _, v := range t {
			if v < 0 || v >= len(vertices) {
				return nil, fmt.Errorf("triangle %d uses vertex %d, but there are %d vertices, numbered from 0", i, v, len(vertices))
			}
		}
		if normal, ok := unitNormal(vertices[t[0]], vertices[t[1]], vertices[t[2]]); ok {
			m.corners = append(m.corners, [3]int32{weld.number(t[0]), weld.number(t[1]), weld.number(t[2])})
			m.normals = append(m.normals, normal)
		} else {
			m.dropped = append(m.dropped, int32(m.Len()))
		}
	}
	if m.Len() == 0 {
		return nil, errors.New("no triangle has any area; a mesh needs one whose corners are not in a line")
	}
	m.vertices = weld.welded
	m.extent = extentOf(len(m.vertices), func(v int) geom.Vec3 { return m.Vertex(int32(v)) })
	m.quantiser, m.bounds = quantiserOver(&m.extent), make([]packedBox, m.Len())
	distinct := m.findBorders()
	m.tree = newBVH(distinct, m.extent.lo, m.extent.hi, meshLeafSize, func(i int32) (lo, hi geom.Vec3) {
		p := m.Points(i)
		lo, hi = p[0].Min(p[1]).Min(p[2]), p[0].Max(p[1]).Max(p[2])
		m.bounds[i] = m.quantiser.pack(lo, hi)
		return lo, hi
	})
	m.inLeaves = make([][3]int32, len(distinct)+maxLeaf-1)
	for at, i := range m.tree.items {
		m.inLeaves[at] = m.corners[i]
	}
	return m, nil
}

// unitNormal returns the normal of a triangle, or false if it has no area: if its height is lost
// against its length, or in the rounding of its coordinates.
func unitNormal(a, b, c geom.Vec3) (geom.Vec3, bool) {
	ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
	length := math.Sqrt(max(ab.LenSq(), bc.LenSq(), ca.LenSq()))
	cross := ab.Cross(bc)
	twiceArea := cross.Len()
	if twiceArea <= length*max(sliverRatio*length, 0x1p-51*largest(a)) || length < MinSize*1e-6 {
		return geom.Vec3{}, false
	}
	return cross.Unit(), true
}

// welder gives one number to all the vertices at one place, in order of first use.
type welder struct {
	source  []geom.Vec3
	numbers []int32 // of each source vertex, plus one; 0 until it is used
	table   []int32 // numbers plus one, by a hash of the place with linear probing
	welded  [][3]float64
}

func newWelder(source []geom.Vec3, most int) *welder {
	return &welder{
		source:  source,
		numbers: make([]int32, len(source)),
		table:   make([]int32, 1<<bits.Len(uint(most+most/2))),
		welded:  make([][3]float64, 0, most),
	}
}

func (w *welder) number(v int) int32 {
	if w.numbers[v] == 0 {
		w.numbers[v] = w.find([3]float64{w.source[v].X, w.source[v].Y, w.source[v].Z})
	}
	return w.numbers[v] - 1
}

func (w *welder) find(p [3]float64) int32 {
	var hash uint64
	for _, x := range p {
		if x == 0 {
			x = 0 // −0 is the same place
		}
		hi, lo := bits.Mul64(hash^math.Float64bits(x)^0x2545f4914f6cdd1d, 0x9e3779b97f4a7c15)
		hash = hi ^ lo
	}
	for ; ; hash++ {
		slot := &w.table[hash&uint64(len(w.table)-1)]
		if *slot == 0 {
			w.welded = append(w.welded, p)
			*slot = int32(len(w.welded))
		}
		if w.welded[*slot-1] == p {
			return *slot
		}
	}
}
