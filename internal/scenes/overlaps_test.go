package scenes

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/world"
)

func TestOverlapsFollowWrittenPosesAndLeaveOutJoinedBodies(t *testing.T) {
	w, err := world.New(earth())
	require.NoError(t, err)
	defer w.Close()
	w.Spawn(box(9, 1, 9), at(0, -1, 0))
	a, b := w.Spawn(components.Body{}, ball(1), at(0, 5, 0)), w.Spawn(components.Body{}, ball(1), at(1, 5, 0))
	w.Spawn(components.Joint{A: a, B: b})
	overlap := overlaps(w)
	_, worst := overlap()
	assert.Zero(t, worst)

	ecs.Get[components.Position](w, a).Y, ecs.Get[components.Position](w, b).Y = 0.9, 0.7
	mean, worst := overlap()
	assert.InDelta(t, 0.2, mean, 1e-6)
	assert.InDelta(t, 0.3, worst, 1e-6)
}
