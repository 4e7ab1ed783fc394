package regroup

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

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
