package cluster_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/cluster"
	"github.com/fulcrum/fulcrum/cluster/internal/scenes"
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/world"
)

func TestAnEntityIsReachedByItsName(t *testing.T) {
	t.Parallel()
	cfg, id := Game{Dir: t.TempDir()}.config(), cluster.Named("flagship")
	spawn := func(w *world.World, tag int) error {
		return cluster.SetID(w, w.Spawn(scenes.Tag{N: tag}, components.In{Bubble: w.Spawn(components.Bubble{})}), id)
	}
	cfg.Seed = func(w *world.World) error { return spawn(w, 0) }
	a, b := join(t, cfg, "a"), join(t, cfg, "b")
	require.NoError(t, a.HandOver(limited(t), id, "b"))
	require.NoError(t, a.Client().Send(limited(t), id, Count{5}))
	await(t, "the event has come", func() bool { return len(thingsOn(t, b)[0].Got) == 1 })

	do(t, b, func(w *world.World) { assert.ErrorContains(t, cluster.SetID(w, w.Spawn(), id), "already") })
	do(t, a, func(w *world.World) { assert.NoError(t, spawn(w, 1)) })
	require.NoError(t, a.Leave(limited(t)))
	found := thingsOn(t, b)
	require.Len(t, found, 2, "a name that has been given twice loses no entity")
	assert.Equal(t, id, found[0].ID)
	assert.NotEqual(t, id, found[1].ID)
}

func TestANameIsTakenOnlyWhileItsNodeRuns(t *testing.T) {
	t.Parallel()
	cfg := Game{Dir: t.TempDir(), Name: "a", Scene: "swarm", Size: 1}.config()
	a := join(t, cfg, "a")
	_, err := cluster.Join(limited(t), cfg)
	assert.ErrorContains(t, err, `node "a": another node of that name is running`)
	require.NoError(t, a.Leave(limited(t)))
	assert.Len(t, thingsOn(t, join(t, cfg, "a")), 2)
}
