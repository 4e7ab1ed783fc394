package components

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

// Bubble is a local coordinate system with its own physics. Its origin follows
// Path. When Focus is farther than MaxDistance from the origin, the origin moves
// to it; when it is faster than MaxSpeed, the origin takes on its velocity. If Path
// is a space.Orbit, either limit puts the origin on the focus's own orbit.
//
// A rebase rewrites Path. When a game writes it, everything in the bubble keeps
// its local state and so goes along: that is a teleport of the whole. When the
// bubble is despawned, or loses this component, what is in it is transferred to the root.
type Bubble struct {
	Path                  space.Path // nil: at rest at the absolute origin
	Focus                 ecs.Entity // an entity in the bubble; zero: it is never rebased
	MaxDistance, MaxSpeed float64    // metres and m/s; 0: never

	// Reach, in metres, is what counts as near. An entity on [Rails] comes to life
	// within Reach of the origin, and a [Chunk] is solid within twice that. 0: nothing is near.
	Reach float64
	// Auto lets the world split, merge and replace the bubble; see [Regrouped]. It needs a Reach.
	Auto bool
}

// Rebased is the event of a bubble's origin changing.
type Rebased struct {
	Bubble       ecs.Entity
	Shift, Boost geom.Vec3 // subtracted from every position and velocity in it
	Time         float64   // simulated seconds
}

// In says which bubble an entity is in. Give it at Spawn, and change it with
// physics.Transfer. Absent, the entity is in the world's root bubble.
type In struct{ Bubble ecs.Entity }

// Attractor is a point mass whose gravity acts in every bubble. The axes of its
// Path are the planet's own: for one that spins, give a space.Surface with no Position.
type Attractor struct {
	GM   float64    // m³/s²
	Path space.Path // nil: at rest at the absolute origin

	// Influence is the radius, in metres, within which it dominates heavier attractors.
	// 0: Laplace's, d·(m/M)^⅖, at a distance d from the one that it orbits.
	Influence float64
	// An automatic bubble turns with the planet below Ceiling metres over its Radius,
	// and orbits from a tenth above that. Ceiling 0: bubbles stay as they are.
	Radius, Ceiling float64
}

// InfluenceChanged is the event of a bubble, or of an entity that orbits on
// [Rails], passing from one attractor's sphere of influence into another's.
type InfluenceChanged struct {
	Entity   ecs.Entity
	From, To ecs.Entity // attractors; From may have been despawned
	Time     float64    // simulated seconds
}

// Regrouped is the event of the world rearranging automatic bubbles. Each entity
// that moves sends a [Transferred] as well.
type Regrouped struct {
	Change   Regrouping
	From, To ecs.Entity // bubbles; but for a split, From has been despawned unless it is the root
	Time     float64    // simulated seconds
}

// Regrouping is a kind of change to automatic bubbles.
type Regrouping uint8

// The changes.
const (
	BubbleSplit     Regrouping = iota + 1 // bodies 1.5 × Reach clear of the rest have left From for the new To
	BubbleMerged                          // bodies of the two came within Reach, and From's have joined To
	BubbleDescended                       // From orbited, and the new To turns with the planet
	BubbleAscended                        // From turned with the planet, and the new To orbits
	BubbleEmptied                         // the world had made From, and no body is left in it; To is the root
)
