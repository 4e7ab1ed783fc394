package vehicle_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/vehicle"
)

func TestFullBrakingTakesTheDistanceOfFrictionAndNeverRollsBack(t *testing.T) {
	for name, clock := range sim.Clocks() {
		t.Run(name, func(t *testing.T) {
			cfg := sim.Earth()
			cfg.Clock = clock
			w := garage(t, cfg)
			sim.Floor(w)
			e := park(w, car(vehicle.Controls{}), geom.Pose{})
			rate := sim.Steady(30)
			rate.RunUntil(t, w, 1)
			setRolling(w, e, 30)
			drive(w, e, vehicle.Controls{Brake: 1})

			// The body rocks back on its springs as any car's does, so it is the wheels that are watched.
			var farthest, retreat, slowest float64
			sim.EachSubstep(w, func(t *schedule.Tick) {
				reached := 0.0
				for _, wheel := range stateOf(t, e).Wheels {
					slowest = min(slowest, wheel.Speed)
					reached -= poseOf(t, e).Apply(wheel.Point).Z / 4
				}
				farthest = max(farthest, reached)
				retreat = max(retreat, farthest-reached)
			})
			rate.RunUntil(t, w, 8)
			assert.InEpsilon(t, 30*30/(2*sim.G), -sim.Position(w, e).Z, 0.1)
			assert.Zero(t, slowest, "a wheel turned backward")
			assert.Less(t, retreat, 0.002, "more than the tread's own give")
			assert.Less(t, sim.Velocity(w, e).Len(), 1e-4)
		})
	}
}

func TestIcyGroundLengthensBrakingInProportion(t *testing.T) {
	w := garage(t, sim.Earth())
	sim.Floor(w, components.Material{Friction: 0.06})
	e := park(w, braked(), geom.Pose{})
	launch(t, w, e, 5)
	sim.Run(t, w, 6)
	assert.InEpsilon(t, 5*5/(2*0.1*sim.G), -sim.Position(w, e).Z, 0.01)
}

func TestDriveAcceleratesTheChassisAndItsWheels(t *testing.T) {
	for _, throttle := range []float64{0.5, -0.5} {
		w := garage(t, sim.Earth())
		sim.Floor(w)
		v := refit(car(vehicle.Controls{Throttle: throttle}), func(w *vehicle.Wheel) { w.Rolling, w.Inertia = 0, 2 })
		v.TopSpeed = 0
		e := park(w, v, geom.Pose{})
		sim.Run(t, w, 4)
		rear := v.Wheels[3]
		want := 4 * (2 * throttle * rear.Drive / rear.Radius) / (mass + 4*rear.Inertia/(rear.Radius*rear.Radius))
		assert.InEpsilon(t, want, stateOf(w, e).Speed, 0.01)
		assert.InEpsilon(t, want, -sim.Velocity(w, e).Z, 0.01)
	}
}

func TestDriveFadesAtTopSpeed(t *testing.T) {
	w := garage(t, sim.Earth())
	sim.Floor(w)
	v := refit(car(vehicle.Controls{Throttle: 7}), func(w *vehicle.Wheel) { w.Rolling = 0 })
	v.TopSpeed = 5
	e := park(w, v, geom.Pose{})
	sim.Run(t, w, 10)
	assert.InEpsilon(t, 5, stateOf(w, e).Speed, 0.001)
}

func TestRollingResistanceStopsACoastingCar(t *testing.T) {
	w := garage(t, sleepy())
	sim.Floor(w, components.Material{Friction: 0.6, Rolling: 0.1})
	e := park(w, car(vehicle.Controls{}), geom.Pose{})
	launch(t, w, e, 4)
	sim.Run(t, w, 7)
	const withWheels = 1 + 4.0/120
	assert.InEpsilon(t, withWheels*4*4/(2*0.1*sim.G), -sim.Position(w, e).Z, 0.01)
	assert.True(t, ecs.Has[components.Asleep](w, e))
}

func TestSlowTurnHasTheRadiusOfItsGeometry(t *testing.T) {
	w := garage(t, sim.Earth())
	sim.Floor(w)
	v := car(vehicle.Controls{Throttle: 0.2, Steer: 1})
	v.TopSpeed = 2
	e := park(w, v, geom.Pose{})
	sim.Run(t, w, 8)
	assert.InEpsilon(t, 2.7/math.Tan(v.Wheels[0].Steering), stateOf(w, e).Speed/-sim.Spin(w, e).Y, 0.01)
	for _, wheel := range stateOf(w, e).Wheels {
		assert.Less(t, wheel.Slip, 0.02, "a wheel scrubs")
	}
}

func TestCorneringForceFollowsTheSlipAngle(t *testing.T) {
	w := garage(t, sim.Earth())
	sim.Floor(w)
	e := park(w, refit(car(vehicle.Controls{Steer: 0.1}), func(w *vehicle.Wheel) { w.Rolling, w.Grip = 0, 10 }), geom.Pose{})
	launch(t, w, e, 12)
	sim.Run(t, w, 4)
	// Every tyre carries v·ω/g of its load sideways, and the rear ones point straight ahead.
	speed, turning := stateOf(w, e).Speed, -sim.Spin(w, e).Y
	rear := sim.Rotation(w, e).Unrotate(sim.Velocity(w, e)).X - 1.35*turning
	assert.InEpsilon(t, speed*turning/sim.G/10, -rear/speed, 0.05)
}

func TestNoTyrePassesItsFrictionInAnyManoeuvre(t *testing.T) {
	w := garage(t, sim.Earth())
	sim.Floor(w)
	e := park(w, car(vehicle.Controls{}), geom.Pose{})
	launch(t, w, e, 25)
	slid := false
	sim.EachSubstep(w, func(*schedule.Tick) {
		for _, wheel := range stateOf(w, e).Wheels {
			slid = slid || wheel.Sliding
			if math.Hypot(wheel.Along, wheel.Across) > wheel.Load*(1+1e-9) {
				t.Fatal(wheel)
			}
		}
	})
	for _, c := range []vehicle.Controls{{Steer: 1, Handbrake: 1}, {Steer: -1, Throttle: 1}, {Steer: 1, Brake: 1}, {Throttle: -1}} {
		drive(w, e, c)
		sim.Run(t, w, 1)
	}
	assert.True(t, slid)
}

func TestLockedWheelsSlideStraightWhateverTheSteering(t *testing.T) {
	w := garage(t, sim.Earth())
	sim.Floor(w)
	e := park(w, car(vehicle.Controls{Steer: 1, Brake: 1, Handbrake: 1}), geom.Pose{})
	sim.Run(t, w, 1)
	ecs.Set(w, e, components.Velocity{Z: -10})
	sim.Run(t, w, 2)
	assert.InDelta(t, 0, sim.Position(w, e).X, 0.02)
	assert.InEpsilon(t, 10*10/(2*sim.G), -sim.Position(w, e).Z, 0.01)
}

func TestSweptTyresRollOverAGapThatRaysFallInto(t *testing.T) {
	dip := func(tyre shape.Shape) (dip float64) {
		w := garage(t, sim.Earth())
		w.Spawn(sim.Box(5, 1, 5), sim.At(0, -1, 3))
		w.Spawn(sim.Box(5, 1, 5), sim.At(0, -1, -7.15))
		v := refit(car(vehicle.Controls{Throttle: 0.5}), func(w *vehicle.Wheel) { w.Tyre = tyre })
		v.TopSpeed = 1
		e := park(w, v, geom.Pose{})
		sim.EachSubstep(w, func(t *schedule.Tick) { dip = max(dip, height-sim.Position(t, e).Y) })
		sim.Run(t, w, 5)
		assert.Less(t, sim.Position(w, e).Z, -3.6)
		return dip
	}
	assert.Greater(t, dip(nil), 0.03)
	assert.Less(t, dip(shape.Cylinder{Radius: 0.33, HalfHeight: 0.1}), 0.01)
}

func TestEightWheelsShareTheLoad(t *testing.T) {
	w := garage(t, sim.Earth())
	sim.Floor(w)
	v := braked()
	for _, wheel := range v.Wheels {
		wheel.Mount.Z /= 3
		v.Wheels = append(v.Wheels, wheel)
	}
	e := park(w, v, geom.Pose{})
	sim.Run(t, w, 3)
	for _, wheel := range stateOf(w, e).Wheels {
		assert.InEpsilon(t, mass*sim.G/8, wheel.Load, 0.001)
	}
}
