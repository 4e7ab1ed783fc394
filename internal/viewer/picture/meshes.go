package picture

import (
	"iter"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/viewer/wire"
)

// The meshes that the browser makes for itself.
const (
	sphereMesh = iota
	boxMesh
	capsuleMesh
	cylinderMesh
	coilMesh
	firstSentMesh
)

// staleAfter is the number of pictures after which a mesh that none of them showed is forgotten.
const staleAfter = 256

// faceted is a hull, a mesh or a height field.
type faceted interface {
	shape.Shape
	Triangles() iter.Seq[[3]geom.Vec3]
}

type mesh struct{ id, used int }

// meshes is what one browser has been sent.
type meshes struct {
	known         map[shape.Shape]*mesh
	sent, picture int

	// New in this picture.
	fresh     []wire.Mesh
	triangles []byte
}

func (m *meshes) begin() {
	m.picture++
	m.fresh, m.triangles = nil, nil
}

func (m *meshes) idOf(s faceted) int {
	known := m.known[s]
	if known == nil {
		known = m.send(s)
	}
	known.used = m.picture
	return known.id
}

func (m *meshes) send(s faceted) *mesh {
	announced := wire.Mesh{ID: firstSentMesh + m.sent}
	for t := range s.Triangles() {
		m.triangles = appendVec(appendVec(appendVec(m.triangles, t[0]), t[1]), t[2])
		announced.Triangles++
	}
	m.sent++
	m.fresh, m.known[s] = append(m.fresh, announced), &mesh{id: announced.ID}
	return m.known[s]
}

// sweep forgets the stale meshes, and returns their numbers.
func (m *meshes) sweep() (stale []int) {
	if m.picture%staleAfter != 0 {
		return nil
	}
	for s, known := range m.known {
		if known.used+staleAfter <= m.picture {
			stale = append(stale, known.id)
			delete(m.known, s)
		}
	}
	return stale
}
