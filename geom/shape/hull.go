package shape

import (
	"fmt"
	"iter"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/geometry"
)

// Hull is a convex solid with flat faces. Make one with [NewHull].
type Hull geometry.Hull

// NewHull returns the smallest convex solid that holds points, in the points' own axes.
//
// Repeated and inner points do no harm. Faces that are flat to within a few millionths of the hull's
// length are merged, and a point that stands out by no more than that may be left out. It is an error
// if a point is not finite, or if all lie in one plane.
func NewHull(points []geom.Vec3) (*Hull, error) {
	h, err := geometry.NewHull(points)
	if err != nil {
		return nil, fmt.Errorf("shape.NewHull: %w", err)
	}
	return (*Hull)(h), nil
}

func (h *Hull) data() *geometry.Hull { return (*geometry.Hull)(h) }

// Bounds implements [Shape].
func (h *Hull) Bounds() (lo, hi geom.Vec3) { return h.data().Bounds() }

// Triangles yields the surface, each triangle counter-clockwise as seen from outside.
func (h *Hull) Triangles() iter.Seq[[3]geom.Vec3] {
	return func(yield func([3]geom.Vec3) bool) {
		v := h.data().Vertices()
		for _, f := range h.data().Faces() {
			for i := 2; i < len(f.Loop); i++ {
				if !yield([3]geom.Vec3{v[f.Loop[0]], v[f.Loop[i-1]], v[f.Loop[i]]}) {
					return
				}
			}
		}
	}
}
