package world_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/chunks"
	"github.com/fulcrum/fulcrum/systems/friction"
	"github.com/fulcrum/fulcrum/systems/motion"
	"github.com/fulcrum/fulcrum/systems/projectile"
	"github.com/fulcrum/fulcrum/systems/rails"
	"github.com/fulcrum/fulcrum/systems/rebase"
	"github.com/fulcrum/fulcrum/systems/regroup"
	"github.com/fulcrum/fulcrum/systems/rigid"
	"github.com/fulcrum/fulcrum/systems/seesaw"
	"github.com/fulcrum/fulcrum/systems/spring"
	"github.com/fulcrum/fulcrum/world"
)

// reordered returns a world in which a built-in system runs after another.
func reordered(t *testing.T, system func(ecs.Host) schedule.System, after string) (w *world.World, name string) {
	w = sim.New(t, world.Config{})
	moved := system(w)
	moved.After = []string{after}
	require.NoError(t, w.Replace(moved))
	return w, moved.Name
}

func TestABuiltInSystemThatRunsTooLateIsAnError(t *testing.T) {
	for _, test := range []struct {
		system func(ecs.Host) schedule.System
		after  string
		others []string // switched off, since they too would come before it
	}{
		{chunks.System, rigid.Name, nil},
		{spring.System, motion.Name, nil},
		{spring.System, rigid.Name, []string{motion.Name}},
		{friction.System, motion.Name, nil},
		{friction.System, rigid.Name, []string{motion.Name}},
		{seesaw.System, rigid.Name, nil},
		{motion.System, rigid.Name, nil},
		{rigid.System, projectile.EmitterName, nil},
		{rigid.System, projectile.Name, []string{projectile.EmitterName}},
		{projectile.EmitterSystem, projectile.Name, nil},
		{projectile.System, rebase.Name, nil},
		{projectile.System, regroup.Name, []string{rebase.Name}},
		{projectile.System, rails.Name, []string{rebase.Name, regroup.Name}},
	} {
		w, name := reordered(t, test.system, test.after)
		for _, other := range test.others {
			require.NoError(t, w.SetEnabled(other, false))
		}
		for range 2 {
			err := w.Advance(4)
			assert.ErrorContains(t, err, fmt.Sprintf("system %q runs after %q", name, test.after))
			assert.ErrorContains(t, err, fmt.Sprintf("order it Before %q", test.after))
		}
		require.NoError(t, w.SetEnabled(name, false))
		assert.NoError(t, w.Advance(4))
	}
}

func TestAnOrderThatLosesNothingIsAllowed(t *testing.T) {
	w, _ := reordered(t, spring.System, seesaw.Name)
	bob := w.Spawn(components.Body{}, sim.At(1, 0, 0), components.Spring{Stiffness: 4})
	sim.Run(t, w, 1)
	assert.InDelta(t, -0.41615, sim.Position(w, bob).X, 1e-4) // cos 2

	w, _ = reordered(t, seesaw.System, motion.Name)
	assert.NoError(t, w.Advance(4))
}
