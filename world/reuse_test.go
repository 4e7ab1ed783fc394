package world_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// A reused snapshot skips what has not changed, so it must learn of a write that is made in any way.
func TestReusedSnapshotHoldsWhatANewOneDoes(t *testing.T) {
	for seed := range uint64(2) {
		w, random := registered(t, world.Config{Gravity: geom.Vec3{Y: -sim.G}, Workers: 2}), ecs.Random{State: seed}
		spot := func(y float64) components.Position { return sim.At(random.Between(0, 12), y, random.Between(0, 12)) }
		newStatic := func() ecs.Entity { return w.Spawn(sim.Box(0.5, 0.5, 0.5), spot(0), points{}, components.Material{}) }
		newBody := func() ecs.Entity { return w.Spawn(components.Body{Mass: 1}, sim.Ball(0.2), spot(0.8)) }
		var statics []ecs.Entity
		for range 150 {
			statics = append(statics, newStatic())
		}
		for range 70 {
			newBody()
		}
		static := func() ecs.Entity { return statics[random.IntN(len(statics))] }
		var inHook func()
		w.Add(schedule.System{Name: "writer", Substep: func(*schedule.Tick) {
			if inHook != nil {
				inHook()
				inHook = nil
			}
		}})

		ring := [3]*world.Snapshot{w.Snapshot(nil), w.Snapshot(nil), registered(t, world.Config{}).Snapshot(nil)}
		check := func(what string) {
			reused, err := w.Snapshot(ring[random.IntN(len(ring))]).Bytes()
			require.NoError(t, err)
			fresh, err := w.Snapshot(nil).Bytes()
			require.NoError(t, err)
			require.True(t, bytes.Equal(fresh, reused), "seed %d: %s", seed, what)
		}
		snapshotAll := func() {
			for _, s := range ring {
				w.Snapshot(s)
			}
		}
		places, scores := ecs.Access[components.Position](w), ecs.Access[points](w)
		tables, loop := ecs.Select(w, ecs.With[points]()), ecs.NewQuery2[points, components.Position](w)
		nudge := func(_ ecs.Entity, n *points, p *components.Position) { n.N, p.Y = n.N+1, p.Y-0.001 }
		writes := []struct {
			what string
			do   func()
		}{
			{"Get", func() { places.Get(static()).X += 0.1 }},
			{"Set", func() { scores.Set(static(), points{random.IntN(99)}) }},
			{"SetComponent", func() { w.SetComponent(static(), sim.Box(0.4, 0.5, random.Between(0.1, 1))) }},
			{"SetAll", func() { ecs.SetAll(w, points{random.IntN(99)}, ecs.With[points]()) }},
			{"Peek", func() { scores.Peek(static()).N++ }},
			{"PeekColumn", func() { scores.PeekColumn(tables.Tables()[0])[0].N++ }},
			{"Column", func() { places.Column(tables.Tables()[0])[0].Z += 0.1 }},
			{"Each", func() { loop.Each(nudge) }},
			{"Parallel", func() { loop.Parallel(nudge) }},
			{"a hook", func() { inHook = func() { ecs.Get[components.Material](w, static()).Friction += 0.1 } }},
			{"pointers kept over snapshots", func() {
				p, n := places.Get(static()), scores.Peek(static())
				snapshotAll()
				p.Y, n.N = p.Y-0.01, n.N+1
			}},
			{"replacing", func() {
				i := random.IntN(len(statics))
				w.Despawn(statics[i])
				statics[i] = newStatic()
			}},
			{"a joint", func() { w.Spawn(components.Joint{A: newBody(), B: static()}, components.Rope{Length: 20}) }},
			{"a body", func() {
				e := static()
				ecs.Set(w, e, components.Body{Kinematic: true})
				require.NoError(t, w.Advance(1))
				ecs.Remove[components.Body](w, e)
			}},
			{"Restore", func() {
				s, before := w.Snapshot(ring[0]), saved(t, w)
				places.Get(static()).X++
				require.NoError(t, w.Advance(2))
				w.Snapshot(ring[1])
				require.NoError(t, w.Restore(s))
				require.True(t, bytes.Equal(before, saved(t, w)))
			}},
			{"Load", func() { require.NoError(t, w.Load(bytes.NewReader(saved(t, w)))) }},
			{"a rebase", func() {
				root := ecs.Select(w, ecs.With[components.Bubble]()).Tables()[0].Entities()[0]
				limits := ecs.Get[components.Bubble](w, root)
				limits.Focus, limits.MaxSpeed = w.Spawn(components.Body{}, components.Velocity{X: 50}), 10
				require.NoError(t, w.Advance(2))
				ecs.Get[components.Bubble](w, root).Focus = ecs.Entity{}
			}},
		}
		for i := range writes {
			write := writes[(i+int(seed)*random.IntN(len(writes)))%len(writes)]
			w.Despawn(w.Spawn()) // pointers expire
			require.NoError(t, w.Advance(2))
			snapshotAll()
			write.do()
			check(write.what)
			require.NoError(t, w.Advance(2))
			check(write.what + ", and a frame")
		}
	}
}
