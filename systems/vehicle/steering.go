package vehicle

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// steer turns the wheels. If some do not steer, the inner ones turn further than the
// outer, so that all roll about one point in line with those (Ackermann's geometry).
func (r *rig) steer() {
	v, s := r.vehicle, r.state
	wanted := clamp(v.Steer, -1, 1)
	if most := float64(v.SteerRate * r.dt); most > 0 {
		wanted = clamp(wanted, s.Steer-most, s.Steer+most)
	}
	s.Steer = wanted

	var pivot geom.Vec3
	fixed := 0.0
	for i := range v.Wheels {
		s.Wheels[i].Steering = 0
		if v.Wheels[i].Steering == 0 {
			pivot, fixed = pivot.Add(v.Wheels[i].Mount), fixed+1
		}
	}
	for i := range v.Wheels {
		w := &v.Wheels[i]
		angle := float64(w.Steering * s.Steer)
		if angle != 0 && fixed > 0 {
			// A wheel on the centre line, a length L ahead, turns on a radius of L/tan δ.
			arm := w.Mount.AddScaled(pivot, -1/fixed)
			sin, cos := geom.Sincos(angle)
			if arm.Z != 0 && math.Abs(angle) < math.Pi/2 {
				angle = geom.Atan2(sin, cos+arm.X*sin/arm.Z)
			}
		}
		s.Wheels[i].Steering = angle
	}
}

// steered returns the rotation of a wheel in the chassis's axes, apart from its rolling.
func steered(radians float64) geom.Quat {
	if radians == 0 {
		return geom.Quat{W: 1}
	}
	return geom.AxisAngle(geom.Vec3{Y: 1}, -radians)
}
