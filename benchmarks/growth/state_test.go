package growth

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/world"
)

// BenchmarkSnapshot times a reused snapshot of 1,000 awake bodies among n unchanged statics. It should hardly grow at all.
func BenchmarkSnapshot(b *testing.B) {
	grow(b, "among statics", 10_000, func(b *testing.B, n int) func() {
		w := earth(b)
		crates(w, 1000, components.NoSleep{})
		for i := range n {
			w.Spawn(cube(), components.Position(square(i, n).Scale(2).Add(geom.Vec3{Y: -9})))
		}
		var s *world.Snapshot
		for range 3 {
			s = w.Snapshot(s)
			run(b, w, 1)
		}
		return func() { w.Snapshot(s) }
	})
}

// BenchmarkInventories times copying and saving a game's own components, each with a map and a pointer into a slice.
func BenchmarkInventories(b *testing.B) {
	type inventory struct {
		Items  []int
		Held   *int
		Quests map[string]int
	}
	stocked := func(b *testing.B, n int) *world.World {
		w := void(b)
		ecs.Register[inventory](w, "inventory")
		for range n {
			items := make([]int, 4)
			w.Spawn(inventory{items, &items[1], map[string]int{"rats": 3}})
		}
		return w
	}
	grow(b, "snapshot and restore", 3000, func(b *testing.B, n int) func() {
		w := stocked(b, n)
		return func() { require.NoError(b, w.Restore(w.Snapshot(nil))) }
	})
	grow(b, "save and load", 3000, func(b *testing.B, n int) func() {
		w := stocked(b, n)
		return func() {
			var save bytes.Buffer
			require.NoError(b, w.Save(&save))
			require.NoError(b, w.Load(&save))
		}
	})
}
