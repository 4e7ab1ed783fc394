package benchmarks

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/benchmarks/internal/suite"
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

func fallingWorld(b *testing.B) *world.World { return sim.New(b, sim.Earth()) }

// restingBalls spawns a floor and, on it, rows of balls that do not touch each other.
func restingBalls(w *world.World, count int, in components.In) {
	sim.Floor(w, in)
	for i := range count {
		w.Spawn(components.Body{}, sim.Ball(0.5), sim.At(float64(2*(i%320)), 0.5, float64(2*(i/320))), in)
	}
}

// timeSteadyFrames times frames once the contacts have been found.
func timeSteadyFrames(b *testing.B, w *world.World) {
	require.NoError(b, w.Advance(16))
	b.ReportAllocs()
	for b.Loop() {
		if err := w.Step(suite.Frame); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkRebase sets a rebase of 100,000 bodies beside a frame of stepping them.
func BenchmarkRebase(b *testing.B) {
	const bodies = 100_000
	b.Run("frame", func(b *testing.B) {
		w := fallingWorld(b)
		restingBalls(w, bodies, components.In{})
		timeSteadyFrames(b, w)
	})
	b.Run("rebase", func(b *testing.B) {
		w := fallingWorld(b)
		restingBalls(w, bodies, components.In{})
		require.NoError(b, w.Advance(16))
		for _, name := range w.Systems() {
			require.NoError(b, w.SetEnabled(name, name == "rebase"))
		}
		focus, rebases, side := w.Spawn(components.Position{}), ecs.Watch[components.Rebased](w), 1.0
		ecs.Set(w, physics.Root(w), components.Bubble{Focus: focus, MaxDistance: 100})
		for b.Loop() {
			ecs.Get[components.Position](w, focus).X, side = 1000*side, -side
			require.NoError(b, w.Advance(1))
		}
		require.Len(b, slices.Collect(rebases.Read()), b.N)
	})
}

// BenchmarkBubbles sets a frame of 10,000 bodies in a thousand bubbles beside one of as many in one bubble.
// The two take turns of 30 frames, so that both meet the same machine and each has time to fill the caches.
func BenchmarkBubbles(b *testing.B) {
	const turn = 30
	var worlds [2]*world.World
	for k, bubbles := range [...]int{1, 1000} {
		w := fallingWorld(b)
		for i := range bubbles {
			path := space.Drift{Position: space.At(geom.Vec3{X: 1e6 * float64(i)})}
			restingBalls(w, 10_000/bubbles, components.In{Bubble: w.Spawn(components.Bubble{Path: path})})
		}
		require.NoError(b, w.Advance(16))
		worlds[k] = w
	}
	var spent [2]time.Duration
	for b.Loop() {
		for k, w := range worlds {
			began := time.Now()
			for range turn {
				require.NoError(b, w.Advance(4))
			}
			spent[k] += time.Since(began)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1e3*spent[0].Seconds()/float64(turn*b.N), "ms/one")
	b.ReportMetric(1e3*spent[1].Seconds()/float64(turn*b.N), "ms/thousand")
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "ratio")
}

// BenchmarkRails times a frame of 100 bodies on the Earth, with and without a million more in orbits round the Sun.
func BenchmarkRails(b *testing.B) {
	const sunGM, au = 1.32712440018e20, 1.495978707e11
	for _, count := range []int{0, 1_000_000} {
		b.Run(fmt.Sprint("rails=", count), func(b *testing.B) {
			w, random := fallingWorld(b), rand.New(rand.NewPCG(1, 2))
			ecs.Set(w, physics.Root(w), components.Bubble{Path: space.Drift{Position: space.At(geom.Vec3{X: au}), Velocity: geom.Vec3{Z: -29780}}, Reach: 1000})
			restingBalls(w, 100, components.In{})
			for _, e := range w.SpawnBatch(count, components.Rails{}, components.Body{}, sim.Ball(1)) {
				orbit, err := space.Elements{
					Periapsis: au * (0.8 + 2*random.Float64()), Eccentricity: 0.3 * random.Float64(), Anomaly: 2 * math.Pi * random.Float64(),
				}.Orbit(nil, sunGM, 0)
				if err != nil {
					b.Fatal(err)
				}
				ecs.Get[components.Rails](w, e).Path = orbit
			}
			timeSteadyFrames(b, w)
		})
	}
}
