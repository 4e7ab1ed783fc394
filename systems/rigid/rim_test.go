package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
)

func TestABarrelThatWobblesOnItsRimGainsNoEnergy(t *testing.T) {
	eachCase(t, func(t *testing.T, i int, draw func(usual, lo, hi float64) float64) {
		radius := draw(0.3, 0.03, 3)
		barrel := shape.Cylinder{Radius: radius, HalfHeight: radius * draw(1.5, 0.1, 2)}
		tilt, pace := draw(0.2, 0.03, 0.35), math.Sqrt(sim.G/radius)
		w := sim.New(t, sim.Earth())
		if i%3 == 2 {
			w.Spawn(components.Collider{Shape: sim.Grid(t, 400*radius, 400*radius, 30, 30)})
		} else {
			sim.Floor(w)
		}
		e := w.Spawn(components.Body{Mass: 1}, components.Collider{Shape: barrel}, components.Rotation(geom.AxisAngle(geom.Vec3{Z: 1}, tilt)),
			sim.At(0, barrel.HalfHeight*math.Cos(tilt)+radius*math.Sin(tilt), 0), components.Spin{X: pace * draw(0.175, 0.05, 0.5)})
		inertia := shape.MassOf(barrel).Inertia
		energy := func() float64 {
			spin := sim.Rotation(w, e).Unrotate(sim.Spin(w, e))
			return sim.G*sim.Position(w, e).Y + (sim.Velocity(w, e).LenSq()+spin.Dot(inertia.Apply(spin)))/2
		}
		start := energy()
		least, rise := start, 0.0
		sim.EachSubstep(w, func(*schedule.Tick) {
			least = min(least, energy())
			rise = max(rise, energy()-least)
		})
		sim.Run(t, w, math.Ceil(100/pace))
		assert.Less(t, rise, 0.01*start, "%+v, tilted by %g", barrel, tilt)
	})
}
