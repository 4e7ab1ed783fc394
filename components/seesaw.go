package components

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
)

// Seesaw turns its entity's collider about Axis through its Position. It needs
// no [Body]. The pose it is given is the neutral one; from then on the engine
// keeps Rotation in step with Angle, and writing Rotation sets a new neutral.
//
// Left alone it follows θ″ = −Spring·θ − Friction·θ′. A contact adds
// Sensitivity × ((lever × normal impulse) · axis) to Speed; sliding adds nothing.
type Seesaw struct {
	Axis         geom.Vec3  // in its own axes
	Base         ecs.Entity // a kinematic body that it rides; zero: the ground
	Spring       float64    // rad/s² per rad, toward the neutral angle
	Friction     float64    // rad/s² per rad/s
	Sensitivity  float64    // rad/s gained per N·m·s of angular impulse
	Min, Max     float64    // radians; both 0: no limit
	Angle, Speed float64    // live state, in radians and rad/s
}
