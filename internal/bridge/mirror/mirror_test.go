package mirror_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge/bridgetest"
)

func TestABodyFollowsItsComponents(t *testing.T) {
	r := bridgetest.New(t)
	ball := r.Ball(1)
	r.Run(nil)
	assert.Equal(t, 2.0, r.RigidBody(ball).Mass)

	r.Body.Get(ball).Mass, r.Position.Get(ball).X, r.Velocity.Get(ball).Y = 5, 7, 3
	r.Run(nil)
	b := r.RigidBody(ball)
	assert.Equal(t, []float64{5, 7, 3}, []float64{b.Mass, b.Pose.Position.X, b.Velocity.Y})

	r.Store.Despawn(ball)
	assert.True(t, r.Mirror.HasDead())
	r.Run(nil)
	assert.False(t, r.Mirror.HasDead())
}

func TestAJointWaitsForAQuarantinedBodyAndGoesWithADeadOne(t *testing.T) {
	r := bridgetest.New(t)
	particle := r.Store.Spawn(components.Body{})
	pin := r.Store.Spawn(components.Joint{A: particle})
	holds := func() bool { return r.Bubbles.JointOf(pin, r.Link.Peek(pin)) != nil }
	r.Run(nil)
	assert.True(t, r.RigidBody(particle).Exists(), "a joined particle becomes a rigid body")
	assert.True(t, holds())

	r.Position.Get(particle).X = math.NaN()
	assert.ErrorContains(t, r.Try(nil), "Position.X is NaN")
	assert.False(t, holds())
	r.Position.Get(particle).X = 0
	r.Run(nil)
	assert.True(t, holds())

	r.Store.Despawn(particle)
	r.Run(nil)
	assert.False(t, r.Store.Alive(pin))
}

func TestAnEntityOnRailsLeavesTheSimulation(t *testing.T) {
	r := bridgetest.New(t)
	ball := r.Ball(1)
	r.Run(nil)
	r.Rails.Set(ball, components.Rails{Path: space.Drift{}})
	r.Run(nil)
	assert.False(t, r.Position.Has(ball) || r.RigidBody(ball).Exists())
	assert.Equal(t, components.Body{Mass: 2}, r.Stowed.Peek(ball).Body)
}
