package engine

import "github.com/fulcrum/fulcrum/schedule"

// abandon puts the engine in order after a panic. A game's callback can panic in the
// middle of any stage, so nothing that was under way is taken to have been finished.
func (e *Engine) abandon(phase schedule.Phase) {
	e.forces.force.abandon(phase)
	e.forces.torque.abandon(phase)
	e.forces.capped.abandon(phase)
	e.audit.found, e.rebasing.pending = nil, false
	e.Pool.Rest()
}
