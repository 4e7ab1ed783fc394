package components

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
)

// Spring pulls a body's centre of mass toward a point fixed to the ground. It is
// stable at any stiffness and any substep.
type Spring struct {
	Anchor geom.Vec3 // a point in the bubble
	// Stiffness is in N/m, Damping in N·s/m and RestLength in metres. Damping acts
	// along the spring, or in every direction if there is no rest length.
	Stiffness, Damping, RestLength float64
}

// SpringLink is a [Spring] between two bodies, on an entity of its own.
// A zero B is the ground, and AnchorB then a point in the bubble.
// When A or B is despawned, the link follows in the next substep, with a [JointBroken].
type SpringLink struct {
	A, B                           ecs.Entity
	AnchorA, AnchorB               geom.Vec3 // in each body's own axes
	Stiffness, Damping, RestLength float64   // N/m, N·s/m and metres
}
