package persist

import (
	"errors"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/geometry"
	"github.com/fulcrum/fulcrum/internal/state"
)

// A shape is saved as what it is built from, which no release changes, and building it again gives the same bits.
type (
	hullForm struct {
		Points []geom.Vec3 `state:"owned"`
	}
	meshForm struct {
		Vertices  []geom.Vec3 `state:"owned"`
		Triangles [][3]int    `state:"owned"`
	}
	compoundForm struct {
		Parts []shape.Part `state:"owned"`
	}
)

func describeShapes(c *state.Catalogue) {
	state.Form(c,
		func(h *shape.Hull) hullForm { return hullForm{(*geometry.Hull)(h).Source()} },
		func(f hullForm) (*shape.Hull, error) { return shape.NewHull(f.Points) })
	state.Form(c, formOfMesh, func(f meshForm) (*shape.Mesh, error) { return shape.NewMesh(f.Vertices, f.Triangles) })
	state.Form(c, formOfHeightField, buildHeightField)
	state.Form(c,
		func(whole *shape.Compound) compoundForm { return compoundForm{slices.Collect(whole.Parts())} },
		buildCompound)
}

func formOfMesh(mesh *shape.Mesh) meshForm {
	m := (*geometry.Mesh)(mesh)
	f := meshForm{Triangles: make([][3]int, m.Len())}
	for i := range f.Triangles {
		for k, v := range m.Corners(int32(i)) {
			for f.Triangles[i][k] = int(v); len(f.Vertices) <= int(v); {
				f.Vertices = append(f.Vertices, m.Vertex(int32(len(f.Vertices))))
			}
		}
	}
	return f
}

// buildCompound refuses nesting, which is never saved and with which a small file could name any number of parts.
func buildCompound(f compoundForm) (*shape.Compound, error) {
	for _, p := range f.Parts {
		if _, nested := p.Shape.(*shape.Compound); nested {
			return nil, errors.New("a compound has another as a part")
		}
	}
	return shape.NewCompound(f.Parts...)
}
