package dynamics

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/broadphase"
)

// StaticsPut counts the times that a static has been added, moved or changed. A clearway lasts until it goes up.
func (s *Scene) StaticsPut() uint64 { return s.staticsPut }

// HasStatics reports whether any collider is static.
func (s *Scene) HasStatics() bool { return s.statics.Len() > 0 }

// Clearway returns a fraction of delta short of which a ball is sure to touch no static but a sensor. Its way is in the ground's frame.
func (s *Scene) Clearway(origin, delta geom.Vec3, radius float64) float64 {
	cast, box := broadphase.Cast{Limit: 1}, broadphase.Box{Lo: origin, Hi: origin}.Padded(radius)
	cast.Aim(&box, geom.Vec3{}, delta)
	s.statics.Along(&cast, func(slot Slot) float64 {
		if b := s.Body(slot); !b.Sensor {
			placed := b.Placed()
			return placed.Clearway(origin.Add(s.ground.origin), delta, radius, cast.Limit)
		}
		return cast.Limit
	})
	return cast.Limit
}
