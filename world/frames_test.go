package world_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

func TestOnFrameHearsEachFrameOnceAndMayStep(t *testing.T) {
	w, err := world.New(world.Config{})
	require.NoError(t, err)
	defer w.Close()
	w.Add(schedule.System{Name: "nested", PrePhysics: func(*schedule.Tick) { assert.Error(t, w.Step(1)) }})

	calls := 0
	cancel := w.OnFrame(func(err error) {
		calls++
		assert.NoError(t, err)
		assert.NoError(t, w.Advance(1))
	})
	require.NoError(t, w.Step(1.0/240))
	require.NoError(t, w.Advance(1))
	assert.InDelta(t, 4.0/240, w.Time(), 1e-15)

	enough := errors.New("enough")
	require.ErrorIs(t, w.Run(context.Background(), schedule.Pacing{AfterFrame: func(error) error { return enough }}), enough)
	cancel()
	require.NoError(t, w.Advance(1))
	assert.Equal(t, 3, calls)
}
