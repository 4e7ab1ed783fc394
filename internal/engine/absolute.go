package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/schedule"
)

// Now returns the time that the components stand at. In the Physics phase that is
// the end of the substep as soon as things have moved, while the timeline is still at its start.
func (e *Engine) Now() float64 {
	if t := e.Timeline; t.Running && t.Phase == schedule.Physics && e.Enabled(bodies|arrived) {
		return e.End()
	}
	return e.Timeline.Time
}

// End returns, to the bit, the time that the substep under way will end at.
func (e *Engine) End() float64 {
	t := e.Timeline
	return t.BaseTime + float64(float64(t.Step+1-t.BaseStep)*t.Dt)
}

// Arrive is for a Physics hook that runs after all that moves things, whether or not that is switched on. It returns [Engine.Now].
func (e *Engine) Arrive() float64 {
	e.stages |= arrived
	return e.End()
}

// PathOf returns the path of a bubble's origin: the last valid one, if the bubble has been set aside.
func (e *Engine) PathOf(bubble ecs.Entity) space.Path {
	if bubble.IsZero() {
		bubble = e.Root().Entity
	}
	if b := e.Bubble.Peek(bubble); b != nil && !e.Fault.Has(bubble) {
		return b.Path
	}
	if b := e.Find(bubble); b != nil {
		return b.Path
	}
	return nil
}

// Origin returns the present state of a bubble's origin.
func (e *Engine) Origin(bubble ecs.Entity) space.State { return e.OriginAt(bubble, e.Now()) }

// OriginAt returns the state of a bubble's origin at a time.
func (e *Engine) OriginAt(bubble ecs.Entity, time float64) space.State {
	return e.StateAt(e.PathOf(bubble), time)
}

// PlanetAt returns the state of an attractor's axes at a time; of the absolute ones, for any other entity.
func (e *Engine) PlanetAt(planet ecs.Entity, time float64) space.State {
	if a := e.Attractor.Peek(planet); a != nil && !e.Fault.Has(planet) {
		return e.StateAt(a.Path, time)
	}
	return e.StateAt(nil, time)
}

// ChunkOn returns the state of a chunk, given that of its planet.
func ChunkOn(planet space.State, c *components.Chunk) space.State {
	return planet.Carry(space.State{Position: c.Position, Rotation: c.Rotation.Unit()})
}

// PoseIn returns the pose of a state that is local to some axes.
func PoseIn(local space.State) geom.Pose {
	return geom.Pose{Position: local.Position.Sub(space.Coord{}), Rotation: local.Rotation}
}

// OnPath returns the state at a time of an entity that is in no bubble but has a
// path: a bubble, a chunk, an entity on rails, or an attractor with no Position.
func (e *Engine) OnPath(entity ecs.Entity, time float64) (space.State, bool) {
	if s, ok := e.onRails(entity, time); ok {
		return s, true
	}
	switch chunk := e.Chunk.Peek(entity); {
	case e.Bubble.Has(entity):
		return e.OriginAt(entity, time), true
	case chunk != nil:
		return ChunkOn(e.PlanetAt(chunk.Planet, time), chunk), true
	case e.Attractor.Has(entity) && !e.Position.Has(entity):
		return e.PlanetAt(entity, time), true
	}
	return space.State{}, false
}

// CentreOf returns an entity's centre of mass, in its own axes.
func (e *Engine) CentreOf(entity ecs.Entity) geom.Vec3 {
	if b := e.Body.Peek(entity); b == nil || b.Kinematic || e.Seesaw.Has(entity) {
		return geom.Vec3{}
	}
	if centre := e.CenterOfMass.Peek(entity); centre != nil {
		return geom.Vec3(*centre)
	}
	switch s := or(e.Collider.Peek(entity), components.Collider{}).Shape; s.(type) {
	case nil, shape.Sphere, shape.Box, shape.Capsule:
		return geom.Vec3{}
	default:
		return shape.MassOf(s).Center
	}
}

// Absolute returns an entity's state in the absolute axes.
func (e *Engine) Absolute(entity ecs.Entity) space.State {
	if !e.Store.Alive(entity) {
		return space.State{}
	}
	if s, ok := e.OnPath(entity, e.Now()); ok {
		return s
	}
	origin, course := e.Origin(e.Home(entity)), e.CourseOf(entity)
	if spin := e.Spin.Peek(entity); spin != nil {
		course.Spin = spin.Vec()
	}
	axes := origin.Rotation
	centre := axes.Rotate(course.To.Apply(e.CentreOf(entity)))
	s := space.State{
		Position: origin.Position.Add(axes.Rotate(course.To.Position)),
		Rotation: geom.Quat{W: 1},
		Velocity: origin.Velocity.Add(origin.Spin.Cross(centre)).Add(axes.Rotate(course.Velocity)),
	}
	// A point that flies has no axes of its own, and does not take on those of its bubble.
	if e.Rotation.Has(entity) || e.Emits(entity) || !e.Velocity.Has(entity) {
		s.Rotation, s.Spin = axes.Mul(course.To.Rotation), origin.Spin.Add(axes.Rotate(course.Spin))
	}
	return s
}

// AbsoluteCentre is Absolute with the position of the centre of mass.
func (e *Engine) AbsoluteCentre(entity ecs.Entity) space.State {
	s := e.Absolute(entity)
	s.Position = s.Position.Add(s.Rotation.Rotate(e.CentreOf(entity)))
	return s
}
