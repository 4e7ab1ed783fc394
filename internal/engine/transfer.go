package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
)

// Convert has convert called with the T of each entity that changes bubbles.
func Convert[T any](e *Engine, convert func(*T, components.Transferred)) {
	column := ecs.Access[T](e.Store)
	e.converters = append(e.converters, func(t *components.Transferred) {
		if value := column.Get(t.Entity); value != nil {
			convert(value, *t)
		}
	})
}
