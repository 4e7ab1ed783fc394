package space

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// conic is an orbit seen from one point on it, in universal variables. With the
// anomaly s defined by dt = r·ds, one form of Kepler's equation serves every
// kind of orbit, and passes smoothly through the parabola:
//
//	t(s) = r·G₁ + η·G₂ + GM·G₃,  where Gₙ = Σ (−β)ᵏ·sⁿ⁺²ᵏ/(n+2k)!
//
// Each Gₙ is the derivative of the next. So t′ is the distance, and t only rises.
type conic struct {
	gm   float64
	r    float64 // distance from the centre
	eta  float64 // position · velocity
	beta float64 // 2·GM/r − v²: positive for an ellipse
}

// gs are Stumpff's functions G₀ to G₃ at some anomaly.
type gs struct{ g0, g1, g2, g3 float64 }

func (c conic) time(g gs) float64 {
	return float64(c.r*g.g1) + float64(c.eta*g.g2) + float64(c.gm*g.g3)
}

func (c conic) distance(g gs) float64 {
	return float64(c.r*g.g0) + float64(c.eta*g.g1) + float64(c.gm*g.g2)
}

func (c conic) period() float64 { return 2 * math.Pi * c.gm / (c.beta * math.Sqrt(c.beta)) }

// gravity returns the acceleration at a position whose length is r.
func (c conic) gravity(position geom.Vec3, r float64) geom.Vec3 {
	return position.Scale(-c.gm / (r * r * r))
}

func (c conic) stumpff(s float64) (g gs) {
	switch z := float64(c.beta * s * s); {
	case z > 1:
		k := math.Sqrt(c.beta)
		sin, cos := geom.Sincos(float64(0.5 * k * s))
		g.g1, g.g2 = 2*sin*cos/k, 2*sin*sin/c.beta
		g.g3 = (s - g.g1) / c.beta
	case z < -1:
		k := math.Sqrt(-c.beta)
		grow := geom.Exp(float64(k * s))
		g.g1, g.g2 = 0.5*(grow-1/grow)/k, 0.5*(2-grow-1/grow)/c.beta
		g.g3 = (s - g.g1) / c.beta
	default: // the closed forms cancel here, and nine terms are exact to rounding
		var c2, c3 float64
		for _, term := range [...][2]float64{
			{1.0 / 6402373705728000, 1.0 / 121645100408832000}, // 1/18!, 1/19!
			{1.0 / 20922789888000, 1.0 / 355687428096000},
			{1.0 / 87178291200, 1.0 / 1307674368000},
			{1.0 / 479001600, 1.0 / 6227020800},
			{1.0 / 3628800, 1.0 / 39916800},
			{1.0 / 40320, 1.0 / 362880},
			{1.0 / 720, 1.0 / 5040},
			{1.0 / 24, 1.0 / 120},
			{1.0 / 2, 1.0 / 6},
		} {
			c2, c3 = term[0]-float64(z*c2), term[1]-float64(z*c3)
		}
		g.g2, g.g3 = float64(s*s*c2), float64(s*s*s*c3)
		g.g1 = s - float64(c.beta*g.g3)
	}
	g.g0 = 1 - float64(c.beta*g.g2)
	return g
}

// solve returns the functions at the anomaly that is t seconds away.
func (c conic) solve(t float64) gs {
	switch {
	case t == 0:
		return gs{g0: 1}
	case t < 0: // the same orbit, flown the other way
		c.eta = -c.eta
		g, _ := c.search(-t)
		return gs{g.g0, -g.g1, g.g2, -g.g3}
	}
	g, _ := c.search(t)
	return g
}

// maxTries is enough for bisection alone to use up a float64. A search takes about three.
const maxTries = 128

// search is solve for a positive t, by Laguerre's iteration, as Conway (1986)
// proposed for Kepler's equation. Every try narrows a bracket round the root,
// and a step that leaves the bracket gives way to bisection.
func (c conic) search(t float64) (g gs, tries int) {
	s, lo, hi := c.guess(t), 0.0, math.Inf(1)
	for tries = 1; tries < maxTries; tries++ {
		g = c.stumpff(s)
		r, late := c.distance(g), c.time(g)-t
		newton := late / r
		if math.Abs(newton) <= converged*s || !finite(s) {
			// The error of a last, linear step is below rounding.
			return gs{
				g.g0 + float64(newton*c.beta*g.g1), g.g1 - float64(newton*g.g0),
				g.g2 - float64(newton*g.g1), g.g3 - float64(newton*g.g2),
			}, tries
		}
		if late < 0 {
			lo = s
		} else {
			hi = s
		}
		bend := (float64(c.eta*g.g0) + float64((c.gm-float64(c.beta*c.r))*g.g1)) / r // t″/t′
		s -= 5 * newton / (1 + math.Sqrt(math.Abs(16-float64(20*newton*bend))))
		switch {
		case lo < s && s < hi:
		case finite(hi):
			s = float64(0.5 * (lo + hi))
		default:
			s = lo + lo
		}
	}
	return g, tries
}

// guess returns a first estimate of the anomaly t seconds away. It is the least of three: from the
// starting speed alone, from free fall alone, and from the asymptote.
func (c conic) guess(t float64) float64 {
	s := t / c.r
	if c.gm*s*s*s > 6*t {
		s = geom.Cbrt(6 * t / c.gm)
	}
	if c.beta*s*s < -1 {
		k := math.Sqrt(-c.beta)
		reach := c.gm + float64(k*(float64(c.r*k)+c.eta)) // t tends to reach·eᵏˢ/2k³
		if far := geom.Log1p(2*t*k*k*k/reach) / k; far > 0 {
			s = min(s, far)
		}
	}
	return s
}
