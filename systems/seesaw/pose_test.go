package seesaw_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

func assertPose(t *testing.T, want geom.Pose, w *world.World, e ecs.Entity) {
	t.Helper()
	got := pose(w, e)
	assert.InDelta(t, 0, got.Position.Sub(want.Position).Len(), 1e-9, "position")
	assert.InDelta(t, 0, got.Rotation.Mul(want.Rotation.Inverse()).RotationVector().Len(), 1e-9, "rotation")
}

func turned(neutral geom.Pose, angle float64) geom.Pose {
	return neutral.Mul(geom.Pose{Rotation: geom.AxisAngle(axis, angle)})
}

func TestWritingAngleRotationOrPosition(t *testing.T) {
	w := sim.New(t, world.Config{})
	neutral := geom.Pose{Position: geom.Vec3{X: 3}, Rotation: geom.AxisAngle(geom.Vec3{Y: 1}, 1)}
	e := w.Spawn(sim.Box(2, 0.05, 0.5), components.Position(neutral.Position), components.Rotation(neutral.Rotation),
		components.Seesaw{Axis: axis.Scale(5), Angle: 0.2, Min: -1, Max: 1})
	expect := func(angle float64) {
		t.Helper()
		sim.Run(t, w, 0.1)
		assertPose(t, turned(neutral, angle), w, e)
		assert.InDelta(t, angle, state(w, e).Angle, 1e-9)
	}
	expect(0.2)
	ecs.Get[components.Seesaw](w, e).Angle = -0.4
	expect(-0.4)
	neutral.Position.Y = 7
	ecs.Set(w, e, components.Position(neutral.Position))
	expect(-0.4)
	neutral.Rotation = geom.AxisAngle(geom.Vec3{X: 1}, 2)
	ecs.Set(w, e, components.Rotation(neutral.Rotation))
	expect(-0.4)
	ecs.Get[components.Seesaw](w, e).Speed = 1
	expect(-0.3)
	ecs.Get[components.Seesaw](w, e).Angle = 5
	expect(1)
}

func TestSeesawKeepsItsNeutralPoseThroughAFault(t *testing.T) {
	w := sim.New(t, world.Config{})
	e := w.Spawn(sim.Box(2, 0.05, 0.5), components.Seesaw{Axis: axis, Speed: 1})
	sim.Run(t, w, 0.5)
	ecs.Get[components.Seesaw](w, e).Spring = -1
	require.ErrorContains(t, w.Step(0.1), "Seesaw.Spring is -1")
	assertPose(t, turned(geom.Pose{}, 0.5), w, e)
	ecs.Get[components.Seesaw](w, e).Spring = 0
	sim.Run(t, w, 0.25)
	assertPose(t, turned(geom.Pose{}, 0.75), w, e)
}

func TestSeesawRidesAMovingTurningBase(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		w := sim.New(t, world.Config{Clock: clock})
		base := w.Spawn(components.Body{Kinematic: true}, components.Velocity{X: 5}, components.Spin{Y: 1})
		mount := geom.Pose{Position: geom.Vec3{Z: 2}}
		e := w.Spawn(sim.Box(2, 0.05, 0.5), components.Position(mount.Position), components.Seesaw{Axis: axis, Base: base, Speed: 0.5})
		rate.RunUntil(t, w, 0.3)
		assertPose(t, turned(pose(w, base).Mul(mount), 0.5*w.Time()), w, e)

		// A write to the seesaw in the same frame must not leave it behind.
		ecs.Set(w, base, sim.At(100, 0, 0))
		ecs.Get[components.Seesaw](w, e).Sensitivity = 1
		rate.RunUntil(t, w, 0.6)
		assertPose(t, turned(pose(w, base).Mul(mount), 0.5*w.Time()), w, e)
	})
}

func TestHitOnAMovingBaseCountsOnlyRelativeMotion(t *testing.T) {
	for _, e := range []float64{0, 1} {
		w, drift := sim.New(t, world.Config{}), geom.Vec3{X: 30, Y: -20, Z: 10}
		base := w.Spawn(components.Body{Kinematic: true}, components.Velocity(drift))
		seesaw := w.Spawn(sim.Box(2, 0.05, 0.5), components.Seesaw{Axis: axis, Base: base, Sensitivity: 1})
		w.Spawn(components.Body{Mass: 1}, sim.Ball(0.1), components.Material{Restitution: e}, sim.At(1, 0.306, 0), components.Velocity(drift.Add(geom.Vec3{Y: -3})))
		require.NoError(t, w.Advance(14))
		assert.InEpsilon(t, (1+e)*3/2, state(w, seesaw).Speed, 0.02)
	}
}

func TestCrateRidesASeesawOnATurningBase(t *testing.T) {
	w := sim.New(t, sim.Earth())
	base := w.Spawn(components.Body{Kinematic: true}, components.Spin{Y: 0.5})
	seesaw := w.Spawn(sim.Box(2, 0.05, 0.5), components.Seesaw{Axis: axis, Base: base, Sensitivity: 1, Spring: 200, Friction: 40})
	crate := w.Spawn(components.Body{Mass: 2}, sim.Box(0.2, 0.02, 0.2), sim.At(1, 0.07, 0), components.Velocity{Z: -0.5}, components.Spin{Y: 0.5})
	sim.Run(t, w, 5)
	assert.InDelta(t, 0, pose(w, seesaw).Local(sim.Position(w, crate)).Sub(geom.Vec3{X: 1, Y: 0.07}).Len(), 0.02)
	assert.InEpsilon(t, 2*sim.G/200, state(w, seesaw).Angle, 0.02)
}

func TestSeesawWhoseBaseDiesIsSetAsideWhereItIs(t *testing.T) {
	w := sim.New(t, world.Config{})
	base := w.Spawn(components.Body{Kinematic: true}, components.Velocity{X: 1})
	e := w.Spawn(sim.Box(2, 0.05, 0.5), components.Seesaw{Axis: axis, Base: base, Speed: 1})
	sim.Run(t, w, 0.5)
	w.Despawn(base)
	require.ErrorContains(t, w.Step(0.1), "Seesaw.Base is a dead entity")
	ecs.Get[components.Seesaw](w, e).Base = ecs.Entity{}
	sim.Run(t, w, 0.25)
	assertPose(t, turned(geom.Pose{Position: geom.Vec3{X: 0.5}}, 0.75), w, e)
}
