package ecs

import (
	"reflect"

	"github.com/fulcrum/fulcrum/internal/state"
)

// Register gives a game's component, resource, event or Path type its name in saved files, so that the Go
// type can be renamed or moved. A type that is held in an interface needs one too. Names that begin
// with "fulcrum." are the engine's. It panics if the name is empty or another type's, or T has another.
func Register[T any](h Host, name string) {
	s := h.store()
	s.forbidInParallel("Register", "register it before the loop")
	s.keeper.catalogue.Name(reflect.TypeFor[T](), name)
	s.kindOf(reflect.TypeFor[T]()).openChannel = func() { channelFor[T](s) }
}

// Define names something that never changes, such as a kind of item or a sentinel error, given a pointer to it.
// Snapshots share it, and hashes and saves hold only the name, so a pointer to it is still that pointer after a
// restore or a load. Define it before the state refers to it, and under the same name wherever a save is loaded.
//
// It panics if the value is nil or not a pointer, if the name is empty or another value's, or if the value has another.
func Define(h Host, name string, pointer any) {
	s := h.store()
	s.forbidInParallel("Define", "define it before the loop")
	s.keeper.catalogue.Define(name, pointer)
}

// Migrate registers a conversion for values that were saved with an earlier layout of the type New. Old declares that
// layout. It applies to every New in a save, at any depth, whose saved fields fit Old better than they fit New. A type
// may have several earlier layouts, and Old may have migrations of its own. An error from convert fails the load.
//
// It panics if a save could not tell the two types apart, or if the migrations would lead round in a circle.
func Migrate[Old, New any](h Host, convert func(Old) (New, error)) {
	s := h.store()
	s.forbidInParallel("Migrate", "declare it before the loop")
	state.Migrate(s.keeper.catalogue, convert)
}
