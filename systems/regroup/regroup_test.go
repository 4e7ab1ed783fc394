package regroup_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

func changesOf(events []components.Regrouped) (changes []components.Regrouping) {
	for _, e := range events {
		changes = append(changes, e.Change)
	}
	return changes
}

func automatic(path space.Path) components.Bubble {
	return components.Bubble{Path: path, Reach: 20, Auto: true, MaxDistance: 10, MaxSpeed: 50}
}

// craft spawns a ball in a bubble of its own.
func craft(w *world.World, b components.Bubble, more ...any) ecs.Entity {
	bubble := w.Spawn(b)
	e := w.Spawn(append(more, sim.Ball(1), components.In{Bubble: bubble})...)
	ecs.Get[components.Bubble](w, bubble).Focus = e
	return e
}

func TestCraftFromSeparateBubblesCollideAndKeepMomentum(t *testing.T) {
	w := sim.New(t, world.Config{})
	far, cruise := space.At(geom.Vec3{X: sim.Pluto}), geom.Vec3{X: 7700}
	near, chasing := automatic(space.Drift{Position: far, Velocity: cruise}), automatic(space.Drift{Position: far.Add(geom.Vec3{X: -3.5}), Velocity: cruise.Add(geom.Vec3{X: 0.1})})
	near.Reach, chasing.Reach = 1, 1
	a, b := craft(w, near, components.Body{Mass: 3000}), craft(w, chasing, components.Body{Mass: 1000})
	events, contacts := sim.Events[components.Regrouped](w), sim.Events[components.Contact](w)
	sim.Run(t, w, 20)

	got := events()
	require.Equal(t, []components.Regrouping{components.BubbleMerged}, changesOf(got))
	assert.InDelta(t, 5, got[0].Time, 2*sim.Dt)
	assert.False(t, w.Alive(got[0].From))
	touch := contacts()[0]
	assert.InDelta(t, 0.1, touch.Speed, 1e-6)
	assert.InDelta(t, 15, touch.Time, 0.06)
	va, vb := physics.Absolute(w, a).Velocity.Sub(cruise), physics.Absolute(w, b).Velocity.Sub(cruise)
	assert.Less(t, va.Scale(3000).AddScaled(vb, 1000).Sub(geom.Vec3{X: 100}).Len(), 1e-4)
	assert.InDelta(t, 0.025, va.X, 1e-3)
}

func TestLeavingCraftTakesItsCargoAndDoesNotFlicker(t *testing.T) {
	w := sim.New(t, world.Config{})
	station := craft(w, automatic(nil), components.Body{Mass: 1e5})
	in := components.In{Bubble: physics.BubbleOf(w, station)}
	cargo, ship := w.Spawn(components.Body{Mass: 1}, sim.At(6, 0, 0), in), w.Spawn(components.Body{Mass: 100}, sim.Ball(1), sim.At(5, 0, 0), in)
	tethered := w.Spawn(components.Body{Mass: 1}, sim.Ball(1), sim.At(-60, 0, 0), in)
	w.Spawn(components.Joint{A: tethered, B: station}, components.Rope{Length: 100})
	events := sim.Events[components.Regrouped](w)
	fly := func(speed, seconds float64) []components.Regrouping {
		for _, e := range []ecs.Entity{ship, cargo} {
			ecs.Get[components.Velocity](w, e).X += speed - physics.Absolute(w, e).Velocity.X
		}
		sim.Run(t, w, seconds)
		return changesOf(events())
	}
	assert.Empty(t, fly(10, 2.6)) // a gap of 29 m
	assert.Equal(t, []components.Regrouping{components.BubbleSplit}, fly(10, 0.4))
	own := physics.BubbleOf(w, ship)
	assert.Equal(t, []ecs.Entity{own, ship, in.Bubble}, []ecs.Entity{physics.BubbleOf(w, cargo), ecs.Get[components.Bubble](w, own).Focus, physics.BubbleOf(w, tethered)})
	assert.Empty(t, fly(-10, 1.2)) // 21 m
	assert.Equal(t, []components.Regrouping{components.BubbleMerged}, fly(-10, 0.2))
	assert.Equal(t, in.Bubble, physics.BubbleOf(w, ship))
	assert.InDelta(t, 21, physics.Absolute(w, ship).Position.Sub(space.Coord{}).X, 1e-9)

	assert.Equal(t, []components.Regrouping{components.BubbleSplit}, fly(100, 1))
	w.Despawn(ship)
	w.Despawn(cargo)
	sim.Run(t, w, 0.2)
	assert.Equal(t, []components.Regrouping{components.BubbleEmptied}, changesOf(events()))
}

// hop throws a ball from a pad on the equator, up through the ceiling and back down.
func hop(t *testing.T, workers int) (w *world.World, ball, pad ecs.Entity) {
	w = sim.New(t, world.Config{Workers: workers})
	earth := sim.SpinningEarth(nil)
	earth.Ceiling = 60
	w.Spawn(earth)
	ball = craft(w, automatic(sim.Equator(nil)), components.Body{}, sim.At(0, 2, 0), components.Velocity{Y: 45})
	return w, ball, w.Spawn(sim.Box(5, 1, 5), sim.At(0, -1, 0), components.In{Bubble: physics.BubbleOf(w, ball)})
}

func TestCraftGoesFromSurfaceToOrbitAndBack(t *testing.T) {
	w, ball, pad := hop(t, 1)
	start, site, events := physics.Absolute(w, ball), physics.BubbleOf(w, pad), sim.Events[components.Regrouped](w)
	arc := space.Orbit{GM: sim.EarthGM, Position: start.Position.Sub(space.Coord{}), Velocity: start.Velocity}
	for range 90 {
		sim.Run(t, w, 0.1)
		require.Less(t, physics.Absolute(w, ball).Position.Sub(arc.At(w.Time()).Position).Len(), 1e-5)
		require.Less(t, physics.Absolute(w, ball).Spin.Sub(start.Spin).Len(), 1e-9)
	}
	sim.Run(t, w, 3)
	assert.Equal(t, []components.Regrouping{components.BubbleSplit, components.BubbleAscended, components.BubbleDescended, components.BubbleMerged}, changesOf(events()))
	assert.Equal(t, site, physics.BubbleOf(w, ball))
	assert.InDelta(t, 2, sim.Position(w, ball).Y-sim.Position(w, pad).Y, 0.01)
	assert.Less(t, sim.Position(w, pad).Len(), 10.0)
}

func TestRegroupingGivesTheSameBitsAtAnyRate(t *testing.T) {
	var want []space.State
	for i, rate := range sim.Rates() {
		w, ball, pad := hop(t, 1+i%3)
		for range 3 * i { // so that the entities to come have other ids
			defer w.Despawn(w.Spawn())
		}
		rock := w.Spawn(components.Rails{Path: space.Offset{Base: sim.Equator(nil), Motion: space.Drift{Position: space.At(geom.Vec3{X: 9, Y: 90})}}}, components.Body{}, sim.Ball(1))
		rails := ecs.NewQuery1[components.Rails](w)
		w.Add(schedule.System{Name: "stamp", PostPhysics: func(*schedule.Tick) { rails.Each(func(ecs.Entity, *components.Rails) {}) }})
		var got []space.State
		sim.EachSubstep(w, func(tick *schedule.Tick) {
			if tick.Step%240 == 0 && tick.Step <= 2400 {
				got = append(got, physics.Absolute(w, ball), physics.Absolute(w, pad), physics.Absolute(w, rock))
			}
		})
		rate.RunUntil(t, w, 10)
		if want == nil {
			want = got
		}
		assert.True(t, ecs.Has[components.Coasts](w, rock), "it has been live")
		assert.Equal(t, want, got, rate.Name)
	}
}

func TestSteadyAutomaticBubblesAllocateNothing(t *testing.T) {
	w := sim.New(t, world.Config{})
	w.Spawn(sim.SpinningEarth(nil))
	for i := range 5 {
		e := craft(w, automatic(sim.LowOrbit(400e3+100*float64(i))), components.Body{})
		w.Spawn(components.Body{}, sim.At(0, 25, 0), components.In{Bubble: physics.BubbleOf(w, e)})
	}
	sim.Run(t, w, 1)
	assert.Zero(t, testing.AllocsPerRun(5, func() { _ = w.Advance(48) }))
}
