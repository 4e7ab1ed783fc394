package projectile_test

import (
	"math/rand/v2"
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
	"github.com/fulcrum/fulcrum/world"
)

type shotState struct {
	components.Projectile
	components.Position
	components.Velocity
}

// crossfire returns every state of every shot, and the impacts, of shots of all kinds among still and moving targets.
func crossfire(t *testing.T, gm float64) (states []shotState, impacts []components.Impact) {
	t.Helper()
	w := sim.New(t, world.Config{Gravity: geom.Vec3{X: 0.3, Y: -9.81, Z: 0.1}, Air: physics.Air{Wind: geom.Vec3{X: 3, Z: -2}}})
	pull := w.Spawn()
	if gm > 0 {
		ecs.Set(w, pull, components.Attractor{GM: gm})
	}
	w.Spawn(components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 10, Y: 1, Z: 10}}})
	w.Spawn(components.Body{Kinematic: true}, components.Collider{Shape: shape.Sphere{Radius: 5}}, sim.At(0, 12, 0), components.Velocity{X: 200})
	w.Spawn(components.Emitter{Interval: 0.003, Firing: true, Launch: geom.Vec3{Y: -300}, Shot: components.Projectile{Drag: components.G1, Ballistic: 90}}, sim.At(0, 40, 0))

	r := rand.New(rand.NewPCG(3, 4))
	around := func(reach float64) geom.Vec3 {
		return geom.Vec3{X: r.Float64() - 0.5, Y: r.Float64() - 0.5, Z: r.Float64() - 0.5}.Scale(2 * reach)
	}
	pick := func(of ...float64) float64 { return of[r.IntN(len(of))] }
	for range 1203 {
		shot := components.Projectile{
			Radius: pick(0, 0.01, 2), Lifetime: pick(0, 0.05, r.Float64()), Drag: components.DragModel(r.IntN(3)), Ballistic: pick(1e-15, 0.01, 3, 300),
		}
		if shot.Drag == components.NoDrag {
			shot.Ballistic = 0
		}
		e := w.Spawn(shot, components.Position(around(30)), components.Velocity(around(pick(0, 20, 300, 2000))))
		if r.IntN(3) == 0 {
			ecs.Set(w, e, components.GravityScale(pick(0, -1, 2.5)))
		}
	}

	hits := ecs.Watch[components.Impact](w)
	shots := ecs.NewQuery3[components.Projectile, components.Position, components.Velocity](w)
	for range 12 {
		require.NoError(t, w.Advance(5))
		shots.Each(func(_ ecs.Entity, s *components.Projectile, p *components.Position, v *components.Velocity) {
			states = append(states, shotState{*s, *p, *v})
		})
		impacts = slices.AppendSeq(impacts, hits.Read())
	}
	return states, impacts
}

// levelHits returns the impacts of long flights among statics of every shape, one of which is moved, on ground that moves.
func levelHits(t *testing.T, gm float64) (impacts []components.Impact) {
	t.Helper()
	w, r := sim.New(t, sim.Earth()), rand.New(rand.NewPCG(5, 6))
	pull := w.Spawn()
	if gm > 0 {
		ecs.Set(w, pull, components.Attractor{GM: gm})
	}
	around := func(reach float64) geom.Vec3 {
		return geom.Vec3{X: r.Float64() - 0.5, Y: r.Float64() - 0.5, Z: r.Float64() - 0.5}.Scale(2 * reach)
	}
	hull, err := shape.NewHull([]geom.Vec3{around(3), around(3), around(3), around(3), around(3), around(3)})
	require.NoError(t, err)
	pair, err := shape.NewCompound(shape.Part{Shape: hull}, shape.Part{Shape: shape.Sphere{Radius: 1}, Pose: geom.Pose{Position: geom.Vec3{X: 3}}})
	require.NoError(t, err)
	shapes := []shape.Shape{
		hull, pair, sim.Grid(t, 8, 8, 4, 4), shape.Sphere{Radius: 1}, shape.Box{Half: geom.Vec3{X: 3, Y: 0.01, Z: 2}},
		shape.Capsule{Radius: 0.5, HalfHeight: 3}, shape.Cylinder{Radius: 2, HalfHeight: 0.1},
	}
	var last ecs.Entity
	for i := range 70 {
		last = w.Spawn(components.Collider{Shape: shapes[i%len(shapes)]}, components.Position(around(15)), components.Rotation(geom.FromRotationVector(around(2))))
	}
	w.Spawn(components.Body{Kinematic: true}, sim.Ball(2), components.Velocity{X: 3})
	for i := range 2000 {
		w.Spawn(components.Projectile{Radius: 0.2 * float64(i%3)}, components.Position(around(15)), components.Velocity(around(20)))
	}
	hits := ecs.Watch[components.Impact](w)
	run := func(substeps int) {
		require.NoError(t, w.Advance(substeps))
		impacts = slices.AppendSeq(impacts, hits.Read())
	}
	run(40)
	before := w.Snapshot(nil)
	// Each history has one change of a static, so only the restore tells their levels apart.
	for _, height := range []float64{100, 0} {
		require.NoError(t, w.Restore(before))
		ecs.Set(w, last, components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 9, Y: 0.01, Z: 9}}})
		ecs.Set(w, last, sim.At(0, height, 0))
		run(30)
	}
	runner := w.Spawn(components.Body{}, sim.At(7, 0, 0), components.Velocity{Y: 30, Z: -10})
	ecs.Set(w, physics.Root(w), components.Bubble{Focus: runner, MaxSpeed: 20})
	run(100)
	require.NotZero(t, physics.GroundVelocity(w, ecs.Entity{}))
	return impacts
}

func TestCorridorsHideNoHit(t *testing.T) {
	impacts, impactsAlone := levelHits(t, 0), levelHits(t, 1e-200)
	assert.Greater(t, len(impacts), 500)
	require.Len(t, impacts, len(impactsAlone))
	for i := range impacts {
		require.Equal(t, impactsAlone[i], impacts[i])
	}
}

// An attractor has every shot flown and swept alone. This one is too weak to change a bit.
func TestShotsFlownTogetherGetTheBitsOfShotsFlownAlone(t *testing.T) {
	together, impacts := crossfire(t, 0)
	alone, impactsAlone := crossfire(t, 1e-200)
	assert.Greater(t, len(impacts), 60)
	require.Len(t, together, len(alone))
	for i := range alone {
		require.Equal(t, alone[i], together[i])
	}
	assert.Equal(t, impactsAlone, impacts)
}
