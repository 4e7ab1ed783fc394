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
