package engine

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
)

// A Tie keeps two entities in one bubble: a joint, a spring link, or a seesaw on its base.
type Tie struct {
	Joint, A, B ecs.Entity // a zero B is the ground
	anchor      *geom.Vec3 // on the ground, if a joint or a link has one there
}

// Ties yields every tie. The structure must not change meanwhile.
func (e *Engine) Ties(yield func(Tie) bool) {
	for _, t := range e.linked.Tables() {
		joints, springs := e.Joint.PeekColumn(t), e.SpringLink.PeekColumn(t)
		for i, entity := range t.Entities() {
			var tie Tie
			switch {
			case joints != nil:
				tie = Tie{entity, joints[i].A, joints[i].B, &joints[i].AnchorB}
			case springs != nil:
				tie = Tie{entity, springs[i].A, springs[i].B, &springs[i].AnchorB}
			default:
				continue
			}
			if !tie.B.IsZero() {
				tie.anchor = nil
			}
			if !yield(tie) {
				return
			}
		}
	}
	for _, t := range e.sync.seesaws.Tables() {
		for i, s := range e.Seesaw.PeekColumn(t) {
			if !yield(Tie{A: t.Entities()[i], B: s.Base}) {
				return
			}
		}
	}
}

// marks gives some entities a number each, and forgets them all at no cost.
type marks struct {
	byIndex []mark
	round   uint64
}

type mark struct {
	entity ecs.Entity
	round  uint64
	value  int32
}

func (m *marks) reset() { m.round++ }

func (m *marks) set(e ecs.Entity, value int32) {
	for int(e.Index()) >= len(m.byIndex) {
		m.byIndex = append(m.byIndex, mark{})
	}
	m.byIndex[e.Index()] = mark{e, m.round, value}
}

func (m *marks) get(e ecs.Entity) (int32, bool) {
	if i := int(e.Index()); i < len(m.byIndex) && m.byIndex[i].entity == e && m.byIndex[i].round == m.round {
		return m.byIndex[i].value, true
	}
	return 0, false
}

// ties is the scratch space of jointedTo: for each entity, a linked list of its neighbours.
type ties struct {
	first, seen marks
	edges       []edge
	group       []ecs.Entity
}

type edge struct {
	to   ecs.Entity
	next int32 // its index plus one
}

// jointedTo returns an entity and all in its bubble that ties lead to from there.
func (e *Engine) jointedTo(entity ecs.Entity) []ecs.Entity {
	s, home := &e.transfers.ties, e.Home(entity)
	s.first.reset()
	s.seen.reset()
	s.edges = s.edges[:0]
	link := func(from, to ecs.Entity) {
		next, _ := s.first.get(from)
		s.edges = append(s.edges, edge{to, next})
		s.first.set(from, int32(len(s.edges)))
	}
	goes := func(end ecs.Entity) bool {
		return e.Store.Alive(end) && e.Home(end) == home && !e.Rails.Has(end) && !e.ChunkCopy.Has(end)
	}
	for tie := range e.Ties {
		if goes(tie.A) && goes(tie.B) {
			link(tie.A, tie.B)
			link(tie.B, tie.A)
		}
	}
	s.group = append(s.group[:0], entity)
	s.seen.set(entity, 0)
	for i := 0; i < len(s.group); i++ {
		for at, _ := s.first.get(s.group[i]); at != 0; at = s.edges[at-1].next {
			other := s.edges[at-1].to
			if _, seen := s.seen.get(other); !seen {
				s.seen.set(other, 0)
				s.group = append(s.group, other)
			}
		}
	}
	return s.group
}
