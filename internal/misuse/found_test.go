package misuse

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

// The tests here are the shortest forms of games that the random player has won, so they outlast any change to its seeds.

// A restore marks every component as written, which must not pass for a change.
func TestRestoringThePresentChangesNothing(t *testing.T) {
	for name, build := range map[string]func(*world.World){
		"a joined point mass that is turned": func(w *world.World) {
			for i := range 20 {
				turn := c.Rotation(geom.AxisAngle(geom.Vec3{X: 1, Y: 2, Z: 3}, float64(i)))
				w.Spawn(c.Joint{A: w.Spawn(c.Body{}, turn), AnchorB: geom.Vec3{X: 1}}, c.Rope{Length: 1})
			}
		},
		"a bad joint to a body that goes on rails": func(w *world.World) {
			e := w.Spawn(c.Body{}, sim.Ball(1))
			w.Spawn(c.Joint{A: e, B: e})
			_ = w.Advance(1)
			ecs.Set(w, e, c.Rails{Path: space.Drift{}})
		},
		"a chunk whose planet is gone": func(w *world.World) {
			despawned, demoted := w.Spawn(c.Attractor{GM: 1}), w.Spawn(c.Attractor{GM: 1})
			w.Spawn(c.Chunk{Shape: crate.Shape, Planet: despawned})
			w.Spawn(c.Chunk{Shape: crate.Shape, Planet: demoted})
			require.NoError(t, w.Advance(2))
			w.Despawn(despawned)
			ecs.Remove[c.Attractor](w, demoted)
		},
		"a sleeper while the rigid bodies are switched off": func(w *world.World) {
			w.Spawn(c.Body{}, sim.Ball(1), c.Asleep{})
			require.NoError(t, w.SetEnabled("rigid", false))
		},
	} {
		plain, restored := sim.New(t, sim.Earth()), sim.New(t, sim.Earth())
		build(plain)
		build(restored)
		for range 30 {
			_, _ = plain.Advance(1), restored.Advance(1) // some are bad data
			require.Equal(t, plain.Hash(), restored.Hash(), name)
			require.NoError(t, restored.Restore(restored.Snapshot(nil)))
		}
	}
}

func TestBodyThatIsAlsoABadJointIsSetAsideAtOnce(t *testing.T) {
	w := sim.New(t, world.Config{})
	wall, ball := w.Spawn(sim.Box(1, 1, 1), c.Joint{}), w.Spawn(c.Body{}, sim.Ball(1), sim.At(2, 0, 0), c.Velocity{X: -1})
	require.ErrorContains(t, w.Advance(10), "Joint.A is nobody")
	assert.Equal(t, geom.Vec3{X: -1}, sim.Velocity(w, ball))
	for touch := range physics.Touches(w, wall) {
		t.Error(touch)
	}
}

func TestTumblingNeedleStaysFinite(t *testing.T) {
	for _, length := range []float64{1e6, 1e8, 1e10, 1e12} {
		w := sim.New(t, world.Config{})
		needle := w.Spawn(c.Body{}, sim.Box(0.5, length, 0.5), c.Spin{X: 0.3, Y: 0.5, Z: -1})
		_ = w.Advance(20) // it may be stopped for spinning too fast
		assert.True(t, sim.Rotation(w, needle).IsFinite(), length)
	}
}

func TestForceOnAJointStaysFiniteUnderTheGreatestMass(t *testing.T) {
	w := sim.New(t, sim.Earth())
	pin := w.Spawn(c.Joint{A: w.Spawn(c.Body{Mass: 1e24}, crate)})
	require.NoError(t, w.Advance(10))
	assert.Greater(t, ecs.Get[c.Joint](w, pin).Force, 1e24)
	assert.Less(t, ecs.Get[c.Joint](w, pin).Force, 1e39)
}

func TestBodyThatHasJustCoastedOntoRailsIsNotFound(t *testing.T) {
	w := sim.New(t, world.Config{})
	e := w.Spawn(c.Body{}, crate, c.Coasts{})
	for range 240 {
		require.NoError(t, w.Advance(1))
		_, found := physics.Closest(w, physics.Vicinity{Radius: 5})
		require.Equal(t, !ecs.Has[c.Rails](w, e), found)
	}
	assert.True(t, ecs.Has[c.Rails](w, e))
}
