package camera_test

import (
	"math"
	"slices"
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
	"github.com/fulcrum/fulcrum/systems/camera"
	"github.com/fulcrum/fulcrum/world"
)

type vec = geom.Vec3

// rig returns a world with a kinematic target, and a camera on the given arm.
func rig(t *testing.T, clock schedule.Clock, arm camera.Arm) (w *world.World, target, eye ecs.Entity) {
	w = sim.New(t, world.Config{Clock: clock})
	w.Add(camera.System(w))
	arm.Target = w.Spawn(components.Body{Kinematic: true}, sim.Ball(0.5))
	return w, arm.Target, w.Spawn(arm)
}

func near(t *testing.T, want, got vec, tolerance float64) {
	t.Helper()
	require.Less(t, want.Sub(got).Len(), tolerance, "want %v, got %v", want, got)
}

// chase has the target dodge about among pillars, by inputs keyed to substeps, and returns the drawn poses each half second.
func chase(t *testing.T, fps float64, bubble components.Bubble) (seen []vec) {
	w, target, eye := rig(t, nil, camera.Arm{Pivot: vec{Y: 1}, Length: 4, Turn: true, Lag: 0.3, Radius: 0.2, Recover: 0.4, Cut: 1})
	bubble.Focus = target
	ecs.Set(w, physics.Root(w), bubble)
	mark := w.Spawn(sim.At(0, 0, 0))
	for i := range 8 {
		w.Spawn(sim.Box(0.4, 3, 0.4), sim.At(1.7*float64(i)-4, 0, 2.5))
	}
	w.Add(schedule.System{Name: "dodge", Substep: func(tick *schedule.Tick) {
		k := float64(tick.Step / 77)
		if tick.Step%77 == 0 {
			ecs.Set(w, target, components.Velocity(physics.GroundVelocity(w, ecs.Entity{}).Add(vec{X: 8 * math.Cos(k), Z: math.Sin(3 * k)})))
			ecs.Set(w, target, components.Spin{Y: math.Sin(2 * k)})
		}
	}})
	for range 12 {
		for range int(fps / 2) {
			require.NoError(t, w.Step(1/fps))
		}
		pose := camera.Pose(w, eye)
		pose.Position = pose.Position.Sub(physics.Pose(w, mark).Position)
		seen = append(seen, pose.Position, pose.Apply(vec{Z: -10}))
	}
	return seen
}

func TestSameViewAtAnyFrameRate(t *testing.T) {
	want := chase(t, 60, components.Bubble{})
	assert.True(t, slices.ContainsFunc(want, func(p vec) bool { return p.Sub(want[0]).Len() > 2 && p.Sub(want[1]).Len() > 2 }))
	for _, fps := range []float64{10, 30, 144} {
		for i, got := range chase(t, fps, components.Bubble{}) {
			near(t, want[i], got, 0.01)
		}
	}
}

func TestSameViewInAMovingBubbleThroughRebases(t *testing.T) {
	want := chase(t, 60, components.Bubble{})
	for _, bubble := range []components.Bubble{
		{Path: space.Drift{Velocity: vec{X: 7000}}, MaxDistance: 1, MaxSpeed: 3},
		{Path: space.Surface{Position: vec{X: 100}, Spin: vec{Y: 1}}, MaxDistance: 1},
	} {
		for i, got := range chase(t, 60, bubble) {
			near(t, want[i], got, 1e-6)
		}
	}
}

func TestLagIsThatOfAFirstOrderFilter(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		w, target, eye := rig(t, clock, camera.Arm{Length: 3, Lag: 0.25})
		rate.RunUntil(t, w, 0.1)
		began := w.Time()
		ecs.Set(w, target, components.Velocity{X: 8})
		for _, until := range []float64{0.3, 0.6, 2} {
			rate.RunUntil(t, w, until)
			trail := 8 * 0.25 * (1 - math.Exp(-(w.Time()-began)/0.25))
			near(t, vec{X: -trail, Z: 3}, sim.Position(w, eye).Sub(sim.Position(w, target)), 1e-9)
		}
		ecs.Get[camera.Arm](w, eye).MaxLag = 0.5
		rate.RunUntil(t, w, 2.2)
		near(t, vec{X: -0.5, Z: 3}, sim.Position(w, eye).Sub(sim.Position(w, target)), 1e-9)
	})
}

func TestIsDrawnInStepWithItsTarget(t *testing.T) {
	w, target, eye := rig(t, nil, camera.Arm{Length: 3, Aim: geom.AxisAngle(vec{Y: 1}, math.Pi/2)})
	ecs.Set(w, target, components.Velocity{Z: 20})
	sim.Run(t, w, sim.Dt)
	for range 50 {
		require.NoError(t, w.Step(0.0013))
		near(t, vec{Z: -3}, camera.Pose(w, eye).Local(physics.Pose(w, target).Position), 1e-9)
	}
}

func TestPullsInAtOnceAndGoesBackOutSlowly(t *testing.T) {
	w, _, eye := rig(t, nil, camera.Arm{Length: 5, Radius: 0.25, Recover: 0.5})
	sensor := sim.Box(5, 5, 0.1)
	sensor.Sensor = true
	w.Spawn(sensor, sim.At(0, 0, 1))
	sim.Run(t, w, 0.1)
	near(t, vec{Z: 5}, sim.Position(w, eye), 1e-9)

	wall := w.Spawn(sim.Box(5, 5, 0.1), sim.At(0, 0, 2.1))
	sim.Run(t, w, sim.Dt)
	near(t, vec{Z: 1.75}, sim.Position(w, eye), 1e-6)
	w.Despawn(wall)
	sim.Run(t, w, 0.5)
	near(t, vec{Z: 5 - 3.25/math.E}, sim.Position(w, eye), 1e-6)
}

func TestAlwaysSeesItsTarget(t *testing.T) {
	w, target, eye := rig(t, nil, camera.Arm{Length: 4, Lag: 0.5, Radius: 0.2, Recover: 0.2, Turn: true})
	for i := range 30 {
		w.Spawn(sim.Box(0.3, 3, 0.3), sim.At(float64(i), 0, 1.5*float64(1-i%2*2)))
	}
	ecs.Set(w, target, components.Velocity{X: 6})
	ecs.Set(w, target, components.Spin{Y: 2})
	shortest := math.Inf(1)
	sim.EachSubstep(w, func(*schedule.Tick) {
		at := sim.Position(w, eye)
		line := sim.Position(w, target).Sub(at)
		_, hidden := physics.Raycast(w, physics.Ray{Origin: at, Direction: line, Length: line.Len(), Filter: physics.Filter{Ignore: target}})
		_, buried := physics.Closest(w, physics.Vicinity{Point: at, Radius: 0.199, Filter: physics.Filter{Ignore: target}})
		require.False(t, hidden || buried)
		shortest = min(shortest, line.Len())
	})
	sim.Run(t, w, 5)
	assert.Less(t, shortest, 1.5)
}

func TestCutsToATeleportOrANewTarget(t *testing.T) {
	w, target, eye := rig(t, nil, camera.Arm{Length: 3, Lag: 1, Cut: 2})
	sim.Run(t, w, 0.1)
	ecs.Set(w, target, sim.At(1, 0, 0))
	sim.Run(t, w, sim.Dt)
	near(t, vec{Z: 3}, sim.Position(w, eye), 0.01)

	ecs.Set(w, target, sim.At(100, 0, 0))
	require.NoError(t, w.Step(1.5*sim.Dt))
	near(t, vec{X: 100, Z: 3}, camera.Pose(w, eye).Position, 1e-9)

	ecs.Get[camera.Arm](w, eye).Target = w.Spawn(sim.At(101, 0, 0))
	require.NoError(t, w.Step(sim.Dt))
	near(t, vec{X: 101, Z: 3}, camera.Pose(w, eye).Position, 1e-9)
}

func TestFollowsThroughATransfer(t *testing.T) {
	var ends []vec
	for _, transfer := range []bool{false, true} {
		w, target, eye := rig(t, nil, camera.Arm{Length: 3, Lag: 0.5, Pivot: vec{Y: 1}})
		other := w.Spawn(components.Bubble{Path: space.Surface{Position: vec{X: 90}, Rotation: geom.AxisAngle(vec{X: 1}, 1)}})
		ecs.Set(w, target, components.Velocity{X: 5})
		sim.Run(t, w, 0.3)
		if transfer {
			require.NoError(t, physics.Transfer(w, target, other))
			require.NoError(t, physics.Transfer(w, eye, other))
		}
		sim.Run(t, w, 0.3)
		ends = append(ends, physics.Absolute(w, eye).Position.Sub(space.Coord{}))
	}
	near(t, ends[0], ends[1], 1e-6)
}

func TestFollowingAllocatesNothing(t *testing.T) {
	w, target, eye := rig(t, nil, camera.Arm{Length: 3, Lag: 0.5, Radius: 0.2})
	w.Spawn(sim.Box(500, 5, 0.1), sim.At(0, 0, 2))
	ecs.Set(w, target, components.Velocity{X: 5})
	sim.Run(t, w, 1)
	assert.Zero(t, testing.AllocsPerRun(20, func() {
		_ = w.Step(0.01)
		camera.Pose(w, eye)
	}))
}

func TestBadArmIsNamedOnce(t *testing.T) {
	for want, spoil := range map[string]func(*world.World, ecs.Entity, *camera.Arm){
		"Arm.Lag is -1":      func(_ *world.World, _ ecs.Entity, a *camera.Arm) { a.Lag = -1 },
		"Arm.Aim is NaN":     func(_ *world.World, _ ecs.Entity, a *camera.Arm) { a.Aim.W = math.NaN() },
		"the camera itself":  func(_ *world.World, e ecs.Entity, a *camera.Arm) { a.Target = e },
		"Arm.Target is dead": func(w *world.World, _ ecs.Entity, a *camera.Arm) { w.Despawn(a.Target) },
		"in another bubble": func(w *world.World, _ ecs.Entity, a *camera.Arm) {
			ecs.Set(w, a.Target, components.In{Bubble: w.Spawn(components.Bubble{})})
		},
	} {
		w, _, eye := rig(t, nil, camera.Arm{Length: 3})
		sim.Run(t, w, 0.1)
		spoil(w, eye, ecs.Get[camera.Arm](w, eye))
		var failure *schedule.EntityError
		err := w.Advance(5)
		require.ErrorAs(t, err, &failure)
		assert.Equal(t, eye, failure.Entity)
		assert.Contains(t, err.Error(), want)
		assert.Equal(t, failure.Error(), err.Error())
		assert.NoError(t, w.Advance(5))
		assert.Equal(t, vec{Z: 3}, camera.Pose(w, eye).Position)
	}
}
