// Package complaint has a system report each mistake in an entity's data once, not in every substep.
package complaint

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
)

// Last is the last thing that was found wrong with an entity. Keep it in a component, so that it is rewound.
type Last string

// IsSound reports whether err is nil. If not it fails the frame, from a Substep hook,
// unless it has for the same reason since the entity was last sound.
func (l *Last) IsSound(t *schedule.Tick, e ecs.Entity, err error, advice string) bool {
	if err == nil {
		*l = ""
	} else if reason := Last(err.Error()); *l != reason {
		*l = reason
		t.Fail(e, &schedule.EntityError{Entity: e, Phase: schedule.Substep, Step: t.Step, Err: err, Advice: advice})
	}
	return err == nil
}
