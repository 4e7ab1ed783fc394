package shape

import (
	"iter"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/geometry"
)

// Hull is a convex solid with flat faces. Make one with [NewHull].
type Hull geometry.Hull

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
