package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
)

// An orphan is a joint or a spring link of which an end has been despawned. It lasts until
// the next substep, so that a game can first despawn it too, or give it another end.

// deadEnd returns the end of a joint or a link that has been despawned, or the zero entity.
func (e *Engine) deadEnd(entity ecs.Entity) ecs.Entity {
	a, b := e.ends(entity)
	for _, end := range [...]ecs.Entity{a, b} {
		if !end.IsZero() && !e.Store.Alive(end) {
			return end
		}
	}
	return ecs.Entity{}
}

// noteOrphan lists an entity for dropOrphans, and reports true, if it is an orphan.
func (e *Engine) noteOrphan(entity ecs.Entity) bool {
	if e.deadEnd(entity).IsZero() {
		return false
	}
	e.sync.orphans = append(e.sync.orphans, entity)
	return true
}

// dropOrphans despawns those that have been noted.
func (e *Engine) dropOrphans(t *schedule.Tick) {
	for _, entity := range e.sync.orphans {
		end := e.deadEnd(entity)
		if end.IsZero() { // it was listed twice, or an observer has seen to it
			continue
		}
		a, b := e.ends(entity)
		if e.Body.Has(entity) || e.Collider.Has(entity) { // it is more than a joint
			e.Joint.Remove(entity)
			e.SpringLink.Remove(entity)
		} else {
			e.Store.Despawn(entity)
		}
		e.stepping.broken.Emit(components.JointBroken{Joint: entity, A: a, B: b, Time: t.Time, Despawned: end})
	}
	e.sync.orphans = e.sync.orphans[:0]
}
