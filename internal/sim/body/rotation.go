package body

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
)

// Rotated returns q turned by a rotation vector. Since q is of unit length already, one step of Newton's method keeps it so.
func Rotated(q geom.Quat, by geom.Vec3) geom.Quat {
	r := geom.FromRotationVector(by)
	u, v := geom.Vec3{X: r.X, Y: r.Y, Z: r.Z}, geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}
	k := 1.5 - float64(0.5*(v.LenSq()+float64(q.W*q.W)))
	axis := v.Scale(r.W).AddScaled(u, q.W).Add(u.Cross(v)).Scale(k)
	return geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: float64((float64(r.W*q.W) - u.Dot(v)) * k)}
}

// SetRotation turns a body about its centre of mass.
func (b Body) SetRotation(q geom.Quat, locks components.Locks) {
	arm := b.Arm
	b.Pose.Rotation = q
	b.UpdateInertia(locks)
	b.Pose.Position = b.Pose.Position.Add(arm.Sub(b.Arm))
}

// Precess takes the rotation and the spin of a torque-free body through a step in which its present spin would turn it by by.
// It is the implicit midpoint rule on Euler's equations, with the Cayley rotation that goes with it (Simo and Wong, 1991).
// That keeps both the angular momentum and the energy, where implicit Euler loses a tenth a minute.
func (b Body) Precess(by geom.Vec3) {
	const (
		// No moment of inertia exceeds the sum of the other two, so each iteration
		// shrinks the error by about the angle turned, in radians.
		longestTurn = 0.125
		mostTurns   = 128
		mostSteps   = 16
	)
	tolerance := 1e-22 // on the square of the relative error
	if b.Supported && Norm1(by) <= longestTurn {
		tolerance = 1e-8 // constraints disturb the energy far more, unless the error adds up over many turns
	}
	q := b.Pose.Rotation
	x, y, z := axesOf(q)
	own := func(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: x.Dot(v), Y: y.Dot(v), Z: z.Dot(v)} }
	start, held := own(by), apply(&b.LocalInertia, own(b.Spin))
	momentum := x.Scale(held.X).AddScaled(y, held.Y).AddScaled(z, held.Z)

	turns := math.Ceil(Norm1(start) * b.lopsided / longestTurn)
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
			mid = from.AddScaled(apply(&b.LocalInvInertia, mid.Cross(apply(&b.LocalInertia, mid))), -0.5)
			if mid.Sub(was).LenSq() <= tolerance {
				break
			}
		}
		q = q.Mul(geom.Quat{X: float64(0.5 * mid.X), Y: float64(0.5 * mid.Y), Z: float64(0.5 * mid.Z), W: 1}).Unit()
		if turns > 1 {
			start = mid.Scale(2).Sub(from).Scale(1 / (1 + float64(square*(1.0/12))))
		}
	}
	x, y, z = axesOf(q)
	spin := apply(&b.LocalInvInertia, own(momentum))
	b.Pose.Rotation, b.Spin = q, x.Scale(spin.X).AddScaled(y, spin.Y).AddScaled(z, spin.Z)
}
