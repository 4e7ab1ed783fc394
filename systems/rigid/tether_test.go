package rigid_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

func TestSprungDistanceWithNoMinimumSwingsThroughItsAnchor(t *testing.T) {
	for _, s := range []struct{ reach, mass float64 }{{10, 1}, {0.02, 0.005}, {300, 1e5}} {
		w := sim.New(t, world.Config{})
		bob := w.Spawn(components.Body{Mass: s.mass}, sim.At(s.reach, 0, 0))
		w.Spawn(components.Joint{A: bob}, components.Distance{Max: 2 * s.reach}, components.JointSpring{Stiffness: 10 * s.mass})
		farthest := 0.0
		sim.EachSubstep(w, func(*schedule.Tick) { farthest = min(farthest, sim.Position(w, bob).X) })
		sim.Run(t, w, 1.5)
		assert.InEpsilon(t, -s.reach, farthest, 0.01)
	}
}

func TestDistanceOfZeroHoldsTheAnchorsTogether(t *testing.T) {
	w := sim.New(t, sim.Earth())
	bob := w.Spawn(components.Body{Mass: 1})
	w.Spawn(components.Joint{A: bob}, components.Distance{})
	sim.Run(t, w, 1)
	assert.Less(t, sim.Position(w, bob).Len(), 0.001)
}
