package stage_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/stage"
	"github.com/fulcrum/fulcrum/world"
)

const radius, maxTilt = 0.25, 0.3

func arcade(t *testing.T) *world.World {
	w := sim.New(t, world.Config{Gravity: geom.Vec3{Y: -sim.G}})
	w.Add(stage.System(w))
	return w
}

// play spawns a start and a marble on the plane Y = 0, each with the given components.
func play(w *world.World, tilt stage.Tilt, more ...any) ecs.Entity {
	start := w.Spawn(append([]any{sim.At(0, radius, 0)}, more...)...)
	return w.Spawn(append([]any{
		components.Body{Mass: 2}, sim.Ball(radius), sim.At(0, radius, 0),
		stage.Marble{Tilt: tilt, MaxTilt: maxTilt, Start: start, Drop: 3},
	}, more...)...)
}

func gate(w *world.World, z float64, mark any) ecs.Entity {
	return w.Spawn(components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 2, Y: 1, Z: 0.01}}, Sensor: true}, sim.At(0, radius, z), mark)
}

// rolling is the acceleration of a solid ball down a slope.
func rolling(angle float64) float64 { return 5.0 / 7 * sim.G * math.Sin(angle) }

// requireOneFailure checks that the next frame fails for e alone, and that the one after does not.
func requireOneFailure(t *testing.T, w *world.World, e ecs.Entity, want string) {
	t.Helper()
	err := w.Advance(4)
	require.ErrorContains(t, err, want)
	failure, _ := errors.AsType[*schedule.EntityError](err)
	assert.Equal(t, e, failure.Entity)
	assert.Equal(t, failure.Error(), err.Error())
	require.NoError(t, w.Advance(4))
}

func TestMarbleRollsAsOnATiltedPlane(t *testing.T) {
	for tilt, downhill := range map[stage.Tilt]geom.Vec3{
		{Forward: 1}:                       {Z: -maxTilt},
		{Right: -0.5}:                      {X: -maxTilt / 2},
		{Right: 3, Forward: -4}:            {X: 0.6 * maxTilt, Z: 0.8 * maxTilt},
		{Forward: 1, Heading: math.Pi / 2}: {X: -maxTilt},
	} {
		w := arcade(t)
		sim.Floor(w)
		e, bystander := play(w, stage.Tilt{}), w.Spawn(components.Body{}, sim.Ball(radius), sim.At(20, radius, 0))
		sim.Run(t, w, 1)
		require.True(t, ecs.Has[components.Asleep](w, e))
		ecs.Emit(w, stage.Input{Marble: e, Tilt: tilt})
		sim.Run(t, w, 2)
		want := downhill.Unit().Scale(2 * rolling(downhill.Len()))
		assert.Less(t, sim.Velocity(w, e).Sub(want).Len(), 0.005*want.Len(), "%+v", tilt)
		assert.InDelta(t, -math.Sin(downhill.Len()), stage.View(w, e).Rotate(downhill.Unit()).Y, 1e-12)
		assert.Zero(t, sim.Velocity(w, bystander))
	}
}

func TestStageTiltsAtItsRate(t *testing.T) {
	w := arcade(t)
	sim.Floor(w)
	e := play(w, stage.Tilt{Right: 1})
	ecs.Get[stage.Marble](w, e).TiltRate = 0.5
	for _, want := range []float64{0.125, 0.25, maxTilt} {
		sim.Run(t, w, 0.25)
		assert.InDelta(t, want, ecs.Get[stage.Marble](w, e).Lean.Len(), 1e-12)
	}
}

func TestGoalEndsTheRunOnceAtTheTimeMechanicsGives(t *testing.T) {
	w := arcade(t)
	sim.Floor(w)
	e, goal, finishes := play(w, stage.Tilt{Forward: 1}), gate(w, -10, stage.Goal{}), ecs.Watch[stage.Finished](w)
	gate(w, -12, stage.Goal{})
	want := math.Sqrt(2 * (10 - radius - 0.01) / rolling(maxTilt))
	for range 2 {
		sim.Run(t, w, 5)
		got := slices.Collect(finishes.Read())
		require.Len(t, got, 1)
		assert.Equal(t, goal, got[0].Goal)
		assert.InDelta(t, want, got[0].Elapsed, 0.01)
		assert.Equal(t, got[0].Elapsed, ecs.Get[stage.Marble](w, e).Elapsed)
		ecs.Emit(w, stage.Restart{Marble: e})
	}
}

func TestFastMarbleCannotSkipAThinGoal(t *testing.T) {
	w := arcade(t)
	e := play(w, stage.Tilt{})
	gate(w, -10, stage.Goal{})
	ecs.Set(w, e, components.Velocity{Z: -500})
	sim.Run(t, w, 0.1)
	assert.True(t, ecs.Get[stage.Marble](w, e).Finished)
}

func TestLostMarbleRespawnsAtRestAtItsLastCheckpoint(t *testing.T) {
	w := arcade(t)
	w.Spawn(sim.Box(1, 1, 4), sim.At(0, -1, 0))
	e, checkpoint, respawns := play(w, stage.Tilt{Forward: 1}), gate(w, -2, stage.Checkpoint{}), ecs.Watch[stage.Respawned](w)
	next := func() stage.Respawned {
		for range 2400 {
			require.NoError(t, w.Advance(1))
			for r := range respawns.Read() {
				assert.Equal(t, sim.Position(w, r.At), sim.Position(w, e))
				assert.Zero(t, sim.Velocity(w, e).Len()+sim.Spin(w, e).Len())
				return r
			}
		}
		panic("the marble was never lost")
	}
	assert.Equal(t, checkpoint, next().At)
	w.Despawn(checkpoint)
	assert.Equal(t, ecs.Get[stage.Marble](w, e).Start, next().At)
	twins := []ecs.Entity{gate(w, -1, stage.Hazard{}), gate(w, -1, stage.Hazard{})}
	assert.Contains(t, twins, next().Hazard)
	assert.Equal(t, 3, ecs.Get[stage.Marble](w, e).Falls)
}

// course is a run over a floor, a moving platform and a seesaw on that, and off the end, by inputs keyed to substeps.
func course(w *world.World, in components.In) (marble ecs.Entity) {
	marble = play(w, stage.Tilt{}, in)
	w.Spawn(sim.Box(2, 0.5, 2), sim.At(0, -0.5, 0), in)
	platform := w.Spawn(sim.Box(2, 0.1, 2), sim.At(0, -0.6, -4), in, stage.Animation{Repeat: stage.PingPong, Keys: []stage.Key{
		{}, {Time: 1, Pose: geom.Pose{Position: geom.Vec3{X: 0.5}, Rotation: geom.AxisAngle(geom.Vec3{Y: 1}, 0.2)}, Eased: true},
	}})
	w.Spawn(sim.Box(1, 0.05, 1.5), sim.At(0, -0.2, -3.6), in,
		components.Seesaw{Axis: geom.Vec3{X: 1}, Base: platform, Spring: 10, Friction: 2, Sensitivity: 0.1, Min: -0.1, Max: 0.1})
	ecs.EmitAt(w, 13, stage.Input{Marble: marble, Tilt: stage.Tilt{Forward: 1}})
	ecs.EmitAt(w, 301, stage.Input{Marble: marble, Tilt: stage.Tilt{Forward: 0.7, Right: 0.1}})
	return marble
}

func TestSameInputsGiveTheSameBitsAtAnyFrameRate(t *testing.T) {
	var runs [][]geom.Vec3
	for _, fps := range []float64{10, 30, 60, 144} {
		w := arcade(t)
		e := course(w, components.In{})
		var path []geom.Vec3
		sim.EachSubstep(w, func(t *schedule.Tick) { path = append(path, sim.Position(t, e), sim.Spin(t, e)) })
		sim.Steady(fps).RunUntil(t, w, 5)
		require.Equal(t, 1, ecs.Get[stage.Marble](w, e).Falls)
		runs = append(runs, path[:2*1200])
		assert.True(t, slices.Equal(runs[0], runs[len(runs)-1]), fps)
	}
}

func TestRebasesAndMovingBubblesChangeNoRun(t *testing.T) {
	run := func(path space.Path, distance, speed float64) (fell float64, at geom.Vec3) {
		w := arcade(t)
		bubble := w.Spawn(components.Bubble{})
		e, respawns := course(w, components.In{Bubble: bubble}), ecs.Watch[stage.Respawned](w)
		ecs.Set(w, bubble, components.Bubble{Path: path, Focus: e, MaxDistance: distance, MaxSpeed: speed})
		sim.Run(t, w, 5)
		falls := slices.Collect(respawns.Read())
		require.Len(t, falls, 1)
		require.Equal(t, speed > 0, physics.GroundVelocity(w, bubble) != geom.Vec3{})
		return falls[0].Time, sim.Position(w, e).Sub(sim.Position(w, falls[0].At))
	}
	wantTime, want := run(nil, 0, 0)
	for _, limit := range []float64{0, 1} {
		time, at := run(space.Drift{Position: space.At(geom.Vec3{X: 1e12}), Velocity: geom.Vec3{Z: 7700}}, limit, 2*limit)
		assert.InDelta(t, wantTime, time, 1e-9)
		assert.Less(t, at.Sub(want).Len(), 1e-3)
	}
}

func TestTiltTurnsTheWeightThatASpinningStationGives(t *testing.T) {
	const reach, spin = 1e4, 0.03
	w := sim.New(t, world.Config{})
	w.Add(stage.System(w))
	in := components.In{Bubble: w.Spawn(components.Bubble{Path: space.Surface{Position: geom.Vec3{Y: -reach}, Spin: geom.Vec3{X: spin}}})}
	sim.Floor(w, in)
	e := play(w, stage.Tilt{Right: 1}, in)
	sim.Run(t, w, 2)
	assert.InEpsilon(t, 2*rolling(maxTilt)*reach*spin*spin/sim.G, sim.Velocity(w, e).X, 0.005)
}

func TestBadMarblesAreReportedOnceByName(t *testing.T) {
	for want, spoil := range map[string]func(*world.World, ecs.Entity, *stage.Marble){
		"Marble.Start must": func(w *world.World, _ ecs.Entity, m *stage.Marble) { w.Despawn(m.Start) },
		"Marble.Start is not": func(w *world.World, _ ecs.Entity, m *stage.Marble) {
			ecs.Set(w, m.Start, components.In{Bubble: w.Spawn(components.Bubble{})})
		},
		"Marble.Tilt":          func(_ *world.World, _ ecs.Entity, m *stage.Marble) { m.Right = math.NaN() },
		"Marble.MaxTilt is 20": func(_ *world.World, _ ecs.Entity, m *stage.Marble) { m.MaxTilt = 20 },
		"Marble.Drop is -1":    func(_ *world.World, _ ecs.Entity, m *stage.Marble) { m.Drop = -1 },
		"needs a dynamic Body": func(w *world.World, e ecs.Entity, _ *stage.Marble) { ecs.Remove[components.Body](w, e) },
	} {
		w := arcade(t)
		e := play(w, stage.Tilt{})
		spoil(w, e, ecs.Get[stage.Marble](w, e))
		requireOneFailure(t, w, e, want)
	}
}

func TestPlayingAllocatesNothing(t *testing.T) {
	w := arcade(t)
	course(w, components.In{})
	sim.Run(t, w, 8)
	assert.Zero(t, testing.AllocsPerRun(200, func() { _ = w.Advance(4) }))
}
