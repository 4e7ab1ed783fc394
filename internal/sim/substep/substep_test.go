package substep_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/stagetest"
)

// At the stiffness of whole passes these cubes would sink by a good part of their size.
func TestShortStepsHoldUpAColumnOfSmallCubes(t *testing.T) {
	stagetest.Seeds(t, 4, func(t *testing.T, d *stagetest.Dice) {
		s, half, count := stagetest.New(t, stagetest.G), d.Scale(0.004, 2), 6+d.IntN(5)
		s.Floor()
		var top body.Slot
		for i := range count {
			top = s.Add(stagetest.Dynamic(stagetest.Box(half, half, half), 0.01), 0, half*float64(2*i+1), 0)
		}
		s.Run(1)
		require.Positive(t, s.Islands.Of(top).Halvings)
		assert.InDelta(t, half*float64(2*count-1), s.Body(top).Pose.Position.Y, 0.05*half)
	})
}
