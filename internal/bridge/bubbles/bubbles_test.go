package bubbles_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/bridge/bridgetest"
	"github.com/fulcrum/fulcrum/internal/bridge/bubbles"
)

func TestABubbleHasASceneFromTheNextSyncUntilItIsDespawned(t *testing.T) {
	r := bridgetest.New(t)
	bubble := r.Store.Spawn(components.Bubble{})
	ball := r.Ball(0, components.In{Bubble: bubble})
	assert.Nil(t, r.Bubbles.Find(bubble))
	assert.Equal(t, bubble, r.Bubbles.Home(ball))

	r.Run(nil)
	assert.Equal(t, bubble, r.Bubbles.Of(ball).Entity)
	assert.Equal(t, []ecs.Entity{ball}, r.Bubbles.Members(nil, bubble))
	assert.False(t, r.Bubbles.BodyOf(bubble, r.Proxy.Peek(ball)).Exists(), "a copied proxy leads nowhere")

	r.Store.Despawn(bubble)
	r.Run(nil)
	assert.Same(t, r.Bubbles.Root(), r.Bubbles.Of(ball))
	next := r.Store.Spawn(components.Bubble{})
	r.Run(nil)
	assert.EqualValues(t, 1, r.Bubbles.Find(next).Index, "the vacant entry is used again")
}

func TestASweepIsExactUnderSteadyAcceleration(t *testing.T) {
	// x = t², from t = 1 to t = 3.
	still := geom.Quat{W: 1}
	sweep := bubbles.Sweep{
		From: geom.Pose{Position: geom.Vec3{X: 1}, Rotation: still}, To: geom.Pose{Position: geom.Vec3{X: 9}, Rotation: still}, Velocity: geom.Vec3{X: 6},
	}
	pose, velocity, _ := sweep.Before(1, 2)
	assert.Equal(t, geom.Vec3{X: 4}, pose.Position)
	assert.Equal(t, geom.Vec3{X: 4}, velocity)
}
