package world_test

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

func TestEventBetweenFramesIsSeenByExactlyOneSubstep(t *testing.T) {
	type jump struct{ frame int }
	for _, fps := range []float64{20, 1000} {
		w := sim.New(t, world.Config{})
		reader, seen := ecs.NewReader[jump](w, "jumps"), make([]int, 40)
		sim.Hook(w, schedule.Substep, func(*schedule.Tick) {
			for j := range reader.Read() {
				seen[j.frame]++
			}
		})
		for frame := range 50 {
			if frame < len(seen) {
				ecs.Emit(w, jump{frame})
			}
			require.NoError(t, w.Step(1/fps))
		}
		assert.Equal(t, slices.Repeat([]int{1}, len(seen)), seen)
	}
}

// workshop returns a world in which every built-in system has work, and a measure of each one's.
func workshop(t *testing.T) (*world.World, map[string][]func() float64) {
	w := sim.New(t, world.Config{Workers: 1})
	going, lane := components.Velocity{X: 1}, 0.0
	spawn := func(parts ...any) ecs.Entity {
		lane += 5
		return w.Spawn(append(parts, sim.At(0, 0, lane))...)
	}
	x := func(e ecs.Entity) func() float64 { return func() float64 { return physics.Pose(w, e).Position.X } }
	slowing := func(e ecs.Entity) func() float64 { return func() float64 { return sim.Velocity(w, e).X } }
	body, ball := components.Body{Mass: 1}, sim.Ball(0.5)
	spring, drag := components.Spring{Anchor: geom.Vec3{X: 100}, Stiffness: 0.01}, components.Friction{Viscous: 1}
	linked := spawn(body)
	w.Spawn(components.SpringLink{A: linked, AnchorB: spring.Anchor, Stiffness: 0.01})
	plank := spawn(sim.Box(1, 0.1, 1), components.Seesaw{Axis: geom.Vec3{Z: 1}, Spring: 0.1, Angle: 0.5})
	spawn(components.Emitter{Interval: 0.01, Firing: true})
	shots := ecs.Select(w, ecs.With[components.Projectile]())
	return w, map[string][]func() float64{
		"spring":     {slowing(spawn(body, spring)), slowing(spawn(body, ball, spring)), slowing(linked)},
		"friction":   {slowing(spawn(body, going, drag)), slowing(spawn(body, ball, going, drag))},
		"seesaw":     {func() float64 { return ecs.Get[components.Seesaw](w, plank).Angle }},
		"motion":     {x(spawn(body, going))},
		"rigid":      {x(spawn(body, ball, going))},
		"emitter":    {func() float64 { return float64(shots.Count()) }},
		"projectile": {x(spawn(components.Projectile{}, going))},
	}
}

func TestEachBuiltInSystemCanBeSwitchedOffAndOn(t *testing.T) {
	for _, name := range []string{"spring", "friction", "seesaw", "motion", "rigid", "emitter", "projectile"} {
		t.Run(name, func(t *testing.T) {
			w, measures := workshop(t)
			changes := func() (by []float64) {
				require.NoError(t, w.Step(0.021))
				for _, measure := range measures[name] {
					by = append(by, -measure())
				}
				require.NoError(t, w.Step(0.043))
				for i, measure := range measures[name] {
					by[i] = math.Abs(by[i] + measure())
				}
				return by
			}
			assert.Greater(t, slices.Min(changes()), 1e-5)
			require.NoError(t, w.SetEnabled(name, false))
			assert.Less(t, slices.Max(changes()), 1e-12)
			require.NoError(t, w.SetEnabled(name, true))
			assert.Greater(t, slices.Min(changes()), 1e-5)
			require.NoError(t, w.Replace(schedule.System{Name: name, Physics: func(*schedule.Tick) {}}))
			assert.Less(t, slices.Max(changes()), 1e-12)
		})
	}
}

func TestForcesDoNotPileUpWhileNothingAppliesThem(t *testing.T) {
	for form, name := range map[sim.Form]string{sim.PointMass: "motion", sim.Free: "rigid"} {
		w := form.World(t, nil)
		e := form.Spawn(w, 1)
		sim.Hook(w, schedule.Substep, func(t *schedule.Tick) { ecs.Get[components.Force](t, e).X++ })
		require.NoError(t, w.SetEnabled(name, false))
		sim.Run(t, w, 1)
		require.NoError(t, w.SetEnabled(name, true))
		sim.Run(t, w, 1)
		assert.InDelta(t, 1, sim.Velocity(w, e).X, 1e-9, name)
	}
}

func TestGamesOwnMotionSeesEachSubstepsForce(t *testing.T) {
	w := sim.New(t, world.Config{})
	e := w.Spawn(components.Body{}, components.Force{X: 10})
	bodies := ecs.NewQuery2[components.Force, components.Velocity](w)
	require.NoError(t, w.Replace(schedule.System{Name: "motion", Physics: func(t *schedule.Tick) {
		bodies.Each(func(_ ecs.Entity, f *components.Force, v *components.Velocity) { v.X += f.X * t.Dt })
	}}))
	require.NoError(t, w.Step(0.1))
	require.NoError(t, w.Step(0.1))
	assert.InDelta(t, 1, sim.Velocity(w, e).X, 1e-12)
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	w := sim.New(t, world.Config{Gravity: geom.Vec3{Y: -sim.G}, Workers: 2, NoSleep: true})
	sim.Floor(w)
	body, terms := components.Body{Mass: 1}, []any{components.Spring{Stiffness: 5}, components.Friction{Dry: 0.1}, components.FrictionForce{}}
	points := w.SpawnBatch(3000, append(terms, body)...)
	puck := w.Spawn(append(terms, body, sim.Ball(0.5), sim.At(0, 0.5, 0))...)
	w.Spawn(components.SpringLink{A: puck, B: points[0], Stiffness: 10})
	platform := w.Spawn(components.Body{Kinematic: true}, sim.Box(1, 0.1, 1), components.Target{}, sim.At(0, 5, 0))
	w.Spawn(sim.Box(2, 0.05, 0.5), sim.At(20, 1, 0), components.Seesaw{Axis: geom.Vec3{Z: 1}, Spring: 200, Friction: 20, Sensitivity: 1})
	w.Spawn(body, sim.Box(0.1, 0.1, 0.1), sim.At(21, 1.15, 0))
	w.Spawn(sim.At(21, 3, 0), components.Layers{Member: 1, Mask: 1}, components.Emitter{
		Interval: 0.01, Firing: true, Launch: geom.Vec3{Y: -50}, Shot: components.Projectile{Mass: 1e-5, Drag: components.G1, Ballistic: 100},
	})
	w.Spawn(components.Body{Mass: -1})
	impacts, hits := ecs.NewReader[components.Impact](w, "hits"), 0
	for _, phase := range sim.Hooks() {
		sim.Hook(w, phase, func(t *schedule.Tick) {
			for _, e := range [...]ecs.Entity{puck, points[1]} {
				ecs.Get[components.Force](t, e).X += 0.01
				ecs.Get[components.FrictionForce](t, e).X -= 0.01
			}
			ecs.Get[components.Torque](t, puck).Y += 0.001
			ecs.Get[components.Target](t, platform).Position = geom.Vec3{X: 0.01 * t.Time, Y: 5}
			for range impacts.Read() {
				hits++
			}
			physics.Pose(t, puck)
		})
	}
	require.Error(t, w.Step(0.01))
	rate := sim.Rates()[5]
	rate.RunUntil(t, w, 2)
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for range 10 {
			_ = w.Step(rate.Next())
		}
	}))
	assert.Greater(t, hits, 200)
}
