package shape

import "github.com/fulcrum/fulcrum/geom"

// Shape is immutable and can be shared by any number of colliders and worlds.
// A pointer to a [Sphere], [Box], [Capsule] or [Cylinder] serves as the value does.
type Shape interface {
	// Bounds returns the corners of a box along the shape's own axes that holds it.
	Bounds() (lo, hi geom.Vec3)

	shape() // only this package's types are shapes
}

// Sphere is a ball about the origin.
type Sphere struct{ Radius float64 }

// Box is a cuboid about the origin. Half is half its size on each axis.
type Box struct{ Half geom.Vec3 }

// Capsule is a cylinder along Y with a hemisphere on each end, about the origin.
// HalfHeight leaves out the hemispheres, and may be 0.
type Capsule struct{ Radius, HalfHeight float64 }

// Cylinder is a solid cylinder along Y with flat ends, about the origin.
type Cylinder struct{ Radius, HalfHeight float64 }

// Bounds implements [Shape].
func (s Sphere) Bounds() (lo, hi geom.Vec3) { return upright(s.Radius, s.Radius) }

// Bounds implements [Shape].
func (b Box) Bounds() (lo, hi geom.Vec3) { return b.Half.Neg(), b.Half }

// Bounds implements [Shape].
func (c Capsule) Bounds() (lo, hi geom.Vec3) { return upright(c.Radius, c.HalfHeight+c.Radius) }

// Bounds implements [Shape].
func (c Cylinder) Bounds() (lo, hi geom.Vec3) { return upright(c.Radius, c.HalfHeight) }

func upright(radius, halfHeight float64) (lo, hi geom.Vec3) {
	hi = geom.Vec3{X: radius, Y: halfHeight, Z: radius}
	return hi.Neg(), hi
}

func (Sphere) shape()       {}
func (Box) shape()          {}
func (Capsule) shape()      {}
func (Cylinder) shape()     {}
func (*Hull) shape()        {}
func (*Mesh) shape()        {}
func (*HeightField) shape() {}
func (*Compound) shape()    {}
