package benchmarks

import (
	"slices"
	"testing"

	"github.com/fulcrum/fulcrum/benchmarks/internal/suite"
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
)

func BenchmarkEach(b *testing.B) {
	const count, dt = 100_000, 1.0 / 240
	perEntity := func(b *testing.B) {
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/count, "ns/entity")
	}
	b.Run("query", func(b *testing.B) {
		s := ecs.NewStore()
		s.SpawnBatch(count, components.Position{}, components.Velocity{X: 1, Y: 2, Z: 3})
		q := ecs.NewQuery2[components.Position, components.Velocity](s)
		for b.Loop() {
			moveByQuery(q, dt)
		}
		perEntity(b)
	})
	b.Run("slices", func(b *testing.B) {
		positions, velocities := make([]components.Position, count), slices.Repeat([]components.Velocity{{X: 1, Y: 2, Z: 3}}, count)
		for b.Loop() {
			moveSlices(positions, velocities, dt)
		}
		perEntity(b)
	})
}

func moveByQuery(q *ecs.Query2[components.Position, components.Velocity], dt float64) {
	q.Each(func(_ ecs.Entity, p *components.Position, v *components.Velocity) {
		*p = components.Position(p.Vec().AddScaled(v.Vec(), dt))
	})
}

func moveSlices(positions []components.Position, velocities []components.Velocity, dt float64) {
	velocities = velocities[:len(positions)]
	for i := range positions {
		positions[i] = components.Position(positions[i].Vec().AddScaled(velocities[i].Vec(), dt))
	}
}

// BenchmarkTenBodies times one substep of a small world with one hook, as a server holds thousands of.
func BenchmarkTenBodies(b *testing.B) {
	for _, kind := range []string{"points", "boxes on a floor"} {
		b.Run(kind, func(b *testing.B) {
			w := sim.New(b, sim.Earth())
			for i := range 10 {
				if e := w.Spawn(components.Body{Mass: 1}, sim.At(float64(2*i), 0.5, 0)); kind != "points" {
					ecs.Set(w, e, sim.Box(0.5, 0.5, 0.5))
				}
			}
			sim.Floor(w)
			q := ecs.NewQuery2[components.Position, components.Force](w, ecs.Reads[components.Position]())
			w.Add(schedule.System{Name: "lift", Substep: func(*schedule.Tick) {
				q.Each(func(_ ecs.Entity, p *components.Position, f *components.Force) { f.Y += 5 * (1 - p.Y) })
			}})
			sim.Run(b, w, 1)
			b.ReportAllocs()
			for b.Loop() {
				if err := w.Step(suite.Frame); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(4*b.N), "ns/substep")
		})
	}
}
