// Package rebase is the floating origin: it keeps a bubble's origin near its focus, so
// that positions and velocities stay small however far and fast it goes. It also
// follows each bubble from one sphere of influence into the next.
package rebase

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge"
	"github.com/fulcrum/fulcrum/internal/bridge/bubbles"
	"github.com/fulcrum/fulcrum/internal/bridge/gravity"
	"github.com/fulcrum/fulcrum/internal/bridge/paths"
	"github.com/fulcrum/fulcrum/internal/bridge/progress"
	"github.com/fulcrum/fulcrum/schedule"
)

// Name is the name of the system.
const Name = "rebase"

type system struct {
	engine     *bridge.Bridge
	changes    ecs.Sender[components.InfluenceChanged]
	attractors gravity.Planets
	due        []rebase
}

// rebase is the move of a bubble's origin onto a new path.
type rebase struct {
	bubble       ecs.Entity
	path         space.Path
	shift, boost geom.Vec3
}

// System returns the system. Every world has it, after all that moves things.
func System(h ecs.Host) schedule.System {
	s := &system{engine: bridge.Of(h), changes: ecs.NewSender[components.InfluenceChanged](h)}
	return schedule.System{Name: Name, Physics: s.step}
}

func (s *system) step(t *schedule.Tick) {
	e := s.engine
	e.Substep.Enter(t, progress.Rebase)
	time := e.Substep.End()
	s.attractors, s.due = e.Gravity.PlanetsAt(s.attractors, time), s.due[:0]
	for i := range e.Bubbles.All() {
		if b := &e.Bubbles.All()[i]; b.Scene != nil && e.Bubble.Has(b.Entity) && !e.Fault.Has(b.Entity) {
			s.consider(b, s.crosses(b, time), time)
		}
	}
	if len(s.due) == 0 {
		return
	}
	e.Sync(t)
	for _, r := range s.due {
		e.Shifter.Rebase(e.Bubbles.Find(r.bubble), r.path, r.shift, r.boost)
	}
	e.Shifter.Finish()
}

// crosses brings a bubble's dominant attractor up to date, and reports whether that has changed.
func (s *system) crosses(b *bubbles.Bubble, time float64) bool {
	before := b.Dominant
	switch len(s.attractors) {
	case 0:
		b.Dominant = ecs.Entity{}
	case 1:
		b.Dominant = s.attractors[0].Entity
	default:
		b.Dominant = s.attractors.Dominant(s.engine.Frames.OriginAt(b.Entity, time).Position, before).Entity
	}
	if before == b.Dominant || before.IsZero() || b.Dominant.IsZero() {
		return false
	}
	s.changes.Emit(components.InfluenceChanged{Entity: b.Entity, From: before, To: b.Dominant, Time: time})
	return true
}

// consider notes a rebase if the focus is too far out or too fast, or if its orbit is now about something else.
func (s *system) consider(b *bubbles.Bubble, crossed bool, time float64) {
	e := s.engine
	limits := e.Bubble.Peek(b.Entity)
	if limits.MaxDistance == 0 && limits.MaxSpeed == 0 {
		return
	}
	focus, ok := e.Bubbles.FocusOf(b.Entity)
	if !ok {
		return
	}
	r := rebase{bubble: b.Entity}
	position, velocity := e.Position.Peek(focus).Vec(), b.Scene.Bodies.Ground.Velocity
	if v := e.Velocity.Peek(focus); v != nil {
		velocity = v.Vec()
	}
	if limits.MaxDistance > 0 && position.Len() > limits.MaxDistance {
		r.shift = position
	}
	if limits.MaxSpeed > 0 && velocity.Len() > limits.MaxSpeed {
		r.boost = velocity
	}
	exceeds := r.shift != (geom.Vec3{}) || r.boost != (geom.Vec3{})
	if !exceeds && !crossed {
		return
	}
	if orbit, ok := paths.As[space.Orbit](limits.Path); ok && s.reorbit(&r, orbit, b.Dominant, focus, time) {
		s.due = append(s.due, r)
	} else if exceeds {
		r.path = paths.Moved(limits.Path, r.shift, r.boost, time)
		s.due = append(s.due, r)
	}
}

// reorbit makes r a move onto the focus's own orbit, and reports whether it has one.
func (s *system) reorbit(r *rebase, old space.Orbit, dominant, focus ecs.Entity, time float64) bool {
	about := s.engine.Gravity.CentreOfOrbit(old, time)
	for _, planet := range s.attractors {
		if planet.Entity == dominant {
			about = planet
		}
	}
	orbit, ok := about.Orbit(s.engine.Frames.AbsoluteCentre(focus))
	if ok {
		// The orbit has rounded the focus's place, by a millimetre at Pluto. The shift is to where it really starts.
		from, to := s.engine.Paths.StateAt(old, time), s.engine.Paths.StateAt(orbit, time)
		r.path, r.shift, r.boost = orbit, to.Position.Sub(from.Position), to.Velocity.Sub(from.Velocity)
	}
	return ok
}
