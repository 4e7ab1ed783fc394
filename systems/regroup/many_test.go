package regroup_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

// eachScatter runs a test on places that fill a line, a plane and a cube, so that some are near others and some are not.
func eachScatter(t *testing.T, test func(t *testing.T, places []geom.Vec3)) {
	for name, size := range map[string]geom.Vec3{"line": {Z: -4000}, "plane": {X: 400, Y: 400}, "cube": {X: 220, Y: 220, Z: 220}} {
		t.Run(name, func(t *testing.T) {
			r, places := rand.New(rand.NewPCG(1, 1)), make([]geom.Vec3, 200)
			for i := range places {
				places[i] = geom.Vec3{X: r.Float64(), Y: r.Float64(), Z: r.Float64()}.Mul(size)
			}
			test(t, places)
		})
	}
}

// requireClusters checks that bodies share a bubble just if steps of less than a distance lead from one to the other, and have not moved.
func requireClusters(t *testing.T, w *world.World, bodies []ecs.Entity, origin space.Coord, places []geom.Vec3, distance float64) {
	label := make([]int, len(places))
	var flood func(i, with int)
	flood = func(i, with int) {
		label[i] = with
		for j := range places {
			if label[j] == 0 && places[i].Sub(places[j]).Len() < distance {
				flood(j, with)
			}
		}
	}
	bubbles := map[ecs.Entity]int{}
	for i, body := range bodies {
		bubble := physics.BubbleOf(w, body)
		if label[i] == 0 {
			require.NotContains(t, bubbles, bubble)
			flood(i, i+1)
			bubbles[bubble] = i + 1
		}
		require.Equal(t, label[i], bubbles[bubble])
		require.Less(t, physics.Absolute(w, body).Position.Sub(origin).Sub(places[i]).Len(), 1e-6)
	}
	require.Greater(t, len(bubbles), 3)
}

// ghost is the layers of a body that touches nothing, and so stays where it is.
func ghost() components.Layers { return components.Layers{Member: 1, Mask: 2} }

func TestManyBubblesMergeInOneSubstep(t *testing.T) {
	eachScatter(t, func(t *testing.T, places []geom.Vec3) {
		w, origin := sim.New(t, world.Config{}), space.At(geom.Vec3{X: 1000 * sim.LightYear})
		var bodies []ecs.Entity
		for _, p := range places {
			bodies = append(bodies, craft(w, automatic(space.Drift{Position: origin.Add(p)}), components.Body{}, ghost()))
		}
		require.NoError(t, w.Advance(1))
		requireClusters(t, w, bodies, origin, places, 20+2)
	})
}

func TestManyClustersSplitOffAtOnceWithTheirShots(t *testing.T) {
	eachScatter(t, func(t *testing.T, places []geom.Vec3) {
		w := sim.New(t, world.Config{})
		ecs.Set(w, physics.Root(w), automatic(nil))
		var bodies, shots []ecs.Entity
		for _, p := range places {
			bodies = append(bodies, w.Spawn(components.Body{}, sim.Ball(1), ghost(), components.Position(p)))
			shots = append(shots, w.Spawn(components.Projectile{Mass: 1}, ghost(), components.Position(p.Add(geom.Vec3{X: 5}))))
		}
		sim.Run(t, w, 0.11)
		requireClusters(t, w, bodies, space.Coord{}, places, 30+2)
		for i, shot := range shots {
			require.Equal(t, physics.BubbleOf(w, bodies[i]), physics.BubbleOf(w, shot))
		}
	})
}

func TestACraftBetweenTwoStationsJoinsOneAndBothStay(t *testing.T) {
	w := sim.New(t, world.Config{})
	at := func(x float64) components.Bubble { return automatic(space.Drift{Position: space.At(geom.Vec3{X: x})}) }
	ship, first, second := craft(w, at(15), components.Body{}), craft(w, at(0)), craft(w, at(30))
	homes := [...]ecs.Entity{physics.BubbleOf(w, first), physics.BubbleOf(w, second)}
	sim.Run(t, w, 0.5)
	require.Equal(t, homes, [...]ecs.Entity{physics.BubbleOf(w, first), physics.BubbleOf(w, second)})
	require.Equal(t, homes[0], physics.BubbleOf(w, ship))
}

// The engine keeps an index of joints from one transfer to the next, which a restore must not leave stale.
func TestATransferAfterARestoreTakesWhatIsJoined(t *testing.T) {
	w := sim.New(t, world.Config{})
	bubble, bystander := w.Spawn(components.Bubble{}), w.Spawn(components.Body{})
	for range 4 {
		w.Spawn(components.Joint{A: bystander})
	}
	a, b := w.Spawn(components.Body{}), w.Spawn(components.Body{})
	w.Spawn(components.Joint{A: a, B: b})
	snapshot := w.Snapshot(nil)
	require.NoError(t, physics.Transfer(w, bystander, bubble))
	w.Despawn(a)
	heir := w.Spawn(components.Body{})
	w.Spawn(components.Joint{A: heir})
	require.NoError(t, physics.Transfer(w, heir, bubble))

	require.NoError(t, w.Restore(snapshot))
	require.NoError(t, physics.Transfer(w, a, bubble))
	require.Equal(t, bubble, physics.BubbleOf(w, b))
}
