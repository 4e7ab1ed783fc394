package assembly

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
	"github.com/fulcrum/fulcrum/internal/solver/jointdef"
)

// scales describe an assembly as a whole, as a pass begins. Every tolerance is a share of one of them.
type scales struct {
	mass       float64
	size       float64 // about the radius of gyration, but no less than a joint's reach
	gravity    float64 // the mean size of the bodies' accelerations
	spin       float64 // the root of the mean square, by energy
	fastest    float64 // the greatest spin of a jointed body
	energy     float64 // kinetic
	driven     bool    // a motor, or something that it cannot push, may be at work on it
	carried    bool    // the latter
	sprung     bool    // a joint has a spring, whose vibration the game wants as it is
	correction float64 // that counts as converged
}

func (a *Assembly) measure() {
	m, movers := scales{}, a.Movers()
	var centre geom.Vec3
	var moment float64
	for i := range movers {
		b := &movers[i]
		m.mass, m.gravity = m.mass+b.Mass, m.gravity+float64(b.Mass*b.Acceleration.Len())
		centre = centre.AddScaled(b.Centre, b.Mass)
	}
	centre, m.gravity = centre.Scale(1/m.mass), m.gravity/m.mass
	if a.pass.Kicked {
		m.gravity = max(m.gravity, a.pass.Gravity)
	}
	for i := range movers {
		b := &movers[i]
		b.gyration = b.moment() / b.Mass
		moment += float64(b.Mass*b.Centre.Sub(centre).LenSq()) + b.moment()
	}
	for i := len(movers); i < len(a.Bodies); i++ {
		m.carried = m.carried || a.Bodies[i].Velocity != (direct.Twist{})
	}
	for i := range a.contacts {
		c, ends := &a.contacts[i], &a.system.Constraints[len(a.joints)+i]
		m.carried, c.arm = m.carried || c.surface != (geom.Vec3{}), max(c.arm, a.reach(ends.A, ends.B, geom.Vec3{}, geom.Vec3{}))
	}
	m.size, m.driven = math.Sqrt(moment/m.mass), m.carried
	for i := range a.joints {
		l, c := &a.joints[i], &a.system.Constraints[i]
		l.size = a.reach(c.A, c.B, l.OnBase, l.OnRider)
		if l.Type == jointdef.Distance {
			l.size = max(l.size, l.Travel)
		}
		m.size, m.driven = max(m.size, l.size), m.driven || l.Motor.Speed != 0
		m.sprung = m.sprung || l.Spring.Stiffness > 0 || l.Drive.Stiffness > 0
	}
	if m.size == 0 {
		m.size = 1 // point masses, all in one place
	}
	m.correction = usualCorrection
	if m.driven || len(a.contacts) > 0 || a.pass.Coupled {
		m.correction = roughCorrection
	}
	a.scales = m
	a.scales.energy, a.scales.spin, a.scales.fastest = a.motion()
}

// moment returns the mean square of the distance of the body's matter from its centre, times its mass.
func (b *Body) moment() float64 {
	return float64(0.5 * (b.inertia.X.X + b.inertia.Y.Y + b.inertia.Z.Z))
}

// reach returns the size of a constraint: the greatest of its arms, and of its bodies' own sizes, at the ends that can be pushed.
func (a *Assembly) reach(bodyA, bodyB int32, armA, armB geom.Vec3) float64 {
	var square float64
	if bodyA < a.system.Moving {
		square = max(armA.LenSq(), a.Bodies[bodyA].gyration)
	}
	if bodyB < a.system.Moving {
		square = max(square, armB.LenSq(), a.Bodies[bodyB].gyration)
	}
	return math.Sqrt(square)
}

// motion returns the kinetic energy, the spin of the jointed bodies that hold most of it, and the greatest of any.
func (a *Assembly) motion() (energy, usual, greatest float64) {
	for i := range a.Bodies {
		b := &a.Bodies[i]
		own := b.energy(&b.Velocity)
		energy += own
		if b.jointed {
			square := b.Velocity.Angular.LenSq()
			if a.isPreviewed() && i < int(a.system.Moving) {
				square = b.previewed.LenSq()
			}
			usual, greatest = usual+float64(own*square), max(greatest, square)
		}
	}
	if energy > 0 {
		usual /= energy
	}
	return energy, math.Sqrt(usual), math.Sqrt(greatest)
}

// gauge gives each row and pin its resistance and its tolerance.
func (a *Assembly) gauge() {
	m, h, count := &a.scales, a.pass.H, float64(a.system.Moving)
	speed := math.Sqrt(2 * m.energy / m.mass)
	rate := max(m.spin, speed/m.size)
	swing := min(float64(rate*rate)+m.gravity/m.size, FastestSpin*FastestSpin)
	tolerance := speedTolerance * (float64(m.gravity*h) + float64(speed*min(float64(m.spin*h), usualTurn)) + float64(speedTolerance*speed)) / count
	// A step leaves the speeds of locked rows off by the cube of its turn. Taking that out would take energy with it.
	var truncation float64
	if turn := min(float64(m.spin*h), usualTurn); m.correction == usualCorrection && !a.pass.Kicked {
		truncation = float64(4 * turn * turn * turn * m.spin)
	}
	pass := h / float64(a.passes)
	area := float64(m.size * m.size)

	for i := range a.system.Constraints {
		c := &a.system.Constraints[i]
		rigidity, arm := float64(contactRigidity), a.sizeOf(i)
		if i < len(a.joints) {
			rigidity = jointRigidity + float64(swingRigidity*swing*swing)
		}
		mass, moment := a.lightest(c)
		utmost := mostContrast * min(mass, moment/float64(arm*arm))
		resistance := min(rigidity*m.mass*a.series, utmost)
		if c.Pinned {
			pin := &a.joints[i].pin
			pin.resistance, pin.utmost = resistance, utmost
			c.Pin.Mass, c.Pin.Tolerance = mass, tolerance+float64(truncation*arm)
		}
		for k := c.First; k < c.End; k++ {
			r, state := &a.system.Rows[k], &a.states[k]
			if a.terms[k].Angular {
				state.utmost = mostContrast * min(moment, float64(m.mass*area))
				state.resistance = min(rigidity*m.mass*a.series*area, state.utmost)
				r.Mass, r.Tolerance = min(moment, float64(mass*area)), tolerance/m.size
			} else {
				state.resistance, state.utmost = resistance, utmost
				r.Mass, r.Tolerance = mass, tolerance
			}
			switch t := &a.terms[k]; {
			case t.Law == jointdef.Spring:
				state.stiffness = float64(t.Stiffness * pass * pass * (a.mobility(c.A, t, a.joints[i].OnBase) + a.mobility(c.B, t, a.joints[i].OnRider)))
				state.kickable = t.Stiffness*pass*pass*(a.worstMobility(c.A, t, a.joints[i].OnBase)+a.worstMobility(c.B, t, a.joints[i].OnRider)) < 1
			case t.Law == jointdef.Locked && t.Angular:
				r.Tolerance += truncation
			case t.Law == jointdef.Locked:
				r.Tolerance += float64(truncation * arm)
			}
		}
	}
}

// mobility returns a body's inverse mass, or for an angular term about its inverse moment of inertia about the end of an arm.
func (a *Assembly) mobility(body int32, t *jointdef.Term, arm geom.Vec3) float64 {
	switch b := &a.Bodies[body]; {
	case body >= a.system.Moving || t.Angular && b.Inertia == nil:
		return 0
	case t.Angular:
		return 1 / (float64(b.moment()*(2.0/3)) + float64(b.Mass*arm.LenSq()))
	default:
		return 1 / b.Mass
	}
}

// worstMobility is the most that mobility can come to, for a body that turns freely and has such a spring at each of its joints.
func (a *Assembly) worstMobility(body int32, t *jointdef.Term, arm geom.Vec3) (sum float64) {
	if body >= a.system.Moving {
		return 0
	}
	b, lever := &a.Bodies[body], 1.0
	if !t.Angular {
		sum, lever = 1/b.Mass, arm.LenSq()
	}
	if b.Inertia != nil {
		sum += lever / b.LeastMoment
	}
	return float64(sum * float64(b.joints))
}

// lightest returns the least mass and the least moment of inertia of a constraint's bodies.
func (a *Assembly) lightest(c *direct.Constraint) (mass, moment float64) {
	massA, momentA := a.massOf(c.A)
	massB, momentB := a.massOf(c.B)
	return min(massA, massB), min(momentA, momentB)
}

// massOf returns a body's mass and its least moment of inertia. Each is infinite if nothing can move the body in that way.
func (a *Assembly) massOf(body int32) (mass, moment float64) {
	switch b := &a.Bodies[body]; {
	case body >= a.system.Moving:
		return math.Inf(1), math.Inf(1)
	case b.Inertia == nil:
		return b.Mass, math.Inf(1)
	default:
		return b.Mass, b.LeastMoment
	}
}
