package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
)

// These names are in players' saved files. They never change, whatever becomes of the Go types.

func nameComponents(h ecs.Host) {
	ecs.Register[components.Asleep](h, "fulcrum.Asleep")
	ecs.Register[components.Attractor](h, "fulcrum.Attractor")
	ecs.Register[components.Body](h, "fulcrum.Body")
	ecs.Register[components.Bubble](h, "fulcrum.Bubble")
	ecs.Register[components.CenterOfMass](h, "fulcrum.CenterOfMass")
	ecs.Register[components.Chunk](h, "fulcrum.Chunk")
	ecs.Register[components.ChunkCopy](h, "fulcrum.ChunkCopy")
	ecs.Register[components.Coasts](h, "fulcrum.Coasts")
	ecs.Register[components.Collider](h, "fulcrum.Collider")
	ecs.Register[components.Cone](h, "fulcrum.Cone")
	ecs.Register[components.Damping](h, "fulcrum.Damping")
	ecs.Register[components.Density](h, "fulcrum.Density")
	ecs.Register[components.Distance](h, "fulcrum.Distance")
	ecs.Register[components.Drive](h, "fulcrum.Drive")
	ecs.Register[components.Emitter](h, "fulcrum.Emitter")
	ecs.Register[components.Fault](h, "fulcrum.Fault")
	ecs.Register[components.Force](h, "fulcrum.Force")
	ecs.Register[components.Friction](h, "fulcrum.Friction")
	ecs.Register[components.FrictionForce](h, "fulcrum.FrictionForce")
	ecs.Register[components.GravityScale](h, "fulcrum.GravityScale")
	ecs.Register[components.Hinge](h, "fulcrum.Hinge")
	ecs.Register[components.In](h, "fulcrum.In")
	ecs.Register[components.Inertia](h, "fulcrum.Inertia")
	ecs.Register[components.Joint](h, "fulcrum.Joint")
	ecs.Register[components.JointFriction](h, "fulcrum.JointFriction")
	ecs.Register[components.JointRest](h, "fulcrum.JointRest")
	ecs.Register[components.JointSpring](h, "fulcrum.JointSpring")
	ecs.Register[components.Layers](h, "fulcrum.Layers")
	ecs.Register[components.Limit](h, "fulcrum.Limit")
	ecs.Register[components.Locks](h, "fulcrum.Locks")
	ecs.Register[components.Material](h, "fulcrum.Material")
	ecs.Register[components.Motor](h, "fulcrum.Motor")
	ecs.Register[components.NoSleep](h, "fulcrum.NoSleep")
	ecs.Register[components.Position](h, "fulcrum.Position")
	ecs.Register[components.Projectile](h, "fulcrum.Projectile")
	ecs.Register[components.Rails](h, "fulcrum.Rails")
	ecs.Register[components.Rope](h, "fulcrum.Rope")
	ecs.Register[components.Rotation](h, "fulcrum.Rotation")
	ecs.Register[components.Screened](h, "fulcrum.Screened")
	ecs.Register[components.Seesaw](h, "fulcrum.Seesaw")
	ecs.Register[components.Slider](h, "fulcrum.Slider")
	ecs.Register[components.Spin](h, "fulcrum.Spin")
	ecs.Register[components.Spring](h, "fulcrum.Spring")
	ecs.Register[components.SpringLink](h, "fulcrum.SpringLink")
	ecs.Register[components.SurfaceVelocity](h, "fulcrum.SurfaceVelocity")
	ecs.Register[components.Target](h, "fulcrum.Target")
	ecs.Register[components.Torque](h, "fulcrum.Torque")
	ecs.Register[components.Upheld](h, "fulcrum.Upheld")
	ecs.Register[components.Velocity](h, "fulcrum.Velocity")
	ecs.Register[components.Weld](h, "fulcrum.Weld")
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
	ecs.Register[shape.Box](h, "fulcrum.shape.Box")
	ecs.Register[shape.Capsule](h, "fulcrum.shape.Capsule")
	ecs.Register[shape.Compound](h, "fulcrum.shape.Compound")
	ecs.Register[shape.Cylinder](h, "fulcrum.shape.Cylinder")
	ecs.Register[shape.HeightField](h, "fulcrum.shape.HeightField")
	ecs.Register[shape.Hull](h, "fulcrum.shape.Hull")
	ecs.Register[shape.Mesh](h, "fulcrum.shape.Mesh")
	ecs.Register[shape.Sphere](h, "fulcrum.shape.Sphere")

	ecs.Register[space.Circle](h, "fulcrum.path.Circle")
	ecs.Register[space.Drift](h, "fulcrum.path.Drift")
	ecs.Register[space.Offset](h, "fulcrum.path.Offset")
	ecs.Register[space.Orbit](h, "fulcrum.path.Orbit")
	ecs.Register[space.Oscillation](h, "fulcrum.path.Oscillation")
	ecs.Register[space.SpinUp](h, "fulcrum.path.SpinUp")
	ecs.Register[space.Surface](h, "fulcrum.path.Surface")
}
