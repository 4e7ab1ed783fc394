package wire

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/schedule"
)

func TestAChartMarksWhereTheGameSlowsDown(t *testing.T) {
	for _, c := range []struct {
		clock         schedule.Clock
		target, limit float64
	}{
		{schedule.Fixed{Dt: 1.0 / 240}, 240, 4},
		{schedule.Fixed{Dt: 1.0 / 100, MaxFrame: 0.1}, 100, 10},
		{schedule.SemiFixed{MaxDt: 1.0 / 60, MaxSubsteps: 4}, 60, 15},
		{schedule.Variable{MaxDt: 0.05}, 0, 20},
	} {
		chart := ChartOf(c.clock)
		assert.InDelta(t, c.target, float64(chart.Target), 1e-6)
		assert.InDelta(t, c.limit, float64(chart.Limit), 1e-6)
		for i, fps := range chart.FPS {
			speed := min(float64(fps)/c.limit, 1)
			assert.InDelta(t, speed, float64(chart.Speed[i]), 1e-9)
			assert.InDelta(t, speed, float64(chart.Count[i]*chart.Dt[i]*fps), 1e-9)
		}
	}
}

func TestAClockSurvivesTheTripToTheControlsAndBack(t *testing.T) {
	for _, clock := range []schedule.Clock{
		schedule.Fixed{Dt: 1.0 / 128}, schedule.SemiFixed{MaxDt: 1.0 / 64, MaxSubsteps: 3, Stretch: true},
		schedule.Variable{MaxDt: 0.125}, schedule.Locked{Dt: 1.0 / 128, Count: 2},
	} {
		assert.Equal(t, clock, ChartOf(clock).Clock.Build())
	}
}
