package benchmarks

import (
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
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
				if err := w.Step(Frame); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(4*b.N), "ns/substep")
		})
	}
}

// BenchmarkRays casts 10,000 rays, each between two random points of a level's bounds.
func BenchmarkRays(b *testing.B) {
	b.Run("hills", func(b *testing.B) {
		in, err := Case{Scene: "barrage", Count: 1}.Start(1)
		require.NoError(b, err)
		defer in.Close()
		var hills shape.Shape
		ecs.NewQuery1[components.Collider](in).Each(func(_ ecs.Entity, c *components.Collider) { hills = c.Shape })
		castRays(b, hills)
	})
	b.Run("dungeon", func(b *testing.B) {
		file, err := os.Open("../../shared/reference/meshes/dungeon.obj")
		if errors.Is(err, os.ErrNotExist) {
			b.Skip("the level is not beside the checkout")
		}
		require.NoError(b, err)
		defer file.Close()
		level, err := shape.ReadOBJ(file)
		require.NoError(b, err)
		castRays(b, level)
	})
}

func castRays(b *testing.B, level shape.Shape) {
	w := sim.New(b, world.Config{Workers: 1})
	w.Spawn(components.Collider{Shape: level})
	lo, hi := level.Bounds()
	random := rand.New(rand.NewPCG(1, 2))
	point := func() geom.Vec3 {
		return lo.Add(hi.Sub(lo).Mul(geom.Vec3{X: random.Float64(), Y: random.Float64(), Z: random.Float64()}))
	}
	rays := make([]physics.Ray, 10_000)
	for i := range rays {
		from := point()
		delta := point().Sub(from)
		rays[i] = physics.Ray{Origin: from, Direction: delta, Length: delta.Len()}
	}
	sim.Run(b, w, Frame)
	b.ReportAllocs()
	hits := 0
	for b.Loop() {
		for _, ray := range rays {
			if _, ok := physics.Raycast(w, ray); ok {
				hits++
			}
		}
	}
	b.ReportMetric(float64(hits)/float64(b.N), "hits")
}
