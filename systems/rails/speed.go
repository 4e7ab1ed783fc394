package rails

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

// Class 0 stands still. Each of the others is twice as fast as the last, from 1 m/s to far beyond light.
const classes = 36

func topSpeedOf(class int) float64 { return float64(uint64(1) << class >> 1) }

func classOf(speed float64) int {
	if speed == 0 {
		return 0
	}
	if !(speed < topSpeedOf(classes-1)) {
		return classes - 1
	}
	_, exponent := math.Frexp(speed)
	return max(exponent+1, 1)
}

// topSpeed returns a speed that a path will not pass, and for how many seconds from the given time that holds.
func (s *system) topSpeed(path space.Path, time float64) (speed, lasts float64) {
	lasts = math.Inf(1)
	var centre space.Path
	switch p := path.(type) {
	case nil:
		return 0, lasts
	case space.Drift:
		return driftSpeed(p, time)
	case space.Orbit:
		centre = p.Center
		speed, lasts = orbitSpeed(p, time)
	case space.Surface:
		centre, speed = p.Center, p.Spin.Cross(p.Position).Len()
	case space.Circle:
		centre, speed = p.Center, p.Spin.Cross(p.Position).Len()
	case space.Oscillation:
		centre, speed = p.Center, 2*math.Pi*p.Amplitude.Len()/p.Period
	case space.Offset:
		spin, steady := steadySpin(p.Base)
		if !steady || p.Motion.Velocity != (geom.Vec3{}) || p.Motion.Acceleration != (geom.Vec3{}) {
			return s.guessSpeed(path, time)
		}
		centre, speed = p.Base, float64(spin*p.Motion.Position.Sub(space.Coord{}).Len())
	default:
		return s.guessSpeed(path, time)
	}
	carried, carriedFor := s.topSpeed(centre, time)
	return speed + carried, min(lasts, carriedFor)
}

// steadySpin returns how fast a path's axes turn, if that is known never to change.
func steadySpin(path space.Path) (float64, bool) {
	switch p := path.(type) {
	case nil, space.Drift, space.Orbit, space.Circle, space.Oscillation:
		return 0, true
	case space.Surface:
		return p.Spin.Len(), true
	}
	return 0, false
}

// driftSpeed allows an accelerating drift to double its speed, so that it is looked at ever more rarely.
func driftSpeed(d space.Drift, time float64) (speed, lasts float64) {
	speed, rate := d.Velocity.AddScaled(d.Acceleration, time-d.Epoch).Len(), d.Acceleration.Len()
	if rate == 0 {
		return speed, math.Inf(1)
	}
	lasts = max(speed/rate, 1)
	return speed + float64(rate*lasts), lasts
}

// orbitSpeed returns the speed at the periapsis, unless that is far more than the present one.
// Then it returns the speed at half the present radius, which holds for as long as it takes to get there.
func orbitSpeed(o space.Orbit, time float64) (speed, lasts float64) {
	energy := float64(0.5*o.Velocity.LenSq()) - o.GM/o.Position.Len()
	h := o.Position.Cross(o.Velocity).Len()
	periapsis := (o.GM + math.Sqrt(max(float64(o.GM*o.GM)+float64(2*energy*h*h), 0))) / h
	if periapsis < 4*o.Velocity.Len() {
		return periapsis, math.Inf(1)
	}
	o.Center = nil
	r := o.At(time).Position.Sub(space.Coord{}).Len()
	speed = math.Sqrt(float64(2*energy) + 4*o.GM/r)
	return speed, 0.5 * r / speed
}

// guessSpeed serves a path that nothing is known about: for a second, twice what its present state suggests.
func (s *system) guessSpeed(path space.Path, time float64) (speed, lasts float64) {
	now := s.engine.Paths.StateAt(path, time)
	return float64(2 * (now.Velocity.Len() + now.Acceleration.Len())), 1
}
