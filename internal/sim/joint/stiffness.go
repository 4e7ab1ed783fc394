package joint

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
)

// Stiffen adds a joint's geometric stiffness to the matrix: how the impulses of its rows come to act otherwise as the bodies
// move, times weight (Tournier and others, "Stable Constrained Dynamics", 2015). It is what pulls a light link straight under a heavy load.
//
// Under compression the stiffness is negative. If convex is set, a bound on its size stands in for it, so that the matrix stays positive definite.
func (j *Joint) Stiffen(s *direct.System, c *direct.Constraint, m *Means, weight float64, convex bool) {
	rows := s.RowsOf(c)
	pull := c.Pin.Impulse // on the rider
	for i := range rows {
		pull = pull.AddScaled(rows[i].Linear, rows[i].Impulse)
	}
	pull = pull.Scale(weight)
	stiffenArm(s, c.A, m.BaseArm, pull.Neg(), convex)
	stiffenArm(s, c.B, m.RiderArm, pull, convex)
	if len(rows) == 0 {
		return
	}

	var x, y direct.Jacobian
	switch {
	case m.Length > 0:
		tension := -pull.Dot(m.Line) / m.Length
		if convex {
			tension = math.Abs(tension)
		}
		if tension != 0 {
			u, v := m.Line.Unit().Basis()
			m.along(&x, u)
			m.along(&y, v)
			s.AddOuter(c, &x, &x, tension)
			s.AddOuter(c, &y, &y, tension)
		}
		return
	case convex:
		return
	case j.Type == Hinge:
		// The torque that keeps the axes together turns with the base, while the rider turns about them.
		torque := rows[0].AngularB.Scale(rows[0].Impulse).AddScaled(rows[1].AngularB, rows[1].Impulse)
		about(&x, m.Line)
		y.AngularA = torque.Cross(m.Line).Scale(0.5 * weight)
	case j.Type == Slider:
		// The rail's push turns with the base, while the rider slides.
		m.along(&x, m.Line)
		y.AngularA = pull.Cross(m.Line)
	default:
		return
	}
	s.AddOuter(c, &x, &y, 1)
	s.AddOuter(c, &y, &x, 1)
}

// stiffenArm adds the symmetric part of (r·P)·1 − r·Pᵀ, for an impulse P at the end of an arm r.
func stiffenArm(s *direct.System, body int32, r, p geom.Vec3, convex bool) {
	if body >= s.Moving {
		return
	}
	if convex {
		p = r.Unit().Scale(p.Len())
	}
	d, half := r.Mul(p), p.Scale(-0.5)
	s.AddInertia(body, geom.Vec3{X: d.Y + d.Z, Y: d.X + d.Z, Z: d.X + d.Y}, geom.Vec3{
		X: float64(r.Y*half.Z) + float64(r.Z*half.Y),
		Y: float64(r.X*half.Z) + float64(r.Z*half.X),
		Z: float64(r.X*half.Y) + float64(r.Y*half.X),
	})
}

// Swerve returns the rate, in rad/s, at which a relative motion turns the line between a joint's anchors.
// It is zero for a joint that does not act along that line.
func (m *Means) Swerve(base, rider *direct.Twist) float64 {
	if m.Length == 0 {
		return 0
	}
	relative := rider.Linear.Add(rider.Angular.Cross(m.RiderArm)).Sub(base.Linear.Add(base.Angular.Cross(m.BaseArm)))
	return relative.Cross(m.Line).Len() / m.Length
}

// Swerve is [Means.Swerve] for a joint as it stands.
func (j *Joint) Swerve(base, rider *direct.Twist) float64 {
	m := Means{BaseArm: j.baseArm, RiderArm: j.riderArm, Line: j.apart.Unit(), Length: j.Travel}
	return m.Swerve(base, rider)
}
