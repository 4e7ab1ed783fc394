package engine

import (
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/dynamics"
	"github.com/fulcrum/fulcrum/internal/kernels"
)

// writer copies the scenes' results into the components. It stamps nothing, since the scenes know them already.
type writer struct {
	moving, joints *ecs.Selection
	version        uint64     // of the store, when the rest was worked out
	bodies         []bodyRows // in the order of their bubbles
	starts         []int      // in bodies, of each bubble's
	jointRows      []span
	jointCount     int
	due            []*bodyRows
	run            func(worker, task int)
}

// bodyRows are some rows of a table of awake bodies.
type bodyRows struct {
	bubble     int
	scene      *dynamics.Scene
	proxies    []Proxy
	positions  []components.Position
	velocities []components.Velocity
	rotations  []components.Rotation // this and spins may be nil
	spins      []components.Spin
}

// rowsATask makes a task of copying worth handing to a worker.
const rowsATask = 1024

func (e *Engine) initWriter() {
	w := &e.stepping.writer
	w.moving = ecs.Select(e.Store, ecs.With[Proxy](), ecs.With[components.Body](), ecs.Without[components.Asleep](), ecs.Without[components.Fault]())
	w.joints = ecs.Select(e.Store, ecs.With[components.Joint](), ecs.Without[components.Fault]())
	w.run = func(_, task int) {
		if task < len(w.due) {
			w.due[task].write()
		} else {
			e.writeJoints(w.jointRows[task-len(w.due)])
		}
	}
}

// writeBack writes the joints, and the bodies that have not been written yet.
func (e *Engine) writeBack() {
	e.planWriting()
	w := &e.stepping.writer
	w.due = w.due[:0]
	count := w.jointCount
	for bubble, unwritten := range e.stepping.unwritten {
		if !unwritten {
			continue
		}
		for rows := w.rowsIn(bubble); len(rows) > 0; rows = rows[1:] {
			w.due, count = append(w.due, &rows[0]), count+len(rows[0].proxies)
		}
	}
	e.Spread(len(w.due)+len(w.jointRows), count > rowsATask, w.run)
}

func (w *writer) rowsIn(bubble int) []bodyRows { return w.bodies[w.starts[bubble]:w.starts[bubble+1]] }

// planWriting finds the columns again, if they may have moved.
func (e *Engine) planWriting() {
	w := &e.stepping.writer
	if w.version == e.Store.Version() && len(w.starts) == len(e.Bubbles)+1 {
		return
	}
	clear(w.bodies)
	w.version, w.bodies, w.jointRows, w.jointCount = e.Store.Version(), w.bodies[:0], w.jointRows[:0], 0
	w.starts = zeroed(w.starts, len(e.Bubbles)+1)
	for _, t := range w.moving.Tables() {
		for lo := 0; lo < t.Len(); lo += rowsATask {
			rows, b := span{t, lo, min(lo+rowsATask, t.Len())}, e.BubbleOfTable(t)
			w.starts[b.index+1]++
			w.bodies = append(w.bodies, bodyRows{
				b.Index(), b.Scene, rowsOf(e.Proxy, rows), rowsOf(e.Position, rows), rowsOf(e.Velocity, rows), rowsOf(e.Rotation, rows), rowsOf(e.Spin, rows),
			})
		}
	}
	slices.SortFunc(w.bodies, func(a, b bodyRows) int { return a.bubble - b.bubble })
	for i := range e.Bubbles {
		w.starts[i+1] += w.starts[i]
	}
	for _, t := range w.joints.Tables() {
		for lo := 0; lo < t.Len(); lo += rowsATask {
			w.jointRows = append(w.jointRows, span{t, lo, min(lo+rowsATask, t.Len())})
		}
		w.jointCount += t.Len()
	}
}

func rowsOf[T any](a ecs.Accessor[T], rows span) []T {
	if column := a.PeekColumn(rows.table); column != nil {
		return column[rows.lo:rows.hi]
	}
	return nil
}

func (r *bodyRows) write() {
	scene, positions, velocities, rotations, spins := r.scene, r.positions[:len(r.proxies)], r.velocities[:len(r.proxies)], r.rotations, r.spins
	for i, proxy := range r.proxies {
		b := scene.Motion(proxy.Slot)
		positions[i], velocities[i] = components.Position(b.Pose.Position), components.Velocity(b.Velocity)
		if i < len(rotations) {
			rotations[i] = components.Rotation(b.Pose.Rotation)
		}
		if i < len(spins) {
			spins[i] = components.Spin(b.Spin)
		}
	}
}

// prefetchRows asks for columns that are too short for the processor to fetch ahead by itself.
func prefetchRows(all []bodyRows) {
	for i := range all {
		r := &all[i]
		kernels.PrefetchAll(r.proxies)
		kernels.PrefetchAll(r.positions)
		kernels.PrefetchAll(r.velocities)
		kernels.PrefetchAll(r.rotations)
		kernels.PrefetchAll(r.spins)
	}
}

func (e *Engine) writeJoints(rows span) {
	joints, links, entities := rowsOf(e.Joint, rows), rowsOf(e.Link, rows), rows.table.Entities()[rows.lo:rows.hi]
	var readings []dynamics.Reading
	bubble := int32(-1)
	for i := range links {
		l := &links[i]
		if l.Index == 0 {
			continue
		}
		if l.Bubble != bubble {
			bubble, readings = l.Bubble, e.Bubbles[l.Bubble].Scene.Readings
		}
		if to, r := &joints[i], &readings[l.Index]; r.Entity == entities[i] {
			to.Force, to.Torque, to.Travel = float64(r.Force), float64(r.Torque), r.Travel
		}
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
