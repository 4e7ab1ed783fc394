package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/passive"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// slantedAxis is that of the discs here, in the bubble's axes.
var slantedAxis = geom.Vec3{X: 1, Y: 2, Z: 3}.Unit()

// slantedDisc spawns a 2 kg disc at the origin, on a hinge along its own axis, and returns its moment of inertia too.
func slantedDisc(w *world.World, k scaling, spin float64) (disc, hinge ecs.Entity, moment float64) {
	mass, radius := 2*k.mass, 0.2*k.size
	disc = w.Spawn(components.Body{Mass: mass}, components.Collider{Shape: shape.Cylinder{Radius: radius, HalfHeight: radius / 10}},
		components.Rotation(geom.RotationBetween(aboutY.Axis, slantedAxis)), components.Spin(slantedAxis.Scale(spin)))
	return disc, w.Spawn(components.Joint{A: disc}, aboutY), mass * radius * radius / 2
}

// assertRunsTrue runs a disc for five seconds, in which it should turn through an angle and end at a spin.
func assertRunsTrue(t *testing.T, w *world.World, disc, hinge ecs.Entity, angle, spin float64) {
	t.Helper()
	var lean, back passive.Peak
	travel, turned, lastSpin := 0.0, 0.0, sim.Spin(w, disc).Dot(slantedAxis)
	sim.EachSubstep(w, func(tick *schedule.Tick) {
		lean.Note(math.Acos(min(1, sim.Rotation(w, disc).Rotate(aboutY.Axis).Dot(slantedAxis))), tick.Time)
		back.Note(travel-readout(w, hinge).Travel, tick.Time)
		now := sim.Spin(w, disc).Dot(slantedAxis)
		travel, turned, lastSpin = readout(w, hinge).Travel, turned+tick.Dt*(lastSpin+now)/2, now
	})
	sim.Run(t, w, 5)
	assert.Less(t, lean.Value*180/math.Pi, 1.0, "degrees off its axis")
	assert.Zero(t, back.Value, "Travel never runs backwards")
	assert.InEpsilon(t, spin, lastSpin, 0.01, "the spin")
	assert.InEpsilon(t, angle, travel, 0.01, "Travel")
	// Under a torque, the angle may lead or lag the integral of the spin by half a substep.
	assert.InDelta(t, turned, travel, 1+math.Abs(spin*5-angle)*sim.Dt, "Travel counts every turn")
}

func TestFastDiscStaysOnItsSlantedHinge(t *testing.T) {
	for _, usual := range []float64{400, 900, 1000} {
		quantities := "size mass speed"
		if usual == 1000 {
			quantities = "" // ten times this is where a body is held back
		}
		t.Run(fmt.Sprint("coasting at ", usual), func(t *testing.T) {
			eachScaling(t, quantities, func(t *testing.T, k scaling) {
				w, spin := sim.New(t, sim.Earth()), usual*k.speed
				disc, hinge, _ := slantedDisc(w, k, spin)
				assertRunsTrue(t, w, disc, hinge, 5*spin, spin)
			})
		})
		t.Run(fmt.Sprint("driven to ", usual), func(t *testing.T) {
			eachScaling(t, quantities, func(t *testing.T, k scaling) {
				w, spin := sim.New(t, sim.Earth()), usual*k.speed
				disc, hinge, moment := slantedDisc(w, k, 0)
				ecs.Set(w, hinge, components.Motor{Speed: spin, MaxForce: moment * spin}) // it takes a second to get there
				assertRunsTrue(t, w, disc, hinge, 4.5*spin, spin)
			})
		})
	}
}
