package growth

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

const reach = 100

// drifters spawns n crates, each in an automatic bubble of its own, and returns the bubbles.
func drifters(w *world.World, n int, place layout, spacing float64) (bubbles []ecs.Entity) {
	for i := range n {
		bubble := w.Spawn()
		crate := w.Spawn(components.Body{}, cube(), components.Velocity{X: 1}, components.In{Bubble: bubble})
		path := space.Drift{Position: space.At(place(i, n).Scale(spacing))}
		ecs.Set(w, bubble, components.Bubble{Path: path, Focus: crate, MaxDistance: 50, Reach: reach, Auto: true})
		bubbles = append(bubbles, bubble)
	}
	return bubbles
}

// automatic returns an empty world whose root is automatic.
func automatic(b *testing.B) *world.World {
	w := void(b)
	ecs.Set(w, physics.Root(w), components.Bubble{Reach: reach, Auto: true})
	return w
}

// BenchmarkAutoBubbles times tenths of a second, in which bubbles are looked at for every kind of change.
func BenchmarkAutoBubbles(b *testing.B) {
	for _, c := range []struct {
		name  string
		place layout
	}{{"along x", alongX}, {"along z", backAlongZ}, {"lattice", lattice}} {
		grow(b, "drift/"+c.name, 500, func(b *testing.B, n int) func() {
			w := void(b)
			drifters(w, n, c.place, 1000)
			run(b, w, 6)
			return frames(b, w, 6)
		})
		grow(b, "merge/"+c.name, 500, func(b *testing.B, n int) func() {
			w := void(b)
			drifters(w, n, c.place, 0.9*reach)
			return frames(b, w, 6)
		})
		grow(b, "split/"+c.name, 500, func(b *testing.B, n int) func() {
			w := automatic(b)
			for i := range n {
				w.Spawn(components.Body{}, cube(), components.Velocity{X: 1}, components.Position(c.place(i, n).Scale(1000)))
			}
			return frames(b, w, 7)
		})
		grow(b, "hold together/"+c.name, 1000, func(b *testing.B, n int) func() {
			w := automatic(b)
			for i := range n {
				w.Spawn(components.Body{}, cube(), components.Velocity{X: 1}, components.Position(c.place(i, n).Scale(reach/2)))
			}
			return frames(b, w, 6)
		})
	}
	grow(b, "split jointed pairs", 500, func(b *testing.B, n int) func() {
		w := automatic(b)
		for i := range n {
			at := lattice(i, n).Scale(1000)
			first := w.Spawn(components.Body{}, cube(), components.Position(at))
			second := w.Spawn(components.Body{}, cube(), components.Position(at.Add(geom.Vec3{X: 2})))
			w.Spawn(physics.JointAt(w, first, second, at))
		}
		return frames(b, w, 7)
	})
	grow(b, "two crowds side by side", 1000, func(b *testing.B, n int) func() {
		w := void(b)
		for k := range 2 {
			in := components.In{Bubble: w.Spawn(components.Bubble{Path: space.Drift{Position: space.At(geom.Vec3{Y: 1.2 * reach * float64(k)})}, Reach: reach, Auto: true})}
			for i := range n {
				w.Spawn(components.Body{}, sim.Ball(0.1), components.Position(square(i, n).Scale(3)), in)
			}
		}
		return frames(b, w, 6)
	})
	grow(b, "merge on one point", 100, func(b *testing.B, n int) func() {
		w := void(b)
		drifters(w, n, lattice, 0)
		ecs.NewQuery1[components.Collider](w).Each(func(_ ecs.Entity, c *components.Collider) { c.Sensor = true })
		return frames(b, w, 6)
	})
	grow(b, "empty", 500, func(b *testing.B, n int) func() {
		w := automatic(b)
		var all []ecs.Entity
		for i := range n {
			all = append(all, w.Spawn(components.Body{}, cube(), components.Position(lattice(i, n).Scale(1000))))
		}
		run(b, w, 7)
		return func() { despawn(w, all); run(b, w, 7) }
	})
}

// BenchmarkManyBubbles times what else may happen to all of many bubbles at once.
func BenchmarkManyBubbles(b *testing.B) {
	grow(b, "rebase", 500, func(b *testing.B, n int) func() {
		w := void(b)
		drifters(w, n, lattice, 1000)
		run(b, w, 1)
		return func() {
			ecs.NewQuery1[components.Position](w).Each(func(_ ecs.Entity, p *components.Position) { p.X += 60 })
			run(b, w, 1)
		}
	})
	grow(b, "despawn", 500, func(b *testing.B, n int) func() {
		w := void(b)
		bubbles := drifters(w, n, lattice, 1000)
		run(b, w, 1)
		return func() { despawn(w, bubbles); run(b, w, 1) }
	})
	grow(b, "transfer to each", 500, func(b *testing.B, n int) func() {
		w := void(b)
		all := crates(w, n)
		for i, e := range all {
			w.Spawn(components.Joint{A: e, AnchorB: onFloor(i, n).Vec()})
		}
		run(b, w, 1)
		return func() {
			for _, e := range all {
				require.NoError(b, physics.Transfer(w, e, w.Spawn(components.Bubble{})))
			}
			run(b, w, 1)
		}
	})
	grow(b, "as many on rails", 300, func(b *testing.B, n int) func() {
		w := void(b)
		drifters(w, n, lattice, 1000)
		for i := range n {
			w.Spawn(components.Body{}, cube(), components.Rails{Path: space.Drift{Position: space.At(lattice(i, n).Scale(1000).Add(geom.Vec3{Y: 500}))}})
		}
		return frames(b, w, 6)
	})
	grow(b, "a chunk each", 300, func(b *testing.B, n int) func() {
		w := void(b)
		drifters(w, n, lattice, 1000)
		for i := range n {
			w.Spawn(components.Chunk{Shape: shape.Sphere{Radius: 5}, Position: space.At(lattice(i, n).Scale(1000).Add(geom.Vec3{Y: 50}))})
		}
		return frames(b, w, 6)
	})
}
