package direct

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/solver/sparse"
)

// A Pin is a point-to-point constraint. It gives body B the impulse Preload − Resistance·Slip at the end of its arm, and body A the opposite.
//
// It is the same as a [Row] along each axis, with one resistance and no bounds. Most rows of most mechanisms
// are such, and taken together they have blocks in closed form and no part in the search for the active set.
type Pin struct {
	ArmA, ArmB geom.Vec3 // from the centres of mass
	Resistance float64
	Preload    geom.Vec3

	// Applied is the impulse that the velocities hold already. The solve adds only the rest.
	Applied geom.Vec3
	// Impulse and Slip, the velocity of the end of B's arm less that of A's, are the results.
	Impulse, Slip geom.Vec3

	// Tolerance and Mass are as a row's, along each axis.
	Tolerance, Mass float64
}

// Aim makes the pin a damper that seeks the given slip, and has applied nothing yet.
func (p *Pin) Aim(resistance float64, slip geom.Vec3) {
	p.Resistance, p.Preload, p.Applied = resistance, slip.Scale(resistance), geom.Vec3{}
}

// Measure sets the Slip from the velocities of the two bodies.
func (p *Pin) Measure(a, b *Twist) {
	p.Slip = b.Linear.Sub(a.Linear).Add(b.Angular.Cross(p.ArmB).Sub(a.Angular.Cross(p.ArmA)))
}

// follow brings the results up to date with changes of those velocities. Measuring anew would
// leave the Slip off by the rounding of the velocities, which the resistance would make much of.
func (p *Pin) follow(a, b *Twist) {
	slip := p.Slip.Add(b.Linear.Sub(a.Linear).Add(b.Angular.Cross(p.ArmB).Sub(a.Angular.Cross(p.ArmA))))
	p.Slip, p.Impulse = slip, p.Preload.Sub(slip.Scale(p.Resistance))
}

// lack returns the impulse that the pin calls for beyond what is Applied.
func (p *Pin) lack() geom.Vec3 { return p.Preload.Sub(p.Applied).Sub(p.Slip.Scale(p.Resistance)) }

func (p *Pin) isSolved() bool {
	lack, most := p.lack(), p.Tolerance*max(p.Resistance, p.Mass)
	return math.Abs(lack.X) <= most && math.Abs(lack.Y) <= most && math.Abs(lack.Z) <= most
}

// StiffenPins gives the matrix of this iteration the geometric stiffness of every pin, times weight: how its last Impulse comes to act otherwise as the arms turn.
//
// Under compression that is negative. If convex is set, a bound on its size stands in for it, so that the matrix stays positive definite.
func (s *System) StiffenPins(weight float64, convex bool) { s.pinWeight, s.convex = weight, convex }

// assemblePin adds a constraint's pin to the right-hand side, and to the matrix unless that is factored.
func (s *System) assemblePin(c *Constraint) {
	p := &c.Pin
	if c.A < s.Moving {
		s.assembleArm(p, c.A, &p.ArmA, -1)
	}
	if c.B < s.Moving {
		s.assembleArm(p, c.B, &p.ArmB, 1)
	}
	if s.factored || c.A >= s.Moving || c.B >= s.Moving {
		return
	}
	if block, transposed := s.matrix.Coupling(c.edge); transposed {
		addPinCoupling(block, p.ArmA, p.ArmB, -p.Resistance)
	} else {
		addPinCoupling(block, p.ArmB, p.ArmA, -p.Resistance)
	}
}

// assembleArm does the part of assemblePin that concerns one body, which gets sign times the pin's impulse.
func (s *System) assembleArm(p *Pin, body int32, arm *geom.Vec3, sign float64) {
	r, lack := *arm, p.lack().Scale(sign)
	push(&s.rhs[body], lack, r.Cross(lack))
	if s.factored {
		return
	}
	b, k := s.matrix.Diagonal(body), p.Resistance
	kr := r.Scale(k)
	b[0][0] += k
	b[1][1] += k
	b[2][2] += k
	b[3][1] -= kr.Z
	b[3][2] += kr.Y
	b[4][0] += kr.Z
	b[4][2] -= kr.X
	b[5][0] -= kr.Y
	b[5][1] += kr.X

	// The angular part of k·Jᵀ(r)·J(r) is the geometric stiffness of an impulse k·r, so the two are added as one.
	pull := p.Impulse.Scale(sign * s.pinWeight)
	if s.convex {
		pull = Outward(r, pull)
	}
	addArmStiffness(b, r, kr.Add(pull))
}

// Outward returns an impulse of the same size as p that pulls straight along an arm r. Its geometric stiffness bounds that of p.
func Outward(r, p geom.Vec3) geom.Vec3 { return r.Unit().Scale(p.Len()) }

// StiffenArm adds to the matrix the geometric stiffness of an impulse p at the end of a body's arm r.
func (s *System) StiffenArm(body int32, r, p geom.Vec3) {
	if body < s.Moving {
		addArmStiffness(s.matrix.Diagonal(body), r, p)
	}
}

// addArmStiffness adds the symmetric part of (r·p)·1 − r·pᵀ to the angular part of a diagonal block.
func addArmStiffness(b *sparse.Block, r, p geom.Vec3) {
	d, half := r.Mul(p), p.Scale(0.5)
	b[3][3] += d.Y + d.Z
	b[4][4] += d.X + d.Z
	b[5][5] += d.X + d.Y
	b[4][3] -= float64(r.X*half.Y) + float64(r.Y*half.X)
	b[5][3] -= float64(r.X*half.Z) + float64(r.Z*half.X)
	b[5][4] -= float64(r.Y*half.Z) + float64(r.Z*half.Y)
}

// addPinCoupling adds k·Jᵀ(p)·J(q), where J(r) takes a body's twist to the velocity of the end of an arm r. With [r] for the matrix of r×, that is
//
//	k · | 1     −[q]           |
//	    | [p]   (p·q)·1 − q·pᵀ |
func addPinCoupling(b *sparse.Block, p, q geom.Vec3, k float64) {
	kp, kq := p.Scale(k), q.Scale(k)
	b[0][0], b[0][4], b[0][5] = b[0][0]+k, b[0][4]+kq.Z, b[0][5]-kq.Y
	b[1][1], b[1][3], b[1][5] = b[1][1]+k, b[1][3]-kq.Z, b[1][5]+kq.X
	b[2][2], b[2][3], b[2][4] = b[2][2]+k, b[2][3]+kq.Y, b[2][4]-kq.X
	b[3][1], b[3][2] = b[3][1]-kp.Z, b[3][2]+kp.Y
	b[4][0], b[4][2] = b[4][0]+kp.Z, b[4][2]-kp.X
	b[5][0], b[5][1] = b[5][0]-kp.Y, b[5][1]+kp.X

	d := kp.Mul(q)
	b[3][3], b[3][4], b[3][5] = b[3][3]+(d.Y+d.Z), b[3][4]-float64(q.X*kp.Y), b[3][5]-float64(q.X*kp.Z)
	b[4][3], b[4][4], b[4][5] = b[4][3]-float64(q.Y*kp.X), b[4][4]+(d.X+d.Z), b[4][5]-float64(q.Y*kp.Z)
	b[5][3], b[5][4], b[5][5] = b[5][3]-float64(q.Z*kp.X), b[5][4]-float64(q.Z*kp.Y), b[5][5]+(d.X+d.Y)
}
