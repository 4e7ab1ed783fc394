package main

import (
	"math"
	"unsafe"

	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// rowBuilder writes the Jacobian of a joint, row by row, from the poses of its bodies. The locked rows come first.
type rowBuilder struct {
	*joint
	*layout.JointSettings[value]
	endA, endB jointEnd
	written    int

	zero, one  value
	separation vec // from A's anchor to B's
}

// jointEnd is one end of a joint, at its body's present pose. Its centre of mass is at high + low.
type jointEnd struct {
	rotation, axes quat // the body's, and the joint's on it
	high, low, arm vec
	joints         value
}

func newRowBuilder(j *joint) *rowBuilder {
	j.kernel.UseWideBodies()
	r := &rowBuilder{joint: j, zero: j.kernel.Const(0), one: j.kernel.Const(1)}
	r.endA, r.endB = r.loadEnd(ir.A, j.AnchorA, &j.A), r.loadEnd(ir.B, j.AnchorB, &j.B)
	a, b := &r.endA, &r.endB
	// The large parts cancel exactly, which leaves the error all of float32's digits.
	r.separation = add(add(sub(b.high, a.high), j.Fixed), add(sub(b.low, a.low), sub(b.arm, a.arm)))
	if len(j.settings) > 0 {
		r.JointSettings = &j.settings[0]
		a.axes, b.axes = compose(a.rotation, r.AxesA), compose(b.rotation, r.AxesB)
	}
	return r
}

func (r *rowBuilder) loadEnd(end ir.End, anchor vec, mass *layout.Mass[value]) (e jointEnd) {
	var f layout.Frame
	quad := func(offset uintptr) (v vec, w value) {
		v.X, v.Y, v.Z, w = r.kernel.Gather(end, int(offset/4))
		return v, w
	}
	e.rotation.Axis, e.rotation.W = quad(unsafe.Offsetof(f.Rotation))
	e.arm = rotate(e.rotation, anchor)
	e.high, _ = quad(unsafe.Offsetof(f.High))
	e.low, _ = quad(unsafe.Offsetof(f.Low))
	mass.Linear, e.joints = quad(unsafe.Offsetof(f.Linear))
	x, _ := quad(unsafe.Offsetof(f.AngularX))
	y, _ := quad(unsafe.Offsetof(f.AngularYZ))
	mass.Angular = layout.Sym[value]{XX: x.X, XY: x.Y, XZ: x.Z, YY: y.X, YZ: y.Y, ZZ: y.Z}
	return e
}

// axes returns the world's X, Y and Z.
func (r *rowBuilder) axes() [3]vec {
	return [3]vec{constant(r.kernel, 1, 0, 0), constant(r.kernel, 0, 1, 0), constant(r.kernel, 0, 0, 1)}
}

// along returns the row that moves B's anchor in a direction.
func (r *rowBuilder) along(direction vec) row {
	return row{Linear: direction, AngularA: cross(r.endA.arm, direction), AngularB: cross(r.endB.arm, direction)}
}

// about returns the row that turns B about an axis.
func (r *rowBuilder) about(axis vec) row {
	return row{Linear: constant(r.kernel, 0, 0, 0), AngularA: axis, AngularB: axis}
}

// write makes direction the next row.
func (r *rowBuilder) write(direction row, bias value) {
	direction.Bias = bias
	r.Rows[r.written] = direction
	r.written++
}

// relative returns the rotation of B's joint axes, in A's.
func (r *rowBuilder) relative() quat { return compose(conjugate(r.endA.axes), r.endB.axes) }

// pin locks the anchors together.
func (r *rowBuilder) pin() {
	bias := scale(r.separation, r.BiasRate)
	for _, axis := range r.axes() {
		r.write(r.along(axis), dot(bias, axis))
	}
}

// lockRotation stops the bodies turning relative to each other.
func (r *rowBuilder) lockRotation() {
	bias := scale(rotationVector(compose(r.endB.axes, conjugate(r.endA.axes))), r.BiasRate)
	for _, axis := range r.axes() {
		r.write(r.about(axis), dot(bias, axis))
	}
}

func (r *rowBuilder) weld() {
	r.pin()
	r.lockRotation()
}

func (r *rowBuilder) hinge() {
	r.pin()
	axis, axesA := axesOf(r.endB.axes)[0], axesOf(r.endA.axes)
	for _, across := range axesA[1:] {
		r.write(r.about(cross(axis, across)), r.BiasRate.Mul(dot(axis, across)))
	}
	// Count whole turns, by the jump from the last angle as it wraps round.
	angle, half := twistOf(r.relative()), r.one.Const(math.Pi)
	change := angle.Sub(r.Travel)
	r.Travel, r.Turns = angle, r.Turns.Add(half.Less(change).Select(r.one.Const(-1), change.Less(half.Const(-math.Pi)).Select(r.one, r.zero)))
	r.freeAxis(r.about(axis), angle.Add(r.Turns.Mul(half.Const(2*math.Pi))))
}

func (r *rowBuilder) slider() {
	r.endA.arm = add(r.endA.arm, r.separation) // A pushes at the point where B's anchor is
	axesA := axesOf(r.endA.axes)
	for _, across := range axesA[1:] {
		r.write(r.along(across), r.BiasRate.Mul(dot(r.separation, across)))
	}
	r.lockRotation()
	r.Travel = dot(r.separation, axesA[0]).Min(r.unlimited()).Max(r.one.Const(-layout.Unlimited))
	r.freeAxis(r.along(axesA[0]), r.Travel)
}

// line returns the direction between the anchors, which is upward if they coincide.
func (r *rowBuilder) line() vec {
	return choose(length(r.separation).Positive(), scale(r.separation, inverse(length(r.separation))), r.axes()[1])
}

func (r *rowBuilder) distance() {
	r.Travel = length(r.separation).Min(r.unlimited()) // the square may have overflowed
	r.freeAxis(r.along(r.line()), r.Travel)
}

// link is a spring. With no rest length it pulls, and damps, along all three axes.
func (r *rowBuilder) link() {
	slack := r.Rest.Positive()
	for i, axis := range r.axes() {
		s := spring{stiffness: r.Stiffness, damping: r.Damping, stretch: dot(r.separation, axis), wanted: r.zero, maxImpulse: r.unlimited()}
		if i == 0 {
			axis, s.stretch = choose(slack, r.line(), axis), slack.Select(length(r.separation).Sub(r.Rest), s.stretch)
		} else {
			s.maxImpulse = slack.Select(r.zero, s.maxImpulse)
		}
		r.bounded(r.along(axis), r.spring(r.along(axis), s))
	}
}

// freeAxis writes the motor, spring and limit of a joint with one degree of freedom.
func (r *rowBuilder) freeAxis(direction row, at value) {
	r.bounded(direction, r.motor(r.Speed))
	r.bounded(direction, r.spring(direction, spring{r.Stiffness, r.Damping, at.Sub(r.Rest), r.zero, r.unlimited()}))
	r.bounded(direction, r.limit(r.Limited.Positive(), at, r.Min, r.Max))
}

// socket is a ball joint with a drive or friction, and swing and twist limits.
func (r *rowBuilder) socket() {
	r.pin()
	s, relative := &r.sockets[0], r.relative()
	off := rotate(r.endA.axes, rotationVector(compose(relative, conjugate(s.Rotation))))
	wanted := rotate(r.endA.axes, s.Spin)
	// Along B's own axes the three rows are hardly coupled.
	for _, axis := range axesOf(r.endB.rotation) {
		drive := r.spring(r.about(axis), spring{r.Stiffness, r.Damping, dot(off, axis), dot(wanted, axis), r.MaxForce.Mul(r.pass.H)})
		r.bounded(r.about(axis), chooseBounded(s.Driven.Positive(), drive, r.motor(r.zero)))
	}

	from, to := axesOf(r.endA.axes)[0], axesOf(r.endB.axes)[0]
	lean, cos := cross(from, to), dot(from, to)
	swing := doubleAngle(hypot(relative.Axis.Y, relative.Axis.Z), hypot(relative.Axis.X, relative.W))
	r.bounded(r.about(scale(lean, inverse(length(lean)))),
		r.limit(s.Swing.Less(cos.Const(math.Pi)), swing, cos.Const(-layout.Unlimited), s.Swing))

	// Twist has no meaning when the axis is turned right round, and its row grows without bound.
	reversed := cos.Const(-0.9)
	r.bounded(r.about(scale(add(from, to), r.one.Div(r.one.Add(cos.Max(reversed))))),
		r.limit(r.Limited.Positive().And(reversed.Less(cos)), twistOf(relative), r.Min, r.Max))
}
