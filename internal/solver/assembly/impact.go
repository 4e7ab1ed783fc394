package assembly

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
	"github.com/fulcrum/fulcrum/internal/solver/jointdef"
)

// Strike resolves an impact at the first contact, among all the bodies at once, by Poisson's law: first the impulses that stop the
// approach, then a share of them again. The other contacts and the joints give nothing back. strikes says which of the first contact's points take part.
//
// It changes only the bodies' velocities, and returns the impulse along that contact's normal.
func (a *Assembly) Strike(strikes [4]bool, restitution float64) float64 {
	s, first := &a.Model.system, &a.Model.contacts[0]
	a.meter.measure()
	a.meter.setTolerances()
	a.Model.linearize()
	for i := range s.Constraints {
		c := &s.Constraints[i]
		if c.Pinned {
			pin := &a.Model.joints[i].pin
			c.Pin.Aim(min(impactRigidity*pin.resistance, pin.utmost), geom.Vec3{})
		}
		for k := c.First; k < c.End; k++ {
			r, t := &s.Rows[k], &a.Model.terms[k]
			acts := t.Law <= jointdef.Upper && (!t.IsSlack() || math.Abs(t.Error) < a.meter.allowedError(i, k))
			if point := k - first.normals; point >= 0 && point < first.points {
				acts = strikes[point]
			}
			if r.Resistance = min(float64(impactRigidity*a.Model.states[k].resistance), a.Model.states[k].utmost); acts {
				r.Low, r.High = t.Law.Bounds()
			}
			r.Start(direct.Within)
		}
	}
	s.Measure()
	for i := range a.Model.contacts {
		c := &a.Model.contacts[i]
		for k := c.frictions; k < c.beyond; k++ {
			f := &s.Frictions[k]
			f.Allowance = 1
			c.aim(s, f, 0)
			f.Start(s.Rows, false)
		}
	}
	a.Model.factored = false
	a.Model.solveFromBodies()

	for k := range s.Rows {
		if r := &s.Rows[k]; a.Model.terms[k].Law == jointdef.Lower && r.Low < r.High {
			r.Low = max(r.Impulse, 0)
		}
	}
	striking := s.Rows[first.normals:][:first.points]
	for k := range striking {
		striking[k].Low *= 1 + restitution
		striking[k].Start(direct.AtLow)
	}
	a.Model.factored = false
	a.Model.solveFromBodies()

	var impulse float64
	for k := range striking {
		impulse += striking[k].Impulse
	}
	if !a.Model.isPassive() {
		return 0 // with friction at several places the law itself allows a gain, and the search for the active set may fail
	}
	for i := range s.Moving {
		a.Model.Bodies[i].Velocity = s.Velocities[i]
	}
	return impulse
}
