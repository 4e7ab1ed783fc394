package solve_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/stagetest"
)

func TestEachContactOfAStackBearsTheWeightAboveIt(t *testing.T) {
	stagetest.Seeds(t, 8, func(t *testing.T, d *stagetest.Dice) {
		s, half, count, unit := stagetest.New(t, stagetest.G), d.Scale(0.02, 8), 2+d.IntN(6), d.Scale(0.01, 16)
		s.Floor()
		var weight float64
		loads := map[body.Slot]float64{}
		for i := count - 1; i >= 0; i-- {
			mass := unit * d.Scale(1, 5)
			weight += mass * stagetest.G
			loads[s.Add(stagetest.Dynamic(stagetest.Box(half, half, half), mass), 0, half*float64(2*i+1), 0)] = weight
		}
		s.Run(2)
		for slot, load := range loads {
			var below float64
			for touch := range s.Contacts.Touches(slot) {
				below += touch.Force * max(-touch.Normal.Y, 0)
			}
			assert.InEpsilon(t, load, below, 0.01)
		}
	})
}

func TestSlidingBoxStopsWhereCoulombSays(t *testing.T) {
	stagetest.Seeds(t, 8, func(t *testing.T, d *stagetest.Dice) {
		s, half, speed := stagetest.New(t, stagetest.G), d.Scale(0.05, 6), d.Between(2, 6)
		s.Floor()
		box := s.Add(stagetest.Dynamic(stagetest.Box(half, 0.2*half, half), d.Scale(0.01, 20)), 0, 0.2*half, 0)
		s.SetMotion(box, geom.Vec3{X: speed}, geom.Vec3{})
		s.Run(1.2)
		assert.InEpsilon(t, speed*speed/(2*0.6*stagetest.G), s.Body(box).Pose.Position.X, 0.02)
	})
}

func TestOverlapIsUndoneAndLeavesNoSpeed(t *testing.T) {
	s := stagetest.New(t, 0)
	s.Floor()
	ball := s.Add(stagetest.Dynamic(stagetest.Ball(0.5), 1), 0, 0.3, 0)
	s.Run(1)
	assert.InDelta(t, 0.5, s.Body(ball).Pose.Position.Y, 0.005)
	assert.Less(t, s.Body(ball).Velocity.Len(), 0.005)
}
