package mechanism_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/stagetest"
)

// chain hangs count balls, a length apart, from the origin, with a load on the end. It returns the first joint and the last body.
func chain(s *stagetest.Scene, count int, length, load float64) (first int32, last body.Slot) {
	for i := range count {
		mass, above := 1.0, last
		if i == count-1 {
			mass = load
		}
		last = s.Add(stagetest.Dynamic(stagetest.Ball(0.4*length), mass), 0, -length*(float64(i)+0.5), 0)
		if j := s.Pin(last, above, geom.Vec3{Y: -length * float64(i)}); i == 0 {
			first = j
		}
	}
	return first, last
}

func TestChainIsSolvedDirectlyAndBearsAnyLoad(t *testing.T) {
	stagetest.Seeds(t, 8, func(t *testing.T, d *stagetest.Dice) {
		s, count, length, load := stagetest.New(t, stagetest.G), 2+d.IntN(40), d.Scale(0.02, 8), d.Scale(1, 13)
		first, last := chain(s, count, length, load)
		s.Run(0.5)
		require.Len(t, s.Islands.Groups.All, 1)
		assert.Len(t, s.Islands.Groups.Joints, count)
		assert.InEpsilon(t, -length*(float64(count)-0.5), s.Body(last).Pose.Position.Y, 1e-3)
		assert.InEpsilon(t, (float64(count-1)+load)*stagetest.G, s.Joints.Reading(first).Force, 1e-2)
	})
}

func TestMechanismWithManyContactsLeavesThemToTheIterativeSolver(t *testing.T) {
	for _, count := range []int{3, 30} {
		s := stagetest.New(t, stagetest.G)
		s.Floor()
		for i := range count {
			slot := s.Add(stagetest.Dynamic(stagetest.Box(0.4, 0.1, 0.1), 1), float64(i), 0.1, 0)
			if i > 0 {
				s.Pin(slot, slot-1, geom.Vec3{X: float64(i) - 0.5, Y: 0.1})
			}
		}
		s.Run(0.3)
		require.Len(t, s.Islands.Groups.All, 1)
		assert.Equal(t, count > 10, s.Islands.Groups.All[0].Coupled)
		for _, slot := range s.Bodies.Awake {
			assert.InDelta(t, 0.1, s.Body(slot).Pose.Position.Y, 1e-3)
		}
	}
}
