package persist_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge/bridgetest"
	"github.com/fulcrum/fulcrum/internal/bridge/bubbles"
	"github.com/fulcrum/fulcrum/internal/bridge/persist"
	"github.com/fulcrum/fulcrum/internal/state"
)

func TestVerifyRefusesAStateThatDoesNotHoldTogether(t *testing.T) {
	for want, spoil := range map[string]func(*bridgetest.Rig, ecs.Entity){
		"its gravity or its air is out of range": func(r *bridgetest.Rig, _ ecs.Entity) { r.State.Gravity.X = math.NaN() },
		"a body belongs to no entity":            func(r *bridgetest.Rig, ball ecs.Entity) { r.Proxy.Peek(ball).Slot = 0 },
		"a bubble has another's scene":           func(r *bridgetest.Rig, _ ecs.Entity) { r.Bubbles.Root().Index = 1 },
		"or to a nil pointer":                    func(r *bridgetest.Rig, _ ecs.Entity) { r.Bubbles.Root().Path = (*space.Drift)(nil) },
	} {
		r := bridgetest.New(t)
		ball := r.Ball(0)
		r.Store.Random()
		r.Run(r.StepBodies)
		verify := func() error {
			var view state.Image
			persist.Catalogue(r.Store).Store.View(&view)
			return r.Files.Verify(&view)
		}
		require.NoError(t, verify())
		spoil(r, ball)
		assert.ErrorContains(t, verify(), want)
	}
}

func TestAnOutlineHoldsTheContactsOnlyWhileSaving(t *testing.T) {
	r := bridgetest.New(t)
	a, b := r.Ball(0), r.Ball(1.99)
	ecs.NewReader[components.Contact](r.Store, "test")
	r.Run(r.StepBodies)
	var saved []bubbles.Touch
	r.Files.Saving(func() { saved = r.Bubbles.Root().Outline.Touching })
	require.Len(t, saved, 1)
	assert.ElementsMatch(t, []ecs.Entity{a, b}, []ecs.Entity{saved[0].A, saved[0].B})
	assert.Zero(t, r.Bubbles.Root().Outline)
}
