package bounce_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/stagetest"
)

func TestHeadOnImpactFollowsNewtonsLaw(t *testing.T) {
	stagetest.Seeds(t, 20, func(t *testing.T, d *stagetest.Dice) {
		s, radius, speed, e := stagetest.New(t, 0), d.Scale(0.02, 8), d.Scale(1, 8), d.Between(0.2, 1)
		first, second := stagetest.Dynamic(stagetest.Ball(radius), d.Scale(0.1, 10)), stagetest.Dynamic(stagetest.Ball(radius), d.Scale(0.1, 10))
		first.Material.Restitution = e
		when := d.Between(0.01, 0.05)
		a, b := s.Add(first, -speed*when, 0, 0), s.Add(second, 2*radius, 0, 0)
		s.SetMotion(a, geom.Vec3{X: speed}, geom.Vec3{})
		s.Run(0.1)
		gained := (1 + e) * speed * first.Mass / (first.Mass + second.Mass)
		assert.InDelta(t, gained, s.Body(b).Velocity.X, 1e-4*speed)
		assert.InDelta(t, gained-e*speed, s.Body(a).Velocity.X, 1e-4*speed)
		assert.InDelta(t, gained*(0.1-when), s.Body(b).Pose.Position.X-2*radius, 1e-4*speed, "it is struck at the instant, not at a pass")
	})
}

func TestLightPlankOnTheFloorIsAsFirmAsTheFloor(t *testing.T) {
	s, ball := stagetest.New(t, stagetest.G), stagetest.Dynamic(stagetest.Ball(0.2), 50)
	s.Floor()
	s.Add(stagetest.Dynamic(stagetest.Box(1, 0.05, 0.5), 1), 0, 0.05, 0)
	ball.Material.Restitution = 0.5
	slot := s.Add(ball, 0, 0.3+1.25, 0) // it lands after 0.5 s at 5 m/s
	s.Run(0.75)
	assert.InEpsilon(t, 0.25*1.25, s.Body(slot).Pose.Position.Y-0.3, 0.02)
}
