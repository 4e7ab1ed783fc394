package benchmarks

import (
	"bytes"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/world"
)

// substepsAFrame is a frame at 60 fps on the default clock.
const substepsAFrame = 4

// rollingLevel returns 1,000 awake balls and boxes that have landed on hills of 100,352 triangles.
func rollingLevel(b *testing.B) *world.World {
	const side, spacing = 225, 0.5
	heights := make([][]float64, side)
	for z := range heights {
		for x := range side {
			heights[z] = append(heights[z], geom.Sin(0.15*float64(x))*geom.Sin(0.11*float64(z)))
		}
	}
	hills, err := shape.NewHeightField(heights, spacing)
	require.NoError(b, err)
	cfg := sim.Earth()
	cfg.Workers = 1
	w := sim.New(b, cfg)
	w.Spawn(components.Collider{Shape: hills})
	for i := range 1000 {
		collider := sim.Ball(0.3)
		if i%2 == 1 {
			collider = sim.Box(0.3, 0.3, 0.3)
		}
		w.Spawn(components.Body{Mass: 1}, collider, sim.At(float64(2*(i%32)-32), 1.5, float64(2*(i/32)-32)))
	}
	sim.Run(b, w, 2)
	return w
}

func BenchmarkState(b *testing.B) {
	w := rollingLevel(b)
	start := w.Snapshot(nil)
	var ring [8]*world.Snapshot
	for i := range ring {
		ring[i] = w.Snapshot(nil)
	}
	var save bytes.Buffer
	require.NoError(b, w.Save(&save))
	run := func(name string, op func(b *testing.B)) {
		b.Run(name, func(b *testing.B) {
			require.NoError(b, w.Restore(start))
			op(b) // memory grows to what it needs
			b.ReportAllocs()
			for b.Loop() {
				op(b)
			}
		})
	}
	must := func(b *testing.B, err error) {
		if err != nil {
			b.Fatal(err)
		}
	}

	// The share of a frame is measured between the same frames, so that each finds the caches as a game leaves them.
	b.Run("share", func(b *testing.B) {
		var stepping, copying time.Duration
		for b.Loop() {
			began := time.Now()
			ring[0] = w.Snapshot(ring[0])
			must(b, w.Restore(start))
			copying += time.Since(began)
			must(b, w.Advance(substepsAFrame)) // which looks again at all that was restored
			began = time.Now()
			must(b, w.Advance(substepsAFrame))
			stepping += time.Since(began)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(stepping.Nanoseconds())/float64(b.N), "ns/frame")
		b.ReportMetric(float64(copying)/float64(stepping), "frames/snapshot+restore")
	})
	run("snapshot+restore", func(b *testing.B) {
		ring[0] = w.Snapshot(ring[0])
		must(b, w.Restore(ring[0]))
	})
	run("restore+frame", func(b *testing.B) {
		must(b, w.Restore(start))
		must(b, w.Advance(substepsAFrame))
	})
	run("rollback8", func(b *testing.B) {
		must(b, w.Restore(start))
		for i := range ring {
			ring[i] = w.Snapshot(ring[i])
			must(b, w.Advance(substepsAFrame))
		}
	})
	run("hash", func(*testing.B) { w.Hash() })
	run("save", func(b *testing.B) {
		save.Reset()
		must(b, w.Save(&save))
		b.ReportMetric(float64(save.Len()), "bytes")
	})
	run("load", func(b *testing.B) { must(b, w.Load(bytes.NewReader(save.Bytes()))) })
}

// BenchmarkSnapshotAmongStatics times a reused snapshot of 1,000 awake bodies after each frame. The baseline is statics=0.
func BenchmarkSnapshotAmongStatics(b *testing.B) {
	cases := []struct {
		name    string
		statics int
		change  func(w *world.World, static ecs.Entity)
	}{
		{"statics=0", 0, nil},
		{"statics=10000", 10_000, nil},
		{"statics=100000", 100_000, nil},
		{"statics=100000,spawning", 100_000, func(w *world.World, _ ecs.Entity) { w.Despawn(w.Spawn(sim.At(0, 0, 0))) }},
		{"statics=100000,moving-one", 100_000, func(w *world.World, static ecs.Entity) { ecs.Get[components.Position](w, static).Y -= 1e-3 }},
	}
	for _, c := range cases {
		b.Run(c.name, func(b *testing.B) {
			w := sim.New(b, world.Config{Gravity: geom.Vec3{Y: -sim.G}, NoSleep: true, Workers: 1})
			static := sim.Floor(w)
			for i := range c.statics {
				static = w.Spawn(sim.Box(0.4, 0.4, 0.4), sim.At(float64(i%320-160), -5, float64(i/320-160)))
			}
			for i := range 1000 {
				w.Spawn(components.Body{Mass: 1}, sim.Ball(0.3), sim.At(float64(i%32), 0.3, float64(i/32)))
			}
			sim.Run(b, w, 0.1)
			s := w.Snapshot(nil)
			var copying time.Duration
			for b.Loop() {
				if c.change != nil {
					c.change(w, static)
				}
				require.NoError(b, w.Advance(substepsAFrame))
				began := time.Now()
				w.Snapshot(s)
				copying += time.Since(began)
			}
			b.ReportMetric(float64(copying.Nanoseconds())/float64(b.N), "ns/op")
		})
	}
}

// BenchmarkLongList keeps a game's linked list in each way.
func BenchmarkLongList(b *testing.B) {
	type node struct {
		N    int
		Next *node
	}
	for _, length := range []int{200_000, 2_000_000} {
		w, head := sim.New(b, world.Config{}), node{}
		ecs.Register[node](w, "node")
		for i := range length {
			head = node{i, new(head)}
		}
		w.Spawn(head)
		run := func(name string, op func() error) {
			b.Run(fmt.Sprintf("%s/%d", name, length), func(b *testing.B) {
				for b.Loop() {
					require.NoError(b, op())
				}
			})
		}
		run("snapshot+restore", func() error { return w.Restore(w.Snapshot(nil)) })
		run("snapshots+diff", func() error {
			if difference, found := world.Diff(w.Snapshot(nil), w.Snapshot(nil)); found {
				return errors.New(difference.String())
			}
			return nil
		})
		run("hash", func() error {
			w.Hash()
			return nil
		})
		run("save+load", func() error {
			var save bytes.Buffer
			return errors.Join(w.Save(&save), w.Load(&save))
		})
	}
}
