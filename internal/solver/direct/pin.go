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

// Velocity returns that of the end of B's arm less that of A's, for a motion of the two bodies.
func (p *Pin) Velocity(a, b *Twist) geom.Vec3 {
	return b.Linear.Sub(a.Linear).Add(b.Angular.Cross(p.ArmB).Sub(a.Angular.Cross(p.ArmA)))
}

// lack returns the impulse that the pin calls for beyond what is Applied.
func (p *Pin) lack() geom.Vec3 { return p.Preload.Sub(p.Applied).AddScaled(p.Slip, -p.Resistance) }

func (p *Pin) isSolved() bool {
	lack, most := p.lack(), p.Tolerance*max(p.Resistance, p.Mass)
	return math.Abs(lack.X) <= most && math.Abs(lack.Y) <= most && math.Abs(lack.Z) <= most
}

// assemblePin adds a constraint's pin to the right-hand side, and to the matrix unless that is factored.
func (s *System) assemblePin(c *Constraint) {
	p, movesA, movesB := &c.Pin, c.A < s.Moving, c.B < s.Moving
	lack := p.lack()
	if movesA {
		push(&s.rhs[c.A], lack.Neg(), lack.Cross(p.ArmA))
	}
	if movesB {
		push(&s.rhs[c.B], lack, p.ArmB.Cross(lack))
	}
	if s.factored {
		return
	}
	if movesA {
		addPinDiagonal(s.matrix.Diagonal(c.A), p.ArmA, p.Resistance)
	}
	if movesB {
		addPinDiagonal(s.matrix.Diagonal(c.B), p.ArmB, p.Resistance)
	}
	if !movesA || !movesB {
		return
	}
	if block, transposed := s.matrix.Coupling(c.edge); transposed {
		addPinCoupling(block, p.ArmA, p.ArmB, -p.Resistance)
	} else {
		addPinCoupling(block, p.ArmB, p.ArmA, -p.Resistance)
	}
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

// addPinDiagonal adds the lower triangle of k·Jᵀ(r)·J(r).
func addPinDiagonal(b *sparse.Block, r geom.Vec3, k float64) {
	kr := r.Scale(k)
	b[0][0], b[1][1], b[2][2] = b[0][0]+k, b[1][1]+k, b[2][2]+k
	b[3][1], b[3][2] = b[3][1]-kr.Z, b[3][2]+kr.Y
	b[4][0], b[4][2] = b[4][0]+kr.Z, b[4][2]-kr.X
	b[5][0], b[5][1] = b[5][0]-kr.Y, b[5][1]+kr.X

	d := kr.Mul(r)
	b[3][3] += d.Y + d.Z
	b[4][3], b[4][4] = b[4][3]-float64(r.Y*kr.X), b[4][4]+(d.X+d.Z)
	b[5][3], b[5][4], b[5][5] = b[5][3]-float64(r.Z*kr.X), b[5][4]-float64(r.Z*kr.Y), b[5][5]+(d.X+d.Y)
}
