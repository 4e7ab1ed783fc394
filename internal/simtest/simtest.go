// Package simtest holds what the tests of the simulation share: worlds that
// close themselves, common props, and the frame rates that "any rate" means.
package simtest

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// G is the gravity of [Earth], and Dt the substep of the default clock.
const (
	G  = 9.81
	Dt = 1.0 / 240
)

// Earth is a world with gravity in which nothing sleeps.
func Earth() world.Config { return world.Config{Gravity: geom.Vec3{Y: -G}, NoSleep: true} }

// New returns a world that is closed when the test ends.
func New(t testing.TB, cfg world.Config) *world.World {
	t.Helper()
	w, err := world.New(cfg)
	require.NoError(t, err)
	t.Cleanup(w.Close)
	return w
}

// Run steps a world on the default clock through that many seconds, in one frame.
func Run(t testing.TB, w *world.World, seconds float64) {
	t.Helper()
	require.NoError(t, w.Advance(int(float64(seconds/Dt)+0.5)))
}

// EachSubstep adds a system that calls f after every substep.
func EachSubstep(w *world.World, f func(*schedule.Tick)) {
	w.Add(schedule.System{Name: fmt.Sprint("watcher ", len(w.Systems())), PostSubstep: f})
}

// A Rate gives the length of each frame in turn.
type Rate struct {
	Name string
	Next func() float64
}

// Steady returns frames of equal length.
func Steady(fps float64) Rate {
	return Rate{fmt.Sprint(fps, " fps"), func() float64 { return 1 / fps }}
}

// Rates returns 15, 30, 60, 144 and 1,000 fps, and seeded frames of 1 to 100 ms.
func Rates() []Rate {
	random := rand.New(rand.NewPCG(1, 2))
	uneven := Rate{"uneven", func() float64 { return 0.001 + float64(0.099*random.Float64()) }}
	return []Rate{Steady(15), Steady(30), Steady(60), Steady(144), Steady(1000), uneven}
}

// RunUntil steps a world until it has simulated at least that many seconds in all.
func (r Rate) RunUntil(t testing.TB, w *world.World, seconds float64) {
	t.Helper()
	for w.Time() < seconds-1e-9 {
		if err := w.Step(r.Next()); err != nil {
			t.Fatal(err)
		}
	}
}

// Clocks returns one clock of each kind, by name.
func Clocks() map[string]schedule.Clock {
	return map[string]schedule.Clock{
		"default":   nil,
		"Fixed":     schedule.Fixed{Dt: 1.0 / 50},
		"SemiFixed": schedule.SemiFixed{MaxDt: 1.0 / 52, MaxSubsteps: 4},
		"Variable":  schedule.Variable{MaxDt: 0.1},
		"Locked":    schedule.Locked{Dt: 1.0 / 90, Count: 2},
	}
}

// At returns a Position.
func At(x, y, z float64) components.Position { return components.Position{X: x, Y: y, Z: z} }

// Ball returns the collider of a sphere.
func Ball(radius float64) components.Collider {
	return components.Collider{Shape: shape.Sphere{Radius: radius}}
}

// Box returns the collider of a box with the given half sides.
func Box(x, y, z float64) components.Collider {
	return components.Collider{Shape: shape.Box{Half: geom.Vec3{X: x, Y: y, Z: z}}}
}

// Floor spawns a static box 2 km wide whose top is at Y = 0.
func Floor(w *world.World, more ...any) ecs.Entity {
	return w.Spawn(append([]any{Box(1000, 1, 1000), At(0, -1, 0)}, more...)...)
}

// Grid returns a level mesh at Y = 0, centred on the origin, of two triangles to each of nx × nz cells.
func Grid(t testing.TB, width, depth float64, nx, nz int) *shape.Mesh {
	t.Helper()
	var vertices []geom.Vec3
	var triangles [][3]int
	for z := range nz + 1 {
		for x := range nx + 1 {
			vertices = append(vertices, geom.Vec3{X: width * (float64(float64(x)/float64(nx)) - 0.5), Z: depth * (float64(float64(z)/float64(nz)) - 0.5)})
			i := z*(nx+1) + x
			if x < nx && z < nz {
				triangles = append(triangles, [3]int{i, i + nx + 1, i + 1}, [3]int{i + 1, i + nx + 1, i + nx + 2})
			}
		}
	}
	mesh, err := shape.NewMesh(vertices, triangles)
	require.NoError(t, err)
	return mesh
}

func vector[T ~struct{ X, Y, Z float64 }](h ecs.Host, e ecs.Entity) geom.Vec3 {
	v, ok := ecs.Peek[T](h, e)
	if !ok {
		panic(fmt.Sprintf("entity %v has no %T", e, v))
	}
	return geom.Vec3(v)
}

// Position returns an entity's Position, without marking it as written. Velocity, Spin and Rotation are alike.
func Position(h ecs.Host, e ecs.Entity) geom.Vec3 { return vector[components.Position](h, e) }

// Velocity returns an entity's Velocity.
func Velocity(h ecs.Host, e ecs.Entity) geom.Vec3 { return vector[components.Velocity](h, e) }

// Spin returns an entity's Spin.
func Spin(h ecs.Host, e ecs.Entity) geom.Vec3 { return vector[components.Spin](h, e) }

// Rotation returns an entity's Rotation.
func Rotation(h ecs.Host, e ecs.Entity) geom.Quat {
	r, _ := ecs.Peek[components.Rotation](h, e)
	return r.Quat()
}
