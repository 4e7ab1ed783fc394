package engine

import (
	"reflect"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/geometry"
	"github.com/fulcrum/fulcrum/internal/state"
)

// These names are in players' saved files. They never change, whatever becomes of the Go types.

// name is ecs.Register for a type that is never an event. That would compile a
// channel for each, which doubles the time that this package takes to build.
func name(h ecs.Host, t reflect.Type, name string) { ecs.Resource[state.Catalogue](h).Name(t, name) }

func nameComponents(h ecs.Host) {
	name(h, reflect.TypeFor[components.Asleep](), "fulcrum.Asleep")
	name(h, reflect.TypeFor[components.Attractor](), "fulcrum.Attractor")
	name(h, reflect.TypeFor[components.Body](), "fulcrum.Body")
	name(h, reflect.TypeFor[components.Bubble](), "fulcrum.Bubble")
	name(h, reflect.TypeFor[components.CenterOfMass](), "fulcrum.CenterOfMass")
	name(h, reflect.TypeFor[components.Chunk](), "fulcrum.Chunk")
	name(h, reflect.TypeFor[components.ChunkCopy](), "fulcrum.ChunkCopy")
	name(h, reflect.TypeFor[components.Coasts](), "fulcrum.Coasts")
	name(h, reflect.TypeFor[components.Collider](), "fulcrum.Collider")
	name(h, reflect.TypeFor[components.Cone](), "fulcrum.Cone")
	name(h, reflect.TypeFor[components.Damping](), "fulcrum.Damping")
	name(h, reflect.TypeFor[components.Density](), "fulcrum.Density")
	name(h, reflect.TypeFor[components.Distance](), "fulcrum.Distance")
	name(h, reflect.TypeFor[components.Drive](), "fulcrum.Drive")
	name(h, reflect.TypeFor[components.Emitter](), "fulcrum.Emitter")
	name(h, reflect.TypeFor[components.Fault](), "fulcrum.Fault")
	name(h, reflect.TypeFor[components.Force](), "fulcrum.Force")
	name(h, reflect.TypeFor[components.Friction](), "fulcrum.Friction")
	name(h, reflect.TypeFor[components.FrictionForce](), "fulcrum.FrictionForce")
	name(h, reflect.TypeFor[components.GravityScale](), "fulcrum.GravityScale")
	name(h, reflect.TypeFor[components.Hinge](), "fulcrum.Hinge")
	name(h, reflect.TypeFor[components.In](), "fulcrum.In")
	name(h, reflect.TypeFor[components.Inertia](), "fulcrum.Inertia")
	name(h, reflect.TypeFor[components.Joint](), "fulcrum.Joint")
	name(h, reflect.TypeFor[components.JointFriction](), "fulcrum.JointFriction")
	name(h, reflect.TypeFor[components.JointRest](), "fulcrum.JointRest")
	name(h, reflect.TypeFor[components.JointSpring](), "fulcrum.JointSpring")
	name(h, reflect.TypeFor[components.Layers](), "fulcrum.Layers")
	name(h, reflect.TypeFor[components.Limit](), "fulcrum.Limit")
	name(h, reflect.TypeFor[components.Locks](), "fulcrum.Locks")
	name(h, reflect.TypeFor[components.Material](), "fulcrum.Material")
	name(h, reflect.TypeFor[components.Motor](), "fulcrum.Motor")
	name(h, reflect.TypeFor[components.NoSleep](), "fulcrum.NoSleep")
	name(h, reflect.TypeFor[components.Position](), "fulcrum.Position")
	name(h, reflect.TypeFor[components.Projectile](), "fulcrum.Projectile")
	name(h, reflect.TypeFor[components.Rails](), "fulcrum.Rails")
	name(h, reflect.TypeFor[components.Rope](), "fulcrum.Rope")
	name(h, reflect.TypeFor[components.Rotation](), "fulcrum.Rotation")
	name(h, reflect.TypeFor[components.Screened](), "fulcrum.Screened")
	name(h, reflect.TypeFor[components.Seesaw](), "fulcrum.Seesaw")
	name(h, reflect.TypeFor[components.Slider](), "fulcrum.Slider")
	name(h, reflect.TypeFor[components.Spin](), "fulcrum.Spin")
	name(h, reflect.TypeFor[components.Spring](), "fulcrum.Spring")
	name(h, reflect.TypeFor[components.SpringLink](), "fulcrum.SpringLink")
	name(h, reflect.TypeFor[components.SurfaceVelocity](), "fulcrum.SurfaceVelocity")
	name(h, reflect.TypeFor[components.Target](), "fulcrum.Target")
	name(h, reflect.TypeFor[components.Torque](), "fulcrum.Torque")
	name(h, reflect.TypeFor[components.Upheld](), "fulcrum.Upheld")
	name(h, reflect.TypeFor[components.Velocity](), "fulcrum.Velocity")
	name(h, reflect.TypeFor[components.Weld](), "fulcrum.Weld")
}

func nameEvents(h ecs.Host) {
	ecs.Register[components.Contact](h, "fulcrum.Contact")
	ecs.Register[components.Impact](h, "fulcrum.Impact")
	ecs.Register[components.InfluenceChanged](h, "fulcrum.InfluenceChanged")
	ecs.Register[components.JointBroken](h, "fulcrum.JointBroken")
	ecs.Register[components.Railed](h, "fulcrum.Railed")
	ecs.Register[components.Rebased](h, "fulcrum.Rebased")
	ecs.Register[components.Regrouped](h, "fulcrum.Regrouped")
	ecs.Register[components.Transferred](h, "fulcrum.Transferred")
}

func nameGeometry(h ecs.Host) {
	for t, literal := range geometry.Literals {
		name(h, t, "fulcrum.shape."+literal)
	}
	name(h, reflect.TypeFor[shape.Compound](), "fulcrum.shape.Compound")
	name(h, reflect.TypeFor[shape.HeightField](), "fulcrum.shape.HeightField")
	name(h, reflect.TypeFor[shape.Hull](), "fulcrum.shape.Hull")
	name(h, reflect.TypeFor[shape.Mesh](), "fulcrum.shape.Mesh")

	name(h, reflect.TypeFor[space.Circle](), "fulcrum.path.Circle")
	name(h, reflect.TypeFor[space.Drift](), "fulcrum.path.Drift")
	name(h, reflect.TypeFor[space.Offset](), "fulcrum.path.Offset")
	name(h, reflect.TypeFor[space.Orbit](), "fulcrum.path.Orbit")
	name(h, reflect.TypeFor[space.Oscillation](), "fulcrum.path.Oscillation")
	name(h, reflect.TypeFor[space.SpinUp](), "fulcrum.path.SpinUp")
	name(h, reflect.TypeFor[space.Surface](), "fulcrum.path.Surface")
}
