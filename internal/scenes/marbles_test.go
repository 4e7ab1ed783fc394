package scenes

import (
	"errors"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
)

func TestBenchmarkPitHoldsItsMarblesWhereThePeersHaveThem(t *testing.T) {
	in := build(t, named(t, "marbles"), Options{Count: 10000})
	var lo, hi geom.Vec3
	lo.Y = math.Inf(1)
	bodies(in).Each(func(_ ecs.Entity, p *components.Position) { lo, hi = lo.Min(p.Vec()), hi.Max(p.Vec()) })
	assert.InDelta(t, 0, lo.Sub(geom.Vec3{X: -7.2, Y: 0.5, Z: -7.2}).Len(), 1e-12)
	assert.InDelta(t, 0, hi.Sub(geom.Vec3{X: 7.3, Y: 9.5, Z: 7.3}).Len(), 1e-12)
	wall, ok := physics.Raycast(in, physics.Ray{Origin: geom.Vec3{Y: 0.1}, Direction: geom.Vec3{X: 1}, Length: 20})
	require.True(t, ok)
	assert.InDelta(t, 8, wall.Distance, 1e-9)
}

func TestWitnessSeesCrossingsAndNearness(t *testing.T) {
	w := newWitness(slices.Collect(sim.Grid(t, 8, 8, 8, 8).Triangles()))
	r := random{State: 1}
	for range 2000 {
		p, q := r.around(6), r.around(6)
		meets := p.Lerp(q, p.Y/(p.Y-q.Y)).Abs()
		require.Equal(t, p.Y*q.Y < 0 && max(meets.X, meets.Z) < 4, w.crosses(p, q), "%v to %v", p, q)
		distance := p.Abs().Sub(geom.Vec3{X: 4, Z: 4}).Max(geom.Vec3{}).Len()
		require.Equal(t, distance < 1.5, w.within(p, 1.5), "%v", p)
	}
	assert.True(t, w.crosses(geom.Vec3{X: 1, Y: 1, Z: 1}, geom.Vec3{X: 1, Y: -1, Z: 1}), "through a vertex")
}

func TestMarblesThatTheLevelDoesNotStopAreCounted(t *testing.T) {
	in := build(t, named(t, "marbles"), Options{Count: 20, Stage: sim.Grid(t, 20, 20, 2, 2)})
	in.DespawnAll(ecs.With[components.Collider](), ecs.Without[components.Body]())
	over := 0.0
	bodies(in).Each(func(_ ecs.Entity, p *components.Position) {
		if max(math.Abs(p.X), math.Abs(p.Z)) <= 10 {
			over++
		}
	})
	sim.Run(t, in.World, 3)
	outcome := in.Outcome()
	assert.Positive(t, over)
	assert.Equal(t, over, outcome[0].Value, outcome[0].Name)
	assert.Equal(t, 20.0, outcome[1].Value, outcome[1].Name)
}

func TestNoMarblePassesThroughTheDungeon(t *testing.T) {
	file, err := os.Open("../../../shared/reference/meshes/dungeon.obj")
	if errors.Is(err, os.ErrNotExist) {
		t.Skip("the level is not beside the checkout")
	}
	require.NoError(t, err)
	defer file.Close()
	stage, err := shape.ReadOBJ(file)
	require.NoError(t, err)

	in := build(t, named(t, "marbles"), Options{Count: 300, Stage: stage})
	bodies(in).Each(func(e ecs.Entity, p *components.Position) {
		near := physics.Vicinity{Point: p.Vec(), Radius: marbleRadius, Filter: physics.Filter{Ignore: e}}
		_, touching := physics.Closest(in, near)
		assert.False(t, touching, "a marble starts at %v", *p)
	})
	sim.Run(t, in.World, 3)
	assert.Zero(t, in.Outcome()[0].Value, "passed through")
}

func TestMeanOverlapIsOfTheMarblesThatTouch(t *testing.T) {
	// The first is 1 cm into the second and 3 cm into the fourth. No others touch.
	assert.InDelta(t, 0.02, meanOverlap([]geom.Vec3{{}, {Z: -0.49}, {X: 5, Z: -0.2}, {Y: 0.47}, {Z: 0.51}}), 1e-12)
	assert.Zero(t, meanOverlap([]geom.Vec3{{}, {X: 1}}))
}
