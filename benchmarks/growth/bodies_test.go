package growth

import (
	"testing"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
)

// BenchmarkTeleport times the frame in which bodies change places at random.
func BenchmarkTeleport(b *testing.B) {
	shuffle := func(warm, every int, more ...any) setup {
		return func(b *testing.B, n int) func() {
			w := earth(b)
			all := crates(w, n, more...)
			run(b, w, warm)
			return func() {
				for i, to := range seeded().Perm(n / every) {
					ecs.Set(w, all[i*every], onFloor(to*every, n))
				}
				run(b, w, 1)
			}
		}
	}
	grow(b, "awake", 3000, shuffle(2, 1))
	grow(b, "a tenth", 3000, shuffle(2, 10))
	grow(b, "asleep", 3000, shuffle(40, 1))
	grow(b, "between queries", 3000, func(b *testing.B, n int) func() {
		w := earth(b)
		all := crates(w, n)
		run(b, w, 2)
		return func() {
			for range 2 {
				for i, to := range seeded().Perm(n) {
					ecs.Set(w, all[i], onFloor(to, n))
					physics.Raycast(w, physics.Ray{Origin: onFloor(i, n).Vec(), Direction: geom.Vec3{Y: -1}, Length: 1})
				}
				all = append(all[1:], all[0])
			}
		}
	})
	grow(b, "scattered by speed", 3000, func(b *testing.B, n int) func() {
		w, random := void(b), seeded()
		for i := range n {
			w.Spawn(components.Body{}, sim.Ball(0.1), components.Position(lattice(i, n).Scale(20)),
				components.Velocity{X: 200 * random.NormFloat64(), Y: 200 * random.NormFloat64(), Z: 200 * random.NormFloat64()})
		}
		return frames(b, w, 10)
	})
}

// BenchmarkBulk times changes to all the bodies of a world at once.
func BenchmarkBulk(b *testing.B) {
	grow(b, "spawn", 3000, func(b *testing.B, n int) func() {
		w := earth(b)
		return func() { crates(w, n); run(b, w, 1) }
	})
	grow(b, "despawn", 3000, func(b *testing.B, n int) func() {
		w := earth(b)
		all := crates(w, n)
		run(b, w, 2)
		return func() { despawn(w, all); run(b, w, 1) }
	})
	grow(b, "sleep", 2000, func(b *testing.B, n int) func() {
		w := earth(b)
		crates(w, n)
		run(b, w, 28)
		return frames(b, w, 8)
	})
	grow(b, "wake", 2000, func(b *testing.B, n int) func() {
		w := earth(b)
		crates(w, n)
		run(b, w, 40)
		return func() { physics.SetGravity(w, geom.Vec3{Y: -5}); run(b, w, 1) }
	})
	grow(b, "change material", 3000, func(b *testing.B, n int) func() {
		w := earth(b)
		all := crates(w, n)
		run(b, w, 2)
		return func() {
			for i, e := range all {
				ecs.Set(w, e, components.Material{Friction: float64(i) / float64(n)})
			}
			run(b, w, 1)
		}
	})
	grow(b, "bounce", 2000, func(b *testing.B, n int) func() {
		w := earth(b)
		sim.Events[components.Contact](w)
		crates(w, n, components.Material{Restitution: 0.8}, components.Velocity{Y: -5})
		return frames(b, w, 3)
	})
	grow(b, "spawn between queries", 1000, func(b *testing.B, n int) func() {
		w := earth(b)
		return func() {
			for i := range n {
				physics.Overlaps(w, physics.Region{Shape: cube().Shape, Pose: geom.Pose{Position: onFloor(i, n).Vec()}}, nil)
				w.Spawn(components.Body{}, cube(), onFloor(i, n))
			}
		}
	})
	grow(b, "bad data", 2000, func(b *testing.B, n int) func() {
		w := earth(b)
		all := crates(w, n)
		run(b, w, 2)
		return func() {
			for _, e := range all {
				ecs.Set(w, e, components.Body{Mass: -1})
			}
			if w.Step(1.0/60) == nil {
				b.Fatal("a negative mass was taken")
			}
		}
	})
}

// BenchmarkHub times one body that very many others touch.
func BenchmarkHub(b *testing.B) {
	deck := func(body components.Body, more ...any) setup {
		return func(b *testing.B, n int) func() {
			w, half := earth(b), float64(sideOf(n)+2)
			w.Spawn(body, sim.Box(half, 0.5, half), sim.At(0, 0.5, 0))
			for i := range n {
				w.Spawn(append([]any{components.Body{}, cube(), components.Position(onFloor(i, n).Vec().Add(geom.Vec3{Y: 1}))}, more...)...)
			}
			return frames(b, w, 5)
		}
	}
	grow(b, "kinematic deck", 1000, deck(components.Body{Kinematic: true}))
	grow(b, "dynamic deck", 500, deck(components.Body{}))
	grow(b, "hail on a deck", 500, deck(components.Body{}, components.Material{Restitution: 0.5}, components.Velocity{Y: -20}))
	grow(b, "carrier of sleepers", 1000, func(b *testing.B, n int) func() {
		w, half := earth(b), float64(sideOf(n)+2)
		deck := w.Spawn(components.Body{Kinematic: true}, sim.Box(half, 0.5, half), sim.At(0, -0.4, 0))
		crates(w, n)
		run(b, w, 45)
		return func() { w.Despawn(deck); run(b, w, 1) }
	})
	grow(b, "seesaw", 300, func(b *testing.B, n int) func() {
		w, half := earth(b), float64(sideOf(n)+2)
		w.Spawn(sim.Box(half, 0.5, half), sim.At(0, 10, 0), components.Seesaw{Axis: geom.Vec3{Z: 1}})
		for i := range n {
			w.Spawn(components.Body{}, cube(), components.Position(onFloor(i, n).Vec().Add(geom.Vec3{Y: 10.5})))
		}
		return frames(b, w, 5)
	})
	grow(b, "slab on posts", 1000, func(b *testing.B, n int) func() {
		w, half := earth(b), float64(sideOf(n)+2)
		for i := range n {
			w.Spawn(cube(), onFloor(i, n))
		}
		w.Spawn(components.Body{}, sim.Box(half, 0.5, half), sim.At(0, 1.55, 0), components.Velocity{Y: -5}, components.Material{Friction: 0.5, Restitution: 0.3})
		return frames(b, w, 5)
	})
}

// BenchmarkSensors times bodies coming into sensors.
func BenchmarkSensors(b *testing.B) {
	sensor := func(c components.Collider) components.Collider { c.Sensor = true; return c }
	grow(b, "many in one", 2000, func(b *testing.B, n int) func() {
		w := earth(b)
		sim.Events[components.Contact](w)
		w.Spawn(sensor(sim.Box(900, 5, 900)))
		crates(w, n)
		return frames(b, w, 3)
	})
	grow(b, "one in many", 2000, func(b *testing.B, n int) func() {
		w := earth(b)
		sim.Events[components.Contact](w)
		w.SpawnBatch(n, sensor(sim.Ball(5)))
		crates(w, 1)
		return frames(b, w, 3)
	})
	grow(b, "one each", 2000, func(b *testing.B, n int) func() {
		w := earth(b)
		sim.Events[components.Contact](w)
		for i := range n {
			w.Spawn(sensor(sim.Ball(0.8)), onFloor(i, n))
		}
		crates(w, n)
		return frames(b, w, 3)
	})
	grow(b, "moving on one point", 2000, func(b *testing.B, n int) func() {
		w := earth(b)
		w.SpawnBatch(n, sensor(sim.Ball(5)), components.Body{Kinematic: true}, components.Velocity{X: 1})
		return frames(b, w, 3)
	})
}

// BenchmarkOnePoint times the first frames of bodies that are spawned on one point.
func BenchmarkOnePoint(b *testing.B) {
	heap := func(parts ...any) setup {
		return func(b *testing.B, n int) func() {
			w := earth(b)
			w.SpawnBatch(n, append(parts, sim.At(0, 3, 0))...)
			return func() {
				for range 30 {
					_ = w.Step(1.0 / 60) // it reports the jam
				}
			}
		}
	}
	grow(b, "cubes", 100, heap(components.Body{}, cube()))
	grow(b, "more cubes", 500, heap(components.Body{}, cube()))
	grow(b, "balls", 500, heap(components.Body{}, sim.Ball(0.5)))
	grow(b, "bouncy balls", 500, heap(components.Body{}, sim.Ball(0.5), components.Material{Restitution: 0.8}))
	grow(b, "kinematic", 2000, heap(components.Body{Kinematic: true}, cube(), components.Velocity{X: 1}))
	grow(b, "static", 2000, heap(cube()))
	grow(b, "debris that meets only the floor", 1000, heap(components.Body{}, cube(), components.Layers{Member: 2, Mask: 1}))
}
