package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/dynamics"
)

// A Course is how an entity moved through the last substep.
type Course struct {
	From, To       geom.Pose
	Velocity, Spin geom.Vec3 // at the end
	Centre         geom.Vec3 // of mass, in its own axes
}

// CourseOf returns an entity's course. One that has been spawned or teleported since has only stood where it is.
func (e *Engine) CourseOf(entity ecs.Entity) Course {
	pose, scene := e.PoseOf(entity), e.BubbleOf(entity).Scene
	c := Course{From: pose, To: pose, Velocity: scene.GroundVelocity()}
	velocity := e.Velocity.Peek(entity)
	if velocity != nil {
		c.Velocity = velocity.Vec()
	}
	proxy := e.Proxy.Peek(entity)
	if trail := e.Trail.Peek(entity); proxy != nil && trail != nil && trail.To == pose.Position && trail.From != trail.To {
		// It has come from another bubble, or off the rails, and no scene knows of that yet.
		spin := or(e.Spin.Peek(entity), components.Spin{}).Vec()
		c.From = geom.Pose{Position: trail.From, Rotation: geom.FromRotationVector(spin.Scale(-e.Timeline.Dt)).Mul(pose.Rotation)}
	}
	if b := e.BodyOf(entity, proxy); b.Exists() {
		rotation := or(e.Rotation.Peek(entity), components.Rotation(b.Pose.Rotation)).Quat()
		if e.Bubbles[proxy.Bubble].Scene == scene && isAt(b, pose.Position, rotation) {
			c.From, c.To = scene.Before(b), b.Pose
		}
		if c.Spin, c.Centre = b.Spin, b.Pose.Rotation.Unrotate(b.Arm); b.Kind == dynamics.Pivoted || b.Kind == dynamics.Static {
			c.Velocity = b.Velocity
		}
		return c
	}
	switch trail := e.Trail.Peek(entity); {
	case e.Fault.Has(entity):
	case trail != nil && trail.To == pose.Position:
		c.From.Position = trail.From
	case trail == nil && velocity == nil:
		c.From.Position = pose.Position.Sub(scene.GroundShift())
	}
	return c
}

// Before returns the pose, the velocity of the centre of mass and the spin, some time before the
// end of a substep of length dt. It is exact for steady accelerations along and about fixed axes.
func (c *Course) Before(time, dt float64) (pose geom.Pose, velocity, spin geom.Vec3) {
	if c.From == c.To {
		return c.To, c.Velocity, c.Spin
	}
	// Each bend is half the acceleration that joins the two ends.
	from, to := c.From.Rotation.Rotate(c.Centre), c.To.Rotation.Rotate(c.Centre)
	bend := c.From.Position.Sub(c.To.Position).Add(from).Sub(to).AddScaled(c.Velocity, dt).Scale(1 / (dt * dt))
	unwound := geom.FromRotationVector(c.Spin.Scale(-dt)).Mul(c.To.Rotation)
	twist := c.From.Rotation.Mul(unwound.Inverse()).RotationVector().Scale(1 / (dt * dt))

	pose.Rotation = geom.FromRotationVector(twist.Scale(time * time)).Mul(geom.FromRotationVector(c.Spin.Scale(-time))).Mul(c.To.Rotation)
	pose.Position = c.To.Position.Add(to.Sub(pose.Rotation.Rotate(c.Centre)).AddScaled(c.Velocity.AddScaled(bend, -time), -time))
	return pose, c.Velocity.AddScaled(bend, -2*time), c.Spin.AddScaled(twist, -2*time)
}
