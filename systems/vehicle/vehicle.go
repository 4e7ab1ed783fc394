package vehicle

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/systems/internal/complaint"
)

// Vehicle puts a dynamic body, the chassis, on wheels. It brings [State] along.
// The wheels stand on whatever the chassis's Layers let it collide with.
type Vehicle struct {
	Controls
	Wheels    []Wheel // only read, so vehicles can share them
	TopSpeed  float64 // m/s at the tread; the drive fades evenly to nothing there. 0: it never fades
	SteerRate float64 // full locks a second. 0: the wheels turn at once
}

// Controls are what a driver does. Values beyond their range are taken as its end.
type Controls struct {
	Throttle         float64 // from −1, reverse, to 1
	Steer            float64 // from −1, left, to 1
	Brake, Handbrake float64 // from 0 to 1
}

// Input is the event that sets a vehicle's controls in the next substep or, sent
// with ecs.EmitAt, in a chosen one. It is ignored if the entity is not a vehicle.
type Input struct {
	Vehicle ecs.Entity
	Controls
}

// Wheel is how one wheel is built. Its hub slides along the chassis's Y axis.
type Wheel struct {
	Mount  geom.Vec3 // the hub at the top of its travel, in the chassis's own axes
	Radius float64   // metres
	// Tyre, if not nil, is a solid that is swept in the place of a ray, so that the wheel rolls up kerbs and over gaps.
	// Its Y axis is the axle, as a Cylinder's is. It then sets the ride height, so make it as large as Radius.
	Tyre    shape.Shape
	Inertia float64 // kg·m² about the axle; 0: that of a disc with 1/60 of the chassis's mass

	Travel             float64 // metres from Mount down to where the spring is slack
	Stiffness, Damping float64 // N/m and N·s/m

	Steering                float64 // radians at full lock; negative for a rear wheel
	Drive, Brake, Handbrake float64 // N·m with that control full on

	// Friction is the tyre's coefficient on ordinary ground. Ground whose Material
	// has less friction than the default 0.6 lowers it in proportion.
	Friction float64
	Grip     float64 // force over load for each unit of slip, until Friction caps it; 0: 15
	Rolling  float64 // rolling resistance as a share of the load; the ground's counts if it is more
}

// State is what a vehicle's wheels did in the last substep. The system keeps it.
// Remove it to start afresh, with the wheels still.
type State struct {
	Wheels []WheelState // as in Vehicle.Wheels; empty until the first substep
	Speed  float64      // m/s forward, over what the wheels stand on or else over the ground
	Steer  float64      // where the steering has got to, from −1 to 1

	controls Controls // as last seen
	problem  complaint.Last
	outcome  outcome // zero between substeps
}

// WheelState is the live state of one wheel. Its vectors are in the chassis's own
// axes, where no rebase or teleport changes them.
type WheelState struct {
	Ground        ecs.Entity // what it stands on; zero in the air
	Point, Normal geom.Vec3  // of the contact
	Compression   float64    // metres, from 0 to Travel
	Load          float64    // newtons along Normal
	Along, Across float64    // the tyre's force in newtons, forward and to the right
	Slip          float64    // m/s of the tread over the ground
	Sliding       bool       // the tyre is at its limit of friction
	Steering      float64    // radians to the right
	Speed, Angle  float64    // rad/s and radians of rolling forward; Angle is from −π to π

	built    Wheel   // as last checked
	friction float64 // the ground's
	// anchor is where the tread took hold, and strain how far it was then bent
	// from there. Both are in the ground's own axes.
	anchor, strain geom.Vec3
	push           geom.Vec3 // the impulse that the ground is owed; zero between substeps
}

// Car returns a road car with rear-wheel drive for a chassis of that many kilograms,
// whose centre of mass is its origin. The wheelbase is 2.7 m and the track 1.6 m,
// and under Earth's gravity the origin rides 0.55 m high.
func Car(mass float64) Vehicle {
	v := Vehicle{TopSpeed: 60, SteerRate: 4}
	for _, z := range [...]float64{-1.35, 1.35} {
		for _, x := range [...]float64{-0.8, 0.8} {
			// It sags by 0.1 m, so it bounces at 1.6 Hz, with a damping ratio of 0.6.
			w := Wheel{
				Mount: geom.Vec3{X: x, Y: -0.02, Z: z}, Radius: 0.33, Travel: 0.3,
				Stiffness: mass * 24.525, Damping: mass * 3, Friction: 1, Rolling: 0.012,
			}
			if z < 0 {
				w.Steering, w.Brake = 0.55, mass*1.6
			} else {
				w.Drive, w.Brake, w.Handbrake = mass*0.7, mass*0.7, mass*1.6
			}
			v.Wheels = append(v.Wheels, w)
		}
	}
	return v
}
