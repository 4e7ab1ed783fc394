package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/dynamics"
)

// Strike gives an entity an impulse at a point, by writing its components. A
// dynamic body takes all of it, a seesaw the torque about its axis, and anything else none.
func (e *Engine) Strike(entity ecs.Entity, impulse, point geom.Vec3) {
	traits, extras := e.Describe(entity)
	pose := e.PoseOf(entity)
	offset := point.Sub(pose.Position)
	switch traits.Kind {
	case dynamics.Pivoted:
		s := e.Seesaw.Get(entity)
		s.Speed += float64(s.Sensitivity * offset.Cross(impulse).Dot(pose.Rotation.Rotate(s.Axis.Unit())))
	case dynamics.Dynamic:
		faster, spun := dynamics.Answer(&traits, &extras, pose.Rotation, impulse, offset)
		velocity := e.Velocity.Get(entity)
		*velocity = components.Velocity(velocity.Vec().Add(faster))
		if spin := e.Spin.Get(entity); spin != nil {
			*spin = components.Spin(spin.Vec().Add(spun))
		}
	}
}
