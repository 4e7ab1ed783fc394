package engine

import (
	"errors"

	"github.com/fulcrum/fulcrum/ecs"
)

// Verdict returns why the next frame would set an entity aside, or nil. It changes nothing.
func (e *Engine) Verdict(entity ecs.Entity) error {
	if e.isSound(entity) {
		return nil
	}
	traits, _ := e.Describe(entity)
	for _, p := range [...]problem{e.audit.problem, e.bodyProblem(entity, &traits), e.seesawProblem(entity), e.jointProblem(entity)} {
		if p.found() {
			return p.error()
		}
	}
	return errors.New("its components do not go together")
}
