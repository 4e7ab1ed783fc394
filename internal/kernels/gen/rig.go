package main

import (
	"math"
	"unsafe"

	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// rig writes the rows of a joint from the frames of its bodies.
type rig struct {
	*joint
	*layout.Rig[value]
	base, rider jointEnd
	written     int

	zero, one value
	apart     vec // from the base's anchor to the rider's
}

// jointEnd is one end of a joint, as its body now stands.
type jointEnd struct {
	rotation, axes quat // the body's, and the joint's on it
	high, low, arm vec
	joints         value
}

func newRig(j *joint) *rig {
	j.kernel.UseWideBodies()
	r := &rig{joint: j, zero: j.kernel.Const(0), one: j.kernel.Const(1)}
	r.base, r.rider = r.place(ir.A, j.AnchorA, &j.A), r.place(ir.B, j.AnchorB, &j.B)
	a, b := &r.base, &r.rider
	// The large parts cancel exactly, which leaves the error all of float32's digits.
	r.apart = add(add(sub(b.high, a.high), j.Fixed), add(sub(b.low, a.low), sub(b.arm, a.arm)))
	if len(j.rigs) > 0 {
		r.Rig = &j.rigs[0]
		a.axes, b.axes = compose(a.rotation, r.AxesA), compose(b.rotation, r.AxesB)
	}
	return r
}

func (r *rig) place(end ir.End, anchor vec, mass *layout.Mass[value]) (e jointEnd) {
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

// axes returns those of the bubble.
func (r *rig) axes() [3]vec {
	return [3]vec{constant(r.kernel, 1, 0, 0), constant(r.kernel, 0, 1, 0), constant(r.kernel, 0, 0, 1)}
}

// along returns the row that moves the rider's anchor in a direction.
func (r *rig) along(direction vec) row {
	return row{Linear: direction, AngularA: cross(r.base.arm, direction), AngularB: cross(r.rider.arm, direction)}
}

// about returns the row that turns the rider about an axis.
func (r *rig) about(axis vec) row {
	return row{Linear: constant(r.kernel, 0, 0, 0), AngularA: axis, AngularB: axis}
}

// write makes direction the next row.
func (r *rig) write(direction row, bias value) {
	direction.Bias = bias
	r.Rows[r.written] = direction
	r.written++
}

// turned returns the rider's axes in the base's.
func (r *rig) turned() quat { return compose(undo(r.base.axes), r.rider.axes) }

// pin locks the anchors together.
func (r *rig) pin() {
	bias := scale(r.apart, r.Rate)
	for _, axis := range r.axes() {
		r.write(r.along(axis), dot(bias, axis))
	}
}

// stiffen locks the rotation.
func (r *rig) stiffen() {
	bias := scale(rotationVector(compose(r.rider.axes, undo(r.base.axes))), r.Rate)
	for _, axis := range r.axes() {
		r.write(r.about(axis), dot(bias, axis))
	}
}

func (r *rig) weld() {
	r.pin()
	r.stiffen()
}

func (r *rig) hinge() {
	r.pin()
	axis, base := axesOf(r.rider.axes)[0], axesOf(r.base.axes)
	for _, across := range base[1:] {
		r.write(r.about(cross(axis, across)), r.Rate.Mul(dot(axis, across)))
	}
	// The angle counts whole turns, so it is taken on from the last one.
	angle, half := twistOf(r.turned()), r.one.Const(math.Pi)
	change := angle.Sub(r.Travel)
	r.Travel, r.Turns = angle, r.Turns.Add(half.Less(change).Select(r.one.Const(-1), change.Less(half.Const(-math.Pi)).Select(r.one, r.zero)))
	r.travel(r.about(axis), angle.Add(r.Turns.Mul(half.Const(2*math.Pi))))
}

func (r *rig) slider() {
	r.base.arm = add(r.base.arm, r.apart) // the rail pushes where the rider is
	base := axesOf(r.base.axes)
	for _, across := range base[1:] {
		r.write(r.along(across), r.Rate.Mul(dot(r.apart, across)))
	}
	r.stiffen()
	r.Travel = dot(r.apart, base[0]).Min(r.unlimited()).Max(r.one.Const(-layout.Unlimited))
	r.travel(r.along(base[0]), r.Travel)
}

// line returns the direction between the anchors, which is upward if they coincide.
func (r *rig) line() vec {
	return choose(length(r.apart).Positive(), scale(r.apart, inverse(length(r.apart))), r.axes()[1])
}

func (r *rig) distance() {
	r.Travel = length(r.apart).Min(r.unlimited()) // the square may have overflowed
	r.travel(r.along(r.line()), r.Travel)
}

// link is a spring. With no rest length it pulls, and damps, along all three axes.
func (r *rig) link() {
	slack := r.Rest.Positive()
	for i, axis := range r.axes() {
		s := spring{stiffness: r.Stiffness, damping: r.Damping, stretch: dot(r.apart, axis), wanted: r.zero, most: r.unlimited()}
		if i == 0 {
			axis, s.stretch = choose(slack, r.line(), axis), slack.Select(length(r.apart).Sub(r.Rest), s.stretch)
		} else {
			s.most = slack.Select(r.zero, s.most)
		}
		r.bounded(r.along(axis), r.spring(r.along(axis), s))
	}
}

// travel writes the motor, spring and limit of a joint with one degree of freedom.
func (r *rig) travel(direction row, at value) {
	r.bounded(direction, r.motor(r.Speed))
	r.bounded(direction, r.spring(direction, spring{r.Stiffness, r.Damping, at.Sub(r.Rest), r.zero, r.unlimited()}))
	r.bounded(direction, r.limit(r.Limited.Positive(), at, r.Min, r.Max))
}

// socket is a ball joint with a drive or friction, and a cone.
func (r *rig) socket() {
	r.pin()
	s, turned := &r.sockets[0], r.turned()
	off := rotate(r.base.axes, rotationVector(compose(turned, undo(s.Rotation))))
	wanted := rotate(r.base.axes, s.Spin)
	// Along the rider's own axes the three rows hardly disturb each other.
	for _, axis := range axesOf(r.rider.rotation) {
		drive := r.spring(r.about(axis), spring{r.Stiffness, r.Damping, dot(off, axis), dot(wanted, axis), r.MaxForce.Mul(r.pass.H)})
		r.bounded(r.about(axis), chooseRule(s.Driven.Positive(), drive, r.motor(r.zero)))
	}

	from, to := axesOf(r.base.axes)[0], axesOf(r.rider.axes)[0]
	lean, cos := cross(from, to), dot(from, to)
	swing := doubleAngle(hypot(turned.Axis.Y, turned.Axis.Z), hypot(turned.Axis.X, turned.W))
	r.bounded(r.about(scale(lean, inverse(length(lean)))),
		r.limit(s.Swing.Less(cos.Const(math.Pi)), swing, cos.Const(-layout.Unlimited), s.Swing))

	// Twist has no meaning when the axis is turned right round, and its row grows without bound.
	reversed := cos.Const(-0.9)
	r.bounded(r.about(scale(add(from, to), r.one.Div(r.one.Add(cos.Max(reversed))))),
		r.limit(r.Limited.Positive().And(reversed.Less(cos)), twistOf(turned), r.Min, r.Max))
}
