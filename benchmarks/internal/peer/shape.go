package peer

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

// shape returns a shape's number, and writes the shape if it is new.
func (w *writer) shape(form shape.Shape) (int, error) {
	if number, known := w.shapes[form]; known {
		return number, nil
	}
	switch form := form.(type) {
	case shape.Sphere:
		fmt.Fprintln(w, "sphere", form.Radius)
	case shape.Box:
		fmt.Fprintln(w, "box", vector(form.Half))
	case shape.Capsule:
		fmt.Fprintln(w, "capsule", form.Radius, form.HalfHeight)
	case shape.Cylinder:
		fmt.Fprintln(w, "cylinder", form.Radius, form.HalfHeight)
	case *shape.Hull:
		w.hull(form)
	case *shape.Compound:
		if err := w.compound(form); err != nil {
			return 0, err
		}
	case *shape.Mesh:
		w.mesh(form.Triangles())
	case *shape.HeightField:
		w.mesh(form.Triangles())
	default:
		return 0, fmt.Errorf("a peer's file has no way to hold a %T", form)
	}
	number := len(w.shapes)
	w.shapes[form] = number
	return number, nil
}

func (w *writer) hull(h *shape.Hull) {
	vertices, _ := indexed(h.Triangles())
	fmt.Fprint(w, "hull ", len(vertices))
	for _, v := range vertices {
		fmt.Fprint(w, " ", vector(v))
	}
	fmt.Fprintln(w)
}

// compound writes the shapes of the parts, and then the compound.
func (w *writer) compound(c *shape.Compound) error {
	var parts []string
	for part := range c.Parts() {
		number, err := w.shape(part.Shape)
		if err != nil {
			return err
		}
		parts = append(parts, fmt.Sprintf("%d %s", number, pose(part.Pose.Position, part.Pose.Rotation.Unit())))
	}
	fmt.Fprintln(w, "compound", len(parts), strings.Join(parts, " "))
	return nil
}

func (w *writer) mesh(triangles iter.Seq[[3]geom.Vec3]) {
	vertices, corners := indexed(triangles)
	fmt.Fprintln(w, "mesh", len(vertices), len(corners)/3)
	for _, v := range vertices {
		fmt.Fprintln(w, vector(v))
	}
	for c := range slices.Chunk(corners, 3) {
		fmt.Fprintln(w, c[0], c[1], c[2])
	}
}

// indexed returns each vertex once, and three indices for each triangle.
func indexed(triangles iter.Seq[[3]geom.Vec3]) (vertices []geom.Vec3, corners []int) {
	indices := map[geom.Vec3]int{}
	for triangle := range triangles {
		for _, v := range triangle {
			if _, known := indices[v]; !known {
				indices[v], vertices = len(vertices), append(vertices, v)
			}
			corners = append(corners, indices[v])
		}
	}
	return vertices, corners
}
