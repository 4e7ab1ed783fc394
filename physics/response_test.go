package physics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
)

func TestResponseForeseesWhatAnImpulseDoes(t *testing.T) {
	impulse, point := geom.Vec3{X: 1, Y: -2, Z: 3}, geom.Vec3{X: 0.5, Y: 1, Z: -1}
	for name, parts := range map[string][]any{
		"static":    {},
		"kinematic": {components.Body{Kinematic: true}, components.Spin{Y: 1}},
		"dynamic":   {components.Body{Mass: 3}, components.CenterOfMass{X: 0.2}, components.Velocity{Z: 1}},
		"locked":    {components.Body{Mass: 3}, components.Locks{Linear: components.Axes{Y: true}, Angular: components.Axes{X: true}}},
		"seesaw":    {components.Seesaw{Axis: geom.Vec3{Z: 2}, Sensitivity: 0.3, Speed: 1}},
	} {
		w := sim.New(t, sim.Earth())
		e := w.Spawn(append(parts, sim.Box(1, 2, 3), sim.At(1, 0, 0), components.Rotation(geom.AxisAngle(geom.Vec3{X: 1, Y: 1}, 1)))...)
		r := physics.ResponseOf(w, e)
		before, mobility := physics.VelocityAt(w, e, point), r.Mobility(point, impulse.Unit())
		r.Push(impulse, point)
		physics.AddImpulseAt(w, e, impulse, point)
		assert.InDelta(t, 0, r.At(point).Sub(physics.VelocityAt(w, e, point)).Len(), 1e-12, name)
		assert.InDelta(t, physics.VelocityAt(w, e, point).Sub(before).Dot(impulse)/impulse.LenSq(), mobility, 1e-12, name)
	}
}
