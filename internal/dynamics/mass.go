package dynamics

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

// defaultDensity is that of water.
const defaultDensity = 1000

// MassOf returns the mass, centre and inertia that traits give a dynamic body.
func MassOf(t *Traits) (mass float64, centre geom.Vec3, inertia geom.Mat3) {
	var own shape.MassProperties
	if t.Shape != nil {
		own = shape.MassOf(t.Shape)
	}
	switch mass = t.Mass; {
	case mass > 0:
	case t.Shape == nil:
		mass = 1
	case t.Density > 0:
		mass = float64(own.Volume * t.Density)
	default:
		mass = float64(own.Volume * defaultDensity)
	}
	centre, inertia = own.Center, own.Inertia.Scale(mass)
	if t.HasBalance {
		centre = t.Balance
	}
	if t.Inertia != (geom.Vec3{}) {
		inertia = geom.Diagonal(t.Inertia)
	}
	return mass, centre, inertia
}

// Answer returns the change in velocity and spin that an impulse gives a dynamic
// body, at an offset from its origin.
func Answer(t *Traits, x *Extras, rotation geom.Quat, impulse, offset geom.Vec3) (velocity, spin geom.Vec3) {
	mass, centre, inertia := MassOf(t)
	inverse := lockedInverse(inertia.Rotated(rotation), free(x.Locks.Angular))
	return impulse.Mul(free(x.Locks.Linear)).Scale(1 / mass), inverse.Apply(offset.Sub(rotation.Rotate(centre)).Cross(impulse))
}

// slop is the overlap that counts as merely touching, for a given margin.
func slop(margin float64) float64 { return min(largestSlop, float64(slopShare*margin)) }

func (s *Scene) locks(b Body) components.Locks {
	if b.extra == 0 {
		return components.Locks{}
	}
	return s.extras.All[b.extra].Locks
}

// free returns 1 on each axis that is not locked and 0 on the others.
func free(locked components.Axes) geom.Vec3 {
	one := func(locked bool) float64 {
		if locked {
			return 0
		}
		return 1
	}
	return geom.Vec3{X: one(locked.X), Y: one(locked.Y), Z: one(locked.Z)}
}

// orient brings what depends on the rotation up to date.
func (b Body) orient(locks components.Locks) { b.orientUnder(locks, 0) }

// orientUnder is orient for a body whose joints need it to have some least
// moment of inertia; see [Stepper.neededMoment].
func (b Body) orientUnder(locks components.Locks, least float64) {
	b.Arm, b.Eased = geom.Vec3{}, least > b.LeastMoment && b.invInertia.X.X > 0
	if b.centre != (geom.Vec3{}) {
		b.Arm = b.Pose.Rotation.Rotate(b.centre)
	}
	inverse, inertia := &b.invInertia, &b.inertia
	var heavier, eased geom.Mat3
	if lack := least - b.LeastMoment; b.Eased {
		heavier = inertia.Add(geom.Diagonal(geom.Vec3{X: lack, Y: lack, Z: lack}))
		eased, _ = heavier.Inverse()
		inverse, inertia = &eased, &heavier
	}
	x, y, z := geom.Vec3{X: 1}, geom.Vec3{Y: 1}, geom.Vec3{Z: 1} // the bubble's axes, as inverse has them
	switch {
	case locks.Angular != (components.Axes{}) && inverse.X.X > 0:
		eased = lockedInverse(inertia.Rotated(b.Pose.Rotation), free(locks.Angular))
		inverse = &eased
	case !b.isIsotropic:
		x, y, z = ownAxes(b.Pose.Rotation.Inverse())
	}
	ix, iy, iz := apply(inverse, x), apply(inverse, y), apply(inverse, z)
	linear, l, a := free(locks.Linear).Scale(b.InvMass), &b.answer.Linear, &b.answer.Angular
	l.X, l.Y, l.Z = float32(linear.X), float32(linear.Y), float32(linear.Z)
	a.XX, a.XY, a.XZ = float32(ix.Dot(x)), float32(ix.Dot(y)), float32(ix.Dot(z))
	a.YY, a.YZ, a.ZZ = float32(iy.Dot(y)), float32(iy.Dot(z)), float32(iz.Dot(z))
}

// ease is orientUnder for an even body.
func (b Body) ease(least float64) {
	inverse, a := float32(b.invInertia.X.X), &b.answer.Angular
	if b.Eased = least > b.LeastMoment && inverse > 0; b.Eased {
		inverse = float32(1 / least)
	}
	a.XX, a.YY, a.ZZ = inverse, inverse, inverse
}

// apply and ownAxes are Mat3.Apply and Quat.Mat3 without copying a matrix, which Go does through memory.

func apply(m *geom.Mat3, v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: m.X.Dot(v), Y: m.Y.Dot(v), Z: m.Z.Dot(v)} // an inertia tensor is symmetric
}

func ownAxes(q geom.Quat) (x, y, z geom.Vec3) {
	x2, y2, z2 := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float64(q.X*x2), float64(q.Y*y2), float64(q.Z*z2)
	xy, xz, yz := float64(q.X*y2), float64(q.X*z2), float64(q.Y*z2)
	wx, wy, wz := float64(q.W*x2), float64(q.W*y2), float64(q.W*z2)
	return geom.Vec3{X: 1 - (yy + zz), Y: xy + wz, Z: xz - wy}, geom.Vec3{X: xy - wz, Y: 1 - (xx + zz), Z: yz + wx}, geom.Vec3{X: xz + wy, Y: yz - wx, Z: 1 - (xx + yy)}
}

// lockedInverse inverts the part of an inertia tensor that lies on the free axes.
func lockedInverse(inertia geom.Mat3, free geom.Vec3) geom.Mat3 {
	keep := geom.Diagonal(free)
	filler := geom.Diagonal(geom.Vec3{X: 1, Y: 1, Z: 1}.Sub(free))
	inverse, _ := keep.Mul(inertia).Mul(keep).Add(filler).Inverse()
	return keep.Mul(inverse).Mul(keep)
}
