// Package projectile holds the systems behind components.Emitter and components.Projectile.
//
// Both work in continuous time within a substep. A shot leaves at the instant it
// is due and flies only for what is left of that substep, and a hit is timed
// along its path, so neither depends on the clock.
package projectile

import (
	"cmp"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/dynamics"
	"github.com/fulcrum/fulcrum/internal/engine"
	"github.com/fulcrum/fulcrum/schedule"
)

// The names of the systems.
const (
	Name        = "projectile"
	EmitterName = "emitter"
)

// origin is where a projectile came from.
type origin struct {
	Emitter ecs.Entity
	Delay   float64 // of its first substep, the time before it was fired
}

type system struct {
	engine  *engine.Engine
	tables  *ecs.Selection
	origins ecs.Accessor[origin]
	impacts ecs.Sender[components.Impact]

	time, dt float64
	tasks    []task
	scratch  []collide.Scratch // by worker
	run      func(worker, task int)
	ends     []end
}

// task is some rows of one table, and those of its shots that have ended.
type task struct {
	table  *ecs.Table
	lo, hi int
	ends   []end
}

// end is a hit or, if it has no Target, an expiry.
type end struct {
	components.Impact
	momentum geom.Vec3
	onTarget geom.Vec3 // the point hit, where it is at the end of the substep
}

const rowsATask = 256

// System returns the system that flies projectiles. Every world has it, after the bodies have moved.
func System(h ecs.Host) schedule.System {
	ecs.Register[origin](h, "fulcrum.ShotOrigin")
	e := engine.Of(h)
	ecs.Brings[components.Projectile](h, origin{})
	s := &system{
		engine: e, tables: ecs.Select(h, ecs.With[components.Projectile](), ecs.Without[components.Fault]()),
		origins: ecs.Access[origin](h), impacts: ecs.NewSender[components.Impact](h), scratch: make([]collide.Scratch, e.Pool.Size()),
	}
	s.run = func(worker, i int) { s.fly(&s.scratch[worker], &s.tasks[i]) }
	return schedule.System{Name: Name, Physics: s.step}
}

func (s *system) step(t *schedule.Tick) {
	s.engine.Enable(engine.Shots)
	s.time, s.dt, s.tasks, s.ends = t.Time, t.Dt, s.tasks[:0], s.ends[:0]
	rows := 0
	for _, table := range s.tables.Tables() {
		for lo := 0; lo < table.Len(); lo += rowsATask {
			s.tasks = slices.Grow(s.tasks, 1)[:len(s.tasks)+1]
			next := &s.tasks[len(s.tasks)-1]
			*next = task{table, lo, min(lo+rowsATask, table.Len()), next.ends[:0]}
		}
		rows += table.Len()
	}
	s.engine.Spread(len(s.tasks), rows > rowsATask, s.run)

	for i := range s.tasks {
		s.ends = append(s.ends, s.tasks[i].ends...)
	}
	slices.SortStableFunc(s.ends, func(a, b end) int { return cmp.Compare(a.Time, b.Time) })
	for i := range s.ends {
		end := &s.ends[i]
		t.Despawn(end.Projectile)
		if end.Target.IsZero() {
			continue
		}
		if end.momentum != (geom.Vec3{}) {
			s.engine.Strike(end.Target, end.momentum, end.onTarget)
		}
		s.impacts.Emit(end.Impact)
	}
}

func (s *system) fly(scratch *collide.Scratch, t *task) {
	e := s.engine
	bubble := e.BubbleOfTable(t.table)
	f := flight{
		scene: bubble.Scene, scratch: scratch, dt: s.dt, scale: 1, layers: components.Layers{Member: 1, Mask: components.AllLayers},
		air: air{e.Air.Density, 1 / e.Air.SpeedOfSound, e.Air.Wind.Add(bubble.Scene.GroundVelocity())},
	}
	shots, positions, velocities := e.Projectile.PeekColumn(t.table), e.Position.PeekColumn(t.table), e.Velocity.PeekColumn(t.table)
	trails, origins := e.Trail.PeekColumn(t.table), s.origins.PeekColumn(t.table)
	scales, layers := e.GravityScale.PeekColumn(t.table), e.Layers.PeekColumn(t.table)
	for i := t.lo; i < t.hi; i++ {
		if scales != nil {
			f.scale = float64(scales[i])
		}
		if layers != nil {
			f.layers = layers[i]
		}
		f.shot, f.position, f.velocity, f.now = &shots[i], positions[i].Vec(), velocities[i].Vec(), origins[i].Delay
		until, expires := s.dt, false
		if left := f.shot.Lifetime; left > 0 {
			f.shot.Lifetime -= s.dt - f.now
			// What rounding leaves of a lifetime is none.
			if expires = f.shot.Lifetime <= 1e-9*s.dt; expires {
				until = min(f.now+left, s.dt)
			}
		}
		trails[i].From, origins[i].Delay = f.position, 0
		hit, struck := f.flyUntil(until)
		positions[i], velocities[i], trails[i].To = components.Position(f.position), components.Velocity(f.velocity), f.position
		if !struck && !expires {
			continue
		}
		over := end{Impact: components.Impact{
			Projectile: t.table.Entities()[i], Owner: f.shot.Owner, Emitter: origins[i].Emitter, Bubble: bubble.Entity,
			Point: hit.point, Normal: hit.normal, Velocity: f.velocity, Time: s.time + f.now,
		}}
		if struck {
			over.strike(hit, f.shot.Mass)
		}
		t.ends = append(t.ends, over)
	}
}

// strike works out what a hit gives its target: the shot's momentum as the target sees it.
func (e *end) strike(h hit, mass float64) {
	offset := h.body.Pose.Rotation.Rotate(h.local)
	e.Target, e.onTarget = h.body.Entity, h.body.Pose.Position.Add(offset)
	e.momentum = e.Velocity.Sub(h.body.VelocityAt(offset)).Scale(mass)
	if h.body.Kind == dynamics.Pivoted {
		e.momentum = e.Normal.Scale(e.momentum.Dot(e.Normal)) // sliding puts no torque on a seesaw
	}
}
