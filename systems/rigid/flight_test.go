package rigid_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
)

func TestAThrownDumbbellsMiddleFollowsTheParabola(t *testing.T) {
	for name, joint := range map[string]any{"weld": components.Weld{}, "rod": components.Distance{Min: 2, Max: 2}} {
		w := sim.New(t, sim.Earth())
		a := w.Spawn(components.Body{Mass: 1}, sim.Ball(0.2), sim.At(-1, 0, 0), components.Velocity{Y: 17})
		b := w.Spawn(components.Body{Mass: 1}, sim.Box(0.2, 0.1, 0.3), sim.At(1, 0, 0), components.Velocity{Y: 23})
		w.Spawn(components.Joint{A: a, B: b, AnchorB: geom.Vec3{X: -0.1}}, joint)
		sim.Run(t, w, 4)
		// Symplectic Euler would be 82 mm low.
		assert.InDelta(t, 20*4-sim.G*4*4/2, sim.Position(w, a).Lerp(sim.Position(w, b), 0.5).Y, 5e-4, name)
	}
}

func TestAJoinedPairThatHangsOnAForceStandsStill(t *testing.T) {
	w := sim.New(t, sim.Earth())
	low := w.Spawn(components.Body{Mass: 1}, sim.Ball(0.2), sim.At(0, -1, 0))
	high := w.Spawn(components.Body{Mass: 1}, sim.Ball(0.2), components.Spring{Stiffness: 200, Damping: 30})
	w.Spawn(components.Joint{A: low, B: high, AnchorA: geom.Vec3{Y: 1}})
	sim.Run(t, w, 5)
	assert.InDelta(t, -2*sim.G/200, sim.Position(w, high).Y, 0.002)
	assert.Less(t, sim.Velocity(w, low).Len(), 0.001)
}

// The target has no neighbour, and so has made its move, when the shot first finds it.
func TestABodyInFlightIsStruckWhereItIsNotWhereItIsGoing(t *testing.T) {
	w := sim.New(t, sim.Earth())
	bouncy := components.Material{Restitution: 1}
	target := w.Spawn(components.Body{Mass: 1}, sim.Ball(0.05), bouncy, components.Velocity{Z: 100})
	sim.Run(t, w, 1)
	at, v := sim.Position(w, target), sim.Velocity(w, target)
	shot := w.Spawn(components.Body{Mass: 1}, sim.Ball(0.05), bouncy,
		components.Position(at.Add(geom.Vec3{X: -0.11})), components.Velocity(v.Add(geom.Vec3{X: 10})))
	sim.Run(t, w, 0.1)
	require.InDelta(t, 10, sim.Velocity(w, target).X, 0.01)
	assert.InDelta(t, 0, sim.Velocity(w, shot).X, 0.01)
	assert.InDelta(t, 110, sim.Position(w, target).Z, 1e-3)
}
