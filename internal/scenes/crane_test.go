package scenes

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/ecs"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
)

func TestPlayerCanHoistUpToTheJibAndSetTheLoadDown(t *testing.T) {
	in := build(t, named(t, "crane"), Options{})
	load := in.Actors[0].Entity
	start := positionOf(in, load)
	riseAfter := func(input Input, seconds float64) float64 {
		ecs.Emit(in, input)
		sim.Run(t, in.World, seconds)
		return positionOf(in, load).Y - start.Y
	}
	assert.InDelta(t, 7.8, riseAfter(Input{Y: 1}, 15), 0.1, "9 m of rope, less the 1.5 m at which the winch begins to stop, and 0.3 m to stop in")
	assert.InDelta(t, 0, riseAfter(Input{Y: -1}, 15), 0.01)
}
