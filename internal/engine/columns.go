package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/dynamics"
	"github.com/fulcrum/fulcrum/internal/kernels"
)

// Proxy is the component that finds an entity's body in a scene. An entity has
// one if it collides, turns, is kinematic or is held by a joint. Any other Body
// is a particle, which is stepped straight in its columns.
type Proxy = dynamics.Proxy

// Link is the component that finds a joint or a spring link in a scene.
type Link struct {
	Bubble, Index int32 // Index 0: it is not in one
	Waiting       bool  // it is listed in State.waiting
	// Rest is how A was turned in B's axes when the two were first joined.
	A, B ecs.Entity
	Rest geom.Quat
}

// Trail is the component that holds where a particle or a projectile went in the last substep.
type Trail = kernels.Trail

// Columns reaches the components that the engine uses.
type Columns struct {
	Position      ecs.Accessor[components.Position]
	Rotation      ecs.Accessor[components.Rotation]
	Velocity      ecs.Accessor[components.Velocity]
	Spin          ecs.Accessor[components.Spin]
	Force         ecs.Accessor[components.Force]
	Torque        ecs.Accessor[components.Torque]
	FrictionForce ecs.Accessor[components.FrictionForce]
	Body          ecs.Accessor[components.Body]
	GravityScale  ecs.Accessor[components.GravityScale]
	Density       ecs.Accessor[components.Density]
	CenterOfMass  ecs.Accessor[components.CenterOfMass]
	Inertia       ecs.Accessor[components.Inertia]
	Damping       ecs.Accessor[components.Damping]
	Locks         ecs.Accessor[components.Locks]
	Asleep        ecs.Accessor[components.Asleep]
	NoSleep       ecs.Accessor[components.NoSleep]
	Upheld        ecs.Accessor[components.Upheld]
	Fault         ecs.Accessor[components.Fault]
	Collider      ecs.Accessor[components.Collider]
	Material      ecs.Accessor[components.Material]
	Layers        ecs.Accessor[components.Layers]
	Surface       ecs.Accessor[components.SurfaceVelocity]
	Screened      ecs.Accessor[components.Screened]
	Spring        ecs.Accessor[components.Spring]
	SpringLink    ecs.Accessor[components.SpringLink]
	Friction      ecs.Accessor[components.Friction]
	Projectile    ecs.Accessor[components.Projectile]
	Seesaw        ecs.Accessor[components.Seesaw]
	Joint         ecs.Accessor[components.Joint]
	Hinge         ecs.Accessor[components.Hinge]
	Slider        ecs.Accessor[components.Slider]
	Weld          ecs.Accessor[components.Weld]
	Distance      ecs.Accessor[components.Distance]
	Rope          ecs.Accessor[components.Rope]
	Limit         ecs.Accessor[components.Limit]
	Motor         ecs.Accessor[components.Motor]
	JointSpring   ecs.Accessor[components.JointSpring]
	JointFriction ecs.Accessor[components.JointFriction]
	JointRest     ecs.Accessor[components.JointRest]
	Cone          ecs.Accessor[components.Cone]
	Drive         ecs.Accessor[components.Drive]
	Bubble        ecs.Accessor[components.Bubble]
	In            ecs.Accessor[components.In]
	Attractor     ecs.Accessor[components.Attractor]
	Proxy         ecs.Accessor[Proxy]
	Link          ecs.Accessor[Link]
	Trail         ecs.Accessor[Trail]
	home          ecs.Accessor[home]
}

func access[T any](h ecs.Host, a *ecs.Accessor[T]) { *a = ecs.Access[T](h) }

func columns(h ecs.Host) (c Columns) {
	access(h, &c.Position)
	access(h, &c.Rotation)
	access(h, &c.Velocity)
	access(h, &c.Spin)
	access(h, &c.Force)
	access(h, &c.Torque)
	access(h, &c.FrictionForce)
	access(h, &c.Body)
	access(h, &c.GravityScale)
	access(h, &c.Density)
	access(h, &c.CenterOfMass)
	access(h, &c.Inertia)
	access(h, &c.Damping)
	access(h, &c.Locks)
	access(h, &c.Asleep)
	access(h, &c.NoSleep)
	access(h, &c.Upheld)
	access(h, &c.Fault)
	access(h, &c.Collider)
	access(h, &c.Material)
	access(h, &c.Layers)
	access(h, &c.Surface)
	access(h, &c.Screened)
	access(h, &c.Spring)
	access(h, &c.SpringLink)
	access(h, &c.Friction)
	access(h, &c.Projectile)
	access(h, &c.Seesaw)
	access(h, &c.Joint)
	access(h, &c.Hinge)
	access(h, &c.Slider)
	access(h, &c.Weld)
	access(h, &c.Distance)
	access(h, &c.Rope)
	access(h, &c.Limit)
	access(h, &c.Motor)
	access(h, &c.JointSpring)
	access(h, &c.JointFriction)
	access(h, &c.JointRest)
	access(h, &c.Cone)
	access(h, &c.Drive)
	access(h, &c.Bubble)
	access(h, &c.In)
	access(h, &c.Attractor)
	access(h, &c.Proxy)
	access(h, &c.Link)
	access(h, &c.Trail)
	access(h, &c.home)
	return c
}

// declare sets out which components bring which.
func declare(h ecs.Host) {
	type (
		body     = components.Body
		collider = components.Collider
	)
	position, velocity, unturned := components.Position{}, components.Velocity{}, components.Rotation{W: 1}
	spin, torque := components.Spin{}, components.Torque{}

	ecs.Relate[components.In](h, ecs.RemoveRelation)
	ecs.Brings[body](h, position, velocity, components.Force{}, Trail{})
	ecs.Brings[collider](h, position, unturned, Proxy{})
	ecs.Brings[components.Seesaw](h, position, unturned, Proxy{})
	ecs.Brings[components.Projectile](h, position, velocity, Trail{})
	ecs.Brings[components.Emitter](h, position)
	ecs.Brings[Proxy](h, position)
	ecs.PairBrings[body, collider](h, spin, torque)
	ecs.PairBrings[body, components.Inertia](h, spin, torque)
	ecs.PairBrings[body, components.Target](h, spin)
	ecs.PairBrings[body, components.Spin](h, unturned, Proxy{})
	ecs.PairBrings[body, components.Damping](h, Proxy{})
	ecs.PairBrings[body, components.Locks](h, Proxy{})
	ecs.Brings[components.Joint](h, Link{})
	ecs.Brings[components.SpringLink](h, Link{})
	ecs.Brings[components.Bubble](h, home{})
}

// or returns what p points to, or the default if it is nil.
func or[T any](p *T, absent T) T {
	if p == nil {
		return absent
	}
	return *p
}

// PoseOf returns the pose that an entity's components give it.
func (c *Columns) PoseOf(e ecs.Entity) geom.Pose {
	return geom.Pose{
		Position: or(c.Position.Peek(e), components.Position{}).Vec(),
		Rotation: or(c.Rotation.Peek(e), components.Rotation{}).Quat().Unit(),
	}
}

// LayersOf returns an entity's layers.
func (c *Columns) LayersOf(e ecs.Entity) components.Layers {
	return or(c.Layers.Peek(e), components.Layers{Member: 1, Mask: components.AllLayers})
}

// Describe reads what an entity's components say of its body.
func (c *Columns) Describe(e ecs.Entity) (t dynamics.Traits, x dynamics.Extras) {
	collider, body := or(c.Collider.Peek(e), components.Collider{}), c.Body.Peek(e)
	t = dynamics.Traits{
		Shape: collider.Shape, Sensor: collider.Sensor, Screened: c.Screened.Has(e), Layers: c.LayersOf(e),
		Material: or(c.Material.Peek(e), components.Material{Friction: 0.6}),
	}
	x.Surface = geom.Vec3(or(c.Surface.Peek(e), components.SurfaceVelocity{}))
	switch {
	case c.Seesaw.Has(e):
		t.Kind = dynamics.Pivoted
	case body == nil:
	case body.Kinematic:
		t.Kind = dynamics.Kinematic
	default:
		t.Kind, t.Mass, t.NoSleep = dynamics.Dynamic, body.Mass, c.NoSleep.Has(e)
		t.GravityScale, t.Upheld = float64(or(c.GravityScale.Peek(e), 1)), c.Upheld.Has(e)
		t.Density, t.Inertia = float64(or(c.Density.Peek(e), 0)), geom.Vec3(or(c.Inertia.Peek(e), components.Inertia{}))
		t.Balance, t.HasBalance = geom.Vec3(or(c.CenterOfMass.Peek(e), components.CenterOfMass{})), c.CenterOfMass.Has(e)
		x.Spring, x.HasSpring = or(c.Spring.Peek(e), components.Spring{}), c.Spring.Has(e)
		x.Friction, x.Capped = or(c.Friction.Peek(e), components.Friction{}), c.FrictionForce.Has(e)
		x.Damping, x.Locks = or(c.Damping.Peek(e), components.Damping{}), or(c.Locks.Peek(e), components.Locks{})
	}
	return t, x
}
