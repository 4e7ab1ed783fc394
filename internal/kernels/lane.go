package kernels

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// Put rounds a vector to float32, and writes it to one lane.
func Put(to *layout.Vec[Lanes], lane int, v geom.Vec3) {
	lane &= layout.Width - 1
	to.X[lane], to.Y[lane], to.Z[lane] = float32(v.X), float32(v.Y), float32(v.Z)
}

// Get returns the vector in one lane.
func Get(from *layout.Vec[Lanes], lane int) geom.Vec3 {
	lane &= layout.Width - 1
	return geom.Vec3{X: float64(from.X[lane]), Y: float64(from.Y[lane]), Z: float64(from.Z[lane])}
}

// Absent is the gap of a point that a manifold does not have.
const Absent = 1e20
