package motion_test

import (
	"math"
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

var kinematic = components.Body{Kinematic: true}

// route is the pose at a time of something that goes at 2 m/s and turns at 1 rad/s.
func route(time float64) components.Target {
	return components.Target{Position: geom.Vec3{X: 2 * time}, Rotation: geom.AxisAngle(geom.Vec3{Y: 1}, time)}
}

func TestTargetFromAnyHookGivesEvenMotion(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		w := sim.New(t, world.Config{Clock: clock})
		var bodies []ecs.Entity
		for _, phase := range []schedule.Phase{schedule.PrePhysics, schedule.Substep} {
			pair, time := []ecs.Entity{w.Spawn(kinematic, route(0)), w.Spawn(kinematic, route(0), sim.Box(1, 1, 1))}, 0.0
			sim.Hook(w, phase, func(t *schedule.Tick) {
				time += t.Dt
				for _, e := range pair {
					ecs.Set(t, e, route(time))
				}
			})
			bodies = append(bodies, pair...)
		}
		sim.EachSubstep(w, func(tick *schedule.Tick) {
			for _, e := range bodies {
				off := sim.Velocity(w, e).Sub(geom.Vec3{X: 2}).Len() + sim.Spin(w, e).Sub(geom.Vec3{Y: 1}).Len() +
					math.Abs(sim.Position(w, e).X-2*tick.Time) + sim.Rotation(w, e).Mul(route(tick.Time).Rotation.Inverse()).RotationVector().Len()
				if !(off < 1e-8) {
					t.Fatalf("%v is out by %v at %v s", e, off, tick.Time)
				}
			}
		})
		rate.RunUntil(t, w, 1)
	})
}

func TestPlatformCarriesItsRider(t *testing.T) {
	sim.EachRate(t, func(t *testing.T, rate sim.Rate) {
		w := sim.New(t, world.Config{Gravity: geom.Vec3{Y: -sim.G}})
		platform := w.Spawn(kinematic, sim.Box(3, 0.1, 3))
		rider := w.Spawn(components.Body{}, sim.Box(0.5, 0.5, 0.5), sim.At(0, 0.6, 0))
		sim.Run(t, w, 1)
		require.True(t, ecs.Has[components.Asleep](w, rider))
		velocity, time := geom.Vec3{X: 1, Y: 0.2}, 0.0
		for time < 2 {
			frame := rate.Next()
			time += frame
			ecs.Set(w, platform, components.Target{Position: velocity.Scale(time)})
			require.NoError(t, w.Step(frame))
		}
		assert.InDelta(t, 0, sim.Velocity(w, platform).Sub(velocity).Len(), 1e-9)
		assert.InDelta(t, 0, sim.Velocity(w, rider).Sub(velocity).Len(), 1e-3)
		offset := sim.Position(w, rider).Sub(sim.Position(w, platform))
		assert.InDelta(t, 0.6, offset.Y, 0.002)
		assert.InDelta(t, -1/(2*0.6*sim.G), offset.X, 0.025, "it slides only until friction has caught it up")
	})
}

// track returns the X of an entity after each substep so far.
func track(w *world.World, e ecs.Entity) *[]float64 {
	var places []float64
	sim.EachSubstep(w, func(t *schedule.Tick) { places = append(places, sim.Position(t, e).X) })
	return &places
}

func steps(t *testing.T, w *world.World, frames ...float64) {
	t.Helper()
	for _, frame := range frames {
		require.NoError(t, w.Step(frame))
	}
}

func toX(x float64) components.Target { return components.Target{Position: geom.Vec3{X: x}} }

// tenths returns a world with substeps of 0.1 s, and a kinematic body in it.
func tenths(t *testing.T) (*world.World, ecs.Entity, *[]float64) {
	w := sim.New(t, world.Config{Clock: schedule.Fixed{Dt: 0.1, MaxFrame: 1}})
	e := w.Spawn(kinematic, toX(0))
	return w, e, track(w, e)
}

func TestLateTargetIsForTheNextFrameOrSubstep(t *testing.T) {
	for phase, want := range map[schedule.Phase][]float64{schedule.PostSubstep: {0, 0, 4, 4, 4, 4}, schedule.PostPhysics: {0, 0, 2, 4, 4, 4}} {
		w, e, places := tenths(t)
		sim.Hook(w, phase, func(t *schedule.Tick) {
			if t.Step == 2 {
				ecs.Set(t, e, toX(4))
			}
		})
		steps(t, w, 0.2, 0.2, 0.2)
		assert.InDeltaSlice(t, want, *places, 1e-12, phase)
		assert.Zero(t, sim.Velocity(w, e))
	}
}

func TestBodyStopsAtItsTargetAndWaitsForTheNext(t *testing.T) {
	w, e, places := tenths(t)
	ecs.Set(w, e, toX(5))
	steps(t, w, 0.25, 0.2)
	ecs.Set(w, e, toX(0))
	steps(t, w, 0.1, 0.2)
	assert.InDeltaSlice(t, []float64{2, 4, 5, 5, 2.5, 0, 0}, *places, 1e-12)
}

func TestTeleportCancelsATargetButNotOneThatComesWithIt(t *testing.T) {
	w, e, places := tenths(t)
	ecs.Set(w, e, toX(5))
	steps(t, w, 0.25)
	ecs.Set(w, e, sim.At(100, 0, 0))
	steps(t, w, 0.15)
	assert.Zero(t, sim.Velocity(w, e))
	ecs.Set(w, e, sim.At(3, 0, 0))
	ecs.Set(w, e, toX(5))
	steps(t, w, 0.2)
	assert.InDeltaSlice(t, []float64{2, 4, 100, 100, 4, 5}, *places, 1e-12)
}

func TestTargetWrittenInAPauseIsSpreadOverTheNextFrame(t *testing.T) {
	w, e, places := tenths(t)
	steps(t, w, 0.1)
	w.SetPaused(true)
	ecs.Set(w, e, toX(4))
	steps(t, w, 1, 1)
	w.SetPaused(false)
	steps(t, w, 0.4)
	assert.InDeltaSlice(t, []float64{0, 1, 2, 3, 4}, *places, 1e-12)
}

func TestVelocityWrittenAfterATargetIsKept(t *testing.T) {
	w, e, places := tenths(t)
	ecs.Set(w, e, toX(1))
	steps(t, w, 0.1)
	ecs.Set(w, e, components.Velocity{X: 20})
	steps(t, w, 0.2)
	ecs.Set(w, e, toX(1))
	steps(t, w, 0.2)
	assert.InDeltaSlice(t, []float64{1, 3, 5, 3, 1}, *places, 1e-12)
}

func TestRemovingATargetStopsTheBody(t *testing.T) {
	w, e, places := tenths(t)
	ecs.Set(w, e, toX(5))
	steps(t, w, 0.25)
	ecs.Remove[components.Target](w, e)
	steps(t, w, 0.15)
	ecs.Set(w, e, toX(5))
	steps(t, w, 0.2)
	assert.InDeltaSlice(t, []float64{2, 4, 4, 4, 4.5, 5}, *places, 1e-12)
}

func TestTargetIsReachedAcrossRebases(t *testing.T) {
	w := sim.New(t, world.Config{})
	e := w.Spawn(kinematic, toX(10))
	ecs.Set(w, physics.Root(w), components.Bubble{Focus: e, MaxDistance: 1, MaxSpeed: 5})
	steps(t, w, 0.101, 0.2, 0.2)
	state := physics.Absolute(w, e)
	assert.InDelta(t, 10, state.Position.Sub(physics.Absolute(w, ecs.Entity{}).Position).X, 1e-9)
	assert.InDelta(t, 0, state.Velocity.Len(), 1e-9)
}
