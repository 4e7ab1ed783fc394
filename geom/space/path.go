package space

import "github.com/fulcrum/fulcrum/geom"

// State is a motion in the absolute, inertial axes.
type State struct {
	Position               Coord
	Velocity, Acceleration geom.Vec3 // m/s and m/s²
	Rotation               geom.Quat // takes the mover's own axes into the absolute ones
	Spin, SpinRate         geom.Vec3 // rad/s and rad/s², in the absolute axes
}

// Path is a motion known in closed form. Games can write their own; the engine
// never changes one. At must be a pure function of the time in seconds, and
// safe to call from several goroutines. Its rates must be the true derivatives,
// since they decide the forces that bodies in a bubble on the path feel.
type Path interface{ At(time float64) State }

// Valid reports whether the position is valid and all the rest finite.
func (s State) Valid() bool {
	return s.Position.Valid() && s.Velocity.IsFinite() && s.Acceleration.IsFinite() &&
		finiteQuat(s.Rotation) && s.Spin.IsFinite() && s.SpinRate.IsFinite()
}

// motion is a movement relative to a centre.
type motion struct{ position, velocity, acceleration geom.Vec3 }

// about returns the state of something that moves by m about a centre, and keeps the absolute axes.
func (m motion) about(center Path, time float64) State {
	var c State
	if center != nil {
		c = center.At(time)
	}
	return State{
		Position:     c.Position.Add(m.position),
		Velocity:     c.Velocity.Add(m.velocity),
		Acceleration: c.Acceleration.Add(m.acceleration),
		Rotation:     geom.Quat{W: 1},
	}
}
