package components

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

// Bubble is a local coordinate system with its own physics. Its origin follows
// Path. When Focus is farther than MaxDistance from the origin, the origin moves
// to it; when it is faster than MaxSpeed, the origin takes on its velocity.
type Bubble struct {
	Path                  space.Path // nil: at rest at the absolute origin
	Focus                 ecs.Entity
	MaxDistance, MaxSpeed float64 // 0: never
}

// Rebased is the event of a bubble's origin changing.
type Rebased struct {
	Bubble       ecs.Entity
	Shift, Boost geom.Vec3 // subtracted from every position and velocity in it
	Time         float64
}

// In says which bubble an entity is in. Give it at Spawn, and change it with
// physics.Transfer. Absent, the entity is in the world's root bubble.
type In struct{ Bubble ecs.Entity }

// Attractor is a point mass whose gravity acts in every bubble.
type Attractor struct {
	GM   float64    // m³/s²
	Path space.Path // nil: at rest at the absolute origin
}
