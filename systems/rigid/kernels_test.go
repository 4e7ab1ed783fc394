package rigid_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/world"
)

// The kernels take only bodies with no extras. A damping too slight to matter sends a twin the general way.
func TestKernelsMoveBodiesAsTheGeneralRulesDo(t *testing.T) {
	shapes := map[string]geom.Vec3{"cube": {X: 0.3, Y: 0.3, Z: 0.3}, "brick": {X: 0.1, Y: 0.2, Z: 0.4}}
	holds := map[string]func(*world.World, ecs.Entity){
		"flying": func(*world.World, ecs.Entity) {},
		"jointed": func(w *world.World, e ecs.Entity) {
			w.Spawn(components.Joint{A: e, AnchorA: geom.Vec3{X: 1}, AnchorB: geom.Vec3{X: 1, Y: 1}})
		},
		"landing": func(w *world.World, _ ecs.Entity) { sim.Floor(w) },
	}
	for name, half := range shapes {
		for hold, add := range holds {
			pose := func(damping float64) (geom.Vec3, geom.Vec3) {
				w := sim.New(t, sim.Earth())
				e := w.Spawn(components.Body{Mass: 2}, components.Collider{Shape: shape.Box{Half: half}}, sim.At(0, 1, 0),
					components.Spin{X: 1, Y: 3, Z: -2}, components.Damping{Angular: damping})
				add(w, e)
				sim.Run(t, w, 0.5)
				return sim.Position(w, e), sim.Rotation(w, e).Rotate(geom.Vec3{X: 1, Y: 1})
			}
			position, corner := pose(0)
			twinPosition, twinCorner := pose(1e-30)
			assert.Less(t, position.Sub(twinPosition).Len()+corner.Sub(twinCorner).Len(), 1e-4, "a %s, %s", name, hold)
		}
	}
}
