package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/space"
)

// Origin returns the present state of a bubble's origin.
func (e *Engine) Origin(bubble ecs.Entity) space.State {
	path := or(e.Bubble.Peek(bubble), components.Bubble{}).Path
	if b := e.Find(bubble); b != nil && (bubble.IsZero() || e.Fault.Has(bubble)) {
		path = b.Path
	}
	return StateAt(path, e.Timeline.Time)
}

// Absolute returns an entity's state in the absolute axes.
func (e *Engine) Absolute(entity ecs.Entity) space.State {
	switch {
	case !e.Store.Alive(entity):
		return space.State{}
	case e.Bubble.Has(entity):
		return e.Origin(entity)
	}
	origin, course := e.Origin(e.Home(entity)), e.CourseOf(entity)
	if spin := e.Spin.Peek(entity); spin != nil {
		course.Spin = spin.Vec()
	}
	axes := origin.Rotation
	centre := axes.Rotate(course.To.Apply(course.Centre))
	return space.State{
		Position: origin.Position.Add(axes.Rotate(course.To.Position)),
		Rotation: axes.Mul(course.To.Rotation),
		Velocity: origin.Velocity.Add(origin.Spin.Cross(centre)).Add(axes.Rotate(course.Velocity)),
		Spin:     origin.Spin.Add(axes.Rotate(course.Spin)),
	}
}
