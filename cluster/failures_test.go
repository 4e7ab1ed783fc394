package cluster_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/cluster"
	"github.com/fulcrum/fulcrum/cluster/internal/scenes"
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

func TestNoNodeRunsAheadOfOneThatIsStuck(t *testing.T) {
	t.Parallel()
	cfg := Game{Dir: t.TempDir(), Scene: "swarm", Size: 2, Speed: math.Inf(1), Lease: time.Minute}.config()
	a, b := join(t, cfg, "a"), join(t, cfg, "b")
	awaitTime(t, b, 1)
	do(t, a, func(stuck *world.World) {
		time.Sleep(300 * time.Millisecond)
		assert.NoError(t, b.Do(context.Background(), func(w *world.World) { assert.InDelta(t, stuck.Time(), w.Time(), 0.4+1e-9) }))
	})
	awaitTime(t, b, b.Metrics().Time+1)
}

func TestANodeWhoseFrameNeverEndsLosesItsBubbles(t *testing.T) {
	t.Parallel()
	cfg := Game{Dir: t.TempDir(), Scene: "swarm", Size: 2, Lease: 300 * time.Millisecond}.config()
	a, b := join(t, cfg, "a"), join(t, cfg, "b")
	var id cluster.ID
	do(t, a, func(w *world.World) {
		id = things(w, "a")[0].ID
		assert.Eventually(t, func() bool { return b.Metrics().Bubbles > 0 }, patience, 20*time.Millisecond)
		assert.NoError(t, cluster.Send(w, id, Count{666}))
		w.Spawn(scenes.Tag{N: 666})
	})
	do(t, a, func(w *world.World) { assert.Empty(t, things(w, "a"), "it has joined again, with a new world") })
	require.NoError(t, b.Client().Send(limited(t), id, Count{1}))
	await(t, "the event has come", func() bool {
		return slices.ContainsFunc(thingsOn(t, a, b), func(x Thing) bool { return len(x.Got) > 0 })
	})
	found := thingsOn(t, a, b)
	require.Len(t, found, 4, "nothing that it did without its lease has lasted")
	assert.Equal(t, []int{1}, found[slices.IndexFunc(found, func(x Thing) bool { return x.ID == id })].Got)
}

func TestAnUpgradeNeedsTheClusterStopped(t *testing.T) {
	t.Parallel()
	old := Game{Dir: t.TempDir(), Scene: "swarm", Size: 2, Release: "1", Lease: 300 * time.Millisecond}
	next := old
	next.Release, next.HasExtra = "2", true
	try := func(g Game, upgrade bool) error {
		cfg := g.config()
		cfg.Upgrade = upgrade
		_, err := cluster.Join(limited(t), cfg)
		return err
	}
	a := join(t, old.config(), "a")
	before := thingsOn(t, a)
	assert.ErrorContains(t, try(next, true), `while node "a" is running`)
	_, err := cluster.Dial(limited(t), next.config())
	assert.ErrorIs(t, err, cluster.ErrRefused)
	_, err = cluster.Dial(limited(t), with(old.config(), func(w *world.World) { physics.SetGravity(w, geom.Vec3{Y: -1}) }))
	assert.ErrorContains(t, err, "the gravity is not the cluster's")
	require.NoError(t, a.Leave(limited(t)))
	assert.ErrorIs(t, try(next, false), cluster.ErrRefused)

	forgetful := old.config()
	forgetful.World, forgetful.Upgrade = scenes.World, true
	_, err = cluster.Join(limited(t), forgetful)
	assert.ErrorContains(t, err, "which is not registered")
	require.NoError(t, join(t, old.config(), "a").Leave(limited(t)), "an upgrade that fails changes nothing")

	cfg := next.config()
	cfg.Upgrade = true
	b := join(t, cfg, "b")
	assert.Equal(t, before[3].ID, thingsOn(t, b)[3].ID)
	assert.ErrorIs(t, try(old, false), cluster.ErrRefused)
}

func TestAnUnsavableWorldStopsTheNodeAndKeepsTheLastCheckpoint(t *testing.T) {
	t.Parallel()
	for want, spoil := range map[string]any{
		"cluster_test.Extra is not registered": Extra{},
		"is an Attractor or a Chunk":           components.Attractor{GM: 1},
	} {
		cfg := Game{Dir: t.TempDir(), Scene: "swarm", Size: 2, Checkpoint: 200 * time.Millisecond}.config()
		a := join(t, cfg, "a")
		do(t, a, func(w *world.World) { w.Spawn(spoil) })
		select {
		case <-a.Done():
		case <-limited(t).Done():
		}
		assert.ErrorContains(t, a.Leave(limited(t)), want)
		assert.Len(t, thingsOn(t, join(t, cfg, "b")), 4)
	}
}

func TestAPanicIsAnErrorAndTheBubblesGoOn(t *testing.T) {
	t.Parallel()
	cfg := with(Game{Dir: t.TempDir(), Scene: "swarm", Size: 2, Lease: time.Second}.config(), func(w *world.World) {
		bombs := ecs.Select(w, ecs.With[cluster.Local]())
		w.Add(schedule.System{Name: "bomb", When: func(*schedule.Tick) bool { return bombs.Count() > 0 }, Substep: func(*schedule.Tick) { panic("bang") }})
	})
	a, b := join(t, cfg, "a"), join(t, cfg, "b")
	err := a.Do(limited(t), func(w *world.World) { ecs.NewQuery1[Clock](w).Each(func(ecs.Entity, *Clock) { panic("oops") }) })
	assert.ErrorContains(t, err, "oops")
	awaitTime(t, a, a.Metrics().Time+0.2)
	do(t, a, func(w *world.World) { w.Spawn(cluster.Local{}) })
	select {
	case <-a.Done():
	case <-limited(t).Done():
	}
	_, isPanic := errors.AsType[*schedule.PanicError](a.Leave(limited(t)))
	assert.True(t, isPanic)
	assert.ErrorContains(t, a.Leave(limited(t)), "TestAPanicIsAnError", "the stack")
	await(t, "b has the bubbles", func() bool { return len(thingsOn(t, b)) == 4 })
}
