package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
)

// rotated returns q turned by a rotation vector. Since q is of unit length already,
// one step of Newton's method keeps it so.
func rotated(q geom.Quat, by geom.Vec3) geom.Quat {
	r := geom.FromRotationVector(by)
	u, v := geom.Vec3{X: r.X, Y: r.Y, Z: r.Z}, geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}
	k := 1.5 - float64(0.5*(v.LenSq()+float64(q.W*q.W)))
	axis := v.Scale(r.W).AddScaled(u, q.W).Add(u.Cross(v)).Scale(k)
	return geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: float64((float64(r.W*q.W) - u.Dot(v)) * k)}
}

// turn rotates any body about its centre of mass. Its joints need it to have the least moment of inertia given.
func (s *Stepper) turn(slot Slot, by geom.Vec3, least float64) {
	b := s.Body(slot)
	if by == (geom.Vec3{}) && !s.Field.Turning && !b.Eased && least <= b.LeastMoment {
		return
	}
	locks := s.locks(b)
	if !b.IsDynamic || locks.Angular != (components.Axes{}) || b.invInertia.X.X == 0 {
		b.Pose.Rotation = rotated(b.Pose.Rotation, by)
	} else {
		s.tumble(b, by)
	}
	if b.IsDynamic {
		arm := b.Arm
		b.orientUnder(locks, least)
		if b.Pose.Position = b.Pose.Position.Add(arm.Sub(b.Arm)); b.IsJointed {
			s.writeAnswer(slot)
		}
	}
}

// nudge turns a body by a little that its spin does not account for. The spin turns along with it: left as it was, it would
// give a slender body another energy.
func (s *Stepper) nudge(slot Slot, by geom.Vec3) {
	if by == (geom.Vec3{}) {
		return
	}
	b := s.Body(slot)
	locks := s.locks(b)
	if !b.isIsotropic && locks.Angular == (components.Axes{}) {
		b.Spin = geom.FromRotationVector(by).Rotate(b.Spin)
	}
	b.setRotation(rotated(b.Pose.Rotation, by), locks)
	if b.IsJointed {
		s.writeAnswer(slot)
	}
}

// setRotation turns a body about its centre of mass.
func (b Body) setRotation(q geom.Quat, locks components.Locks) {
	arm := b.Arm
	b.Pose.Rotation = q
	b.orient(locks)
	b.Pose.Position = b.Pose.Position.Add(arm.Sub(b.Arm))
}

// tumble turns a free body, whose spin changes as it does so. In a bubble that
// turns, it does that in axes that stand still and is then turned back.
func (s *Stepper) tumble(b Body, by geom.Vec3) {
	f := &s.Field
	if f.Turning {
		by, b.Spin = by.AddScaled(f.Spin, s.h), b.Spin.Add(f.Spin)
	}
	if b.isIsotropic {
		b.Pose.Rotation = rotated(b.Pose.Rotation, by)
	} else {
		b.precess(by)
	}
	if f.Turning {
		share := 1 / float64(s.passes)
		back := geom.FromRotationVector(f.Turn.Scale(-share))
		b.Pose.Rotation, b.Spin = back.Mul(b.Pose.Rotation), back.Rotate(b.Spin).Sub(f.Spin.Lerp(f.EndSpin, share))
	}
}

// precess takes a free body through a pass in which its present spin would turn
// it by by. It is the implicit midpoint rule on Euler's equations, with the Cayley
// rotation that goes with it (Simo and Wong, 1991): that keeps both the angular
// momentum and the energy, where implicit Euler loses a tenth a minute.
func (b Body) precess(by geom.Vec3) {
	const (
		// No moment of inertia exceeds the sum of the other two, so each iteration
		// shrinks the error by about the angle turned, in radians.
		longestTurn = 0.125
		mostTurns   = 128
		mostSteps   = 16
	)
	tolerance := 1e-22 // on the square of the relative error
	if b.Supported && size(by) <= longestTurn {
		tolerance = 1e-8 // constraints disturb the energy far more, unless the error adds up over many turns
	}
	q := b.Pose.Rotation
	x, y, z := ownAxes(q)
	own := func(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: x.Dot(v), Y: y.Dot(v), Z: z.Dot(v)} }
	start, held := own(by), apply(&b.inertia, own(b.Spin))
	momentum := x.Scale(held.X).AddScaled(y, held.Y).AddScaled(z, held.Z)

	turns := math.Ceil(size(start) * b.lopsided / longestTurn)
	if turns > mostTurns {
		// Turning about the momentum itself keeps the energy too, and nobody can see the difference.
		q, turns = geom.AxisAngle(momentum, by.Len()).Mul(q).Unit(), 0
	} else if turns > 1 {
		start = start.Scale(1 / turns)
	}
	for range int(turns) {
		// Cayley's rotation falls short by θ³/12, which a longer step makes up.
		square := start.LenSq()
		from := start.Scale(1 + float64(square*(1.0/12)))
		mid := from
		for range mostSteps {
			was := mid
			if mid = from.AddScaled(apply(&b.invInertia, mid.Cross(apply(&b.inertia, mid))), -0.5); mid.Sub(was).LenSq() <= tolerance {
				break
			}
		}
		q = q.Mul(geom.Quat{X: float64(0.5 * mid.X), Y: float64(0.5 * mid.Y), Z: float64(0.5 * mid.Z), W: 1}).Unit()
		if turns > 1 {
			start = mid.Scale(2).Sub(from).Scale(1 / (1 + float64(square*(1.0/12))))
		}
	}
	x, y, z = ownAxes(q)
	spin := apply(&b.invInertia, own(momentum))
	b.Pose.Rotation, b.Spin = q, x.Scale(spin.X).AddScaled(y, spin.Y).AddScaled(z, spin.Z)
}
