package progress_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge/progress"
	"github.com/fulcrum/fulcrum/schedule"
)

// frame returns the error of a frame of three substeps, each of which enters the stages in turn and then calls check.
func frame(t *testing.T, check func(*progress.Substep), stages ...progress.Stage) error {
	store := ecs.NewStore()
	scheduler, err := schedule.New(store, schedule.Fixed{Dt: 0.25})
	require.NoError(t, err)
	s := &progress.Substep{Timeline: ecs.Resource[schedule.Timeline](store)}
	scheduler.Add(schedule.System{Name: "all", Physics: func(tick *schedule.Tick) {
		s.Begin()
		for _, stage := range stages {
			s.Enter(tick, stage)
		}
		check(s)
	}})
	return scheduler.Advance(3)
}

func TestComponentsStandAtTheEndOnceBodiesHaveMoved(t *testing.T) {
	var before, after []float64
	require.NoError(t, frame(t, func(s *progress.Substep) {
		assert.False(t, s.HasMoved())
		before = append(before, s.Now())
	}, progress.Spring))
	require.NoError(t, frame(t, func(s *progress.Substep) {
		assert.True(t, s.HasMoved())
		after = append(after, s.Now())
	}, progress.Spring, progress.Rigid))
	assert.Equal(t, []float64{0, 0.25, 0.5}, before)
	assert.Equal(t, []float64{0.25, 0.5, 0.75}, after)
}

func TestAWrongOrderIsReportedOnceAFrame(t *testing.T) {
	assert.EqualError(t, frame(t, func(*progress.Substep) {}, progress.Rigid, progress.Spring),
		`fulcrum: system "spring" runs after "rigid", so springs are slack in substep 0; order it Before "rigid", or switch it off with SetEnabled`)
}
