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
