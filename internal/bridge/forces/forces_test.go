package forces_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/bridge/bridgetest"
	"github.com/fulcrum/fulcrum/internal/bridge/schema"
	"github.com/fulcrum/fulcrum/schedule"
)

func TestAFramesForceGivesForceTimesItsTimeAtAnyFrameRate(t *testing.T) {
	for _, substepsAFrame := range []float64{0.25, 1, 2.5} {
		r, impulse := bridgetest.New(t), 0.0
		particle := r.Store.Spawn(components.Body{})
		r.Scheduler.Add(schedule.System{
			Name:       "push",
			PrePhysics: func(*schedule.Tick) { r.Force.Get(particle).X += 3 },
			Physics: func(tick *schedule.Tick) {
				for _, table := range ecs.Select(tick, schema.ParticleFilters()...).Tables() {
					taken, _ := r.Forces.Take(table)
					impulse += float64(taken[0].X * tick.Dt)
					clear(taken)
				}
			},
		})
		for range 8 {
			require.NoError(t, r.Scheduler.Step(substepsAFrame*bridgetest.Dt))
		}
		assert.InDelta(t, 3*8*substepsAFrame*bridgetest.Dt, impulse, 1e-12)
	}
}

func TestAForceThatNothingTakesIsDropped(t *testing.T) {
	r := bridgetest.New(t)
	particle := r.Store.Spawn(components.Body{}, components.Force{X: 1})
	r.Run(nil)
	assert.Zero(t, *r.Force.Peek(particle))
}

func TestAnImpulseAtTheRimMovesAndSpinsABall(t *testing.T) {
	r := bridgetest.New(t)
	ball := r.Ball(0)
	r.Forces.ApplyImpulse(ball, geom.Vec3{Y: 4}, geom.Vec3{X: 1})
	assert.InDelta(t, 4.0/2, r.Velocity.Peek(ball).Y, 1e-6)
	assert.InDelta(t, 4/(0.4*2), r.Spin.Peek(ball).Z, 1e-6)
}
