package character_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/character"
	"github.com/fulcrum/fulcrum/world"
)

// A person's middle is standing above level ground: half its height, and the skin.
const (
	skin     = 0.01
	standing = 0.9 + skin
	degree   = math.Pi / 180
)

type vec = geom.Vec3

func newWorld(t testing.TB, cfg world.Config) *world.World {
	w := sim.New(t, cfg)
	w.Add(character.System(w))
	return w
}

func flatWorld(t testing.TB) *world.World {
	w := newWorld(t, sim.Earth())
	sim.Floor(w)
	return w
}

// person spawns a person whose feet are at a place.
func person(w *world.World, x, y, z float64, more ...any) ecs.Entity {
	return w.Spawn(append([]any{character.Person(), sim.At(x, y+standing, z)}, more...)...)
}

func move(x, z float64) character.Controls { return character.Controls{Move: vec{X: x, Z: z}} }

func footing(h ecs.Host, e ecs.Entity) character.Footing {
	f, _ := ecs.Peek[character.Footing](h, e)
	return f
}

// staysGrounded fails the test in any later substep that ends with the character in the air.
func staysGrounded(t *testing.T, w *world.World, e ecs.Entity) {
	sim.EachSubstep(w, func(tick *schedule.Tick) {
		if !footing(w, e).Grounded() {
			t.Fatalf("in the air at %v after %.3f s", sim.Position(w, e), tick.Time)
		}
	})
}

// tilted spawns a slab whose top passes through the origin and rises toward +X.
func tilted(w *world.World, angle float64) {
	turn := geom.AxisAngle(vec{Z: 1}, angle)
	w.Spawn(sim.Box(50, 1, 50), components.Rotation(turn), components.Position(turn.Rotate(vec{Y: -1})))
}

// extruded spawns a mesh 20 m wide with the given outline in X and Y.
func extruded(t testing.TB, w *world.World, outline ...[2]float64) {
	var vertices []vec
	var triangles [][3]int
	for i, p := range outline {
		vertices = append(vertices, vec{X: p[0], Y: p[1], Z: -10}, vec{X: p[0], Y: p[1], Z: 10})
		k := 2 * i
		if i > 0 {
			triangles = append(triangles, [3]int{k - 2, k - 1, k}, [3]int{k, k - 1, k + 1})
		}
	}
	mesh, err := shape.NewMesh(vertices, triangles)
	require.NoError(t, err)
	w.Spawn(components.Collider{Shape: mesh})
}

// path records a character's position after each later substep.
func path(w *world.World, e ecs.Entity) *[]vec {
	var all []vec
	sim.EachSubstep(w, func(*schedule.Tick) { all = append(all, sim.Position(w, e)) })
	return &all
}

// wander returns how far a character goes in all in the next seconds.
func wander(t testing.TB, w *world.World, e ecs.Entity, seconds float64) (total float64) {
	for range int(seconds * 240) {
		was := sim.Position(w, e)
		require.NoError(t, w.Advance(1))
		total += sim.Position(w, e).Sub(was).Len()
	}
	return total
}
