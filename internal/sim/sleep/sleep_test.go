package sleep_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/stagetest"
)

func TestAStackSleepsAndWakesAsOne(t *testing.T) {
	stagetest.Seeds(t, 6, func(t *testing.T, d *stagetest.Dice) {
		s, half, count := stagetest.New(t, stagetest.G), d.Scale(0.03, 7), 1+d.IntN(6)
		s.Options.Sleep = true
		s.Floor()
		cube := stagetest.Dynamic(stagetest.Box(half, half, half), d.Scale(0.01, 16))
		apart, lowest := s.Add(cube, 10*half, half, 0), s.Add(cube, 0, half, 0)
		for i := 1; i < count; i++ {
			s.Add(cube, 0, half*float64(2*i+1), 0)
		}
		s.Run(0.4)
		assert.Len(t, s.Bodies.Awake, count+1, "rest takes half a second")
		s.Run(1)
		assert.Empty(t, s.Bodies.Awake)
		s.Sleep.Wake(lowest)
		s.Step(1)
		assert.Len(t, s.Bodies.Awake, count)
		assert.True(t, s.Body(apart).Asleep)
	})
}

func TestSlowDriftIsNotRest(t *testing.T) {
	s := stagetest.New(t, 0)
	s.Options.Sleep = true
	drifting, still := s.Add(stagetest.Dynamic(stagetest.Ball(1), 1), 0, 0, 0), s.Add(stagetest.Dynamic(stagetest.Ball(1), 1), 9, 0, 0)
	s.SetMotion(drifting, geom.Vec3{Y: 1e-6}, geom.Vec3{})
	s.Run(2)
	assert.False(t, s.Body(drifting).Asleep)
	assert.True(t, s.Body(still).Asleep)
}
