package ccd_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/stagetest"
)

// The narrow phase has looked only along the way that each ball was going before it was struck.
func TestBallKnockedAtAThinWallDoesNotPassThrough(t *testing.T) {
	stagetest.Seeds(t, 20, func(t *testing.T, d *stagetest.Dice) {
		s, radius, speed := stagetest.New(t, 0), d.Scale(0.01, 5), d.Scale(200, 5)
		hammer := stagetest.Dynamic(stagetest.Ball(radius), d.Scale(1, 3))
		hammer.Material.Restitution = float64(d.IntN(2)) * 0.8
		wall := radius + d.Between(0.1, 0.3)
		s.Add(stagetest.Static(stagetest.Box(0.001, 50, 50)), wall, 0, 0)
		ball := s.Add(stagetest.Dynamic(stagetest.Ball(radius), 1), 0, 0, 0)
		s.SetMotion(s.Add(hammer, -2*radius-0.1*speed*stagetest.H, 0, 0), geom.Vec3{X: speed}, geom.Vec3{})
		moved := false
		for range 20 {
			s.Step(1)
			require.Less(t, s.Body(ball).Pose.Position.X, wall)
			moved = moved || s.Body(ball).Pose.Position.X != 0
		}
		assert.True(t, moved)
	})
}
