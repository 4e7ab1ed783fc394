package physics_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// ballsInARow spawns them 3 m apart along X.
func ballsInARow(w *world.World, n int) (balls []ecs.Entity) {
	for i := range n {
		balls = append(balls, w.Spawn(sim.Ball(0.5), sim.At(float64(3*i), 0, 0)))
	}
	return balls
}

func rayDownAt(h ecs.Host, x, z float64) ecs.Entity {
	hit, _ := physics.Raycast(h, physics.Ray{Origin: geom.Vec3{X: x, Y: 5, Z: z}, Direction: geom.Vec3{Y: -1}, Length: 10})
	return hit.Entity
}

func TestARaySeesAWriteThroughAnyOfManyPointers(t *testing.T) {
	type pointers = map[ecs.Entity]*components.Position
	for name, take := range map[string]func(*world.World, []ecs.Entity, pointers){
		"Get": func(w *world.World, balls []ecs.Entity, to pointers) {
			for _, e := range balls {
				to[e] = ecs.Get[components.Position](w, e)
			}
		},
		"Each": func(w *world.World, _ []ecs.Entity, to pointers) {
			ecs.NewQuery1[components.Position](w).Each(func(e ecs.Entity, p *components.Position) { to[e] = p })
		},
		"Column": func(w *world.World, _ []ecs.Entity, to pointers) {
			for _, table := range ecs.Select(w, ecs.With[components.Position]()).Tables() {
				for i, e := range table.Entities() {
					to[e] = &ecs.Access[components.Position](w).Column(table)[i]
				}
			}
		},
	} {
		for _, n := range []int{17, 64, 65, 500} {
			w, random := sim.New(t, world.Config{Workers: 1}), rand.New(rand.NewPCG(uint64(n), 3))
			balls := ballsInARow(w, n)
			play := func() {
				lent := pointers{}
				take(w, balls, lent)
				for range 50 {
					e := balls[random.IntN(n)]
					p := lent[e]
					require.Equal(t, e, rayDownAt(w, p.X, p.Z), name)
					p.Z += 2
					require.Equal(t, e, rayDownAt(w, p.X, p.Z), name)
					require.Zero(t, rayDownAt(w, p.X, p.Z-2), name)
				}
				lent[balls[0]].Z += 2 // for the next hook's rays
			}
			play()
			sim.Hook(w, schedule.Substep, func(*schedule.Tick) { play() })
			sim.Hook(w, schedule.Physics, func(*schedule.Tick) {
				require.Equal(t, balls[0], rayDownAt(w, 0, sim.Position(w, balls[0]).Z), name)
			})
			require.NoError(t, w.Advance(2))
		}
	}
}

func TestARayInsideALoopSeesWhatTheLoopHasMoved(t *testing.T) {
	w := sim.New(t, world.Config{})
	ballsInARow(w, 100)
	ecs.NewQuery1[components.Position](w).Each(func(e ecs.Entity, p *components.Position) {
		p.Z = 9
		require.Equal(t, e, rayDownAt(w, p.X, 9))
	})
}

func TestALateWriteIsSeenThoughADespawnHasMovedItsRow(t *testing.T) {
	w := sim.New(t, world.Config{})
	balls := ballsInARow(w, 200)
	last := ecs.Get[components.Position](w, balls[199])
	require.Equal(t, balls[199], rayDownAt(w, last.X, 0))
	last.Z = 9
	w.Despawn(balls[0])
	require.Equal(t, balls[199], rayDownAt(w, 3*199, 9))
}

// BenchmarkRayAmongLoans casts a ray while a hook holds a pointer to the Position of every collider.
func BenchmarkRayAmongLoans(b *testing.B) {
	for _, n := range []int{16, 1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			w := sim.New(b, world.Config{})
			balls := ballsInARow(w, n)
			require.NoError(b, w.Advance(1))
			for _, e := range balls {
				ecs.Get[components.Position](w, e)
			}
			for b.Loop() {
				rayDownAt(w, 0, 0)
			}
		})
	}
}
