// Package rebase is the system that keeps a bubble's origin near its focus, so
// that positions and velocities stay small however far and fast it goes.
package rebase

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/engine"
	"github.com/fulcrum/fulcrum/schedule"
)

// Name is the name of the system.
const Name = "rebase"

// System returns the system. Every world has it, after all that moves things.
func System(h ecs.Host) schedule.System {
	e := engine.Of(h)
	return schedule.System{Name: Name, Physics: func(t *schedule.Tick) {
		for i := 0; i < len(e.Bubbles); i++ { //nolint:intrange // Sync may add bubbles
			if shift, boost := excess(e, &e.Bubbles[i]); shift != (geom.Vec3{}) || boost != (geom.Vec3{}) {
				e.Sync(t)
				e.Rebase(&e.Bubbles[i], moved(e.Bubbles[i].Path, shift, boost, t.Time+t.Dt), shift, boost)
			}
		}
	}}
}

// excess returns the focus's position if it is too far out, and its velocity if it is too fast.
func excess(e *engine.Engine, b *engine.Bubble) (shift, boost geom.Vec3) {
	limits := e.Bubble.Peek(b.Entity)
	if limits == nil || limits.Focus.IsZero() || e.Fault.Has(b.Entity) || e.Fault.Has(limits.Focus) || e.BubbleOf(limits.Focus) != b {
		return shift, boost
	}
	if p := e.Position.Peek(limits.Focus); p != nil && limits.MaxDistance > 0 && p.Vec().Len() > limits.MaxDistance {
		shift = p.Vec()
	}
	if v := e.Velocity.Peek(limits.Focus); v != nil && limits.MaxSpeed > 0 && v.Vec().Len() > limits.MaxSpeed {
		boost = v.Vec()
	}
	return shift, boost
}

// moved returns the path of an origin that, at the given time, is shift from the old one and faster by boost.
func moved(path space.Path, shift, boost geom.Vec3, time float64) space.Path {
	now := engine.StateAt(path, time)
	return space.Drift{Position: now.Position.Add(shift), Velocity: now.Velocity.Add(boost), Acceleration: now.Acceleration, Epoch: time}
}
