package physics

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge"
	"github.com/fulcrum/fulcrum/internal/bridge/gravity"
)

// Root returns the entity that has the root Bubble component. If it is despawned, another takes its place.
func Root(h ecs.Host) ecs.Entity { return bridge.Of(h).Bubbles.Root().Entity }

// BubbleOf returns the bubble that an entity is in: that of its In component, or else the root.
func BubbleOf(h ecs.Host, e ecs.Entity) ecs.Entity { return bridge.Of(h).Bubbles.Home(e) }

// GroundVelocity returns the velocity of the ground in a bubble, which is zero
// until a rebase has boosted it. Statics, sleepers, anchors, friction and the air keep to the ground.
func GroundVelocity(h ecs.Host, bubble ecs.Entity) geom.Vec3 {
	if b := bridge.Of(h).Bubbles.Find(bubble); b != nil {
		return b.Scene.Bodies.Ground.Velocity
	}
	return geom.Vec3{}
}

// Absolute returns an entity's position, rotation, velocity and spin in the
// absolute axes, which no rebase or transfer changes. For a bubble, an attractor, a
// chunk or an entity on rails, it returns the state of its path; for any other
// entity, Acceleration and SpinRate are left zero. A point mass is unturned, and a dead entity has the zero State.
func Absolute(h ecs.Host, e ecs.Entity) space.State { return bridge.Of(h).Frames.Absolute(e) }

// Transfer moves an entity into a bubble; into the root, for the zero entity. All
// that is jointed or linked to it goes along, with its anchors, Target and
// pending forces, and keeps its absolute pose, velocity and spin. What is static
// keeps only its pose, and comes to rest on the new ground. Each entity that
// moves is woken, and sends a components.Transferred.
//
// It works between frames and in any hook, on a bubble that has only just been
// spawned. Inside a query's loop or an observer it waits, as any change of
// structure does. It returns an error, and changes nothing, inside a parallel
// loop, if e is dead, a bubble, a chunk or on rails, or if bubble is not a valid one.
func Transfer(h ecs.Host, e, bubble ecs.Entity) error { return bridge.Of(h).Mover.Transfer(e, bubble) }

// GravityAt returns the true gravity at a point of a bubble, in its axes and in
// m/s²: the uniform gravity and the pull of every attractor. A zero bubble is the root.
func GravityAt(h ecs.Host, bubble ecs.Entity, point geom.Vec3) geom.Vec3 {
	actual, _ := bridge.Of(h).Gravity.At(bubble, point)
	return actual
}

// ApparentGravityAt returns the gravity that a body feels while it rests on the
// ground at a point of a bubble, which is the way a plumb line hangs there. It is
// [GravityAt] less the ground's own acceleration: all but zero in orbit, and outward in a spinning wheel.
func ApparentGravityAt(h ecs.Host, bubble ecs.Entity, point geom.Vec3) geom.Vec3 {
	_, apparent := bridge.Of(h).Gravity.At(bubble, point)
	return apparent
}

// Dominant returns the attractor in whose sphere of influence a place now lies, or false if the world has none.
func Dominant(h ecs.Host, at space.Coord) (ecs.Entity, bool) {
	eng := bridge.Of(h)
	var room [16]gravity.Planet
	if p := eng.Gravity.PlanetsAt(room[:0], eng.Substep.Now()).Dominant(at, ecs.Entity{}); p != nil {
		return p.Entity, true
	}
	return ecs.Entity{}, false
}
