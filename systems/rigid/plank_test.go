package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/internal/passive"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
)

// The floor bears the plank, so to the ball the two are one immovable thing, however light the plank is.
func TestHeavyBallBouncesOffALightPlankOnTheFloor(t *testing.T) {
	for _, restitution := range []float64{0.5, 0.8} {
		t.Run(fmt.Sprint(restitution), func(t *testing.T) {
			eachScaling(t, "size mass speed", func(t *testing.T, k scaling) {
				w, drop, resting := sim.New(t, sim.Earth()), 2*k.speed*k.speed, 0.24*k.size
				sim.Floor(w)
				plank := w.Spawn(components.Body{Mass: 1}, k.box(1, 0.02, 0.3), k.at(0, 0.02))
				ball := w.Spawn(components.Body{Mass: 100 * k.mass}, sim.Ball(0.2*k.size), sim.At(0, resting+drop, 0),
					components.Material{Friction: 0.6, Restitution: restitution})
				r, fall := passive.Watch(w, drop+0.44*k.size), math.Sqrt(2*drop/sim.G)
				sim.Run(t, w, 0.9*fall)
				sunk := 0.02*k.size - sim.Position(w, plank).Y // heights count from where the plank has settled
				sim.Run(t, w, fall*(0.1+restitution/2))
				var apex passive.Peak
				sim.EachSubstep(w, func(tick *schedule.Tick) { apex.Note(sim.Position(w, ball).Y-resting, tick.Time) })
				sim.Run(t, w, fall*restitution)
				assert.InEpsilon(t, restitution*restitution*(drop+sunk), apex.Value+sunk, 0.02, "the first apex")
				assertNoGain(t, r)
			})
		})
	}
}
