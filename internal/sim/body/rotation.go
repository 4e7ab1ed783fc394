package body

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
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
func (b Body) SetRotation(q geom.Quat) {
	arm := b.Arm
	b.Pose.Rotation = q
	b.UpdateInertia()
	b.Pose.Position = b.Pose.Position.Add(arm.Sub(b.Arm))
}

// Precess takes the rotation and the spin of a torque-free body through a step of length h, keeping its angular momentum and its energy.
func (b Body) Precess(h float64) {
	// The kernel's iterations converge for turns of up to longestTurn radians.
	const longestTurn, mostTurns = 0.125, 128
	angle := Norm1(b.Spin) * h * b.lopsided
	turns := math.Ceil(angle / longestTurn)
	if turns > mostTurns {
		// Turning about the momentum itself keeps the energy too, and nobody can see the difference.
		q := b.Pose.Rotation
		momentum := q.Rotate(apply(&b.LocalInertia, q.Unrotate(b.Spin)))
		q = geom.AxisAngle(momentum, b.Spin.Len()*h).Mul(q).Unit()
		b.Pose.Rotation, b.Spin = q, q.Rotate(apply(&b.LocalInvInertia, q.Unrotate(momentum)))
		return
	}
	tolerance := 1e-11
	if b.Supported && turns == 1 {
		tolerance = 1e-4 // constraints disturb the energy far more, unless the error adds up over many turns
	}
	for range int(turns) {
		kernels.Precess((*layout.Motion)(b.Motion), &b.LocalInertia, &b.LocalInvInertia, h/turns, angle/turns, tolerance)
	}
}
