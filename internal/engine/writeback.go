package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/dynamics"
)

// writer copies the scenes' results into the components. It stamps nothing, since the scenes know them already.
type writer struct {
	moving, joints  *ecs.Selection
	tasks           []span
	rows, bodyTasks int
	run             func(worker, task int)
}

// rowsATask makes a task of copying worth handing to a worker.
const rowsATask = 1024

func (e *Engine) initWriter() {
	w := &e.stepping.writer
	w.moving = ecs.Select(e.Store, ecs.With[Proxy](), ecs.With[components.Body](), ecs.Without[components.Asleep](), ecs.Without[components.Fault]())
	w.joints = ecs.Select(e.Store, ecs.With[components.Joint](), ecs.Without[components.Fault]())
	w.run = func(_, task int) {
		if rows := w.tasks[task]; task < w.bodyTasks {
			e.writeBodies(rows)
		} else {
			e.writeJoints(rows)
		}
	}
}

func (w *writer) cut(tables *ecs.Selection) {
	for _, t := range tables.Tables() {
		for lo := 0; lo < t.Len(); lo += rowsATask {
			w.tasks = append(w.tasks, span{t, lo, min(lo+rowsATask, t.Len())})
		}
		w.rows += t.Len()
	}
}

func (e *Engine) writeBack() {
	w := &e.stepping.writer
	w.tasks, w.rows = w.tasks[:0], 0
	w.cut(w.moving)
	w.bodyTasks = len(w.tasks)
	w.cut(w.joints)
	e.Spread(len(w.tasks), w.rows > rowsATask, w.run)
}

func (e *Engine) writeBodies(rows span) {
	t := rows.table
	scene, proxies := e.BubbleOfTable(t).Scene, e.Proxy.PeekColumn(t)
	positions, rotations, velocities, spins := e.Position.PeekColumn(t), e.Rotation.PeekColumn(t), e.Velocity.PeekColumn(t), e.Spin.PeekColumn(t)
	for i := rows.lo; i < rows.hi; i++ {
		b := scene.Motion(proxies[i].Slot)
		positions[i], velocities[i] = components.Position(b.Pose.Position), components.Velocity(b.Velocity)
		if rotations != nil {
			rotations[i] = components.Rotation(b.Pose.Rotation)
		}
		if spins != nil {
			spins[i] = components.Spin(b.Spin)
		}
	}
}

func (e *Engine) writeJoints(rows span) {
	joints, links, entities := e.Joint.PeekColumn(rows.table), e.Link.PeekColumn(rows.table), rows.table.Entities()
	for i := rows.lo; i < rows.hi; i++ {
		if to, l := &joints[i], &links[i]; l.Index != 0 {
			if r := &e.Bubbles[l.Bubble].Scene.Readings[l.Index]; r.Entity == entities[i] {
				to.Force, to.Torque, to.Travel = float64(r.Force), float64(r.Torque), r.Travel
			}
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
