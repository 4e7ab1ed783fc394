package relocate_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge/bridgetest"
)

func TestATeleportTakesWhatIsJoinedNowAsOneRigidBody(t *testing.T) {
	r := bridgetest.New(t)
	a, b, c := r.Ball(0), r.Ball(3, components.Velocity{X: 1}), r.Ball(6)
	r.Store.Spawn(components.Joint{A: a, B: b})
	cut := r.Store.Spawn(components.Joint{A: b, B: c})
	require.NoError(t, r.Mover.Teleport(a, geom.Pose{Position: geom.Vec3{Z: 10}}))
	assert.Equal(t, components.Position{X: 6, Z: 10}, *r.Position.Peek(c))

	r.Store.Despawn(cut)
	require.NoError(t, r.Mover.Teleport(a, geom.Pose{Rotation: geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2)}))
	assert.InDelta(t, 0, r.Position.Peek(b).Vec().Sub(geom.Vec3{Y: 3}).Len(), 1e-12)
	assert.InDelta(t, 0, r.Velocity.Peek(b).Vec().Sub(geom.Vec3{Y: 1}).Len(), 1e-12)
	assert.Equal(t, components.Position{X: 6, Z: 10}, *r.Position.Peek(c))
}

func TestATransferKeepsTheAbsoluteState(t *testing.T) {
	r := bridgetest.New(t)
	bubble := r.Store.Spawn(components.Bubble{Path: space.Drift{Position: space.At(geom.Vec3{X: 100}), Velocity: geom.Vec3{Y: 4}}})
	ball := r.Ball(1)
	pin := r.Store.Spawn(components.Joint{A: ball, AnchorB: geom.Vec3{X: 1}})
	require.NoError(t, r.Mover.Transfer(ball, bubble))
	assert.Equal(t, bubble, r.Bubbles.Home(ball))
	assert.Equal(t, components.Position{X: -99}, *r.Position.Peek(ball))
	assert.Equal(t, components.Velocity{Y: -4}, *r.Velocity.Peek(ball))
	assert.Equal(t, geom.Vec3{X: -99}, r.Joint.Peek(pin).AnchorB)

	assert.ErrorContains(t, r.Mover.Transfer(bubble, ecs.Entity{}), "is a bubble")
	assert.ErrorContains(t, r.Mover.Transfer(ball, pin), "has no Bubble")
}
