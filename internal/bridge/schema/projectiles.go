package schema

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge/hidden"
	"github.com/fulcrum/fulcrum/internal/bridge/validate"
)

// projectileColumns are the components of shots and of what fires them.
type projectileColumns struct {
	Projectile ecs.Accessor[components.Projectile]
	Emitter    ecs.Accessor[components.Emitter]
}

// shortestInterval, a million shots a second, bounds the work that a typing slip can cause.
const shortestInterval = 1e-6

func (c *Columns) declareProjectiles(d declarer) {
	c.Projectile = declare(d, "fulcrum.Projectile", validate.Each(checkProjectile))
	c.Emitter = declare(d, "fulcrum.Emitter", validate.Each(func(p *problem, m *components.Emitter) {
		checkProjectile(p, &m.Shot)
		p.Inside("Shot")
		p.Need(m.Interval >= shortestInterval, "Interval", m.Interval, "at least 1e-6")
		p.Vector("Muzzle", m.Muzzle)
		p.Vector("Launch", m.Launch)
	}))
	ecs.Register[components.Impact](d.store, "fulcrum.Impact")
	ecs.Brings[components.Projectile](d.store, components.Position{}, components.Velocity{}, hidden.Trail{})
	ecs.Brings[components.Emitter](d.store, components.Position{})
}

func checkProjectile(p *problem, s *components.Projectile) {
	p.NonNegative("Mass", s.Mass)
	p.NonNegative("Radius", s.Radius)
	p.Need(s.Lifetime >= 0, "Lifetime", s.Lifetime, "0 or more")
	p.Need(s.Drag <= components.G7, "Drag", float64(s.Drag), "NoDrag, G1 or G7")
	if s.Drag != components.NoDrag {
		p.Positive("Ballistic", s.Ballistic)
	}
}
