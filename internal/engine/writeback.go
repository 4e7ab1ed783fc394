package engine

import (
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/dynamics"
)

// writer knows the rows that the scenes' results go to. Writing them stamps nothing, since the scenes know them already.
type writer struct {
	moving  *ecs.Selection
	version uint64          // of the store, when the rest was worked out
	frame   uint64          // likewise
	rows    []dynamics.Rows // in the order of their bubbles
	starts  []int           // in rows, of each bubble's
}

func (e *Engine) initWriter() {
	e.stepping.writer.moving = ecs.Select(e.Store,
		ecs.With[Proxy](), ecs.With[components.Body](), ecs.Without[components.Asleep](), ecs.Without[components.Fault]())
}

func (w *writer) rowsIn(bubble int) []dynamics.Rows {
	return w.rows[w.starts[bubble]:w.starts[bubble+1]]
}

// planWriting finds the columns again, if they may have moved, and in each frame: that is how snapshots learn that they are written.
func (e *Engine) planWriting() {
	w := &e.stepping.writer
	if w.version == e.Store.Version() && w.frame == e.Timeline.Frame && len(w.starts) == len(e.Bubbles)+1 {
		return
	}
	clear(w.rows)
	w.frame = e.Timeline.Frame
	w.version, w.rows, w.starts = e.Store.Version(), w.rows[:0], zeroed(w.starts, len(e.Bubbles)+1)
	for _, t := range w.moving.Tables() {
		for lo := 0; lo < t.Len(); lo += dynamics.MostRows {
			rows, b := span{t, lo, min(lo+dynamics.MostRows, t.Len())}, e.BubbleOfTable(t)
			w.starts[b.index+1]++
			w.rows = append(w.rows, dynamics.Rows{
				Bubble: b.index, Proxies: rowsOf(e.Proxy, rows), Positions: rowsOf(e.Position, rows), Velocities: rowsOf(e.Velocity, rows),
				Rotations: rowsOf(e.Rotation, rows), Spins: rowsOf(e.Spin, rows),
			})
		}
	}
	slices.SortStableFunc(w.rows, func(a, b dynamics.Rows) int { return int(a.Bubble - b.Bubble) })
	for i := range e.Bubbles {
		w.starts[i+1] += w.starts[i]
	}
}

func rowsOf[T any](a ecs.Accessor[T], rows span) []T {
	if column := a.PeekColumn(rows.table); column != nil {
		return column[rows.lo:rows.hi]
	}
	return nil
}

// writeBodies writes the components of some bodies, one by one.
func (e *Engine) writeBodies(scene *dynamics.Scene, slots []dynamics.Slot) {
	for _, slot := range slots {
		if b := scene.Body(slot); e.Body.Has(b.Entity) && !e.Fault.Has(b.Entity) {
			overwrite(e.Position.Peek(b.Entity), components.Position(b.Pose.Position))
			overwrite(e.Velocity.Peek(b.Entity), components.Velocity(b.Velocity))
			overwrite(e.Rotation.Peek(b.Entity), components.Rotation(b.Pose.Rotation))
			overwrite(e.Spin.Peek(b.Entity), components.Spin(b.Spin))
		}
	}
}

func overwrite[T any](to *T, value T) {
	if to != nil {
		*to = value
	}
}

func (e *Engine) writePivots(scene *dynamics.Scene) {
	for i := range scene.Pivots.All {
		if p := &scene.Pivots.All[i]; p.Slot != dynamics.Ground {
			e.writePivot(scene, p)
		}
	}
}

func (e *Engine) writePivot(scene *dynamics.Scene, p *dynamics.Pivot) {
	b := scene.Body(p.Slot)
	*e.Position.Peek(b.Entity), *e.Rotation.Peek(b.Entity) = components.Position(b.Pose.Position), components.Rotation(b.Pose.Rotation)
	*e.Seesaw.Peek(b.Entity) = p.Seesaw
}
