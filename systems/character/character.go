// Package character moves capsules that walk, slide along walls, climb steps and jump.
//
//   - Add it to a world: [System]. Spawn one: a [Character], such as [Person], and a Position.
//   - Steer it: write its [Controls], or send an [Input].
//   - Throw it: write its Velocity. Teleport it: write its Position.
//   - See what it stands on: [Footing]. Hear it come down: [Landed].
//
// A character is a kinematic body with a capsule collider, which the system moves
// through its Velocity and Spin. So it is drawn by physics.Pose, hit by rays and
// projectiles, felt by sensors, and follows Layers and GravityScale like any body.
package character

import (
	"math"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

// Character is the build of a capsule whose middle is at the entity's Position. It brings
// a kinematic Body, a Collider, [Controls] and a [Footing] along. A change of Height keeps the feet in place.
type Character struct {
	Height, Radius float64 // metres; Height takes in both caps
	Mass           float64 // kg with which it weighs on what it stands on
	Strength       float64 // newtons with which it pushes what it walks into

	SlopeLimit float64 // radians: the steepest ground that it stands on
	StepHeight float64 // metres: the highest step that it walks up
	Snap       float64 // metres: the farthest that the ground may drop away without its falling
	JumpHeight float64 // metres

	Acceleration    float64 // m/s² toward Controls.Move on the ground; 0: at once
	AirAcceleration float64 // likewise in the air; 0: it cannot steer there

	// Up is in the bubble's axes. Zero: against gravity or, where there is none, the entity's own Y.
	Up geom.Vec3
}

// Person returns the build of an adult.
func Person() Character {
	return Character{
		Height: 1.8, Radius: 0.3, Mass: 80, Strength: 400,
		SlopeLimit: 50 * math.Pi / 180, StepHeight: 0.35, Snap: 0.35, JumpHeight: 1,
		Acceleration: 40, AirAcceleration: 8,
	}
}

func (c *Character) capsule() shape.Capsule {
	return shape.Capsule{Radius: c.Radius, HalfHeight: float64(c.Height/2) - c.Radius}
}

// Controls are what a character is trying to do.
type Controls struct {
	// Move is the velocity wanted over the ground, in m/s and the bubble's axes. Its
	// part along up is ignored. In the air, zero leaves the character to its momentum.
	Move geom.Vec3
	// Jump is cleared by the next substep, in which the character jumps if it is on the ground.
	Jump bool
}

// Input is the event that sets a character's [Controls]. With ecs.EmitAt it takes
// effect in a chosen substep, whatever the frame rate. A jump that is waiting stays so.
type Input struct {
	Character ecs.Entity
	Controls
}

// Footing is what a character stands on. Only the system writes it.
type Footing struct {
	Ground   ecs.Entity // zero: it is in the air, or sliding down a slope
	Normal   geom.Vec3  // of the ground, in the bubble's axes
	Up       geom.Vec3  // of unit length
	Airborne float64    // seconds since it last stood
}

// Grounded reports whether the character stands on anything.
func (f Footing) Grounded() bool { return !f.Ground.IsZero() }

// Landed is the event of a character coming to stand.
type Landed struct {
	Character, Ground ecs.Entity
	Speed             float64 // m/s at which it came down on the ground
	Time              float64 // simulated seconds, at the end of that substep
}

// state is what a character remembers. Velocities are measured from the bubble's
// ground and places from the character, so a rebase changes none of it.
type state struct {
	Carried  geom.Vec3 // the velocity of what it stands on, or last stood on
	Own      geom.Vec3 // its velocity over that
	Given    geom.Vec3 // what the system last put in Velocity
	Foothold geom.Vec3 // the last point of walkable ground that it touched
	Climb    climb
	Corner   corner
	Sinking  float64 // the speed of its mass along up; see weigh
	// Transferred says that Own is only what Velocity, a substep's mean, lacks of the speed at its end.
	Transferred bool

	Fitted  float64 // the Height that the collider was made for
	Begun   bool
	Problem problem // that has been reported
}

// outcome is what the parallel half of a substep leaves for the serial half.
type outcome struct {
	Velocity, Spin geom.Vec3
	Wish           geom.Vec3 // the velocity with which it pushes, in the bubble
	Foot           geom.Vec3 // where it weighs, in the bubble
	Impact         float64   // the speed of its landing
	Landed, Pushes bool
}
