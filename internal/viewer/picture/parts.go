package picture

import (
	"fmt"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/viewer/wire"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/systems/vehicle"
)

// mostDistant bounds the entities on rails, and the chunks, that are placed: each costs the evaluation of a path.
const mostDistant = 4000

// visit calls f for the first entities of a selection, and notes it if there are more.
func (l *Lens) visit(sel *ecs.Selection, most int, what string, f func(ecs.Entity)) {
	l.visitTables(sel, most, what, func(t *ecs.Table, rows int) {
		for _, e := range t.Entities()[:rows] {
			f(e)
		}
	})
}

// visitTables is visit for the first rows of each table.
func (l *Lens) visitTables(sel *ecs.Selection, most int, what string, f func(t *ecs.Table, rows int)) {
	if total := sel.Count(); total > most {
		l.shot.pane.Notes = append(l.shot.pane.Notes, fmt.Sprintf("Showing %d of %d %s.", most, total, what))
	}
	for _, t := range sel.Tables() {
		if rows := min(t.Len(), most); rows > 0 {
			f(t, rows)
			most -= rows
		}
	}
}

// takeDistant takes what is in no bubble.
func (l *Lens) takeDistant() {
	eng, s := l.engine, l.shot
	l.visit(l.railed, mostDistant, "entities on rails", func(e ecs.Entity) {
		railed := solid{entity: e, pose: physics.Seen(eng.Store, l.eye, e), role: dynamic}
		if stowed := eng.Stowed.Peek(e); stowed != nil {
			railed.shape = stowed.Collider.Shape
		}
		s.solids = append(s.solids, railed)
	})
	l.visit(l.chunks, mostDistant, "chunks", func(e ecs.Entity) {
		if !l.copied[e] {
			s.solids = append(s.solids, solid{entity: e, shape: eng.Chunk.Peek(e).Shape, pose: physics.Seen(eng.Store, l.eye, e)})
		}
	})
	for i := range l.sky {
		if p := &l.sky[i]; p.Radius > 0 {
			l.shot.planet(physics.Seen(eng.Store, l.eye, p.Entity), p.Radius)
		}
	}
}

func (s *Shot) planet(pose geom.Pose, radius float64) {
	q := pose.Rotation.Unit()
	s.pane.Planets = append(s.pane.Planets, wire.Planet{
		Centre: wire.VecOf(pose.Position), Radius: wire.Number(radius),
		Rotation: [4]wire.Number{wire.Number(q.X), wire.Number(q.Y), wire.Number(q.Z), wire.Number(q.W)},
	})
}

// takeParts takes what has a form but no collider: props, wheels and blades.
func (l *Lens) takeParts() {
	s := l.shot
	for _, p := range l.Props {
		switch {
		case p.Entity.IsZero():
			s.solids = append(s.solids, solid{shape: p.Shape, pose: l.place(l.engine.Bubbles.Root().Entity).Mul(p.Pose)})
		case l.engine.Position.Has(p.Entity):
			role, flags := l.roleOf(p.Entity)
			s.solids = append(s.solids, solid{entity: p.Entity, shape: p.Shape, pose: l.see(p.Entity).Mul(p.Pose), role: role, flags: flags})
		}
	}
	l.visit(l.vehicles, mostDistant, "vehicles' wheels", func(e ecs.Entity) {
		chassis := l.see(e)
		for i, w := range l.vehicle.Peek(e).Wheels {
			if pose, ok := vehicle.LocalWheelPose(l.engine.Store, e, i); ok {
				if w.Tyre == nil {
					w.Tyre = shape.Cylinder{Radius: w.Radius, HalfHeight: w.Radius / 3}
				}
				s.solids = append(s.solids, solid{entity: e, shape: w.Tyre, pose: chassis.Mul(pose), role: wheel})
			}
		}
	})
	l.visit(l.blades, mostDistant, "blades", func(e ecs.Entity) {
		b, hilt := l.blade.Peek(e), l.see(e)
		pose, half := between(hilt.Apply(b.From), hilt.Apply(b.To))
		s.solids = append(s.solids, solid{entity: e, shape: shape.Capsule{Radius: max(b.Radius, half/40), HalfHeight: half}, pose: pose, role: blade})
	})
}

// between returns the pose whose Y axis runs from a to b, and half their distance.
func between(a, b geom.Vec3) (pose geom.Pose, half float64) {
	along := b.Sub(a)
	return geom.Pose{Position: a.Lerp(b, 0.5), Rotation: geom.RotationBetween(geom.Vec3{Y: 1}, along)}, along.Len() / 2
}
