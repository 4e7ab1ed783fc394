package body

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// Response returns the change in a body's velocity and spin that an impulse makes.
func (b Body) Response(impulse Twist) Twist {
	m := &b.Inverse.Linear
	return Twist{impulse.Linear.Mul(geom.Vec3{X: float64(m.X), Y: float64(m.Y), Z: float64(m.Z)}), b.AngularResponse(impulse.Angular)}
}

// AngularResponse returns the change in a body's spin that an angular impulse makes.
func (d *Detail) AngularResponse(impulse geom.Vec3) geom.Vec3 {
	m := &d.Inverse.Angular
	return geom.Vec3{
		X: geom.Vec3{X: float64(m.XX), Y: float64(m.XY), Z: float64(m.XZ)}.Dot(impulse),
		Y: geom.Vec3{X: float64(m.XY), Y: float64(m.YY), Z: float64(m.YZ)}.Dot(impulse),
		Z: geom.Vec3{X: float64(m.XZ), Y: float64(m.YZ), Z: float64(m.ZZ)}.Dot(impulse),
	}
}

// InverseTimes returns a multiple of a body's inverse mass and inertia, in float64.
func (d *Detail) InverseTimes(k float64) layout.Mass[float64] {
	l, a := &d.Inverse.Linear, &d.Inverse.Angular
	times := func(x float32) float64 { return float64(k * float64(x)) }
	return layout.Mass[float64]{
		Linear:  layout.Vec[float64]{X: times(l.X), Y: times(l.Y), Z: times(l.Z)},
		Angular: layout.Sym[float64]{XX: times(a.XX), XY: times(a.XY), XZ: times(a.XZ), YY: times(a.YY), YZ: times(a.YZ), ZZ: times(a.ZZ)},
	}
}

// ResponseOf is [Body.Response] for a dynamic body that need not be in a store, and an impulse at an offset from its origin.
func ResponseOf(t *Traits, rotation geom.Quat, impulse, offset geom.Vec3) (velocity, spin geom.Vec3) {
	mass, centre, inertia := MassOf(t)
	inverse := lockedInverse(inertia.Rotated(rotation), Free(t.Locks.Angular))
	return impulse.Mul(Free(t.Locks.Linear)).Scale(1 / mass), inverse.Apply(offset.Sub(rotation.Rotate(centre)).Cross(impulse))
}

// Free returns 1 on each axis that is not locked and 0 on the others.
func Free(locked components.Axes) geom.Vec3 {
	one := func(locked bool) float64 {
		if locked {
			return 0
		}
		return 1
	}
	return geom.Vec3{X: one(locked.X), Y: one(locked.Y), Z: one(locked.Z)}
}

// Lock takes away the motion over the ground that a body's locks forbid. Constraints cannot give it
// any, since its inverse mass is zero there, so this is for whatever else sets its velocities.
func (b Body) Lock(ground geom.Vec3) {
	if b.Locks != (components.Locks{}) {
		b.Velocity, b.Spin = Locked(b.Locks.Linear, ground, b.Velocity), Locked(b.Locks.Angular, geom.Vec3{}, b.Spin)
	}
}

// Locked returns held on the axes that are locked, and free on the others.
func Locked(locked components.Axes, held, free geom.Vec3) geom.Vec3 {
	if locked.X {
		free.X = held.X
	}
	if locked.Y {
		free.Y = held.Y
	}
	if locked.Z {
		free.Z = held.Z
	}
	return free
}

// UpdateInertia brings what depends on the rotation up to date: the arm of the centre of mass, and the inverse inertia.
func (b Body) UpdateInertia() { b.UpdateInertiaAtLeast(0) }

// UpdateInertiaAtLeast is [Body.UpdateInertia] for a body whose joints are stable only if it has some least moment of inertia.
func (b Body) UpdateInertiaAtLeast(least float64) {
	if b.IsIsotropic && b.Locks == (components.Locks{}) && b.LocalCentre == (geom.Vec3{}) {
		b.updateIsotropicInertia(least)
		return
	}
	locks := b.Locks
	b.Arm, b.InertiaRaised = geom.Vec3{}, least > b.LeastMoment && b.CanTurn()
	if b.LocalCentre != (geom.Vec3{}) {
		b.Arm = b.Pose.Rotation.Rotate(b.LocalCentre)
	}
	inverse, inertia := &b.LocalInvInertia, &b.LocalInertia
	var heavier, changed geom.Mat3
	if b.InertiaRaised {
		lack := least - b.LeastMoment
		heavier = inertia.Add(geom.Diagonal(geom.Vec3{X: lack, Y: lack, Z: lack}))
		changed, _ = heavier.Inverse()
		inverse, inertia = &changed, &heavier
	}
	x, y, z := geom.Vec3{X: 1}, geom.Vec3{Y: 1}, geom.Vec3{Z: 1} // the bubble's axes, in those of inverse
	switch {
	case locks.Angular != (components.Axes{}) && inverse.X.X > 0:
		changed = lockedInverse(inertia.Rotated(b.Pose.Rotation), Free(locks.Angular))
		inverse = &changed
	case !b.IsIsotropic:
		x, y, z = axesOf(b.Pose.Rotation.Inverse())
	}
	ix, iy, iz := apply(inverse, x), apply(inverse, y), apply(inverse, z)
	linear, l, a := Free(locks.Linear).Scale(b.InvMass), &b.Inverse.Linear, &b.Inverse.Angular
	l.X, l.Y, l.Z = float32(linear.X), float32(linear.Y), float32(linear.Z)
	a.XX, a.XY, a.XZ = float32(ix.Dot(x)), float32(ix.Dot(y)), float32(ix.Dot(z))
	a.YY, a.YZ, a.ZZ = float32(iy.Dot(y)), float32(iy.Dot(z)), float32(iz.Dot(z))
}

// updateIsotropicInertia is [Body.UpdateInertiaAtLeast] for an isotropic body with no locks, whose centre of mass is its origin.
func (b Body) updateIsotropicInertia(least float64) {
	linear, inverse := float32(b.InvMass), float32(b.LocalInvInertia.X.X)
	b.InertiaRaised = least > b.LeastMoment && inverse > 0
	if b.InertiaRaised {
		inverse = float32(1 / least)
	}
	b.Arm, b.Inverse.Linear = geom.Vec3{}, layout.Vec[float32]{X: linear, Y: linear, Z: linear}
	b.Inverse.Angular = layout.Sym[float32]{XX: inverse, YY: inverse, ZZ: inverse}
}

// lockedInverse inverts the part of an inertia tensor that lies on the free axes.
func lockedInverse(inertia geom.Mat3, free geom.Vec3) geom.Mat3 {
	keep := geom.Diagonal(free)
	filler := geom.Diagonal(geom.Vec3{X: 1, Y: 1, Z: 1}.Sub(free))
	inverse, _ := keep.Mul(inertia).Mul(keep).Add(filler).Inverse()
	return keep.Mul(inverse).Mul(keep)
}

// apply and axesOf are Mat3.Apply and Quat.Mat3 without copying a matrix, which Go does through memory.

func apply(m *geom.Mat3, v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: m.X.Dot(v), Y: m.Y.Dot(v), Z: m.Z.Dot(v)} // an inertia tensor is symmetric
}

func axesOf(q geom.Quat) (x, y, z geom.Vec3) {
	x2, y2, z2 := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float64(q.X*x2), float64(q.Y*y2), float64(q.Z*z2)
	xy, xz, yz := float64(q.X*y2), float64(q.X*z2), float64(q.Y*z2)
	wx, wy, wz := float64(q.W*x2), float64(q.W*y2), float64(q.W*z2)
	return geom.Vec3{X: 1 - (yy + zz), Y: xy + wz, Z: xz - wy}, geom.Vec3{X: xy - wz, Y: 1 - (xx + zz), Z: yz + wx}, geom.Vec3{X: xz + wy, Y: yz - wx, Z: 1 - (xx + yy)}
}
