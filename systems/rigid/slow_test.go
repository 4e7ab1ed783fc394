package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/world"
)

func TestSlowMotorKeepsGoingUntilItStalls(t *testing.T) {
	for _, kind := range []any{components.Hinge{Axis: geom.Vec3{Y: 1}}, components.Slider{Axis: geom.Vec3{X: 1}}} {
		for _, speed := range []float64{1e-4, -0.002, 0.007} {
			w := drowsy(t)
			bar := w.Spawn(components.Body{Mass: 1}, sim.Box(0.5, 0.05, 0.05))
			stop := 12 * math.Abs(speed)
			motor := w.Spawn(components.Joint{A: bar}, kind, components.Motor{Speed: speed, MaxForce: 1000}, components.Limit{Min: -stop, Max: stop})
			sim.Run(t, w, 10)
			assert.InEpsilon(t, 10*speed, readout(w, motor).Travel, 0.01, "%T at %g", kind, speed)
			sim.Run(t, w, 10)
			assert.True(t, asleep(w, bar), "%T at %g is asleep at its limit", kind, speed)
		}
	}
}

func TestLongPendulumDoesNotSleepAtTheEndOfItsSwing(t *testing.T) {
	for _, length := range []float64{3, 10, 30, 100} {
		const angle = 0.01
		w := drowsy(t)
		bob := w.Spawn(components.Body{Mass: 1000}, sim.Ball(0.3), sim.At(length*math.Sin(angle), -length*math.Cos(angle), 0))
		w.Spawn(components.Joint{A: bob}, components.Rope{Length: length})
		sim.Run(t, w, 2.5*2*math.Pi*math.Sqrt(length/sim.G))
		assert.False(t, asleep(w, bob), "%g m", length)
		assert.InEpsilon(t, -length*angle, sim.Position(w, bob).X, 0.02, "%g m", length)
	}
}

func TestSmallSwingKeepsItsEnergy(t *testing.T) {
	for _, length := range []float64{0.1, 1, 3} {
		for _, angle := range []float64{0.005, 0.02} {
			w := drowsy(t)
			start := geom.Vec3{X: length * math.Sin(angle), Y: -length * math.Cos(angle)}
			bob := w.Spawn(components.Body{Mass: 1}, sim.Ball(length/10), components.Position(start))
			w.Spawn(components.Joint{A: bob, AnchorA: start.Neg()}, components.Hinge{Axis: geom.Vec3{Z: 1}})
			sim.Run(t, w, 100)
			kinetic := 0.5 * 1.004 * length * length * sim.Spin(w, bob).LenSq() // a ball's own inertia adds 2/5 of a hundredth
			fall := sim.G * length * (1 + sim.Position(w, bob).Unit().Y)
			assert.InEpsilon(t, sim.G*length*(1-math.Cos(angle)), kinetic+fall, 0.01, "%g m, %g rad", length, angle)
		}
	}
}

// The rope's pull is central, so the angular momentum about the winch stays as it is.
func TestWinchKeepsTheAngularMomentumOfWhatCirclesIt(t *testing.T) {
	for _, speed := range []float64{-1e-6, 0.001, -0.1, 0.1} {
		for _, spin := range []float64{0.2, 2, 10, 50} {
			w := sim.New(t, world.Config{})
			ball := w.Spawn(components.Body{Mass: 1}, sim.Ball(0.05), sim.At(2, 0, 0), components.Velocity{Y: 2 * spin})
			w.Spawn(components.Joint{A: ball}, components.Rope{Length: 20}, components.Motor{Speed: speed, MaxForce: 1e6})
			sim.Run(t, w, 10)
			assert.InEpsilon(t, 4*spin, sim.Position(w, ball).Cross(sim.Velocity(w, ball)).Z, 0.01, "%g m/s, %g rad/s", speed, spin)
		}
	}
}
