// Package body stores the rigid bodies of one scene: their poses, velocities, mass properties and forces.
//
// A body is spread over several arrays, all indexed by its [Slot], so that a stage streams through only what it
// needs. [Body] is a view that puts the parts together again.
package body

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/broadphase"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// Slot is a body's index in its scene.
type Slot = int32

// Ground is the slot of the body that stands for the ground.
const Ground Slot = 0

// Fastest is the greatest speed, and spin, that a body may have. Beyond it the body has diverged.
const Fastest = layout.Fastest

// Kind says what moves a body.
type Kind uint8

// The kinds of body.
const (
	Static    Kind = iota // only the ground
	Kinematic             // its own velocity
	Seesaw                // the rule of a seesaw
	Dynamic               // forces and constraints
)

// Traits are what the components say of every body.
type Traits struct {
	Kind                      Kind
	Sensor, Screened, NoSleep bool
	Upheld                    bool
	HasPalette                bool // its pieces have materials of their own, in [Store.PaletteOf]
	// Steered marks a dynamic body whose velocity a controller sets before each substep, as a character's does. That
	// sees to gravity, to its turning, and to keeping it off the scenery and other such bodies. The solver does the rest.
	Steered            bool
	Layers             components.Layers
	Shape              shape.Shape // nil: it touches nothing
	Mass, GravityScale float64     // Mass 0: from Density
	Material           components.Material
	Density            float64
	Balance, Inertia   geom.Vec3 // the centre of mass, if HasBalance, and the moments, if they are not zero
	InertiaAxes        geom.Quat // of those moments; zero: its own
	HasBalance         bool
	Locks              components.Locks
	Damping            components.Damping
	Cargo              Cargo
}

// Extras are the traits that few bodies have. The zero Extras is the default.
type Extras struct {
	HasSpring bool
	Capped    bool // it has a FrictionForce
	Surface   geom.Vec3
	// The kernels read these three as a layout.Terms.
	Spring   components.Spring
	Friction components.Friction
	Flow     geom.Vec3

	Fluid    components.Fluid // that fills it, if that has a Density
	HasWaves bool
}

// Body is a collider, a body that is joined to another, or both. It is a view of a [Store]'s memory,
// valid until a body is next added, configured or given forces. The zero Body is none.
type Body struct {
	*Motion
	*Detail
	*Properties
	*Forces
}

// Motion is the part of a body that every pass reads.
type Motion layout.Motion

// Detail is the part that only some stages read, beginning with what a contact needs.
type Detail struct {
	layout.Oriented
	AABB     broadphase.AABB // in the frame of its tree
	Entity   ecs.Entity
	SeesawAt int32 // among the scene's seesaws; 0: it is none

	Asleep     bool
	Queued     bool // its slot waits for the broad phase to find its pairs; a body that takes over the slot takes over the place
	Teleported bool // since its last substep began
	Jammed     bool // it overlaps so many others that it collides with only a few at a time
}

// Forces are all that acts on a body besides uniform gravity and constraints. Statics never have a record of them,
// and simple bodies only once they have needed one. Those that have none share the first, which stays zero.
type Forces struct {
	layout.Forcing
	// Correction is the part of this pass's move that the final velocity does not account for,
	// because the body bounced or was stopped at a time of impact.
	Correction Twist
	_          [8]byte // so that each record begins a cache line
}

// A Load is one of the things that a game adds to a body for the coming substep.
type Load uint8

// The loads.
const (
	ForceLoad Load = iota
	TorqueLoad
	CappedLoad // a FrictionForce
)

// SumOf returns where a load is summed.
func (f *Forces) SumOf(load Load) *geom.Vec3 {
	switch load {
	case ForceLoad:
		return &f.Force
	case TorqueLoad:
		return &f.Torque
	default:
		return &f.Capped
	}
}

// Exists reports whether b is a body.
func (b Body) Exists() bool { return b.Motion != nil }

// Centre returns the centre of mass.
func (b Body) Centre() geom.Vec3 { return b.Pose.Position.Add(b.Arm) }

// Placed returns the body's shape where it is.
func (b Body) Placed() collide.Placed {
	if b.IsFixture {
		return collide.Placed{Solid: &b.Solid, Pose: b.Pose.Mul(b.Local)}
	}
	return collide.Placed{Solid: &b.Solid, Pose: b.Pose}
}

// Bounds returns an AABB that holds the body's shape where it is.
func (b Body) Bounds() (box broadphase.AABB) {
	box.Lo, box.Hi = b.Solid.Bounds(b.Pose.Rotation)
	return box.Moved(b.Pose.Position)
}

// VelocityAt returns the velocity of the point that is offset from the body's origin.
func (b Body) VelocityAt(offset geom.Vec3) geom.Vec3 {
	return b.Velocity.Add(b.Spin.Cross(offset.Sub(b.Arm)))
}

// Twist returns the velocity and the spin.
func (m *Motion) Twist() Twist { return Twist{m.Velocity, m.Spin} }

// KeepsToGround reports whether the body is static or asleep.
func (m *Motion) KeepsToGround() bool { return m.AwakeAt == 0 }

// HasDiverged reports whether the velocity or the spin has passed [Fastest], or is not a number.
func (m *Motion) HasDiverged() bool { return !(m.Velocity.LenSq()+m.Spin.LenSq() < Fastest*Fastest) }

// Meets reports whether two sets of layers let each other collide.
func Meets(a, b components.Layers) bool { return a.Mask&b.Member != 0 && b.Mask&a.Member != 0 }

// AreJammed reports whether two bodies are pushing each other out of a jam.
func AreJammed(a, b Body) bool { return a.Jammed && b.Jammed && a.IsDynamic && b.IsDynamic }
