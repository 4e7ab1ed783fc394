package stepping_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge/bridgetest"
)

func TestEveryBubblesBodiesAreSteppedAndWrittenBack(t *testing.T) {
	r := bridgetest.New(t)
	var balls []ecs.Entity
	for i := range 20 { // more than one task of small scenes
		balls = append(balls, r.Ball(0, components.Velocity{X: float64(i)}, components.In{Bubble: r.Store.Spawn(components.Bubble{})}))
	}
	r.Run(r.StepBodies)
	for i, ball := range balls {
		assert.InDelta(t, float64(i)*bridgetest.Dt, r.Position.Peek(ball).X, 1e-9)
	}
}

func TestTheAsleepTagFollowsTheScene(t *testing.T) {
	r := bridgetest.New(t)
	ball := r.Ball(0)
	for range int(2 / bridgetest.Dt) {
		r.Run(r.StepBodies)
	}
	assert.True(t, r.Asleep.Has(ball))
	r.Velocity.Get(ball).X = 1
	r.Run(r.StepBodies)
	assert.False(t, r.Asleep.Has(ball))
}

func TestABodyThatDivergesIsStoppedAndReported(t *testing.T) {
	r := bridgetest.New(t)
	ball := r.Ball(0, components.Force{X: 1e20})
	assert.ErrorContains(t, r.Try(r.StepBodies), "the body has been stopped")
	assert.Zero(t, *r.Velocity.Peek(ball))
}
