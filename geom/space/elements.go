package space

import (
	"errors"
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// Elements are the size, shape and tilt of an orbit, and a place on it. Angles are in radians.
//
// North is +Y and longitudes count from +X, so an orbit with no inclination
// turns about +Y, from +X toward −Z. Astronomers have north at +z: their
// (x, y, z) is (X, −Z, Y) here, and their elements carry over unchanged.
type Elements struct {
	Periapsis    float64 // the least distance from the centre, in metres: a·(1 − e), for a semi-major axis a
	Eccentricity float64 // 0 is a circle and 1 a parabola
	Inclination  float64
	Node         float64 // longitude of the ascending node
	Argument     float64 // of the periapsis, from that node
	Anomaly      float64 // true anomaly, from the periapsis; see [TrueAnomaly]
}

// Orbit returns the orbit about the given centre that has these elements at epoch.
func (e Elements) Orbit(center Path, gm, epoch float64) (Orbit, error) {
	sin, cos := geom.Sincos(e.Anomaly)
	nearness := 1 + float64(e.Eccentricity*cos)
	err := first(
		positive("Elements.Periapsis", e.Periapsis),
		demand(e.Eccentricity >= 0 && finite(e.Eccentricity), "Elements.Eccentricity", e.Eccentricity, "finite, and zero or more"),
		number("Elements.Inclination", e.Inclination), number("Elements.Node", e.Node), number("Elements.Argument", e.Argument),
		demand(nearness > 0, "Elements.Anomaly", e.Anomaly, "finite, and between the asymptotes of an open orbit"),
		positive("Orbit.GM", gm))
	if err != nil {
		return Orbit{}, err
	}
	north := geom.Vec3{Y: 1}
	tilt := geom.AxisAngle(north, e.Node).
		Mul(geom.AxisAngle(geom.Vec3{X: 1}, e.Inclination)).
		Mul(geom.AxisAngle(north, e.Argument))
	latus := e.Periapsis * (1 + e.Eccentricity)
	o := Orbit{
		Center: center, GM: gm, Epoch: epoch,
		Position: tilt.Rotate(geom.Vec3{X: cos, Z: -sin}.Scale(latus / nearness)),
		Velocity: tilt.Rotate(geom.Vec3{X: -sin, Z: -(e.Eccentricity + cos)}.Scale(math.Sqrt(gm / latus))),
	}
	return o, Validate(o)
}

// Elements returns the orbit's elements at Epoch. Inclination is from 0 to π and
// the other angles from −π to π. An orbit with no inclination has Node 0, and a
// circle has Argument 0. A straight fall has no plane, and gives an error.
func (o Orbit) Elements() (Elements, error) {
	if err := Validate(o); err != nil {
		return Elements{}, err
	}
	momentum := o.Position.Cross(o.Velocity)
	h, r := momentum.Len(), o.Position.Len()
	if h <= straight*r*o.Velocity.Len() {
		return Elements{}, errors.New("fulcrum: the orbit is a straight line through its centre, so it has no elements; use its Position and Velocity")
	}
	normal, node := momentum.Unit(), geom.Vec3{X: 1}
	ascending := geom.Vec3{Y: 1}.Cross(normal)
	if ascending.Len() > noise {
		node = ascending.Unit()
	}
	latitude := geom.Atan2(o.Position.Dot(normal.Cross(node)), o.Position.Dot(node))

	latus := h * h / o.GM
	eccentric := geom.Vec3{X: latus/r - 1, Y: o.Position.Dot(o.Velocity) * h / (o.GM * r)} // e·(cos ν, sin ν)
	e := Elements{
		Periapsis: latus / (1 + eccentric.Len()), Eccentricity: eccentric.Len(),
		Inclination: geom.Atan2(ascending.Len(), normal.Y), Node: geom.Atan2(-node.Z, node.X), Anomaly: latitude,
	}
	if e.Eccentricity > noise {
		e.Anomaly = geom.Atan2(eccentric.Y, eccentric.X)
		e.Argument = wide{hi: latitude - e.Anomaly}.wrap(fullTurn())
	}
	return e, nil
}

// TrueAnomaly returns the angle from the periapsis, from −π to π, for the mean
// anomaly that tables of elements give. That is E − e·sin E on an ellipse,
// e·sinh H − H on a hyperbola and D + D³/3 on a parabola. A negative
// eccentricity gives NaN.
func TrueAnomaly(mean, eccentricity float64) float64 {
	// With GM and the semi-major axis both 1, the mean anomaly is the time.
	c := conic{gm: 1, r: math.Abs(1 - eccentricity), beta: math.Copysign(1, 1-eccentricity)}
	switch {
	case !(eccentricity >= 0):
		return math.NaN()
	case eccentricity < 1:
		mean = wide{hi: mean}.wrap(fullTurn())
	case eccentricity == 1:
		c = conic{gm: 2, r: 1}
	}
	g := c.solve(mean)
	return geom.Atan2(math.Sqrt(c.gm*c.r*(1+eccentricity))*g.g1, c.r-float64(c.gm*g.g2))
}
