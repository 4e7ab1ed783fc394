package cluster_test

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/cluster"
	"github.com/fulcrum/fulcrum/cluster/internal/scenes"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// The tests in this file have their nodes in one process, with the embedded server.

func join(t testing.TB, cfg cluster.Config, name string) *cluster.Node {
	t.Helper()
	cfg.Name, cfg.Address = name, name+":7000"
	node, err := cluster.Join(limited(t), cfg)
	require.NoError(t, err)
	t.Cleanup(func() { _ = node.Leave(limited(t)) }) // a test that cares has called it already
	return node
}

func do(t testing.TB, node *cluster.Node, f func(w *world.World)) {
	t.Helper()
	require.NoError(t, node.Do(limited(t), f))
}

func thingsOn(t testing.TB, nodes ...*cluster.Node) (found []Thing) {
	t.Helper()
	for _, node := range nodes {
		do(t, node, func(w *world.World) { found = append(found, things(w, node.Metrics().Node)...) })
	}
	slices.SortFunc(found, func(a, b Thing) int { return a.Tag - b.Tag })
	return found
}

func awaitTime(t testing.TB, node *cluster.Node, seconds float64) {
	t.Helper()
	await(t, fmt.Sprint("it is ", seconds, " s"), func() bool { return node.Metrics().Time >= seconds })
}

// with returns a Config whose world has something more.
func with(cfg cluster.Config, more func(w *world.World)) cluster.Config {
	build := cfg.World
	cfg.World = func() (*world.World, error) {
		w, err := build()
		if err == nil {
			more(w)
		}
		return w, err
	}
	return cfg
}

func TestAPlayerFollowsTheirEntity(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var told []string
	cfg := with(Game{Dir: t.TempDir(), Scene: "freight", Size: 8}.config(), func(w *world.World) {
		arrivals, departures := ecs.NewReader[cluster.Arrived](w, "test"), ecs.NewReader[cluster.Departed](w, "test")
		w.Add(schedule.System{Name: "doors", PrePhysics: func(t *schedule.Tick) {
			mu.Lock()
			defer mu.Unlock()
			for a := range arrivals.Read() {
				if ecs.Has[scenes.Tag](t, a.Entity) {
					told = append(told, fmt.Sprint("arrived ", a.ID))
				}
			}
			for d := range departures.Read() {
				told = append(told, fmt.Sprint("departed ", d.ID, " for ", d.Address, " ", t.Alive(d.Entity)))
			}
		}})
	})
	player, err := cluster.Dial(limited(t), cfg)
	require.NoError(t, err)
	t.Cleanup(player.Close)
	assert.ErrorContains(t, player.Send(limited(t), cluster.Named("x"), Count{}), "no node has ever joined")
	a, b, c := join(t, cfg, "a"), join(t, cfg, "b"), join(t, cfg, "c")
	id := thingsOn(t, a)[0].ID

	var route []cluster.Location
	for at := range player.Follow(limited(t), id) {
		if route = append(route, at); at.Node == "a" {
			require.NoError(t, a.HandOver(limited(t), id, "b"))
			awaitTime(t, a, a.Metrics().Time+0.3)
			require.NoError(t, a.Leave(limited(t)))
		} else if at.Node == "b" {
			require.NoError(t, b.Leave(limited(t)))
		} else {
			break
		}
	}
	assert.Equal(t, []cluster.Location{{Node: "a", Address: "a:7000"}, {Node: "b", Address: "b:7000"}, {Node: "c", Address: "c:7000"}}, route)
	mu.Lock()
	assert.Subset(t, told, []string{"arrived " + id.String(), "departed " + id.String() + " for b:7000 false"})
	mu.Unlock()

	at, err := c.Client().Locate(limited(t), id)
	require.NoError(t, err)
	assert.Equal(t, "c", at.Node)
	nodes, err := player.Nodes(limited(t))
	require.NoError(t, err)
	require.Len(t, nodes, 1)
	assert.Equal(t, []int{1, 2, 1, 0}, []int{nodes[0].Bubbles, nodes[0].Entities, nodes[0].HandoversIn, nodes[0].HandoversOut})

	assert.ErrorContains(t, c.HandOver(limited(t), id, "a"), `no node that is running is named "a"`)
	do(t, c, func(w *world.World) {
		e, _ := cluster.Find(w, id)
		w.Despawn(e)
	})
	assert.ErrorContains(t, c.HandOver(limited(t), id, "c"), "does not hold")
	_, err = player.Locate(limited(t), id)
	assert.ErrorIs(t, err, cluster.ErrNotFound)
	assert.ErrorIs(t, a.Do(limited(t), func(*world.World) {}), cluster.ErrStopped)
	assert.ErrorIs(t, a.Client().Send(limited(t), id, Count{}), cluster.ErrStopped)
}

// Pen sends a Count to a pal in every frame.
type Pen struct {
	Pal  cluster.ID
	Sent int
}

func TestEventsBetweenEntitiesComeOnceAndInOrderWhileBothMove(t *testing.T) {
	t.Parallel()
	const letters = 150
	cfg := with(Game{Dir: t.TempDir(), Scene: "swarm", Size: 4}.config(), func(w *world.World) {
		ecs.Register[Pen](w, "test.Pen")
		pens := ecs.NewQuery1[Pen](w)
		w.Add(schedule.System{Name: "pens", Uses: ecs.Uses{pens}, PostPhysics: func(tick *schedule.Tick) {
			pens.Each(func(_ ecs.Entity, p *Pen) {
				if p.Sent < letters {
					assert.NoError(t, cluster.Send(tick, p.Pal, Count{p.Sent}))
					p.Sent++
				}
			})
		}})
	})
	nodes := []*cluster.Node{join(t, cfg, "0"), join(t, cfg, "1"), join(t, cfg, "2")}
	all := thingsOn(t, nodes...)
	do(t, nodes[0], func(w *world.World) {
		for i, thing := range all {
			e, _ := cluster.Find(w, thing.ID)
			ecs.Set(w, e, Pen{Pal: all[(i+3)%len(all)].ID})
		}
	})
	random, moves := ecs.Random{State: *first}, 0
	await(t, "all have come", func() bool {
		if nodes[random.IntN(3)].HandOver(limited(t), all[random.IntN(len(all))].ID, fmt.Sprint(random.IntN(3))) == nil {
			moves++
		}
		found := thingsOn(t, nodes...)
		if len(found) != len(all) || slices.ContainsFunc(found, func(thing Thing) bool { return len(thing.Got) < letters }) {
			return false
		}
		all = found
		return true
	})
	for _, thing := range all {
		assert.True(t, len(thing.Got) == letters && slices.IsSorted(thing.Got), "%v", thing.Got)
	}
	assert.Positive(t, moves)
}

func TestAFailedSeedLeavesNoWorld(t *testing.T) {
	t.Parallel()
	cfg, failure := Game{Dir: t.TempDir(), Scene: "freight", Size: 2 << 20, MaxBytes: 1 << 20}.config(), errors.New("no level")
	_, err := cluster.Join(limited(t), cfg)
	assert.ErrorIs(t, err, cluster.ErrFull)
	cfg.Seed = func(*world.World) error { return failure }
	_, err = cluster.Join(limited(t), cfg)
	assert.ErrorIs(t, err, failure)
	cfg = with(cfg, func(w *world.World) { ecs.Register[Count](w, "test.Score") })
	cfg.Seed = func(w *world.World) error { ecs.SetResource(w, Count{3}); return nil }
	_, err = cluster.Join(limited(t), cfg)
	assert.ErrorContains(t, err, `it changes the resource "test.Score"`)
	cfg.Seed = Game{Scene: "swarm", Size: 1}.seed
	assert.Len(t, thingsOn(t, join(t, cfg, "a")), 2)
}
