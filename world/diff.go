package world

import (
	"fmt"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/state"
)

// A Difference is a place in which two snapshots differ.
type Difference struct {
	Entity ecs.Entity // zero: it is in a resource, an event or the store itself
	Type   string     // of the component, resource or event; empty if only one has the entity
	Field  string     // the path within it, such as "Wheels[2].Spin"; empty for the whole
	A, B   string     // what each has there, for people to read
}

// String gives a line such as "entity 41v2: components.Position.Y is 1.5 in one and 1.25 in the other".
func (d Difference) String() string {
	place := d.Type
	if d.Field != "" && d.Field[0] != '[' {
		place += "."
	}
	place += d.Field
	switch {
	case d.Type == "":
		place = fmt.Sprintf("entity %v", d.Entity)
	case !d.Entity.IsZero():
		place = fmt.Sprintf("entity %v: %s", d.Entity, place)
	}
	return fmt.Sprintf("%s is %s in one and %s in the other", place, d.A, d.B)
}

// Diff returns the first difference between two snapshots, and false if their worlds had the same [World.Hash].
// It looks at the entities by index, then at resources and events. The snapshots may be of different
// worlds, and it may be called on any goroutine. It panics if one is nil or empty.
func Diff(a, b *Snapshot) (Difference, bool) {
	if a == nil || b == nil || a.of == nil || b.of == nil {
		panic("fulcrum: Diff was given an empty snapshot; take one with World.Snapshot")
	}
	d, found := state.Diff(a.of, b.of, &a.image, &b.image)
	return Difference{ecs.EntityFromBits(d.Entity.Bits()), d.Type, d.Field, d.A, d.B}, found
}
