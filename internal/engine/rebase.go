package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

// rebasing holds what rebases need. All those of a substep share one pass over the tables.
type rebasing struct {
	shifters []func()
	sent     ecs.Sender[components.Rebased]
	due      []components.Rebased // by bubble; with no Bubble where there is none
	by       []geom.Vec3          // by bubble, how far what keeps to the ground is to move
	pending  bool
}

func (e *Engine) initRebase() {
	e.placed = ecs.Select(e.Store, ecs.With[components.Position]())
	e.sprung = ecs.Select(e.Store, ecs.With[components.Spring]())
	e.linked = ecs.Select(e.Store, ecs.With[Link]())
	e.rebasing.sent = ecs.NewSender[components.Rebased](e.Store)

	ShiftColumn(e, func(rows []components.Position, r components.Rebased) { shiftAll(rows, r.Shift.Neg()) })
	ShiftColumn(e, func(rows []components.Velocity, r components.Rebased) { shiftAll(rows, r.Boost.Neg()) })
	ShiftColumn(e, func(rows []Trail, r components.Rebased) {
		before := r.Shift.AddScaled(r.Boost, -e.Timeline.Dt) // where the new origin was a substep ago
		for i := range rows {
			rows[i] = Trail{From: rows[i].From.Sub(before), To: rows[i].To.Sub(r.Shift)}
		}
	})
	ShiftEvents(e, func(c *components.Contact) ecs.Entity { return c.Bubble }, func(c *components.Contact, r components.Rebased) {
		c.Point = c.Point.Sub(r.Shift)
	})
	ShiftEvents(e, func(i *components.Impact) ecs.Entity { return i.Bubble }, func(i *components.Impact, r components.Rebased) {
		i.Point, i.Velocity = i.Point.Sub(r.Shift), i.Velocity.Sub(r.Boost)
	})
}

// ShiftColumn has shift called, on each rebase, with the columns of T in that bubble. It stamps nothing.
func ShiftColumn[T any](e *Engine, shift func(rows []T, r components.Rebased)) {
	column, tables := ecs.Access[T](e.Store), ecs.Select(e.Store, ecs.With[T](), ecs.Without[Stowed]())
	e.rebasing.shifters = append(e.rebasing.shifters, func() {
		for _, t := range tables.Tables() {
			if r := &e.rebasing.due[e.BubbleOfTable(t).index]; t.Len() > 0 && !r.Bubble.IsZero() {
				shift(column.PeekColumn(t), *r)
			}
		}
	})
}

// ShiftEvents has shift called, on each rebase, with the unread events of type T that bubble says are of that bubble.
func ShiftEvents[T any](e *Engine, bubble func(*T) ecs.Entity, shift func(*T, components.Rebased)) {
	visit := func(event *T) {
		e.Panics.Guard(func() {
			if b := e.Find(bubble(event)); b != nil && !e.rebasing.due[b.index].Bubble.IsZero() {
				shift(event, e.rebasing.due[b.index])
			}
		})
	}
	e.rebasing.shifters = append(e.rebasing.shifters, func() { ecs.Unread(e.Store, visit) })
}

func shiftAll[T ~struct{ X, Y, Z float64 }](rows []T, by geom.Vec3) {
	if by == (geom.Vec3{}) {
		return
	}
	for i := range rows {
		rows[i] = T(geom.Vec3(rows[i]).Add(by))
	}
}

// zeroed returns n zeros, in the memory of s.
func zeroed[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, 2*n)
	}
	clear(s[:n])
	return s[:n]
}

// Rebase puts a bubble's origin on a new path, at the end of the substep under way.
// There the new origin is shift from the old, and faster by boost. The scenes must
// be in step, and the components follow in [Engine.FinishRebases].
func (e *Engine) Rebase(b *Bubble, path space.Path, shift, boost geom.Vec3) {
	s := &e.rebasing
	if !s.pending {
		s.due, s.by, s.pending = zeroed(s.due, len(e.Bubbles)), zeroed(s.by, len(e.Bubbles)), true
	}
	s.due[b.index], s.by[b.index] = components.Rebased{Bubble: b.Entity, Shift: shift, Boost: boost, Time: e.End()}, shift.Neg()
	b.Path, e.Bubble.Peek(b.Entity).Path, b.restingAt = path, path, b.restingAt.Sub(shift)
	e.fieldsChange()
	b.Scene.Rebase(shift, boost, e.Timeline.Dt)
}

// FinishRebases shifts the components and the unread events of every bubble that has been rebased.
func (e *Engine) FinishRebases() {
	s := &e.rebasing
	if !s.pending {
		return
	}
	s.pending = false
	for _, shifter := range s.shifters {
		shifter()
	}
	e.moveAnchors()
	for _, r := range s.due {
		if !r.Bubble.IsZero() {
			s.sent.Emit(r)
		}
	}
}

// carryGround moves all that keeps to a bubble's ground by as much as that has moved.
func (e *Engine) carryGround() {
	s, moves := &e.rebasing, false
	s.by = zeroed(s.by, len(e.Bubbles))
	for i := range e.Bubbles {
		if b := &e.Bubbles[i]; b.Scene != nil && b.Scene.GroundShift() != (geom.Vec3{}) {
			s.by[i], moves = b.Scene.GroundShift(), true
			b.restingAt = b.restingAt.Add(s.by[i])
		}
	}
	if !moves {
		return
	}
	for _, t := range e.placed.Tables() {
		b := e.BubbleOfTable(t)
		if t.Len() == 0 || s.by[b.index] == (geom.Vec3{}) {
			continue
		}
		switch first, positions := t.Entities()[0], e.Position.PeekColumn(t); {
		case e.Fault.Has(first) || !e.Proxy.Has(first) && !e.Velocity.Has(first):
			shiftAll(positions, s.by[b.index])
		case e.Proxy.Has(first) && (e.Asleep.Has(first) || !e.Body.Has(first)): // the rest have been written back
			for i, p := range e.Proxy.PeekColumn(t) {
				positions[i] = components.Position(b.Scene.Body(p.Slot).Pose.Position)
			}
		}
	}
	e.moveAnchors()
}

// moveAnchors moves the points of the ground that springs and joints are fixed to. The scenes have moved their copies already.
func (e *Engine) moveAnchors() {
	by := e.rebasing.by
	for _, t := range e.sprung.Tables() {
		if shift, springs := by[e.BubbleOfTable(t).index], e.Spring.PeekColumn(t); shift != (geom.Vec3{}) {
			for i := range springs {
				springs[i].Anchor = springs[i].Anchor.Add(shift)
			}
		}
	}
	for tie := range e.Ties {
		if tie.anchor == nil {
			continue
		}
		shift := by[e.BubbleOf(tie.A).index]
		if shift == (geom.Vec3{}) {
			continue
		}
		*tie.anchor = tie.anchor.Add(shift)
		if joint := e.JointOf(tie.Joint, e.Link.Peek(tie.Joint)); joint != nil {
			*tie.anchor = joint.AnchorB // to the bit, or it would count as a write
		}
	}
}
