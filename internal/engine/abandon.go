package engine

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
)

// abandon puts the engine in order after a panic has cut a frame short.
func (e *Engine) abandon(phase schedule.Phase) {
	e.forces.force.abandon(phase)
	e.forces.torque.abandon(phase)
	e.forces.capped.abandon(phase)
	e.audit.found, e.rebasing.pending = nil, false
	e.Pool.Rest()
}

// Guarded returns a built-in system's hook, for a phase other than Physics, such
// that a panic in a game's observer or Path does not cut it or its frame short.
func Guarded(h ecs.Host, hook func(*schedule.Tick)) func(*schedule.Tick) {
	panics := Of(h).Panics
	return func(t *schedule.Tick) {
		panics.Hold()
		defer panics.Lift()
		hook(t)
	}
}
