package direct

import "github.com/fulcrum/fulcrum/geom"

// A Twist is a linear and an angular quantity: a motion, or an impulse.
type Twist struct{ Linear, Angular geom.Vec3 }

// AddScaled returns t + k·u.
func (t *Twist) AddScaled(u *Twist, k float64) Twist {
	return Twist{t.Linear.AddScaled(u.Linear, k), t.Angular.AddScaled(u.Angular, k)}
}

// A Jacobian is the direction of one degree of freedom between bodies A and B. The speed along
// it is Linear·(vB − vA) + AngularB·ωB − AngularA·ωA.
type Jacobian struct{ Linear, AngularA, AngularB geom.Vec3 }

// Speed returns the relative motion of two bodies along the Jacobian.
func (j *Jacobian) Speed(a, b *Twist) float64 {
	return j.Linear.Dot(b.Linear.Sub(a.Linear)) + (j.AngularB.Dot(b.Angular) - j.AngularA.Dot(a.Angular))
}

// AddScaled adds k times another Jacobian.
func (j *Jacobian) AddScaled(o *Jacobian, k float64) {
	j.Linear, j.AngularA, j.AngularB = j.Linear.AddScaled(o.Linear, k), j.AngularA.AddScaled(o.AngularA, k), j.AngularB.AddScaled(o.AngularB, k)
}

// A Side says whether a row's impulse is at one of its bounds. The sides of all rows are the active set.
type Side int8

// The sides.
const (
	AtLow Side = iota - 1
	Within
	AtHigh
)

// A Row gives the impulse Preload − Resistance·(speed − Target), kept between Low and High.
type Row struct {
	Jacobian
	Target, Resistance, Preload float64
	Low, High                   float64

	// Applied is the impulse that the velocities hold already. The solve adds only the rest.
	Applied float64
	// Impulse and Excess, the speed less the target, are the results.
	Impulse, Excess float64

	// A speed under Tolerance is of no account, nor is the impulse that gives it to Mass, the least that the row can meet.
	Tolerance, Mass float64

	Side    Side
	coupled bool // a Friction revises it, together with its neighbour
}

// Start makes a row ready for a solve, on the side that is thought likeliest.
func (r *Row) Start(side Side) {
	r.Side = side
	if r.Low == r.High {
		r.Side = AtLow
	}
}

// model returns the impulse, on the row's present side, as offset − slope·Excess.
func (r *Row) model() (offset, slope float64) {
	switch r.Side {
	case AtLow:
		return r.Low, 0
	case AtHigh:
		return r.High, 0
	}
	return r.Preload, r.Resistance
}

// revise moves a row to the side that its results call for, and reports whether that is another.
func (r *Row) revise(final bool) bool {
	side := r.Side
	if side == Within {
		slack := float64(r.Tolerance * r.Mass)
		switch {
		case final:
			if r.Low == 0 && r.Impulse < 0 && r.Target < 0 || r.High == 0 && r.Impulse > 0 && r.Target > 0 {
				r.Excess, r.Target = r.Excess+r.Target, 0 // it would be pulling a gap shut
				return true
			}
		case r.Impulse < r.Low-slack:
			side = AtLow
		case r.Impulse > r.High+slack:
			side = AtHigh
		}
	} else if r.Low < r.High {
		wanted, slack := r.Preload-float64(r.Resistance*r.Excess), float64(r.Resistance*r.Tolerance)
		if side == AtLow && wanted > r.Low+slack || side == AtHigh && wanted < r.High-slack {
			side = Within
		}
	}
	if side == r.Side {
		return false
	}
	r.Side = side
	return true
}
