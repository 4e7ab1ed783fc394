package scenes

import (
	"reflect"

	"github.com/fulcrum/fulcrum/internal/engine"
)

// nameTypes does ecs.Register for each of this package's types that a scene has used, so that it can be saved.
func (in *Instance) nameTypes() {
	c := engine.Catalogue(in)
	for _, t := range c.Store.Types() {
		if t.PkgPath() == reflect.TypeFor[Scene]().PkgPath() && c.NameOf(t) == "" {
			c.Name(t, t.String())
		}
	}
}
