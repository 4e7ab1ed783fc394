package space

import "github.com/fulcrum/fulcrum/geom"

// Drift is motion at a constant acceleration, which may be zero. Position and
// Velocity hold at Epoch. It keeps the absolute axes. The zero Drift rests at
// the absolute origin.
type Drift struct {
	Position               Coord
	Velocity, Acceleration geom.Vec3 // m/s and m/s²
	Epoch                  float64   // seconds
}

// At returns the state at the given time. The position is right to well under
// a micrometre however long the journey.
func (d Drift) At(time float64) State {
	t, v, a := since(d.Epoch, time), d.Velocity, d.Acceleration
	s := State{Velocity: v.AddScaled(a, t.hi), Acceleration: a, Rotation: geom.Quat{W: 1}}
	if v == (geom.Vec3{}) && a == (geom.Vec3{}) {
		s.Position = d.Position.Add(geom.Vec3{})
	} else {
		s.Position = d.Position.addWide(travel(v.X, a.X, t), travel(v.Y, a.Y, t), travel(v.Z, a.Z, t))
	}
	return s
}
