package rigid_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

// The joints may be new, asleep, set aside or waiting for a body that is, and the world may have been restored.
func TestJointsAndLinksGoWithADespawnedBody(t *testing.T) {
	for seed := range uint64(40) {
		random, w := rand.New(rand.NewPCG(seed, 2)), sim.New(t, world.Config{Workers: 1})
		events, bodies := sim.Events[components.JointBroken](w), make([]ecs.Entity, 3+random.IntN(10))
		for i := range bodies {
			bodies[i] = w.Spawn([]any{sim.At(float64(2*i), 0, 0), components.Body{}, sim.Ball(0.5)}[:2+random.IntN(2)]...)
		}
		ends := map[ecs.Entity][2]ecs.Entity{}
		for i, a := range bodies[1:] {
			b := [...]ecs.Entity{bodies[random.IntN(i+1)], bodies[i], {}}[random.IntN(3)]
			joint := physics.JointAt(w, a, b, sim.Position(w, a))
			ends[w.Spawn([][]any{
				{joint}, {joint, components.Weld{}}, {components.SpringLink{A: a, B: b}}, {joint, components.Rope{Length: math.NaN()}},
			}[random.IntN(4)]...)] = [2]ecs.Entity{a, b}
		}
		ecs.Set(w, bodies[random.IntN(len(bodies))], components.Body{Mass: -1})
		_ = w.Step([]float64{1e-9, sim.Dt, 1}[seed%3]) // it reports the bad data

		for _, i := range random.Perm(len(bodies))[:2] {
			w.Despawn(bodies[i])
		}
		if seed%2 == 0 {
			require.NoError(t, w.Restore(w.Snapshot(nil)))
		}
		time := w.Time()
		require.NoError(t, w.Advance(2), "seed %d", seed)

		var want []components.JointBroken
		for joint, end := range ends {
			gone := components.JointBroken{Joint: joint, A: end[0], B: end[1], Time: time}
			if !w.Alive(gone.A) {
				gone.Despawned = gone.A
			} else if !w.Alive(gone.B) {
				gone.Despawned = gone.B
			}
			require.Equal(t, gone.Despawned.IsZero(), w.Alive(joint), "seed %d", seed)
			if !w.Alive(joint) {
				want = append(want, gone)
			}
		}
		require.ElementsMatch(t, want, events(), "seed %d", seed)
	}
}

func TestWhatGoesWithAJointTakesItsOwnJointsAlong(t *testing.T) {
	type bolted struct{ Joint ecs.Entity }
	w := sim.New(t, sim.Earth())
	ecs.Relate[bolted](w, ecs.DespawnSource)
	first := cube(w, 1, sim.At(0, 0, 0))
	for body, i := first, 1; i < 5; i++ {
		body = cube(w, 1, sim.At(float64(2*i), 0, 0), bolted{w.Spawn(physics.JointAt(w, body, ecs.Entity{}, sim.Position(w, body)))})
	}
	require.NoError(t, w.Advance(1))
	w.Despawn(first)
	require.NoError(t, w.Advance(1))
	require.Equal(t, 1, w.Len(), "the root bubble")
}

func TestABodyThatHoldsItsOwnJointLosesOnlyThat(t *testing.T) {
	w := sim.New(t, sim.Earth())
	hook, load := cube(w, 1, sim.At(0, 0, 0)), cube(w, 1, sim.At(0, -2, 0))
	ecs.Set(w, load, physics.JointAt(w, load, hook, sim.Position(w, hook)))
	require.NoError(t, w.Advance(1))
	w.Despawn(hook)
	require.NoError(t, w.Advance(1))
	require.True(t, w.Alive(load))
	require.False(t, ecs.Has[components.Joint](w, load))
}
