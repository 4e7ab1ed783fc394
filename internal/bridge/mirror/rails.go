package mirror

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge/hidden"
	"github.com/fulcrum/fulcrum/internal/bridge/validate"
)

// checkRails tests that an entity on rails has nothing that needs a bubble.
func (m *Mirror) checkRails(entity ecs.Entity) validate.Problem {
	p := validate.Problem{Component: "Rails"}
	p.Reject(m.col.Rails.Has(entity) && (m.col.Emitter.Has(entity) || m.col.Projectile.Has(entity) || m.col.Seesaw.Has(entity) || m.col.Bubble.Has(entity)), "",
		"cannot be on an Emitter, a Projectile, a Seesaw or a Bubble; remove one or the other")
	p.Reject(m.col.Rails.Has(entity) && m.col.Stowed.Has(entity) && m.col.Position.Has(entity), "",
		"cannot be beside a component that brings a Position, such as a character's; remove Rails")
	return p
}

// Stow takes the entities that have gone on rails out of the simulation, by moving their components into a hidden.Stowed.
func (m *Mirror) Stow() {
	count := 0
	for _, tables := range m.unstowed {
		count += tables.Count()
	}
	if count == 0 {
		return
	}
	for _, t := range m.unstowed[0].Tables() {
		for i := 0; i < t.Len() && m.validator.Report(t.Entities()[i], m.checkRails(t.Entities()[i])); {
			i++ // the rest of the table is alike
		}
	}
	railed, sound := ecs.With[components.Rails](), ecs.Without[components.Fault]()
	fit := []ecs.Filter{
		railed, sound, ecs.Without[components.Emitter](), ecs.Without[components.Projectile](),
		ecs.Without[components.Seesaw](), ecs.Without[components.Bubble](),
	}
	ecs.SetAll(m.col.Store, hidden.Stowed{}, append(fit, ecs.Without[hidden.Stowed]())...)
	placed := ecs.Select(m.col.Store, append(fit, ecs.With[components.Position]())...)
	for _, t := range placed.Tables() {
		stowed := m.col.Stowed.Column(t)
		for i, entity := range t.Entities() {
			m.col.Pack(entity, &stowed[i], m.substep.Now())
			stowed[i].Ticket = 0
			// A Proxy that something else brings is only reset below, which no observer hears of.
			if p := m.col.Proxy.Peek(entity); m.bubbles.BodyOf(entity, p).Exists() {
				*m.queues.Bodies, *p = append(*m.queues.Bodies, *p), hidden.Proxy{}
			}
		}
	}
	// Those that bring others go first.
	for _, remove := range [...]func(ecs.Host, ...ecs.Filter){
		ecs.RemoveAll[components.In], ecs.RemoveAll[components.Body], ecs.RemoveAll[components.Collider], ecs.RemoveAll[hidden.Proxy],
		ecs.RemoveAll[components.Position], ecs.RemoveAll[components.Rotation], ecs.RemoveAll[components.Velocity],
		ecs.RemoveAll[components.Spin], ecs.RemoveAll[components.Force], ecs.RemoveAll[components.Torque],
		ecs.RemoveAll[components.Asleep], ecs.RemoveAll[hidden.Trail],
	} {
		remove(m.col.Store, fit...)
	}
	for _, t := range placed.Tables() {
		for _, entity := range t.Entities() {
			m.validator.Report(entity, m.checkRails(entity))
		}
	}
}
