package assembly

import (
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
)

func (m *Model) solveFromBodies() {
	s := &m.system
	for i := range s.Moving {
		m.Bodies[i].free = m.Bodies[i].Velocity
	}
	s.Measure()
	m.solveLinear(sluggishness{})
}

// braceRods begins an iteration of a linear solve. Each starts from no move, so the braces need no part in the residual.
func (m *Model) braceRods(mass float64) {
	s := &m.system
	clear(s.Velocities[:s.Moving])
	s.Measure()
	for i := range m.joints {
		l, c := &m.joints[i], &s.Constraints[i]
		if l.means.Length > 0 && slices.ContainsFunc(s.RowsOf(c), func(r direct.Row) bool { return r.Side == direct.Within }) {
			l.means.Brace(s, c, mass)
		}
	}
}

// solveLinear finds the velocities, nearest to the bodies' free ones, that agree with the rows as they stand.
// The rows' Excess must be up to date. It reports whether the active set has settled.
func (m *Model) solveLinear(extra sluggishness) (settled bool) {
	s := &m.system
	for revisions := 0; ; revisions++ {
		if !m.factored {
			s.Begin()
		}
		if extra.rod != 0 {
			m.braceRods(extra.rod)
		}
		for i := range s.Moving {
			b, v := &m.Bodies[i], &s.Velocities[i]
			lack := b.free.Angular.Sub(v.Angular)
			torque := apply(&b.inertia, lack)
			if !m.factored {
				b.addMass(s, i, b.Mass, &b.inertia, 1)
			}
			if extra.moment != 0 && b.jointed {
				torque = torque.AddScaled(lack, extra.moment)
				if !m.factored {
					s.AddInertia(i, geom.Vec3{X: extra.moment, Y: extra.moment, Z: extra.moment}, geom.Vec3{})
				}
			}
			s.SetResidual(i, b.free.Linear.Sub(v.Linear).Scale(b.Mass), torque)
		}
		m.factored = s.Solve()
		if !m.factored || revisions == mostRevisions {
			break
		}
		settled = !s.Revise(revisions)
		if settled {
			break
		}
		m.factored = false
	}
	for i := range s.Moving {
		m.Bodies[i].keepLocked(&s.Velocities[i])
	}
	return settled
}

// solveWithoutFriction is solveLinear for rows whose Excess is not up to date, and of which those of friction are idle.
func (m *Model) solveWithoutFriction(extra sluggishness) {
	s := &m.system
	frictions := s.Frictions
	s.Frictions, m.factored = nil, false
	s.Measure()
	m.solveLinear(extra)
	s.Frictions = frictions
}
