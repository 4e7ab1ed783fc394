package world

import "strings"

// A DroppedField is something in a save for which the game's types have no place any more.
type DroppedField struct {
	Type  string // the registered name of the component, resource or event, or of the type in an interface
	Field string // the path within it, such as "Stats.Luck"; empty for the whole
}

// DroppedFields returns what the last [World.Load] that succeeded left out, each once and in order. To keep one, see ecs.Migrate.
func (w *World) DroppedFields() []DroppedField {
	var fields []DroppedField
	for _, d := range w.keeping.dropped {
		if !strings.HasPrefix(d.Type, "fulcrum.") { // each release looks after the engine's own
			fields = append(fields, DroppedField(d))
		}
	}
	return fields
}
