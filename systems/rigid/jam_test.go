package rigid_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
)

func TestAHundredBodiesOnOnePointAllMeet(t *testing.T) {
	w := sim.New(t, sim.Earth())
	contacts := sim.Events[components.Contact](w)
	w.SpawnBatch(100, components.Body{}, sim.Ball(0.5))
	require.NoError(t, w.Advance(1))
	require.Len(t, contacts(), 100*99/2)
}

func TestThousandsOfBodiesOnOnePointAreReportedAndMeetAFewEach(t *testing.T) {
	const count = 2000
	w := sim.New(t, sim.Earth())
	contacts := sim.Events[components.Contact](w)
	floor := sim.Floor(w)
	balls := w.SpawnBatch(count, components.Body{}, sim.Ball(0.5), sim.At(0, 0.3, 0))
	require.ErrorContains(t, w.Advance(1), "one of 2000 colliders that overlap too many others")
	met, grounded := contacts(), 0
	for _, c := range met {
		if c.A == floor || c.B == floor {
			grounded++
		}
	}
	require.Equal(t, count, grounded)
	require.InDelta(t, 6*count, len(met), 4*count)

	// Once there is room, the few that are left find each other.
	for _, e := range balls[20:] {
		w.Despawn(e)
	}
	require.NoError(t, w.Advance(2400))
	for i, a := range balls[:20] {
		for _, b := range balls[:i] {
			require.Greater(t, sim.Position(w, a).Sub(sim.Position(w, b)).Len(), 0.95)
		}
	}
}

func TestAFewBodiesInThousandsOfStaticsAreReportedToo(t *testing.T) {
	w := sim.New(t, sim.Earth())
	w.SpawnBatch(5000, sim.Ball(0.5))
	require.NoError(t, w.Advance(1))
	contacts := sim.Events[components.Contact](w)
	w.SpawnBatch(100, components.Body{}, sim.Ball(0.5))
	require.ErrorContains(t, w.Advance(1), "one of 100 colliders that overlap too many others")
	require.Less(t, len(contacts()), 100*100)
}

func TestOneLargeBodyMeetsThousandsOfSmallOnes(t *testing.T) {
	const side = 40
	w := sim.New(t, sim.Earth())
	for i := range side * side {
		w.Spawn(sim.Ball(0.1), sim.At(float64(i%side), 0, float64(i/side)))
	}
	require.NoError(t, w.Advance(1))
	contacts := sim.Events[components.Contact](w)
	w.Spawn(components.Body{}, sim.Box(side, 1, side), sim.At(side/2, 1.05, side/2))
	require.NoError(t, w.Advance(1))
	require.Len(t, contacts(), side*side)
}

func TestJammedBodiesAllMeetAKinematicPlatform(t *testing.T) {
	const count = 2000
	w := sim.New(t, sim.Earth())
	platform := w.Spawn(components.Body{Kinematic: true}, sim.Box(5, 0.5, 5), sim.At(0, -0.5, 0))
	require.NoError(t, w.Advance(1))
	contacts := sim.Events[components.Contact](w)
	w.SpawnBatch(count, components.Body{}, sim.Ball(0.5), sim.At(0, 0.3, 0))
	require.Error(t, w.Advance(1))
	carried := 0
	for _, c := range contacts() {
		if c.A == platform || c.B == platform {
			carried++
		}
	}
	require.Equal(t, count, carried)
}
