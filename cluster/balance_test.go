package cluster_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/cluster"
	"github.com/fulcrum/fulcrum/cluster/internal/scenes"
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// Work takes that long in each frame.
type Work struct{ Time time.Duration }

func TestBalanceGoesByCostAndComesToRest(t *testing.T) {
	t.Parallel()
	type stop struct {
		node string
		time float64
	}
	var mu sync.Mutex
	routes := map[cluster.ID][]stop{}
	// Twelve bubbles in forty look like the rest, but cost more than one node can keep up with.
	cfg := with(Game{Dir: t.TempDir(), Scene: "swarm", Size: 20, Balance: true, Speed: 2}.config(), func(w *world.World) {
		ecs.Register[Work](w, "test.Work")
		work, departures := ecs.NewQuery1[Work](w), ecs.Watch[cluster.Departed](w)
		w.Add(schedule.System{Name: "work", PostPhysics: func(t *schedule.Tick) {
			for d := range departures.Read() {
				mu.Lock()
				routes[d.ID] = append(routes[d.ID], stop{d.Node, t.Time})
				mu.Unlock()
			}
			work.Each(func(_ ecs.Entity, w *Work) { time.Sleep(w.Time) })
		}})
	})
	cfg.Seed = func(w *world.World) error {
		b := scenes.New(w, 0)
		for i := range 40 {
			in := components.In{Bubble: w.Spawn(components.Bubble{})}
			if e := b.Add(in, components.Body{Mass: 1}); i < 12 {
				ecs.Set(w, e, Work{time.Millisecond})
			}
		}
		return nil
	}
	nodes := []*cluster.Node{join(t, cfg, "a"), join(t, cfg, "b"), join(t, cfg, "c")}
	var since float64
	var handovers int
	await(t, "nothing has moved for four seconds", func() bool {
		total := 0
		for _, node := range nodes {
			total += node.Metrics().HandoversOut
		}
		if now := nodes[0].Metrics().Time; total != handovers || total == 0 {
			since, handovers = now, total
		}
		return nodes[0].Metrics().Time > since+4
	})
	for _, node := range nodes {
		do(t, node, func(w *world.World) {
			assert.InDelta(t, 4, ecs.Select(w, ecs.With[Work]()).Count(), 2, "the costly bubbles on %s", node.Metrics().Node)
		})
	}
	mu.Lock()
	defer mu.Unlock()
	for _, route := range routes {
		route = append([]stop{{node: "a"}}, route...)
		for i := 2; i < len(route); i++ {
			assert.False(t, route[i].node == route[i-2].node && route[i].time < route[i-1].time+29, "a bubble has gone back: %v", route)
		}
	}
}

func TestANewNodeTakesItsShareAndOneThatLeavesGivesAll(t *testing.T) {
	t.Parallel()
	cfg := Game{Dir: t.TempDir(), Scene: "fleet", Size: 30, Balance: true, Speed: 2}.config()
	a, b := join(t, cfg, "a"), join(t, cfg, "b")
	await(t, "b has a share", func() bool { return b.Metrics().Bubbles >= 10 })
	c := join(t, cfg, "c")
	await(t, "c has a share", func() bool { return c.Metrics().Bubbles >= 3 })
	require.NoError(t, a.Leave(limited(t))) // the NATS server goes with it
	await(t, "all are on the others", func() bool { return len(thingsOn(t, b, c)) == 30 })
	for _, thing := range thingsOn(t, b, c) {
		assert.Equal(t, thing.Step, thing.Clock)
	}
	assert.Zero(t, b.Metrics().Recoveries+c.Metrics().Recoveries)
}
