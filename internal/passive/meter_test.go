package passive_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/passive"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/world"
)

func TestMeterAddsUpEachKindOfEnergy(t *testing.T) {
	w := sim.New(t, sim.Earth())
	quarterTurn := components.Rotation(geom.AxisAngle(unitZ, math.Pi/2))
	// Its moment about its own X, which points up, is 3·(2² + 3²)/3 = 13.
	box := w.Spawn(components.Body{Mass: 3}, sim.Box(1, 2, 3), quarterTurn, components.Velocity{X: 2}, components.Spin{Y: 4})
	w.Spawn(components.SpringLink{A: box, AnchorB: geom.Vec3{Y: 10}, Stiffness: 5, RestLength: 1})
	m := passive.NewMeter(w)
	ecs.Set(w, box, sim.At(0, 7, 0))

	e := m.Energy()
	assert.InDelta(t, 3*2*2/2+13*4*4/2, e.Kinetic, 1e-9)
	assert.InDelta(t, 3*sim.G*7, e.Gravitational, 1e-9)
	assert.InDelta(t, 5*2*2/2, e.Spring, 1e-9)
	assert.Less(t, m.AngularMomentum(geom.Vec3{}).Sub(geom.Vec3{Y: 13 * 4, Z: -3 * 7 * 2}).Len(), 1e-9)
}

func TestMeterFollowsASoftJointSpring(t *testing.T) {
	for name, parts := range map[string][]any{
		"hinge, for several turns": {components.Hinge{Axis: unitX}, components.Spin{X: 30}},
		"slider":                   {components.Slider{Axis: unitX}, components.Velocity{X: 3}},
	} {
		w := sim.New(t, world.Config{})
		body := w.Spawn(components.Body{Mass: 1}, sim.Ball(1), components.Rotation(geom.AxisAngle(unitX, 1)), parts[1])
		w.Spawn(components.Joint{A: body}, parts[0], components.JointSpring{Stiffness: 1, Rest: 0.5})
		r := passive.Watch(w, 0)
		sim.Run(t, w, 1)
		assert.Greater(t, r.Now.Spring, r.Now.Kinetic, name)
		assert.Less(t, max(r.Rise().Value, r.Loss().Value), 0.01, name)
	}
}

func TestRecordTellsARiseFromARebound(t *testing.T) {
	w := sim.New(t, world.Config{})
	point := w.Spawn(components.Body{Mass: 2}, components.Velocity{X: 10})
	w.Spawn(components.Joint{A: point, AnchorB: geom.Vec3{X: 3}}, components.Rope{Length: 2})
	r := passive.NewRecord(w, 0)
	for i, speed := range []float64{5, 11, 10} {
		ecs.Set(w, point, components.Velocity{X: speed})
		r.Read(float64(i))
	}
	assert.Equal(t, passive.Peak{Value: 0.75}, r.Loss())
	assert.Equal(t, passive.Peak{Value: 0.21, Time: 1}, r.Rise())
	assert.Equal(t, passive.Peak{Value: 0.96, Time: 1}, r.Rebound())
	assert.InDelta(t, 1, r.WidestGap().Value, 1e-12)
}
