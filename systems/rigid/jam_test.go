package rigid_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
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

func TestBodiesOnOnePointPartWithAFewContactsEach(t *testing.T) {
	for name, c := range map[string]struct {
		count, points int
		shape         shape.Shape
		bounce, apart float64
	}{
		"cubes":          {300, 1, shape.Box{Half: geom.Vec3{X: 0.25, Y: 0.25, Z: 0.25}}, 0, 0.5},
		"bouncy balls":   {400, 1, shape.Sphere{Radius: 0.2}, 0.8, 0.4},
		"on four points": {320, 4, shape.Sphere{Radius: 0.2}, 0, 0.4},
	} {
		t.Run(name, func(t *testing.T) {
			w := sim.New(t, sim.Earth())
			sim.Floor(w)
			for i := range c.count {
				w.Spawn(components.Body{}, components.Collider{Shape: c.shape}, components.Material{Friction: 0.6, Restitution: c.bounce}, sim.At(float64(50*(i%c.points)), 0.5, 0))
			}
			var places []geom.Vec3
			bodies := ecs.NewQuery1[components.Body](w, ecs.Reads[components.Body]())
			for range 15 {
				sim.Run(t, w, 0.1)
				touches := 0
				places = places[:0]
				bodies.Each(func(e ecs.Entity, _ *components.Body) {
					touches, places = touches+len(slices.Collect(physics.Touches(w, e))), append(places, sim.Position(w, e))
					require.Greater(t, sim.Position(w, e).Y, 0.0, "it has gone through the floor")
				})
				require.Less(t, touches, 16*c.count)
			}
			least := c.apart
			for i, a := range places {
				for _, b := range places[:i] {
					least = min(least, a.Sub(b).Len())
				}
			}
			require.Greater(t, least, 0.9*c.apart)
		})
	}
}

func TestAJamPartsWithoutGainingSpeedOrLeavingItsPlane(t *testing.T) {
	w := sim.New(t, world.Config{})
	all := w.SpawnBatch(200, components.Body{}, sim.Ball(0.1), components.Locks{Linear: components.Axes{Z: true}})
	sim.Run(t, w, 1.5)
	for i, e := range all {
		require.Zero(t, sim.Position(w, e).Z)
		require.Less(t, sim.Velocity(w, e).Len(), 1.0, "a third of the speed at which overlap eases")
		for _, other := range all[:i] {
			require.Greater(t, sim.Position(w, e).Sub(sim.Position(w, other)).Len(), 0.18)
		}
	}
}

func TestAJamGoesOnToTheBitOnAnyWorkersAndFromASnapshot(t *testing.T) {
	var hashes []uint64
	for workers := 1; workers <= 2; workers++ {
		w := sim.New(t, world.Config{Workers: workers})
		w.SpawnBatch(600, components.Body{}, sim.Ball(0.1))
		require.NoError(t, w.Advance(10))
		snapshot := w.Snapshot(nil)
		for range 2 {
			require.NoError(t, w.Restore(snapshot))
			require.NoError(t, w.Advance(20))
			hashes = append(hashes, w.Hash())
		}
	}
	require.Len(t, slices.Compact(hashes), 1)
}
