package main

import "github.com/fulcrum/fulcrum/internal/kernels/layout"

// This file turns rigid bodies, for the kernels in rigid.go and general.go.

// turn rotates a body by a small rotation, as its kind of integrator says, and brings its inverse inertia up to date.
func (r *rigid) turn(by vec) {
	q := &r.motion.Pose.Rotation
	switch r.integrator {
	case layout.TumblingIntegrator, layout.SkewIntegrator:
		r.setInverseInertia(tensorOf(r.tumble(by), r.mass.Inverses))
	case layout.GimbalIntegrator: // locks switch the gyroscopic torque off
		*q = unlessZero(by, rotated(*q, by), *q)
		r.setInverseInertia(lockedInverse(tensorOf(r.inertiaAxes(), r.mass.Moments), r.mass.Restraints.Locks.Angular))
	default:
		*q = unlessZero(by, rotated(*q, by), *q)
	}
}

// keepCentre moves the origin of a body that has turned, so that it has turned about its centre of mass.
func (r *rigid) keepCentre() {
	m := &r.motion
	arm := rotate(m.Pose.Rotation, r.mass.LocalCentre)
	m.Pose.Position, r.oriented.Arm = add(m.Pose.Position, sub(r.oriented.Arm, arm)), arm
}

// isSkew reports whether the kernel takes a body's inertia in its principal axes, and those may not be its own.
func (r *rigid) isSkew() bool {
	return r.integrator == layout.SkewIntegrator || r.integrator == layout.GimbalIntegrator
}

// inertiaAxes returns the axes in which the kernel takes a body's inertia.
func (r *rigid) inertiaAxes() [3]vec {
	if r.isSkew() {
		return axesOf(compose(r.motion.Pose.Rotation, r.mass.Principal))
	}
	return axesOf(r.motion.Pose.Rotation)
}

// An inertia is a body's, as functions of a vector in the body's inertiaAxes.
type inertia struct {
	apply, solve func(vec) vec // I·v, and I⁻¹·v
	halfEuler    func(vec) vec // ½·I⁻¹·(I·v × v): half the rate at which a free spin changes
}

// precess turns a torque-free body through a step in which its present spin would turn it by turn, and returns its new axes.
//
// It is the implicit midpoint rule on Euler's equations, with the Cayley rotation that goes with it (Simo and Wong, 1991). That keeps
// both the angular momentum and the energy, where implicit Euler loses a tenth a minute. No moment of inertia exceeds the sum of
// the other two, so each iteration multiplies the error by less than the angle turned, in radians.
func (r *rigid) precess(turn vec, i inertia, iterations int) [3]vec {
	m := &r.motion
	axes := r.inertiaAxes()
	momentum := toWorld(axes, i.apply(toLocal(axes, m.Spin)))
	// Cayley's rotation falls short by θ³/12, which a longer step makes up.
	from := scale(toLocal(axes, turn), r.one.Add(dot(turn, turn).Mul(r.one.Const(1.0/12))))
	mid := from
	for range iterations {
		mid = add(from, i.halfEuler(mid))
	}
	by := quat{Axis: scale(mid, r.one.Const(0.5)), W: r.one}
	if r.isSkew() {
		by.Axis = rotate(r.mass.Principal, by.Axis)
	}
	m.Pose.Rotation = unlessZero(turn, unit(compose(m.Pose.Rotation, by)), m.Pose.Rotation)
	axes = r.inertiaAxes()
	m.Spin = toWorld(axes, i.solve(toLocal(axes, momentum)))
	return axes
}

// tumble is precess for a small rotation, in the body's principal axes.
func (r *rigid) tumble(turn vec) [3]vec {
	const iterations = 6 // these leave 1e-11 of a small rotation's error
	return r.precess(turn, inertia{
		apply: func(v vec) vec { return mul(r.mass.Moments, v) },
		solve: func(v vec) vec { return mul(r.mass.Inverses, v) },
		halfEuler: func(v vec) vec {
			return mul(scale(r.mass.Euler, r.one.Const(0.5)), vec{X: v.Y.Mul(v.Z), Y: v.Z.Mul(v.X), Z: v.X.Mul(v.Y)})
		},
	}, iterations)
}

func (r *rigid) setInverseInertia(a layout.Sym[value]) {
	r.oriented.Inverse.Angular = a
	if r.jointed {
		r.frame.AngularX, r.frame.AngularYZ = r.padded(vec{X: a.XX, Y: a.XY, Z: a.XZ}), r.padded(vec{X: a.YY, Y: a.YZ, Z: a.ZZ})
	}
}

// tensorOf returns the tensor that has the given eigenvectors and eigenvalues.
func tensorOf(axes [3]vec, values vec) layout.Sym[value] {
	x, y, z := transposed(axes)
	entry := func(a, b vec) value { return dot(mul(a, values), b) }
	return layout.Sym[value]{XX: entry(x, x), XY: entry(x, y), XZ: entry(x, z), YY: entry(y, y), YZ: entry(y, z), ZZ: entry(z, z)}
}

// lockedInverse inverts the part of a tensor that lies on the free axes, by its cofactors.
func lockedInverse(t layout.Sym[value], locked layout.Vec[mask]) layout.Sym[value] {
	zero, one := t.XX.Const(0), t.XX.Const(1)
	xy, xz, yz := locked.X.Or(locked.Y).Select(zero, t.XY), locked.X.Or(locked.Z).Select(zero, t.XZ), locked.Y.Or(locked.Z).Select(zero, t.YZ)
	x, y, z := vec{X: locked.X.Select(one, t.XX), Y: xy, Z: xz}, vec{X: xy, Y: locked.Y.Select(one, t.YY), Z: yz}, vec{X: xz, Y: yz, Z: locked.Z.Select(one, t.ZZ)}
	perVolume := inverse(dot(x, cross(y, z)))
	x, y, z = scale(cross(y, z), perVolume), scale(cross(z, x), perVolume), scale(cross(x, y), perVolume)
	return layout.Sym[value]{
		XX: locked.X.Select(zero, x.X), XY: x.Y, XZ: x.Z, YY: locked.Y.Select(zero, y.Y), YZ: y.Z, ZZ: locked.Z.Select(zero, z.Z),
	}
}
