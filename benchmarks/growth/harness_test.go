package growth

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/world"
)

// A setup prepares a job of size n. Only the job is timed.
type setup func(b *testing.B, n int) (job func())

// grow times a job at a size and at ten times that.
func grow(b *testing.B, name string, size int, prepare setup) {
	for _, n := range [...]int{size, 10 * size} {
		b.Run(fmt.Sprint(name, "/n=", n), func(b *testing.B) {
			for range b.N {
				b.StopTimer()
				job := prepare(b, n)
				runtime.GC()
				b.StartTimer()
				job()
			}
		})
	}
}

// earth returns a world with gravity and a floor, and void one with neither. Each has one worker.
func earth(b *testing.B) *world.World {
	w := sim.New(b, world.Config{Gravity: geom.Vec3{Y: -sim.G}, Workers: 1})
	sim.Floor(w)
	return w
}

func void(b *testing.B) *world.World { return sim.New(b, world.Config{Workers: 1}) }

// run steps a world through frames of 1/60 s.
func run(b *testing.B, w *world.World, frames int) {
	for range frames {
		require.NoError(b, w.Step(1.0/60))
	}
}

// frames returns the job of running a world.
func frames(b *testing.B, w *world.World, count int) func() { return func() { run(b, w, count) } }

// A layout places the ith of n things, a unit from its neighbours.
type layout func(i, n int) geom.Vec3

func alongX(i, _ int) geom.Vec3 { return geom.Vec3{X: float64(i)} }

func backAlongZ(i, _ int) geom.Vec3 { return geom.Vec3{Z: -float64(i)} }

// square is level, and centred on the origin.
func square(i, n int) geom.Vec3 {
	side := sideOf(n)
	return geom.Vec3{X: float64(i%side - side/2), Z: float64(i/side - side/2)}
}

func sideOf(n int) int { return int(math.Ceil(math.Sqrt(float64(n)))) }

func lattice(i, n int) geom.Vec3 {
	side := int(math.Ceil(math.Cbrt(float64(n))))
	return geom.Vec3{X: float64(i % side), Y: float64(i / side % side), Z: float64(i / side / side)}
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func cube() components.Collider { return sim.Box(0.5, 0.5, 0.5) }

// onFloor is the place of the ith of n cubes that stand 2 m apart.
func onFloor(i, n int) components.Position {
	return components.Position(square(i, n).Scale(2).Add(geom.Vec3{Y: 0.5}))
}

// crates spawns n cubes on the floor.
func crates(w *world.World, n int, more ...any) []ecs.Entity {
	all := make([]ecs.Entity, n)
	for i := range all {
		all[i] = w.Spawn(append([]any{components.Body{}, cube(), onFloor(i, n)}, more...)...)
	}
	return all
}

func despawn(w *world.World, all []ecs.Entity) {
	for _, e := range all {
		w.Despawn(e)
	}
}
