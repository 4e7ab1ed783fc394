package components

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
)

// Transferred is the event of an entity changing bubbles. Its methods take a
// quantity from the old bubble's axes into the new one's.
type Transferred struct {
	Entity, From, To ecs.Entity
	// The old bubble's origin, as seen from the new bubble.
	Origin                     geom.Pose
	OriginVelocity, OriginSpin geom.Vec3
	Time                       float64 // simulated seconds
}

// Point converts a position.
func (t Transferred) Point(p geom.Vec3) geom.Vec3 { return t.Origin.Apply(p) }

// Vector converts a direction, a force or a difference of two velocities.
func (t Transferred) Vector(v geom.Vec3) geom.Vec3 { return t.Origin.Rotation.Rotate(v) }

// Rotation converts a rotation.
func (t Transferred) Rotation(q geom.Quat) geom.Quat { return t.Origin.Rotation.Mul(q) }

// Velocity converts the velocity v of something at p. Both are in the old axes.
func (t Transferred) Velocity(p, v geom.Vec3) geom.Vec3 {
	return t.OriginVelocity.Add(t.OriginSpin.Cross(t.Vector(p))).Add(t.Vector(v))
}

// Spin converts an angular velocity.
func (t Transferred) Spin(w geom.Vec3) geom.Vec3 { return t.OriginSpin.Add(t.Vector(w)) }
