package physics

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/engine"
)

// Root returns the entity that has the root Bubble component. If it is despawned, another takes its place.
func Root(h ecs.Host) ecs.Entity { return engine.Of(h).Root().Entity }

// GroundVelocity returns the velocity of the ground in a bubble, which is zero
// until a rebase has boosted it. Statics, sleepers, anchors, friction and the air keep to the ground.
func GroundVelocity(h ecs.Host, bubble ecs.Entity) geom.Vec3 {
	if b := engine.Of(h).Find(bubble); b != nil {
		return b.Scene.GroundVelocity()
	}
	return geom.Vec3{}
}

// Absolute returns an entity's position, rotation, velocity and spin in the
// absolute axes, which no rebase changes. For a bubble, it returns the state of
// its origin; for any other entity, Acceleration and SpinRate are left zero.
// A dead entity has the zero State.
func Absolute(h ecs.Host, e ecs.Entity) space.State { return engine.Of(h).Absolute(e) }
