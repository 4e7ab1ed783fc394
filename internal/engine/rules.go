package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
)

// initAudit states what each component may hold.
func (e *Engine) initAudit() {
	e.audit.faulted = ecs.Select(e.Store, ecs.With[components.Fault]())
	e.auditMotion()
	e.auditBodies()
	e.auditJoints()
	e.auditShots()
	e.auditSpace()
	auditEach(e, func(p *problem, s *components.Seesaw) {
		p.axis(s.Axis)
		p.nonNegative("Spring", s.Spring)
		p.nonNegative("Friction", s.Friction)
		p.nonNegative("Sensitivity", s.Sensitivity)
		p.span("Min", s.Min, "Max", s.Max)
		p.finite("Angle", s.Angle)
		p.finite("Speed", s.Speed)
	})
}

func (e *Engine) auditMotion() {
	auditVectors[components.Position](e)
	auditVectors[components.Velocity](e)
	auditVectors[components.Spin](e)
	auditVectors[components.Force](e)
	auditVectors[components.Torque](e)
	auditVectors[components.FrictionForce](e)
	auditEach(e, func(p *problem, r *components.Rotation) { p.rotation("", r.Quat()) })
	auditEach(e, func(p *problem, g *components.GravityScale) { p.finite("", float64(*g)) })
	auditEach(e, func(p *problem, t *components.Target) {
		p.vector("Position", t.Position)
		p.rotation("Rotation", t.Rotation)
	})
	auditEach(e, func(p *problem, s *components.Spring) {
		p.vector("Anchor", s.Anchor)
		p.spring(s.Stiffness, s.Damping)
		p.nonNegative("RestLength", s.RestLength)
	})
	auditEach(e, func(p *problem, f *components.Friction) {
		p.need(f.Dry >= 0 && f.Dry <= Hugest, "Dry", f.Dry, "from 0 to 1e100")
		p.need(f.Viscous >= 0 && f.Viscous <= Hugest, "Viscous", f.Viscous, "from 0 to 1e100")
		p.need(f.Quadratic >= 0 && f.Quadratic <= Hugest, "Quadratic", f.Quadratic, "from 0 to 1e100")
	})
}

func (p *problem) spring(stiffness, damping float64) {
	p.nonNegative("Stiffness", stiffness)
	p.nonNegative("Damping", damping)
}

func (e *Engine) auditBodies() {
	auditEach(e, func(p *problem, c *components.CenterOfMass) { p.arm("", geom.Vec3(*c)) })
	auditVectors[components.SurfaceVelocity](e)
	auditEach(e, func(p *problem, b *components.Body) { p.optional("Mass", b.Mass) })
	auditEach(e, func(p *problem, d *components.Density) { p.positive("", float64(*d)) })
	auditEach(e, func(p *problem, c *components.Collider) { p.wrap("Shape", shape.Validate(c.Shape)) })
	auditEach(e, func(p *problem, i *components.Inertia) {
		p.positive("X", i.X)
		p.positive("Y", i.Y)
		p.positive("Z", i.Z)
	})
	auditEach(e, func(p *problem, d *components.Damping) {
		p.nonNegative("Linear", d.Linear)
		p.nonNegative("Angular", d.Angular)
	})
	auditEach(e, func(p *problem, m *components.Material) {
		p.nonNegative("Friction", m.Friction)
		p.need(m.Restitution >= 0 && m.Restitution <= 1, "Restitution", m.Restitution, "from 0 to 1")
		p.nonNegative("Rolling", m.Rolling)
	})
}

func (e *Engine) auditJoints() {
	auditEach(e, func(p *problem, l *components.SpringLink) {
		p.anchors(l.AnchorA, l.AnchorB, l.B)
		p.spring(l.Stiffness, l.Damping)
		p.nonNegative("RestLength", l.RestLength)
	})
	auditEach(e, func(p *problem, j *components.Joint) {
		p.anchors(j.AnchorA, j.AnchorB, j.B)
		p.need(j.BreakForce >= 0, "BreakForce", j.BreakForce, "0 or more")
		p.need(j.BreakTorque >= 0, "BreakTorque", j.BreakTorque, "0 or more")
		p.finite("Travel", j.Travel)
	})
	auditEach(e, func(p *problem, h *components.Hinge) { p.axis(h.Axis) })
	auditEach(e, func(p *problem, s *components.Slider) { p.axis(s.Axis) })
	auditEach(e, func(p *problem, r *components.Rope) { p.nonNegative("Length", r.Length) })
	auditEach(e, func(p *problem, l *components.Limit) { p.span("Min", l.Min, "Max", l.Max) })
	auditEach(e, func(p *problem, f *components.JointFriction) { p.nonNegative("", float64(*f)) })
	auditEach(e, func(p *problem, d *components.Distance) {
		p.nonNegative("Min", d.Min)
		p.span("Min", d.Min, "Max", d.Max)
	})
	auditEach(e, func(p *problem, m *components.Motor) {
		p.finite("Speed", m.Speed)
		p.need(m.MaxForce >= 0, "MaxForce", m.MaxForce, "0 or more")
	})
	auditEach(e, func(p *problem, s *components.JointSpring) {
		p.spring(s.Stiffness, s.Damping)
		p.finite("Rest", s.Rest)
	})
	auditEach(e, func(p *problem, r *components.JointRest) { p.rotation("", geom.Quat(*r)) })
	auditEach(e, func(p *problem, c *components.Cone) {
		p.axis(c.Axis)
		p.need(c.Swing >= 0, "Swing", c.Swing, "0 or more")
		p.span("MinTwist", c.MinTwist, "MaxTwist", c.MaxTwist)
	})
	auditEach(e, func(p *problem, d *components.Drive) {
		p.rotation("Rotation", d.Rotation)
		p.vector("Spin", d.Spin)
		p.spring(d.Stiffness, d.Damping)
		p.need(d.MaxTorque >= 0, "MaxTorque", d.MaxTorque, "0 or more")
	})
}

func (p *problem) anchors(onA, onB geom.Vec3, b ecs.Entity) {
	if p.arm("AnchorA", onA); b.IsZero() {
		p.vector("AnchorB", onB)
	} else {
		p.arm("AnchorB", onB)
	}
}

func (e *Engine) auditShots() {
	shot := func(p *problem, s *components.Projectile) {
		p.nonNegative("Mass", s.Mass)
		p.nonNegative("Radius", s.Radius)
		p.need(s.Lifetime >= 0, "Lifetime", s.Lifetime, "0 or more")
		p.need(s.Drag <= components.G7, "Drag", float64(s.Drag), "NoDrag, G1 or G7")
		if s.Drag != components.NoDrag {
			p.positive("Ballistic", s.Ballistic)
		}
	}
	auditEach(e, shot)
	auditEach(e, func(p *problem, m *components.Emitter) {
		if shot(p, &m.Shot); p.found() {
			p.field, p.part = "Shot", p.field
		}
		p.need(m.Interval >= shortestInterval, "Interval", m.Interval, "at least 1e-6")
		p.vector("Muzzle", m.Muzzle)
		p.vector("Launch", m.Launch)
	})
}

func (e *Engine) auditSpace() {
	course := func(p *problem, path space.Path) {
		p.wrap("Path", e.validatePath(path))
		if !p.found() {
			e.followPath(p, path, e.Now(), isOnCourse)
		}
	}
	auditEach(e, func(p *problem, b *components.Bubble) {
		course(p, b.Path)
		p.need(b.MaxDistance >= 0, "MaxDistance", b.MaxDistance, "0 or more")
		p.need(b.MaxSpeed >= 0, "MaxSpeed", b.MaxSpeed, "0 or more")
		if p.nonNegative("Reach", b.Reach); b.Auto {
			p.positive("Reach", b.Reach)
		}
	})
	auditEach(e, func(p *problem, a *components.Attractor) {
		p.need(a.GM > 0 && a.GM <= Hugest, "GM", a.GM, "positive")
		course(p, a.Path)
		p.nonNegative("Influence", a.Influence)
		p.nonNegative("Radius", a.Radius)
		p.nonNegative("Ceiling", a.Ceiling)
	})
	auditEach(e, func(p *problem, r *components.Rails) { p.wrap("Path", e.validatePath(r.Path)) })
	auditEach(e, func(p *problem, c *components.Chunk) {
		p.wrap("Shape", shape.Validate(c.Shape))
		p.say(!c.Position.Valid(), "Position", "is NaN or past space.Range")
		p.rotation("Rotation", c.Rotation)
		p.say(e.Store.Alive(c.Planet) && !e.Attractor.Has(c.Planet), "Planet", "is not an Attractor")
	})
	// That rule reads another entity. Its verdict must not wait for a chance stamp, such as a restore's.
	chunks := ecs.Select(e.Store, ecs.With[components.Chunk]())
	ecs.OnRemove(e.Store, func(ecs.Entity, *components.Attractor) {
		for _, t := range chunks.Tables() {
			e.Chunk.Column(t)
		}
	})
}
