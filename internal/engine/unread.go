package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
)

// ShiftEvents has shift called, on each rebase, with the unread events of type T that bubble says are of that bubble.
func ShiftEvents[T any](e *Engine, bubble func(*T) ecs.Entity, shift func(*T, components.Rebased)) {
	visit := func(event *T) {
		if b := e.Find(bubble(event)); b != nil && !e.rebasing.due[b.index].Bubble.IsZero() {
			shift(event, e.rebasing.due[b.index])
		}
	}
	e.rebasing.shifters = append(e.rebasing.shifters, func() { ecs.Unread(e.Store, visit) })
}
