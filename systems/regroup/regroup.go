// Package regroup is the system that splits, merges and replaces the bubbles that are marked Auto.
//
// Bodies belong together while they are near one another. Two bubbles merge when a
// body of one comes within Reach of a body of the other, and bodies leave when they
// are half as far again from all the rest, so neither change undoes the other.
// What is static or anchored cannot leave its ground: its bubble stays, and the rest move.
package regroup

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/engine"
	"github.com/fulcrum/fulcrum/schedule"
)

// Name is the name of the system.
const Name = "regroup"

const (
	// parting is the multiple of Reach at which bodies no longer belong together.
	parting = 1.5
	// climbing is the multiple of a planet's Ceiling from which a bubble orbits.
	climbing = 1.1
	// surveys is how often, a simulated second, the changes that can wait are looked for. A merge cannot wait.
	surveys = 10
)

// made marks a bubble that this system has spawned.
type made struct{}

// A group is an automatic bubble and its bodies.
type group struct {
	components.Bubble
	entity  ecs.Entity
	origin  space.State
	members []member
	extent  float64 // from the origin to the far side of any member
	pinned  bool    // some member is
	changed bool    // in this substep, so that the above no longer holds
}

// A member is a body or a collider.
type member struct {
	entity  ecs.Entity
	at      geom.Vec3
	radius  float64
	pinned  bool // it is static, or fixed to the ground
	coasts  bool // it would rather go on rails than have a bubble
	cluster int32
}

// seat is where to find an entity's member.
type seat struct{ group, member int32 }

type system struct {
	engine *engine.Engine
	solid  *ecs.Selection
	made   ecs.Accessor[made]
	coasts ecs.Accessor[components.Coasts]
	events ecs.Sender[components.Regrouped]

	time     float64
	sky      engine.Sky
	groups   []group
	byBubble []int32 // its group's index, or −1
	seats    []seat  // by entity
	spans    []span
	order    []int32
	clusters []cluster
	entities []ecs.Entity
}

// System returns the system. Every world has it, after the rebase.
func System(h ecs.Host) schedule.System {
	ecs.Register[made](h, "fulcrum.regroup.Made")
	s := &system{
		engine: engine.Of(h), made: ecs.Access[made](h), coasts: ecs.Access[components.Coasts](h), events: ecs.NewSender[components.Regrouped](h),
		solid: ecs.Select(h, ecs.With[components.Position](), ecs.Without[components.ChunkCopy](),
			ecs.Without[components.Projectile](), ecs.Without[components.Rails](), ecs.Without[components.Fault]()),
	}
	return schedule.System{Name: Name, Physics: s.step}
}

func (s *system) step(t *schedule.Tick) {
	s.time = s.engine.Arrive()
	survey := math.Floor(s.time*surveys) != math.Floor(t.Time*surveys)
	if s.findGroups(); len(s.groups) == 0 || len(s.groups) == 1 && !survey {
		return
	}
	s.findMembers()
	if s.merge(); !survey {
		return
	}
	s.sky = s.engine.SkyAt(s.sky, s.time)
	for i := range s.groups {
		switch g := &s.groups[i]; {
		case g.changed:
		case len(g.members) > 0:
			if s.split(int32(i)); !g.changed {
				s.changeAxes(g)
			}
		case s.made.Has(g.entity):
			s.replace(g, s.engine.Root().Entity, components.BubbleEmptied)
		}
	}
}

func (s *system) findGroups() {
	e := s.engine
	s.groups, s.byBubble = s.groups[:0], s.byBubble[:0]
	for i := range e.Bubbles {
		entity := e.Bubbles[i].Entity
		limits := e.Bubble.Peek(entity)
		if limits == nil || !limits.Auto || e.Fault.Has(entity) {
			s.byBubble = append(s.byBubble, -1)
			continue
		}
		n := len(s.groups)
		if n == cap(s.groups) {
			s.groups = append(s.groups, group{})
		}
		s.groups, s.byBubble = s.groups[:n+1], append(s.byBubble, int32(n))
		s.groups[n] = group{Bubble: *limits, entity: entity, origin: e.Origin(entity), members: s.groups[n].members[:0]}
	}
}

func (s *system) findMembers() {
	e := s.engine
	for _, t := range s.solid.Tables() {
		at := s.byBubble[e.BubbleOfTable(t).Index()]
		if at < 0 || t.Len() == 0 {
			continue
		}
		g, first, proxies := &s.groups[at], t.Entities()[0], e.Proxy.PeekColumn(t)
		if proxies == nil && !e.Body.Has(first) || e.Home(first) != g.entity {
			continue
		}
		m := member{pinned: !e.Body.Has(first) && !e.Seesaw.Has(first) || e.Spring.Has(first), coasts: s.coasts.Has(first) && !e.Emits(first)}
		for i, p := range e.Position.PeekColumn(t) {
			m.entity, m.at, m.radius = t.Entities()[i], p.Vec(), 0
			if proxies != nil {
				if b := e.BodyOf(m.entity, &proxies[i]); b.Exists() && b.Shape != nil {
					m.radius = b.Solid.Outer()
				}
			}
			for int(m.entity.Index()) >= len(s.seats) {
				s.seats = append(s.seats, seat{})
			}
			s.seats[m.entity.Index()] = seat{at, int32(len(g.members))}
			g.members, g.extent, g.pinned = append(g.members, m), max(g.extent, m.at.Len()+m.radius), g.pinned || m.pinned
		}
	}
	for tie := range e.Ties {
		for _, end := range [...]ecs.Entity{tie.A, tie.B} {
			if g, m := s.find(end); m != nil {
				m.coasts, m.pinned = false, m.pinned || tie.B.IsZero()
				g.pinned = g.pinned || m.pinned
			}
		}
	}
}

// find returns an entity's group and member, or nil.
func (s *system) find(entity ecs.Entity) (*group, *member) {
	if i := int(entity.Index()); i < len(s.seats) {
		if at := s.seats[i]; int(at.group) < len(s.groups) {
			if g := &s.groups[at.group]; int(at.member) < len(g.members) && g.members[at.member].entity == entity {
				return g, &g.members[at.member]
			}
		}
	}
	return nil, nil
}

// spawn returns a new bubble with the limits of g.
func (s *system) spawn(g *group, path space.Path, focus ecs.Entity) ecs.Entity {
	b := g.Bubble
	b.Path, b.Focus = path, focus
	return s.engine.Store.Spawn(b, made{})
}

// replace moves all that is in g into another bubble, and despawns g unless it is the root.
func (s *system) replace(g *group, to ecs.Entity, change components.Regrouping) {
	e := s.engine
	s.entities = e.Members(s.entities[:0], g.entity)
	if e.Move(s.entities, g.entity, to); g.entity != e.Root().Entity {
		e.Store.Despawn(g.entity)
	}
	s.announce(g, to, change)
}

func (s *system) announce(g *group, to ecs.Entity, change components.Regrouping) {
	g.changed = true
	s.events.Emit(components.Regrouped{Change: change, From: g.entity, To: to, Time: s.time})
}

// leader returns the member of a cluster that its bubble should follow: the focus,
// or else the heaviest. A negative cluster is the whole group.
func (s *system) leader(g *group, cluster int32) ecs.Entity {
	var leader ecs.Entity
	heaviest := -1.0
	for _, m := range g.members {
		if cluster >= 0 && m.cluster != cluster {
			continue
		}
		if m.entity == g.Focus {
			return m.entity
		}
		mass := 0.0
		if b := s.engine.BodyOf(m.entity, s.engine.Proxy.Peek(m.entity)); b.Exists() && b.InvMass > 0 {
			mass = 1 / b.InvMass
		} else if b := s.engine.Body.Peek(m.entity); b != nil {
			mass = b.Mass
		}
		if mass > heaviest {
			leader, heaviest = m.entity, mass
		}
	}
	return leader
}
