package chunks_test

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

var aroundTheSun = space.Elements{Periapsis: sim.Pluto, Eccentricity: 0.1, Inclination: 0.3, Anomaly: 1}

// copiesIn returns the chunks that have a copy in a bubble, and those copies.
func copiesIn(w *world.World, bubble ecs.Entity) map[ecs.Entity]ecs.Entity {
	found := map[ecs.Entity]ecs.Entity{}
	ecs.NewQuery1[components.ChunkCopy](w).Each(func(e ecs.Entity, of *components.ChunkCopy) {
		if _, twice := found[of.Of]; twice && physics.BubbleOf(w, e) == bubble {
			panic("a chunk has two copies in one bubble")
		} else if physics.BubbleOf(w, e) == bubble {
			found[of.Of] = e
		}
	})
	return found
}

// farEarth returns a world with a spinning Earth at Pluto's distance, and a slab of ground on its equator.
func farEarth(t *testing.T) (w *world.World, centre space.Path, chunk ecs.Entity) {
	w, centre = sim.New(t, world.Config{}), space.Drift{Position: space.At(geom.Vec3{X: sim.Pluto, Y: 1e11}), Velocity: geom.Vec3{Z: 4700}}
	return w, centre, w.Spawn(components.Material{Friction: 0.9}, components.Chunk{
		Shape: sim.Grid(t, 44, 44, 4, 4), Planet: w.Spawn(sim.SpinningEarth(centre)),
		Position: space.At(geom.Vec3{X: sim.EarthRadius}), Rotation: sim.Equator(nil).Rotation,
	})
}

func TestCratesRestOnOneChunkFromSeveralBubbles(t *testing.T) {
	w, centre, chunk := farEarth(t)
	turning := w.Spawn(components.Bubble{Path: sim.Equator(centre), Reach: 100})
	start := sim.Equator(centre).At(0)
	// This one is thrown off along the tangent, so the ground drops and turns under it.
	straight := w.Spawn(components.Bubble{Path: space.Drift{Position: start.Position, Velocity: start.Velocity}, Reach: 100})
	crates := []ecs.Entity{
		w.Spawn(components.Body{}, sim.Box(0.5, 0.5, 0.5), sim.At(0, 0.5, 0), components.In{Bubble: turning}),
		w.Spawn(components.Body{}, sim.Box(0.5, 0.5, 0.5), sim.At(0.5, 0, 0), components.In{Bubble: straight}),
	}
	ecs.Set(w, turning, components.Bubble{Path: sim.Equator(centre), Reach: 100, Focus: w.Spawn(components.Body{}, components.Velocity{X: 5, Y: 24}, components.In{Bubble: turning}), MaxSpeed: 3, MaxDistance: 3})
	sim.Run(t, w, 5)

	ground := physics.Absolute(w, chunk)
	for i, bubble := range []ecs.Entity{turning, straight} {
		made := copiesIn(w, bubble)[chunk]
		assert.Less(t, physics.Absolute(w, made).Position.Sub(ground.Position).Len(), 1e-6)
		assert.Equal(t, 0.9, ecs.Get[components.Material](w, made).Friction)
		assert.Less(t, ground.Local(physics.Absolute(w, crates[i])).Position.Sub(space.At(geom.Vec3{Y: 0.5})).Len(), 2e-3)
	}
	assert.True(t, ecs.Has[components.Asleep](w, crates[0]))
	assert.Zero(t, testing.AllocsPerRun(20, func() { _ = w.Advance(1) }))

	w.Despawn(straight)
	assert.Empty(t, copiesIn(w, physics.Root(w)))
	ecs.Get[components.Chunk](w, chunk).Position = space.At(geom.Vec3{X: sim.EarthRadius - 1})
	sim.Run(t, w, 2)
	assert.InDelta(t, sim.EarthRadius-0.5, physics.Absolute(w, crates[0]).Position.Sub(centre.At(w.Time()).Position).Len(), 0.01)
	w.Despawn(chunk)
	require.NoError(t, w.Advance(1))
	assert.Empty(t, copiesIn(w, turning))
}

func TestEveryNearChunkHasACopyAndNoFarOne(t *testing.T) {
	const reach, radius = 20, 5 * 1.7320508075688772
	w, random := sim.New(t, world.Config{}), rand.New(rand.NewPCG(1, 2))
	far := space.At(geom.Vec3{X: 50000 * sim.LightYear})
	anywhere := func() geom.Vec3 {
		return geom.Vec3{X: 600 * (random.Float64() - 0.5), Z: 600 * (random.Float64() - 0.5)}
	}
	var chunks []ecs.Entity
	for range 500 {
		chunks = append(chunks, w.Spawn(components.Chunk{Shape: sim.Box(5, 5, 5).Shape, Position: far.Add(anywhere())}))
	}
	bubbles, seen := []ecs.Entity{physics.Root(w)}, 0
	for step := range 600 {
		if step%100 == 0 {
			centre := space.Drift{Position: far.Add(anywhere().Scale(0.3))}
			b := components.Bubble{Path: space.Oscillation{Center: centre, Amplitude: anywhere(), Period: 2}, Reach: reach}
			ecs.Set(w, bubbles[0], b)
			if step%200 == 100 {
				bubbles = append(bubbles, w.Spawn(b))
			}
		}
		time := w.Time()
		require.NoError(t, w.Advance(1))
		for _, bubble := range bubbles {
			origin, copies := ecs.Get[components.Bubble](w, bubble).Path.At(time).Position, copiesIn(w, bubble)
			for _, chunk := range chunks {
				state := physics.Absolute(w, chunk)
				made, has := copies[chunk]
				if gap := state.Position.Sub(origin).Len() - radius; gap < 2*reach-1e-3 && !has || gap > 2.5*reach+1e-3 && has {
					t.Fatalf("substep %d: a chunk is %v m away, and has a copy: %v", step, gap, has)
				}
				if has {
					seen++
					require.Less(t, physics.Absolute(w, made).Position.Sub(state.Position).Len(), 1e-6)
				}
			}
		}
	}
	assert.Greater(t, seen, 1000)
}

func TestVertexNearTheCameraIsDrawnTrueAtPluto(t *testing.T) {
	centre, err := aroundTheSun.Orbit(nil, 1.32712440018e20, 0)
	require.NoError(t, err)
	w, random := sim.New(t, world.Config{}), rand.New(rand.NewPCG(3, 4))
	direction := func() geom.Vec3 {
		return geom.Vec3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}.Unit()
	}
	chunk := w.Spawn(components.Chunk{
		Shape: shape.Sphere{Radius: 1}, Planet: w.Spawn(sim.SpinningEarth(centre)),
		Position: space.At(geom.Vec3{X: sim.EarthRadius}), Rotation: sim.Equator(nil).Rotation,
	})
	bubble := w.Spawn(components.Bubble{Path: sim.Equator(centre)})
	other := w.Spawn(components.Bubble{Path: space.Offset{Base: sim.Equator(centre), Motion: space.Drift{Position: space.At(geom.Vec3{X: 900})}}})
	// Each of these has its origin and axes at those of the camera's bubble.
	cast := []ecs.Entity{chunk, w.Spawn(sim.Ball(1), components.In{Bubble: bubble}), w.Spawn(sim.Ball(1), sim.At(-900, 0, 0), components.In{Bubble: other}), w.Spawn(components.Rails{Path: sim.Equator(centre)})}
	buffer := make([]mgl32.Mat4, 0, len(cast))
	for range 200 {
		require.NoError(t, w.Step(0.0137))
		v := direction().Scale(32)
		vertex := mgl32.Vec4{float32(v.X), float32(v.Y), float32(v.Z), 1}
		want := direction()
		eye := physics.Eye{Bubble: bubble, Pose: geom.Pose{Position: geom.Vec3{X: float64(vertex[0]), Y: float64(vertex[1]), Z: float64(vertex[2])}.Sub(want)}}
		buffer = physics.AppendMatrices(w, eye, buffer[:0], cast)
		for i, m := range buffer {
			require.Equal(t, m, physics.Matrix(w, eye, cast[i]))
			got := m.Mul4x1(vertex)
			require.Less(t, geom.Vec3{X: float64(got[0]), Y: float64(got[1]), Z: float64(got[2])}.Sub(want).Len(), 1e-5)
		}
	}
	assert.Zero(t, testing.AllocsPerRun(10, func() { physics.AppendMatrices(w, physics.Eye{}, buffer[:0], cast) }))
}
