package engine

import (
	"reflect"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/broadphase"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/solver"
	"github.com/fulcrum/fulcrum/internal/state"
	"github.com/fulcrum/fulcrum/schedule"
)

// Catalogue returns what a store knows of how its types are copied, hashed and saved.
func Catalogue(h ecs.Host) *state.Catalogue { return ecs.Resource[state.Catalogue](h) }

// initCatalogue states what reflection cannot tell.
func (e *Engine) initCatalogue() {
	c := Catalogue(e.Store)
	state.Immutable[shape.Shape](c)
	state.Immutable[space.Path](c)
	state.Handle[*schedule.Tick](c)
	describeShapes(c)

	state.HashWith(c, func(*state.Hasher, *broadphase.Set) {}) // the bodies hold the same boxes
	state.HashWith(c, func(h *state.Hasher, t *layout.Twist) {
		h.Float32s(t.Linear[:3])
		h.Float32s(t.Angular[:3])
	})
	state.HashWith(c, hashLanes)

	nameComponents(e.Store)
	nameEvents(e.Store)
	nameGeometry(e.Store)
	name(e.Store, reflect.TypeFor[State](), "fulcrum.Engine")
	name(e.Store, reflect.TypeFor[schedule.Timeline](), "fulcrum.Timeline")
	name(e.Store, reflect.TypeFor[Proxy](), "fulcrum.Proxy")
	name(e.Store, reflect.TypeFor[Link](), "fulcrum.Link")
	name(e.Store, reflect.TypeFor[Trail](), "fulcrum.Trail")
	name(e.Store, reflect.TypeFor[Stowed](), "fulcrum.Stowed")
	name(e.Store, reflect.TypeFor[home](), "fulcrum.Home")
	name(e.Store, reflect.TypeFor[tilt](), "fulcrum.Tilt")
}

// hashLanes hashes the constraints that are being solved. The kernels differ in what they leave in an empty lane.
func hashLanes(h *state.Hasher, g *solver.Graph) {
	g.Batches(func(_ kernels.Kind, batch kernels.Batch, ids []solver.ID) {
		for _, id := range ids {
			h.Word(uint64(id))
		}
		for i := range batch {
			h.Float32s(batch[i][:len(ids)])
		}
	})
}
