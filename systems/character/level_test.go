package character_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/systems/character"
	"github.com/fulcrum/fulcrum/world"
)

// level is a mesh's triangles in a plain grid, to check the engine by means of its own.
type level struct {
	all   [][3]vec
	cells map[[2]int][][3]vec // each holds all that come within a metre of it
}

func cell(p vec) [2]int { return [2]int{int(math.Floor(p.X)), int(math.Floor(p.Z))} }

func newLevel(mesh *shape.Mesh) *level {
	l := &level{all: slices.Collect(mesh.Triangles()), cells: map[[2]int][][3]vec{}}
	for _, v := range l.all {
		lo, hi := cell(v[0].Min(v[1]).Min(v[2])), cell(v[0].Max(v[1]).Max(v[2]))
		for x := lo[0] - 1; x <= hi[0]+1; x++ {
			for z := lo[1] - 1; z <= hi[1]+1; z++ {
				l.cells[[2]int{x, z}] = append(l.cells[[2]int{x, z}], v)
			}
		}
	}
	return l
}

// near appends the triangles whose boxes come within reach of a point.
func (l *level) near(to [][3]vec, p, reach vec) [][3]vec {
	lo, hi := p.Sub(reach), p.Add(reach)
	for _, v := range l.cells[cell(p)] {
		a, b, c := v[0], v[1], v[2]
		if max(a.Y, b.Y, c.Y) >= lo.Y && min(a.Y, b.Y, c.Y) <= hi.Y && max(a.X, b.X, c.X) >= lo.X && min(a.X, b.X, c.X) <= hi.X &&
			max(a.Z, b.Z, c.Z) >= lo.Z && min(a.Z, b.Z, c.Z) <= hi.Z {
			to = append(to, v)
		}
	}
	return to
}

// crosses reports whether a segment passes through a triangle, by the signs of volumes.
func crosses(p, q vec, v [3]vec) bool {
	n := v[1].Sub(v[0]).Cross(v[2].Sub(v[0]))
	if p.Sub(v[0]).Dot(n)*q.Sub(v[0]).Dot(n) >= 0 {
		return false
	}
	side := func(a, b vec) float64 { return a.Sub(p).Cross(b.Sub(p)).Dot(q.Sub(p)) }
	a, b, c := side(v[0], v[1]), side(v[1], v[2]), side(v[2], v[0])
	return min(a, b, c) >= 0 || max(a, b, c) <= 0
}

// distance returns how far a point is from a triangle.
func distance(p vec, v [3]vec) float64 {
	n, least, inside := v[1].Sub(v[0]).Cross(v[2].Sub(v[0])).Unit(), math.Inf(1), true
	for i, a := range v {
		edge, to := v[(i+1)%3].Sub(a), p.Sub(a)
		least = min(least, to.AddScaled(edge, -min(max(to.Dot(edge)/edge.LenSq(), 0), 1)).LenSq())
		inside = inside && edge.Cross(to).Dot(n) > 0
	}
	if inside {
		return math.Abs(p.Sub(v[0]).Dot(n))
	}
	return math.Sqrt(least)
}

// clearance returns how far the triangles are from points of a person's axis.
func clearance(near [][3]vec, middle vec) float64 {
	least := math.Inf(1)
	for _, v := range near {
		if crosses(middle.Add(vec{Y: -0.6}), middle.Add(vec{Y: 0.6}), v) {
			return 0
		}
		for _, y := range [...]float64{-0.6, -0.2, 0.2, 0.6} {
			least = min(least, distance(middle.Add(vec{Y: y}), v))
		}
	}
	return least
}

// start picks a place to stand over a large, level triangle.
func (l *level) start(random *rand.Rand) vec {
	for {
		v := l.all[random.IntN(len(l.all))]
		n := v[1].Sub(v[0]).Cross(v[2].Sub(v[0]))
		p := v[0].Add(v[1]).Add(v[2]).Scale(1.0 / 3).Add(vec{Y: 1})
		if n.Unit().Y > 0.95 && n.Len() > 2 && clearance(l.near(nil, p, vec{X: 1, Y: 2, Z: 1}), p) > 0.35 {
			return p
		}
	}
}

// tourist walks a person about a level, and checks each substep.
type tourist struct {
	*testing.T
	w     *world.World
	e     ecs.Entity
	level *level
	near  [][3]vec
	steps int
}

// walk holds an input for some substeps, and returns the way gone in each.
func (t *tourist) walk(in character.Controls, steps int) (moves []vec) {
	ecs.Set(t.w, t.e, in)
	for range steps {
		from := sim.Position(t.w, t.e)
		if err := t.w.Advance(1); err != nil {
			t.Fatal(err)
		}
		to := sim.Position(t.w, t.e)
		t.near = t.level.near(t.near[:0], to, vec{X: 0.4, Y: 1.2, Z: 0.4})
		if slices.ContainsFunc(t.near, func(v [3]vec) bool { return crosses(from, to, v) }) || clearance(t.near, to) < 0.3 {
			t.Fatalf("into a triangle between %v and %v", from, to)
		}
		moves, t.steps = append(moves, to.Sub(from)), t.steps+1
	}
	return moves
}

// escapes reports whether some direction leads a metre away.
func (t *tourist) escapes() bool {
	from := sim.Position(t.w, t.e)
	for i := range 16 {
		sin, cos := math.Sincos(float64(i) * 2.4)
		for range 4 {
			t.walk(move(4*cos, 4*sin), 60)
			if sim.Position(t.w, t.e).Sub(from).Len() > 1 {
				return true
			}
		}
	}
	return false
}

// reversals counts the moves, of over 10 µm, that go back on the one before.
func reversals(moves []vec) (n int) {
	for i, m := range moves[1:] {
		if m.Len() > 1e-5 && moves[i].Len() > 1e-5 && m.Unit().Dot(moves[i].Unit()) < -0.5 {
			n++
		}
	}
	return n
}

func TestTenMinutesOfRandomWalking(t *testing.T) {
	for _, name := range []string{"dungeon.obj", "nav_test.obj"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file, err := os.Open(filepath.Join("..", "..", "..", "shared", "reference", "meshes", name))
			if err != nil {
				t.Skip("the reference meshes are not beside the checkout")
			}
			defer file.Close()
			mesh, err := shape.ReadOBJ(file)
			require.NoError(t, err)
			for seed := range *seeds {
				t.Run("", func(t *testing.T) { tour(t, mesh, rand.New(rand.NewPCG(seed, 7))) })
			}
		})
	}
}

var seeds = flag.Uint64("walks", 1, "how many random walks to take in each level")

func tour(test *testing.T, mesh *shape.Mesh, random *rand.Rand) {
	t := &tourist{T: test, w: newWorld(test, world.Config{Gravity: vec{Y: -sim.G}, Workers: 1}), level: newLevel(mesh)}
	t.w.Spawn(components.Collider{Shape: mesh})
	t.e = t.w.Spawn(character.Person(), components.Position(t.level.start(random)))
	bottom, _ := mesh.Bounds()
	var legs, stops int
	var travelled float64
	for ; t.steps < 10*60*240; legs++ {
		// The levels have open edges, and more rooms than one walk would find.
		if sim.Position(t.w, t.e).Y < bottom.Y-1 || legs%20 == 19 {
			ecs.Set(t.w, t.e, components.Position(t.level.start(random)))
			ecs.Set(t.w, t.e, components.Velocity{})
		}
		sin, cos := math.Sincos(2 * math.Pi * random.Float64())
		speed := 1 + 7*random.Float64()
		in := character.Controls{Move: vec{X: speed * cos, Z: speed * sin}, Jump: random.IntN(5) == 0}
		var moves []vec
		for left := 240 + random.IntN(720); left > 0 && sim.Position(t.w, t.e).Y >= bottom.Y-1; left -= 60 {
			moves, in.Jump = append(moves, t.walk(in, 60)...), false
		}
		for i := 0; i+30 <= len(moves); i += 15 {
			// A head can bump and a foot can land, but only jitter turns back again and again.
			if reversals(moves[i:i+30]) >= 3 {
				t.Fatalf("jitter on the way to %.4f with %v: %.4f", sim.Position(t.w, t.e), in, moves[i:i+30])
			}
		}
		for _, m := range moves {
			travelled += m.Len()
		}
		if last := moves[len(moves)-1].Len(); last < 0.3*speed*sim.Dt {
			stops++
			require.True(t, last > 1e-5 || footing(t.w, t.e).Grounded(), "hanging at %v", sim.Position(t.w, t.e))
			require.True(t, t.escapes(), "stuck at %v", sim.Position(t.w, t.e))
		}
	}
	t.Logf("%.0f m in %d legs, %d of which were brought up short", travelled, legs, stops)
	assert.Greater(t, travelled, 1000.0)
	assert.Positive(t, stops)
}
