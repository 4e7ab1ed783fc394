package shape

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/geometry"
)

// MassProperties is how the mass of a solid of even density is spread, in the shape's own axes.
type MassProperties struct {
	Volume  float64   // m³
	Center  geom.Vec3 // of mass
	Inertia geom.Mat3 // about that, per kilogram: m²
}

// MassOf returns the mass properties of s, in constant time. They are zero for a mesh or a height
// field, which has no inside, and for a shape that fails [Validate]. Where the parts of a compound
// overlap, each counts in full.
func MassOf(s Shape) MassProperties {
	if Validate(s) != nil {
		return MassProperties{}
	}
	if s, ok := s.(solid); ok {
		return s.massProperties()
	}
	return MassProperties{}
}

// solid is a shape with an inside.
type solid interface{ massProperties() MassProperties }

func (s Sphere) massProperties() MassProperties {
	rr := float64(s.Radius * s.Radius)
	return aboutY(4*math.Pi/3*rr*s.Radius, 0.4*rr, 0.4*rr)
}

func (b Box) massProperties() MassProperties {
	sq := b.Half.Mul(b.Half)
	return MassProperties{
		Volume:  8 * b.Half.X * b.Half.Y * b.Half.Z,
		Inertia: geom.Diagonal(geom.Vec3{X: (sq.Y + sq.Z) / 3, Y: (sq.X + sq.Z) / 3, Z: (sq.X + sq.Y) / 3}),
	}
}

func (c Cylinder) massProperties() MassProperties {
	rr := float64(c.Radius * c.Radius)
	return aboutY(2*math.Pi*rr*c.HalfHeight, rr/2, float64(rr/4)+c.HalfHeight*c.HalfHeight/3)
}

func (c Capsule) massProperties() MassProperties {
	tube, caps := Cylinder(c).massProperties(), Sphere{c.Radius}.massProperties()
	// A cap's points are moved out by h from a mean height of 3r/8, which adds h² + 2·h·3r/8 to the mean of y².
	moved := float64(c.HalfHeight * (c.HalfHeight + float64(0.75*c.Radius)))
	mean := func(ofTube, ofCaps float64) float64 {
		return (float64(tube.Volume*ofTube) + float64(caps.Volume*ofCaps)) / (tube.Volume + caps.Volume)
	}
	return aboutY(tube.Volume+caps.Volume, mean(tube.Inertia.Y.Y, caps.Inertia.Y.Y), mean(tube.Inertia.X.X, caps.Inertia.X.X+moved))
}

func (h *Hull) massProperties() MassProperties     { return fromMass(h.data().Mass()) }
func (c *Compound) massProperties() MassProperties { return fromMass(c.data().Mass()) }

func fromMass(m geometry.Mass) MassProperties { return MassProperties{m.Volume, m.Centre, m.Inertia} }

// aboutY describes a solid of revolution by its inertia along its axis and across it.
// The conversions keep a caller's products from fusing with a later sum.
func aboutY(volume, along, across float64) MassProperties {
	return MassProperties{Volume: float64(volume), Inertia: geom.Diagonal(geom.Vec3{X: float64(across), Y: float64(along), Z: float64(across)})}
}
