package shape

import (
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

func (h *Hull) massProperties() MassProperties     { return fromMass(h.data().Mass()) }
func (c *Compound) massProperties() MassProperties { return fromMass(c.data().Mass()) }

func fromMass(m geometry.Mass) MassProperties { return MassProperties{m.Volume, m.Centre, m.Inertia} }

// aboutY describes a solid of revolution by its inertia along its axis and across it.
// The conversions keep a caller's products from fusing with a later sum.
func aboutY(volume, along, across float64) MassProperties {
	return MassProperties{Volume: float64(volume), Inertia: geom.Diagonal(geom.Vec3{X: float64(across), Y: float64(along), Z: float64(across)})}
}
