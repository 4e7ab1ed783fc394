package contact_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/internal/sim/stagetest"
)

func TestContactBeginsAtTheInstantOfImpactAndEndsWithItsBody(t *testing.T) {
	stagetest.Seeds(t, 10, func(t *testing.T, d *stagetest.Dice) {
		s, radius, drop, mass := stagetest.New(t, stagetest.G), d.Scale(0.05, 6), d.Scale(0.05, 6), d.Scale(0.01, 16)
		s.Floor()
		ball := s.Add(stagetest.Dynamic(stagetest.Ball(radius), mass), 0, radius+drop, 0)
		s.Run(1.2)
		require.Len(t, s.Contacts.Events, 1)
		assert.InDelta(t, math.Sqrt(2*drop/stagetest.G), s.Contacts.Events[0].Time, 1e-3)
		assert.InEpsilon(t, math.Sqrt(2*drop*stagetest.G), s.Contacts.Events[0].Speed, 0.01)

		touches := slices.Collect(s.Contacts.Touches(ball))
		require.Len(t, touches, 1)
		assert.InEpsilon(t, mass*stagetest.G, touches[0].Force, 1e-3)
		assert.InDelta(t, -1, touches[0].Normal.Y, 1e-6)

		s.Remove(ball)
		require.Len(t, s.Contacts.Events, 2)
		assert.False(t, s.Contacts.Events[1].Began)
	})
}
