package physics_test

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
	"github.com/fulcrum/fulcrum/world"
)

func TestJointAtCountsEachAnchorInItsOwnAxes(t *testing.T) {
	w := sim.New(t, world.Config{})
	a := w.Spawn(components.Body{}, sim.Ball(1), sim.At(1, 0, 0), components.Rotation(geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2)))
	b := w.Spawn(components.Body{}, sim.At(4, 0, 0))
	point := geom.Vec3{X: 3, Y: 1}
	joint := physics.JointAt(w, a, b, point)
	sameVector(t, geom.Vec3{X: 1, Y: -2}, joint.AnchorA, 1e-15)
	assert.Equal(t, geom.Vec3{X: -1, Y: 1}, joint.AnchorB)
	assert.Equal(t, point, physics.JointAt(w, a, ecs.Entity{}, point).AnchorB)
}

// Between frames the drawn pose of a fast body is 40 cm behind it, and a joint made from that would jerk.
func TestJoiningBodiesInFlightTakesNoForce(t *testing.T) {
	w := sim.New(t, world.Config{})
	a := w.Spawn(components.Body{}, sim.Ball(1), components.Velocity{X: 100})
	require.NoError(t, w.Step(0.1))
	b := w.Spawn(components.Body{}, sim.Ball(1), sim.At(13, 0, 0), components.Velocity{X: 100})
	sameVector(t, geom.Vec3{X: 10}, physics.CurrentPose(w, a).Position, 1e-12)
	joint := w.Spawn(physics.JointAt(w, a, b, geom.Vec3{X: 11.5}), components.Weld{})
	require.NoError(t, w.Advance(1))
	assert.InDelta(t, 0, ecs.Get[components.Joint](w, joint).Force, 1e-3)
}
