package space

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// Orbit is free fall about a point mass: an ellipse, a parabola, a hyperbola or
// a straight line through the centre. It keeps the absolute axes.
type Orbit struct {
	Center             Path      // nil: the absolute origin
	GM, Epoch          float64   // m³/s², and seconds
	Position, Velocity geom.Vec3 // metres and m/s, relative to the centre, at Epoch
}

// At returns the state at the given time, before or after Epoch.
//
// At Epoch it is exactly Position and Velocity. From there the rounding error is
// in proportion to the distance travelled, not to the distance from the centre,
// and it does not build up from one revolution to the next.
//
// A fall straight into the centre comes back out the way it went in, as ever
// thinner ellipses do, and reads as at rest at the very instant that it is
// there. If GM is not positive and finite, or Position is zero, there is no
// orbit: At coasts in a straight line, and [Validate] says why.
func (o Orbit) At(time float64) State {
	elapsed := since(o.Epoch, time)
	c := o.conic()
	if !(c.gm > 0 && finite(c.gm) && c.r > 0) {
		v := o.Velocity
		s := motion{position: o.Position, velocity: v}.about(o.Center, time)
		s.Position = s.Position.addWide(elapsed.scale(v.X), elapsed.scale(v.Y), elapsed.scale(v.Z))
		return s
	}
	t := elapsed.hi
	if c.beta > 0 && math.Abs(t+t) > c.period() {
		// Any error in the period is multiplied by the number of revolutions.
		beta := wide{hi: o.GM + o.GM}.div(lenSq(o.Position).sqrt()).sub(lenSq(o.Velocity))
		c.beta = beta.hi
		if c.beta > 0 {
			t = elapsed.wrap(fullTurn().scale(o.GM).div(beta.mul(beta.sqrt())))
		}
	}
	if m, ok := o.fromPeriapsis(c, t); ok {
		return m.about(o.Center, time)
	}

	// Lagrange's coefficients, less their values at Epoch. The change goes into
	// the Coord by itself, so that a large Position does not round it.
	g := c.solve(t)
	r := c.distance(g)
	fall := c.gm * g.g2
	change := o.Position.Scale(-fall/c.r).AddScaled(o.Velocity, float64(c.r*g.g1)+float64(c.eta*g.g2))
	boost := o.Position.Scale(-c.gm*g.g1/(r*c.r)).AddScaled(o.Velocity, -fall/r)
	s := motion{o.Position, o.Velocity.Add(boost), c.gravity(o.Position.Add(change), r)}.about(o.Center, time)
	s.Position = s.Position.Add(change)
	return s
}

// fromPeriapsis returns the motion t seconds after Epoch, counted from the
// periapsis, or false if it is better counted from Epoch.
//
// From far out, the terms of Kepler's equation nearly cancel by the time the
// body is near the centre: a flyby from a million radii would lose twelve
// digits. From the periapsis they all have one sign.
func (o Orbit) fromPeriapsis(c conic, t float64) (motion, bool) {
	momentum := o.Position.Cross(o.Velocity)
	hSq := momentum.LenSq()
	gme := math.Sqrt(max(float64(c.gm*c.gm)-float64(c.beta*hSq), 0)) // GM × eccentricity
	low := conic{gm: c.gm, beta: c.beta, r: hSq / (c.gm + gme)}
	if c.r < 4*low.r {
		return motion{}, false
	}
	// From the periapsis, r·v = gme·G₁ and GM − β·r = gme·G₀.
	s := c.eta / gme
	k := math.Sqrt(math.Abs(c.beta))
	if c.beta > 0 {
		s = geom.Atan2(c.eta*k, c.gm-float64(c.beta*c.r)) / k
	} else if c.beta < 0 {
		s = geom.Asinh(s*k) / k
	}
	start := low.stumpff(s)
	passed := low.time(start)
	if math.Abs(t+t) < math.Abs(passed) {
		return motion{}, false
	}
	t += passed
	if c.beta > 0 {
		t = wide{hi: t}.wrap(wide{hi: c.period()})
	}

	// Turn the outward and forward directions at Epoch back to those at the periapsis.
	h := math.Sqrt(hSq)
	bearing := geom.Vec3{X: low.r - float64(c.gm*start.g2), Y: h * start.g1}.Unit()
	outward, forward := o.Position.Unit(), momentum.Cross(o.Position).Unit()
	x := outward.Scale(bearing.X).AddScaled(forward, -bearing.Y)
	y := outward.Scale(bearing.Y).AddScaled(forward, bearing.X)

	g := low.solve(t)
	r := low.distance(g)
	if r == 0 {
		return motion{}, true
	}
	position := x.Scale(low.r-float64(c.gm*g.g2)).AddScaled(y, h*g.g1)
	return motion{position, x.Scale(-c.gm*g.g1/r).AddScaled(y, h*g.g0/r), c.gravity(position, r)}, true
}

// Period returns the seconds that one revolution takes, or +Inf if the orbit is not closed.
func (o Orbit) Period() float64 {
	if c := o.conic(); c.beta > 0 && c.r > 0 {
		return c.period()
	}
	return math.Inf(1)
}

func (o Orbit) conic() conic {
	r := o.Position.Len()
	return conic{gm: o.GM, r: r, eta: o.Position.Dot(o.Velocity), beta: (o.GM+o.GM)/r - o.Velocity.LenSq()}
}
