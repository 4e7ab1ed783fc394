package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

func (e *Engine) initRebase() {
	e.placed = ecs.Select(e.Store, ecs.With[components.Position]())
	e.sprung = ecs.Select(e.Store, ecs.With[components.Spring]())
	e.linked = ecs.Select(e.Store, ecs.With[Link]())

	ShiftColumn(e, func(rows []components.Position, r components.Rebased) { shiftAll(rows, r.Shift.Neg()) })
	ShiftColumn(e, func(rows []components.Velocity, r components.Rebased) { shiftAll(rows, r.Boost.Neg()) })
	ShiftColumn(e, func(rows []Trail, r components.Rebased) {
		before := r.Shift.AddScaled(r.Boost, -e.Timeline.Dt) // where the new origin was a substep ago
		for i := range rows {
			rows[i] = Trail{From: rows[i].From.Sub(before), To: rows[i].To.Sub(r.Shift)}
		}
	})
}

// ShiftColumn has shift called, on each rebase, with the columns of T in that bubble. It stamps nothing.
func ShiftColumn[T any](e *Engine, shift func(rows []T, r components.Rebased)) {
	column, tables := ecs.Access[T](e.Store), ecs.Select(e.Store, ecs.With[T]())
	e.shifters = append(e.shifters, func(b *Bubble, r components.Rebased) {
		for _, t := range tables.Tables() {
			if t.Len() > 0 && e.BubbleOfTable(t) == b {
				shift(column.PeekColumn(t), r)
			}
		}
	})
}

func shiftAll[T ~struct{ X, Y, Z float64 }](rows []T, by geom.Vec3) {
	if by == (geom.Vec3{}) {
		return
	}
	for i := range rows {
		rows[i] = T(geom.Vec3(rows[i]).Add(by))
	}
}

// Rebase puts a bubble's origin on a new path, at the end of the substep under way.
// There the new origin is shift from the old, and faster by boost. The scenes must be in step.
func (e *Engine) Rebase(b *Bubble, path space.Path, shift, boost geom.Vec3) {
	r := components.Rebased{Bubble: b.Entity, Shift: shift, Boost: boost, Time: e.Timeline.Time + e.Timeline.Dt}
	b.Path, e.Bubble.Peek(b.Entity).Path = path, path
	b.Scene.Rebase(shift, boost, e.Timeline.Dt)
	for _, shifter := range e.shifters {
		shifter(b, r)
	}
	e.moveAnchors(b, shift.Neg())
	ecs.Unread(e.Store, func(c *components.Contact) {
		if c.Bubble == r.Bubble {
			c.Point = c.Point.Sub(shift)
		}
	})
	ecs.Unread(e.Store, func(i *components.Impact) {
		if i.Bubble == r.Bubble {
			i.Point, i.Velocity = i.Point.Sub(shift), i.Velocity.Sub(boost)
		}
	})
	e.rebased.Emit(r)
}

// moveAnchors moves the points of a bubble that springs and joints are fixed to. The scene has moved its copies already.
func (e *Engine) moveAnchors(b *Bubble, by geom.Vec3) {
	for _, t := range e.sprung.Tables() {
		if springs := e.Spring.PeekColumn(t); e.BubbleOfTable(t) == b {
			for i := range springs {
				springs[i].Anchor = springs[i].Anchor.Add(by)
			}
		}
	}
	for _, t := range e.linked.Tables() {
		joints, springs, links := e.Joint.PeekColumn(t), e.SpringLink.PeekColumn(t), e.Link.PeekColumn(t)
		for i, entity := range t.Entities() {
			var a, other ecs.Entity
			var anchor *geom.Vec3
			if joints != nil {
				a, other, anchor = joints[i].A, joints[i].B, &joints[i].AnchorB
			} else if springs != nil {
				a, other, anchor = springs[i].A, springs[i].B, &springs[i].AnchorB
			}
			if anchor == nil || !other.IsZero() || e.BubbleOf(a) != b {
				continue
			}
			if *anchor = anchor.Add(by); e.JointOf(entity, &links[i]) != nil {
				*anchor = e.JointOf(entity, &links[i]).AnchorB // to the bit, or it would count as a write
			}
		}
	}
}
