package world_test

import (
	"bytes"
	"flag"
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
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

var fixture = flag.String("fixture", "", "write the playground to this `file`, as the fixture of a new version of the format")

// cast is the resource that finds the playground's entities.
type cast struct {
	Bottom, Top, Slider, Sensor, Arm, Plank, Gun, Child, Ship, Crate, Gone ecs.Entity
	Shapes                                                                 []ecs.Entity
}

func emptyPlayground(t testing.TB) (*world.World, *ecs.Reader[points]) {
	w := registered(t, world.Config{Gravity: geom.Vec3{Y: -sim.G}, Seed: 11, Workers: 1})
	ecs.Register[cast](w, "cast")
	return w, ecs.NewReader[points](w, "logic")
}

// playground returns a world, two seconds old, that has some of every kind of state.
func playground(t testing.TB) *world.World {
	w, _ := emptyPlayground(t)
	body, cube := components.Body{Mass: 1}, sim.Box(0.5, 0.5, 0.5)
	hull, err := shape.NewHull([]geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}})
	require.NoError(t, err)
	compound, err := shape.NewCompound(shape.Part{Shape: hull}, shape.Part{Shape: shape.Sphere{Radius: 1}, Pose: geom.Pose{Position: geom.Vec3{X: 3}}})
	require.NoError(t, err)
	terrain, err := shape.NewHeightField([][]float64{{1, 1}, {1, 1}}, 2)
	require.NoError(t, err)

	sim.Floor(w)
	c := cast{
		Bottom: w.Spawn(body, cube, sim.At(0, 0.5, 0)), Top: w.Spawn(body, cube, sim.At(0, 1.5, 0)),
		Slider: w.Spawn(body, cube, sim.At(0, 0.5, 5), components.Velocity{X: 1}, components.Material{}),
		Sensor: w.Spawn(components.Collider{Shape: shape.Sphere{Radius: 3}, Sensor: true}, sim.At(2, 0, 5)),
		Arm:    w.Spawn(body, cube, sim.At(0, 9, -5), components.Spin{Z: 0.4}),
		Plank:  w.Spawn(sim.Box(2, 0.1, 0.5), sim.At(-9, 5, 0), components.Seesaw{Axis: geom.Vec3{Z: 1}, Speed: 0.2}),
		Gun:    w.Spawn(sim.At(0, 50, 20), components.Emitter{Interval: 0.7, Firing: true, Launch: geom.Vec3{Y: 30}}),
	}
	w.Spawn(components.Joint{A: c.Arm, AnchorB: geom.Vec3{Y: 9, Z: -5}}, components.Hinge{Axis: geom.Vec3{Z: 1}}, components.Limit{Min: -1, Max: 1})
	for i, s := range []shape.Shape{hull, compound, terrain, sim.Grid(t, 2, 2, 1, 1), shape.Capsule{Radius: 1}, shape.Cylinder{Radius: 1, HalfHeight: 1}} {
		c.Shapes = append(c.Shapes, w.Spawn(components.Collider{Shape: s}, sim.At(10*float64(i), 20, 40)))
	}
	// A fast ship takes its bubble along, so the ground and the crate on it move.
	bubble := w.Spawn(components.Bubble{Path: space.Drift{Position: space.At(geom.Vec3{X: 1e6})}})
	in := components.In{Bubble: bubble}
	c.Ship, c.Crate = w.Spawn(body, in, components.Velocity{X: 100}, components.GravityScale(0)), w.Spawn(cube, in, sim.At(0, -9, 0))
	limits := ecs.Get[components.Bubble](w, bubble)
	limits.Focus, limits.MaxSpeed = c.Ship, 10
	c.Child = w.Spawn(childOf{c.Top}, fullBackpack(ecs.SetResource(w, points{7})))

	require.NoError(t, w.Advance(480))
	require.NoError(t, w.Step(0.001))
	c.Gone = w.Spawn()
	w.Despawn(c.Gone)
	ecs.SetResource(w, c)
	w.Random().Uint64()
	ecs.Emit(w, points{1})
	ecs.EmitAt(w, 500, points{2})
	return w
}

// requirePlayground checks a loaded playground against mechanics, and steps it on.
func requirePlayground(t *testing.T, w *world.World, logic *ecs.Reader[points]) {
	c, contacts := ecs.Resource[cast](w), sim.Events[components.Contact](w)
	seed := ecs.Random{State: 11}
	seed.Uint64()
	assert.Equal(t, seed.Uint64(), w.Random().Uint64())
	assert.InDelta(t, 2, w.Time(), 1e-12)
	assert.InDelta(t, 0.001, ecs.Resource[schedule.Timeline](w).Carry, 1e-12)
	assert.Equal(t, fullBackpack(&points{7}), *ecs.Get[backpack](w, c.Child))
	assert.Equal(t, []points{{1}}, slices.Collect(logic.Read()))
	assert.Equal(t, c.Gone.Bits()+1<<32, w.Spawn().Bits(), "the free index, in its next generation")
	for i, height := range []float64{0.8, 0.8, 1, 0, math.Sqrt(0.98), 1} {
		hit, _ := physics.Raycast(w, physics.Ray{Origin: geom.Vec3{X: 10*float64(i) + 0.1, Y: 30, Z: 40.1}, Direction: geom.Vec3{Y: -1}, Length: 15})
		assert.Equal(t, c.Shapes[i], hit.Entity)
		assert.InDelta(t, 20+height, hit.Point.Y, 1e-6)
	}

	top := sim.Position(w, c.Top)
	require.NoError(t, w.Advance(1))
	assert.True(t, ecs.Has[components.Asleep](w, c.Top))
	require.NoError(t, w.Advance(239))
	assert.Empty(t, contacts(), "nothing has begun or ceased to touch")
	assert.Equal(t, top, sim.Position(w, c.Top))
	assert.InDelta(t, 3, sim.Position(w, c.Slider).X, 1e-3)
	assert.InDelta(t, 1, sim.Rotation(w, c.Arm).RotationVector().Z, 0.02, "the limit counts from the pose that it was made in")
	assert.InDelta(t, 0.6, sim.Rotation(w, c.Plank).RotationVector().Z, 1e-6, "the angle counts from the neutral pose")
	assert.InDelta(t, 300, physics.Absolute(w, c.Ship).Position.Sub(physics.Absolute(w, c.Crate).Position).X, 1e-6)
	assert.InDelta(t, 1e6, physics.Absolute(w, c.Crate).Position.Sub(space.Coord{}).X, 1e-6)
	assert.Equal(t, 5, ecs.Select(w, ecs.With[components.Projectile]()).Count())
	assert.Equal(t, []points{{2}}, slices.Collect(logic.Read()))

	// The sleepers still lean on each other.
	w.Despawn(c.Bottom)
	require.NoError(t, w.Advance(240))
	assert.InDelta(t, 0.5, sim.Position(w, c.Top).Y, 0.01)
	w.Despawn(c.Top)
	assert.False(t, w.Alive(c.Child))
}

// The file is never rewritten: players have ones like it.
func TestVersion1SaveOpens(t *testing.T) {
	if *fixture != "" {
		require.NoFileExists(t, *fixture)
		require.NoError(t, os.WriteFile(*fixture, saved(t, playground(t)), 0o644))
	}
	save, err := os.ReadFile("testdata/version1.save")
	require.NoError(t, err)
	w, logic := emptyPlayground(t)
	require.NoError(t, w.Load(bytes.NewReader(save)))
	requirePlayground(t, w, logic)
}

func TestSaveGoesOnToTheBit(t *testing.T) {
	original := playground(t)
	save := saved(t, original)
	w, _ := emptyPlayground(t)
	require.NoError(t, w.Load(bytes.NewReader(save)))
	assert.Equal(t, save, saved(t, w))
	for range 60 {
		require.Equal(t, original.Hash(), w.Hash())
		require.NoError(t, original.Step(0.017))
		require.NoError(t, w.Step(0.017))
	}
}

func TestSaveFromAnotherSolverIsRebuiltFromTheComponents(t *testing.T) {
	w, logic := emptyPlayground(t)
	require.NoError(t, w.Load(sim.SaveOfOtherRelease(playground(t))))
	require.Equal(t, 1, bridge.Of(w).Bubbles.Root().Scene.Bodies.Slots(), "only the ground")

	// Nothing is lost if it is rewound, or saved again, before its first substep.
	require.NoError(t, w.Restore(w.Snapshot(nil)))
	require.NoError(t, w.Load(sim.SaveOfOtherRelease(w)))
	require.NoError(t, w.Load(bytes.NewReader(saved(t, w))))
	requirePlayground(t, w, logic)
}

func TestRebuildEndsTheContactsOfWhatWasDespawnedJustBeforeTheSave(t *testing.T) {
	w := playground(t)
	c, contacts := *ecs.Resource[cast](w), sim.Events[components.Contact](w)
	w.Despawn(c.Bottom)
	require.NoError(t, w.Load(sim.SaveOfOtherRelease(w)))
	require.NoError(t, w.Advance(24))
	ended := contacts()
	require.Len(t, ended, 2)
	for _, e := range ended {
		assert.True(t, !e.Began && (e.A == c.Bottom || e.B == c.Bottom), "%+v", e)
	}
	assert.InDelta(t, -0.1*sim.G, sim.Velocity(w, c.Top).Y, 0.01)
}
