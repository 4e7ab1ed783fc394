package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/vehicle"
)

func bridgeScene() Scene {
	return Scene{
		Name:     "bridge",
		About:    "A car crosses a rope bridge of planks, which sags under it as statics says and then hangs as it did before.",
		Duration: 18,
		Config:   earth(),
		Camera:   Camera{Target: geom.Vec3{Y: 3}, Distance: 26},
		build:    buildBridge,
	}
}

// passage is what has been seen of a bridge under a car.
type passage struct {
	Halfway bool    // the car has reached the middle
	Sag     float64 // of the middle plank, just then
	Widest  float64 // the most that any joint has been open
}

// sagUnder returns how far below the end seams the middle plank hangs when a load in
// newtons is shared by the two planks that are offset from it, if nothing stretches.
func (d bridgeDesign) sagUnder(load float64, offset int) float64 {
	// The harder the ropes pull, the farther the deck reaches. Bisect for the pull at which it just spans the gap.
	span, lo, hi := d.span(), 0.0, (d.weight()+load)/d.slope
	for range 50 {
		if mid := float64((lo + hi) / 2); d.hang(mid, load, offset)[d.planks].Z < span {
			lo = mid
		} else {
			hi = mid
		}
	}
	return -d.hang(hi, load, offset)[d.planks/2].Y
}

// cruise returns the controls for a car that is slower than it should be by that many m/s.
func cruise(lack float64) vehicle.Controls {
	return vehicle.Controls{Throttle: max(2*lack, 0), Brake: max(-lack, 0)}
}

func buildBridge(in *Instance) error {
	const speed, axles = 2.5, 3 // m/s; how many planks each axle is from the middle of the car
	d := bridgeDesign{planks: 35, pitch: 0.45, width: 1.8, plankMass: 40, slope: 0.15, bank: 5, height: 4}
	in.floor(30)
	b, ashore := in.spawnBridge(d, geom.Vec3{}), float64(d.span()/2)+3
	for _, plank := range b.planks {
		ecs.Set(in, plank, components.Damping{Linear: 2, Angular: 2}) // what the ropes' fibres would lose
	}
	in.name("middle plank", b.middle())

	v := vehicle.Car(carMass)
	for i := range v.Wheels {
		v.Wheels[i].Tyre = shape.Cylinder{Radius: v.Wheels[i].Radius, HalfHeight: 0.1} // a ray would drop between the planks
	}
	car := in.name("car", in.spawnCar(v, geom.Vec3{Z: ashore}))

	sag := func() float64 { return d.height - plankHalfThickness - positionOf(in, b.middle()).Y }
	seen, widest := ecs.SetResource(in, passage{}), widestJoint(in)
	in.Add(schedule.System{
		Name: "driver",
		Substep: func(t *schedule.Tick) {
			controls := vehicle.Controls{Brake: 1}
			if positionOf(t, car).Z > -ashore {
				controls = cruise(speed - peek[vehicle.State](t, car).Speed)
			}
			ecs.Get[vehicle.Vehicle](t, car).Controls = controls
		},
		PostSubstep: func(t *schedule.Tick) {
			seen.Widest = max(seen.Widest, widest())
			if !seen.Halfway && positionOf(t, car).Z <= 0 {
				seen.Halfway, seen.Sag = true, sag()
			}
		},
	}, vehicle.System(in))

	loaded, unloaded := d.sagUnder(carMass*gravity, axles), d.sagUnder(0, 0)
	in.report(func() []Figure {
		return []Figure{
			figure("way still to go", "m", max(positionOf(in, car).Z+ashore, 0)).want(0, 0.01),
			figure("sag under the car", "m", once(seen.Halfway, seen.Sag)).want(loaded, 0.03),
			figure("sag", "m", sag()).want(unloaded, 0.02),
			figure("widest joint", "m", seen.Widest).want(0, 0.005),
		}
	})
	return nil
}
