package engine

import (
	"github.com/fulcrum/fulcrum/ecs"
)

// Verdict returns why the next frame would set an entity aside, or nil. It changes nothing.
func (e *Engine) Verdict(entity ecs.Entity) error {
	if p := e.examine(entity); p.found() {
		return p.error()
	}
	return nil
}
