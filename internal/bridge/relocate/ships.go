package relocate

import (
	"fmt"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/bridge/hidden"
	"github.com/fulcrum/fulcrum/internal/bridge/schema"
	"github.com/fulcrum/fulcrum/internal/sim/body"
)

// A Ship is a body and all that is jointed to it, taken as one rigid body with the same momentum. Its vectors are in its bubble's axes.
type Ship struct {
	Parts, Links           []ecs.Entity // the first part is the one that was asked about
	Centre, Velocity, Spin geom.Vec3
	Inertia                geom.Mat3
}

// ShipOf returns the ship that a body is part of. It is an error if some of that cannot go on rails, and Parts then has them all too.
func (m *Mover) ShipOf(entity ecs.Entity) (ship Ship, err error) {
	m.graph.update()
	seen := &m.graph.seen
	seen.reset()
	seen.set(entity, 0)
	ship.Parts = []ecs.Entity{entity}
	isNew := func(e ecs.Entity) bool {
		_, known := seen.get(e)
		seen.set(e, 0)
		return !known
	}
	var hindrance ecs.Entity
	why := ""
	hinder := func(e ecs.Entity, reason string) {
		if reason != "" && (why == "" || e.Index() < hindrance.Index()) {
			hindrance, why = e, reason
		}
	}
	for i := 0; i < len(ship.Parts); i++ {
		part := ship.Parts[i]
		hinder(part, m.whyNotAboard(part, entity))
		if !m.col.Body.Has(part) {
			continue
		}
		for conn := range m.graph.at(part) {
			if conn.B.IsZero() {
				hinder(part, "is joined to the ground")
			}
			if !conn.Joint.IsZero() && conn.A == part {
				ship.Links = append(ship.Links, conn.Joint)
			}
			for _, end := range [...]ecs.Entity{conn.A, conn.B} {
				if m.col.Store.Alive(end) && isNew(end) {
					ship.Parts = append(ship.Parts, end)
				}
			}
		}
	}
	sortByIndex(ship.Parts[1:])
	sortByIndex(ship.Links)
	if why != "" {
		return ship, fmt.Errorf("entity %v %s", hindrance, why)
	}
	m.Weigh(&ship)
	return ship, nil
}

func (m *Mover) whyNotAboard(part, lead ecs.Entity) string {
	switch own := m.col.Body.Peek(part); {
	case m.col.Stowed.Has(part):
		return "is on rails already"
	case own == nil || own.Kinematic || m.col.Seesaw.Has(part) || m.col.Projectile.Has(part):
		return "is not a dynamic body"
	case m.col.Emitter.Has(part):
		return "is an Emitter; put that on a child"
	case m.col.Parent.Has(part):
		return "is a child"
	case m.col.Fault.Has(part) || m.col.Born.Has(part) || m.col.Bubble.Has(part) || m.bubbles.Home(part) != m.bubbles.Home(lead):
		return "is out of the simulation, or in another bubble"
	}
	return ""
}

// Weigh finds a ship's centre of mass and its motion, from its Parts, which are dynamic bodies.
func (m *Mover) Weigh(ship *Ship) {
	type part struct {
		mass             float64
		centre, velocity geom.Vec3 // from those of the first
		inertia          geom.Mat3
	}
	parts, lead := make([]part, len(ship.Parts)), ship.Parts[0]
	origin, velocity, total := m.col.PoseOf(lead).Position, m.col.Velocity.Peek(lead).Vec(), 0.0
	for i, e := range ship.Parts {
		traits, _ := m.col.Describe(e)
		mass, centre, inertia := body.MassOf(&traits)
		pose := m.col.PoseOf(e)
		parts[i] = part{mass, pose.Apply(centre).Sub(origin), m.col.Velocity.Peek(e).Vec().Sub(velocity), inertia.Rotated(pose.Rotation)}
		total += mass
	}
	var centre, drift, momentum geom.Vec3
	for _, p := range parts {
		centre, drift = centre.AddScaled(p.centre, p.mass/total), drift.AddScaled(p.velocity, p.mass/total)
	}
	var inertia geom.Mat3
	for i, p := range parts {
		arm, spin := p.centre.Sub(centre), schema.Or(m.col.Spin.Peek(ship.Parts[i]), components.Spin{}).Vec()
		momentum = momentum.Add(p.inertia.Apply(spin)).AddScaled(arm.Cross(p.velocity.Sub(drift)), p.mass)
		across := geom.Diagonal(geom.Vec3{X: 1, Y: 1, Z: 1}.Scale(arm.LenSq())).Add(geom.Outer(arm, arm.Neg()))
		inertia = inertia.Add(p.inertia).Add(across.Scale(p.mass))
	}
	// Point masses in a line have no inertia about it, and no momentum about it either.
	const leastInertia = 1e-12
	floor := geom.Vec3{X: 1, Y: 1, Z: 1}.Scale(leastInertia * (inertia.X.X + inertia.Y.Y + inertia.Z.Z))
	ship.Centre, ship.Velocity, ship.Inertia = origin.Add(centre), velocity.Add(drift), inertia
	if inverse, ok := inertia.Add(geom.Diagonal(floor)).Inverse(); ok {
		ship.Spin = inverse.Apply(momentum)
	}
}

// Board gives a ship its rails. turn takes its bubble's axes to the path's, and spin is in those. The parts are stowed at the next sync.
func (m *Mover) Board(ship *Ship, rails components.Rails, turn geom.Quat, spin geom.Vec3) {
	lead, wobble := ship.Parts[0], spin.Reject(ship.Inertia.Rotated(turn).Apply(spin).Unit())
	for _, e := range ship.Parts {
		pose := m.col.PoseOf(e)
		centre := pose.Local(ship.Centre)
		m.col.Stowed.Set(e, hidden.Stowed{
			Path: rails.Path, Centre: centre, Arm: m.col.CentreOf(e).Sub(centre), Rotation: turn.Mul(pose.Rotation), Spin: spin, Wobble: wobble, Epoch: m.substep.Now(), Turns: true,
		})
		m.col.Rails.Set(e, rails)
		if e != lead {
			m.col.Aboard.Set(e, hidden.Aboard{Lead: lead})
		}
	}
	m.col.Crew.Set(lead, hidden.Crew{Parts: ship.Parts[1:], Links: ship.Links})
}

// BoardShips takes along all that is jointed to each entity that the game has put on rails. What cannot go is left for its joints to complain of.
func (m *Mover) BoardShips() {
	if m.boarding.Count() == 0 || !m.UpdateConnections() {
		return
	}
	var leads []ecs.Entity
	for _, t := range m.boarding.Tables() {
		for _, e := range t.Entities() {
			if _, isJointed := m.graph.first.get(e); isJointed {
				leads = append(leads, e)
			}
		}
	}
	sortByIndex(leads)
	for _, e := range leads {
		if m.col.Stowed.Has(e) || !m.col.Rails.Has(e) {
			continue
		}
		if ship, err := m.ShipOf(e); err == nil && len(ship.Parts) > 1 {
			m.Board(&ship, *m.col.Rails.Peek(e), geom.Quat{W: 1}, ship.Spin)
		}
	}
}

// Redirect gives every part of an entity's ship the same rails.
func (m *Mover) Redirect(entity ecs.Entity, rails components.Rails) {
	for _, e := range m.PartsOf(entity) {
		if own := m.col.Rails.Peek(e); own != nil {
			*own, m.col.Stowed.Peek(e).Path = rails, rails.Path
		}
	}
}

// PartsOf returns the parts of the ship that an entity on rails is in, the lead first. The slice is valid until the next call.
func (m *Mover) PartsOf(entity ecs.Entity) []ecs.Entity {
	lead := m.col.LeadOf(entity)
	m.parts = append(m.parts[:0], lead)
	for _, e := range schema.Or(m.col.Crew.Peek(lead), hidden.Crew{}).Parts {
		if e != lead && m.col.AreShipmates(e, lead) {
			m.parts = append(m.parts, e)
		}
	}
	return m.parts
}

// Unstow takes an entity and the rest of its ship off the rails, into a bubble, and returns them. If a path has panicked it returns none.
func (m *Mover) Unstow(entity, bubble ecs.Entity) []ecs.Entity {
	parts := slices.Clone(m.PartsOf(entity))
	crew := schema.Or(m.col.Crew.Get(parts[0]), hidden.Crew{})
	for i, e := range parts {
		if m.col.Stowed.Has(e) && !m.unstow(e, bubble) {
			return parts[:i]
		}
		m.col.Aboard.Remove(e)
	}
	m.col.Crew.Remove(parts[0])
	for _, link := range crew.Links {
		m.col.Link.Get(link) // a write, which has it synced again
		if m.col.In.Has(link) {
			m.bubbles.SetHome(link, bubble)
		}
	}
	return parts
}

// losePart is for a part other than the lead that is leaving its ship.
func (m *Mover) losePart(part ecs.Entity, aboard *hidden.Aboard) {
	if crew := m.col.Crew.Peek(aboard.Lead); crew != nil {
		m.reviewLinks(part, crew)
	}
}

// loseLink is for a joint that is going, which a gear on rails may turn.
func (m *Mover) loseLink(link ecs.Entity, _ *hidden.Link) {
	a, _ := m.col.Ends(link)
	if crew := m.col.Crew.Peek(m.col.LeadOf(a)); crew != nil {
		m.reviewLinks(a, crew)
	}
}

// reviewLinks has the joints of a part on rails synced again, and the gears of its ship. They are in no scene that could miss an end.
func (m *Mover) reviewLinks(part ecs.Entity, crew *hidden.Crew) {
	if !m.col.Stowed.Has(part) {
		return
	}
	for _, link := range crew.Links {
		if a, b := m.col.Ends(link); a == part || b == part || m.col.Gear.Has(link) {
			m.col.Link.Get(link)
		}
	}
}

// handOverLead has another part stand for a ship whose lead is going.
func (m *Mover) handOverLead(lead ecs.Entity, crew *hidden.Crew) {
	m.reviewLinks(lead, crew)
	rest := slices.DeleteFunc(slices.Clone(crew.Parts), func(e ecs.Entity) bool { return e == lead || !m.col.Aboard.Has(e) || !m.col.Stowed.Has(e) })
	if len(rest) == 0 {
		return
	}
	for _, e := range rest[1:] {
		m.col.Aboard.Get(e).Lead = rest[0]
	}
	m.col.Stowed.Get(rest[0]).Ticket = 0
	m.col.Aboard.Remove(rest[0])
	m.col.Crew.Set(rest[0], hidden.Crew{Parts: rest[1:], Links: slices.Clone(crew.Links)})
}
