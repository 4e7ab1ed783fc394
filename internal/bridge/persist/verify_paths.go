package persist

import (
	"reflect"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge/hidden"
	"github.com/fulcrum/fulcrum/internal/state"
	"github.com/fulcrum/fulcrum/internal/verify"
)

// verifyPaths checks the paths that a query may follow before they have been validated.
func verifyPaths(s *State, im *state.Image) {
	faulted := map[state.Entity]bool{}
	for entity := range state.Components[components.Fault](im) {
		faulted[entity] = true
	}
	const complaint = "a path leads round in a circle, or to a nil pointer"
	for i := range s.Bubbles {
		verify.That(hasEnd(s.Bubbles[i].Path), complaint)
	}
	for _, stowed := range state.Components[hidden.Stowed](im) {
		verify.That(hasEnd(stowed.Path), complaint)
	}
	for entity, b := range state.Components[components.Bubble](im) {
		verify.That(faulted[entity] || hasEnd(b.Path), complaint)
	}
	for entity, a := range state.Components[components.Attractor](im) {
		verify.That(faulted[entity] || hasEnd(a.Path), complaint)
	}
	for entity, r := range state.Components[components.Rails](im) {
		verify.That(faulted[entity] || hasEnd(r.Path), complaint)
	}
}

// hasEnd reports whether a chain of centres ends, with no path or with one of the game's. Unlike space.Validate
// it lets any numbers pass, since a bubble that has followed its focus out of range must still be loaded.
func hasEnd(path space.Path) bool {
	const longest = 1000
	for range longest {
		v := reflect.Indirect(reflect.ValueOf(path))
		if !v.IsValid() {
			return path == nil
		}
		if v.Type().PkgPath() != reflect.TypeFor[space.Path]().PkgPath() {
			return true
		}
		path = nil
		for field, value := range v.Fields() {
			if field.Type == reflect.TypeFor[space.Path]() {
				path, _ = reflect.TypeAssert[space.Path](value)
			}
		}
	}
	return false
}
