package seesaw_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// Overlap is undone at 3 m/s. Through a short lever that would be any speed at all at the plank's ends.
func TestHeavyBodySunkNearTheAxisDoesNotFlingThePlank(t *testing.T) {
	for _, c := range []struct{ length, lever, mass float64 }{{2, 0.01, 2e6}, {2, 0.1, 1000}, {0.3, 0.001, 1e6}, {30, 0.05, 1e8}} {
		w := sim.New(t, world.Config{})
		plank := w.Spawn(sim.Box(c.length, c.length/10, c.length), components.Seesaw{Axis: geom.Vec3{Z: 1}, Sensitivity: 1, Min: -0.7, Max: 0.7})
		w.Spawn(components.Body{Mass: c.mass}, sim.Ball(c.length/4), sim.At(c.lever, 0.3*c.length, 0))
		last, fastest := 0.0, 0.0
		sim.EachSubstep(w, func(*schedule.Tick) {
			angle := ecs.Get[components.Seesaw](w, plank).Angle
			fastest, last = max(fastest, math.Abs(angle-last)/sim.Dt*c.length), angle
		})
		sim.Run(t, w, 0.5)
		assert.Less(t, fastest, 3.0, "%+v", c)
	}
}
