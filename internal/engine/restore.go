package engine

import (
	"reflect"

	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/state"
)

// revision is to be raised whenever the numbers in a scene come to mean something
// else although their types stay the same. Older saves then have their scenes rebuilt.
const revision = 2

// Restored forgets what the engine knew of the state that has just been replaced.
// Every row has been stamped, so the next check, query and Sync look at all of them.
func (e *Engine) Restored() {
	e.restores++
	e.transfers.graph.built = 0 // so that it is built anew
	e.overlay.clear()
	e.fieldsChange()
	e.audit.complaints = nil
}

// Restores counts the times that the state has been replaced, for whoever keeps something that it has worked out from it.
func (e *Engine) Restores() uint64 { return e.restores }

// batchLayout is what the solver keeps in its lanes, which a scene's own types do not show.
type batchLayout struct {
	Head    kernels.Head
	Contact layout.Contact[kernels.Lanes]
	Point   layout.Point[kernels.Lanes]
	Patch   layout.Patch[kernels.Lanes]
	Rolling layout.Rolling[kernels.Lanes]
	Joint   layout.Joint[kernels.Lanes]
	Rig     layout.Rig[kernels.Lanes]
	Socket  layout.Socket[kernels.Lanes]
}

// FileCatalogue is [Catalogue], made ready for writing or reading a file.
func (e *Engine) FileCatalogue() *state.Catalogue {
	c := Catalogue(e.Store)
	if c.Revision == 0 {
		c.Revision = revision
		for kind := range kernels.Kinds {
			c.Revision = 1021*c.Revision + uint64(kind.Size())
		}
		c.Revision = c.Fingerprint(reflect.TypeFor[batchLayout]())
	}
	return c
}
