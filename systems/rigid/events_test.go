package rigid_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

func sensor(w *world.World, x, y, z float64, at components.Position) ecs.Entity {
	return w.Spawn(components.Collider{Shape: sim.Box(x, y, z).Shape, Sensor: true}, at)
}

func TestTouchInsideOneFrameGivesBothEventsInOrder(t *testing.T) {
	w := drowsy(t)
	floor := sim.Floor(w)
	ball := w.Spawn(components.Body{Mass: 2}, sim.Ball(0.1), sim.At(3, 1.1, 0), components.Material{Restitution: 0.8})
	reader := ecs.NewReader[components.Contact](w, "test")
	var events []components.Contact
	w.Add(schedule.System{Name: "listen", PostPhysics: func(*schedule.Tick) { events = slices.AppendSeq(events, reader.Read()) }})
	sim.Run(t, w, 0.6)

	require.Len(t, events, 2)
	begin, end, speed := events[0], events[1], math.Sqrt(2*sim.G)
	assert.Equal(t, []any{true, floor, ball, physics.Root(w)}, []any{begin.Began, begin.A, begin.B, begin.Bubble})
	assert.InDelta(t, math.Sqrt(2/sim.G), begin.Time, 1e-5)
	assert.InDelta(t, speed, begin.Speed, 1e-4)
	assert.InDelta(t, 2*1.8*speed, begin.Impulse, 1e-3)
	assert.Less(t, begin.Point.Sub(geom.Vec3{X: 3}).Len(), 1e-3)
	assert.Less(t, begin.Normal.Sub(geom.Vec3{Y: 1}).Len(), 1e-6)
	assert.Equal(t, []any{false, floor, ball}, []any{end.Began, end.A, end.B})
	assert.True(t, end.Time >= begin.Time && end.Time < begin.Time+2*sim.Dt)
	assert.Less(t, end.Point.Sub(begin.Point).Len(), 0.04)
	assert.Less(t, end.Normal.Sub(begin.Normal).Len(), 1e-6)
}

func TestDeadLandingIsOneEventWithItsSpeedAndImpulse(t *testing.T) {
	w := drowsy(t)
	sim.Floor(w)
	cube(w, 10, sim.At(0, 0.8, 0))
	reader := ecs.Watch[components.Contact](w)
	sim.Run(t, w, 3)
	events, speed := slices.Collect(reader.Read()), math.Sqrt(2*sim.G*0.3)
	require.Len(t, events, 1)
	assert.InDelta(t, speed/sim.G, events[0].Time, 1e-4)
	assert.InDelta(t, speed, events[0].Speed, 1e-3)
	assert.InEpsilon(t, 10*speed, events[0].Impulse, 0.02)
}

func TestRollingOverAMeshIsOneContact(t *testing.T) {
	w := drowsy(t)
	w.Spawn(components.Collider{Shape: sim.Grid(t, 10, 10, 30, 30)})
	w.Spawn(components.Body{}, sim.Ball(0.2), sim.At(-4, 0.2, 0), components.Velocity{X: 4, Z: 1})
	reader := ecs.Watch[components.Contact](w)
	sim.Run(t, w, 2)
	assert.Len(t, slices.Collect(reader.Read()), 1)
	sim.Run(t, w, 3)
	events := slices.Collect(reader.Read())
	require.Len(t, events, 1, "it rolls off the edge")
	assert.False(t, events[0].Began)
	assert.InDelta(t, 5, events[0].Point.X, 0.1)
}

func TestEverySensorBeginHasOneEndWithTheOldIds(t *testing.T) {
	w := drowsy(t)
	sim.Floor(w)
	zone := sensor(w, 10, 1, 10, sim.At(0, 1, 0))
	sleeper, doomed, leaver := cube(w, 1, sim.At(0, 0.5, 0)), cube(w, 1, sim.At(3, 4, 0)), cube(w, 1, sim.At(6, 0.5, 0))
	reader, log := ecs.NewReader[components.Contact](w, "test"), map[ecs.Entity][]bool{}
	sim.EachSubstep(w, func(*schedule.Tick) {
		for c := range reader.Read() {
			if other, ok := c.Other(zone); ok {
				require.True(t, c.Sensor)
				log[other] = append(log[other], c.Began)
				if other == doomed {
					w.Despawn(doomed)
					w.Spawn(components.Position{}) // takes over its index
				}
			}
		}
	})
	sim.Run(t, w, 2)
	require.True(t, asleep(w, sleeper))
	require.Equal(t, map[ecs.Entity][]bool{sleeper: {true}, leaver: {true}, doomed: {true, false}}, log)

	w.Despawn(sleeper)
	ecs.Get[components.Position](w, leaver).X = 20
	sim.Run(t, w, 1)
	require.Equal(t, map[ecs.Entity][]bool{sleeper: {true, false}, leaver: {true, false}, doomed: {true, false}}, log)

	ecs.Get[components.Position](w, zone).X = 20
	sim.Run(t, w, 1)
	w.Despawn(zone)
	sim.Run(t, w, 1)
	assert.Equal(t, []bool{true, false, true, false}, log[leaver])
}

func TestFastBodyTripsAThinSensor(t *testing.T) {
	w := sim.New(t, world.Config{})
	sensor(w, 0.01, 1, 1, sim.At(0, 0, 0))
	ball := w.Spawn(components.Body{}, sim.Ball(0.05), sim.At(-5.06, 0, 0), components.Velocity{X: 500})
	reader := ecs.Watch[components.Contact](w)
	sim.Run(t, w, 0.1)
	events := slices.Collect(reader.Read())
	require.Len(t, events, 2)
	assert.Equal(t, []bool{true, false}, []bool{events[0].Began, events[1].Began})
	assert.InDelta(t, 0.01, events[0].Time, 1e-6)
	assert.Equal(t, geom.Vec3{X: 500}, sim.Velocity(w, ball))
}

func TestLayersChooseWhatCollides(t *testing.T) {
	w := drowsy(t)
	sim.Floor(w, components.Layers{Member: 2, Mask: 1 | 4})
	for i, c := range []struct {
		layers components.Layers
		stands bool
	}{{components.Layers{Member: 4, Mask: 2}, true}, {components.Layers{Member: 8, Mask: 2}, false}, {components.Layers{Member: 4, Mask: 1}, false}} {
		box := cube(w, 1, sim.At(3*float64(i), 0.5, 0), c.layers)
		sim.Run(t, w, 1)
		assert.Equal(t, c.stands, sim.Position(w, box).Y > 0)
	}
}

func TestVetoMakesAOneWayPlatform(t *testing.T) {
	w := drowsy(t)
	platform := w.Spawn(sim.Box(2, 0.1, 2), sim.At(0, 1.9, 0), components.Screened{})
	physics.SetVeto(w, func(c physics.Candidate) bool {
		if c.B == platform {
			return c.Normal.Y > -0.7
		}
		return c.Normal.Y < 0.7
	})
	jumper := cube(w, 1, sim.At(0, 0, 0), components.Velocity{Y: 8})
	weak := cube(w, 1, sim.At(1.2, 0, 0), components.Velocity{Y: 6.7}) // gets most of the way through
	sim.Run(t, w, 2)
	assert.InDelta(t, 2.5, sim.Position(w, jumper).Y, 0.001)
	assert.InDelta(t, 6.7*2-sim.G*2, sim.Position(w, weak).Y, 1e-6)
}

// A ball that meets the floor at 2 m/s and stops loses all its momentum, whatever passes came before.
func TestContactImpulseIsRightInAFirstOrAShorterPass(t *testing.T) {
	for _, before := range []float64{0, sim.Dt, sim.Dt / 8} {
		w := sim.New(t, world.Config{Clock: schedule.Variable{MaxDt: sim.Dt}})
		sim.Floor(w)
		require.NoError(t, w.Step(before))
		w.Spawn(components.Body{Mass: 3}, sim.Ball(0.5), sim.At(0, 0.5, 0), components.Velocity{Y: -2})
		contacts := ecs.Watch[components.Contact](w)
		require.NoError(t, w.Step(sim.Dt/2))
		events := slices.Collect(contacts.Read())
		require.Len(t, events, 1)
		assert.InDelta(t, 6, events[0].Impulse, 0.06, before)
	}
}
