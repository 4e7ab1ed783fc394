package main

import (
	"unsafe"

	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// These kernels take the commonest rigid bodies through the stages of a pass. They decline
// any other, which package dynamics then takes through the same stage on its own. They report a body that needs a new box.

type (
	mask = ir.Mask
	pose struct {
		Position vec
		Rotation quat
	}
	// paddedTwist stands for a layout.Twist.
	paddedTwist struct{ Linear, Angular quat }
)

// rigid is a body's records, by the names that package layout gives them.
type rigid struct {
	kernel    *ir.Kernel
	zero, one value
	variant
	pass layout.Stepping[value]

	motion struct {
		Velocity, Spin           vec
		Pose, Previous           pose
		Turned, TurnLimit, Reach value
		Room                     struct{ Lo, Hi vec }

		IsDynamic, IsSimple, IsEven, Nudged, Plain, Supported, Eased, Bounced mask
	}
	travel struct{ Done, Ahead value }
	body   struct{ Velocity, Moved paddedTwist }
	entry  paddedTwist
	frame  struct {
		Rotation, High, Low, AngularX, AngularYZ quat
	}
	answer struct{ Angular layout.Sym[value] }
	heft   struct {
		LeastMoment, Surprise    value
		Moments, Inverses, Euler vec
	}
	own   struct{ Lag, Reaction, Late vec }
	drift struct {
		Velocity vec
		Falling  mask
	}
}

func openRigid(name string, v variant) *rigid {
	r := &rigid{variant: v}
	k := ir.NewRecordKernel(name, &r.pass)
	r.kernel, r.zero, r.one = k, k.Const(0), k.Const(1)
	// In the order of layout.Tables.
	motions := ir.AddTable[layout.Motion](k, &r.motion, ir.BySlot())
	ir.AddTable[layout.Travel](k, &r.travel, ir.BySlot())
	bonds := ir.AddTable[layout.Bond](k, &struct{}{}, ir.BySlot())
	ir.AddTable[layout.Body](k, &r.body, ir.BySlot())
	ir.AddTable[layout.Entry](k, &r.entry, ir.BySlot())
	ir.AddTable[layout.Frame](k, &r.frame, ir.BySlot())
	ir.AddTable[layout.Mass[float32]](k, &r.answer, ir.BySlotStrided())
	ir.AddTable[layout.Heft](k, &r.heft, ir.ByField(motions, unsafe.Offsetof(layout.Motion{}.FormAt)))
	ir.AddTable[layout.Fall](k, &r.own, ir.ByField(motions, unsafe.Offsetof(layout.Motion{}.InfluenceAt)))
	ir.AddTable[layout.Drift](k, &r.drift, ir.ByField(bonds, unsafe.Offsetof(layout.Bond{}.Island)))
	return r
}

// A variant says which bodies a kernel is for.
type variant struct {
	lone    bool // they are not plain
	tumbles bool // their inertia differs from axis to axis
	bound   bool // they have constraints
	jointed bool // and some of those are joints
}

// rigidKernels returns them in the order of the constants in ../rigid.go.
func rigidKernels() []*ir.Kernel {
	all := []*ir.Kernel{
		openRigid("coast", variant{}).coast(),
		openRigid("settle", variant{}).settle(),
		openRigid("loneSettle", variant{lone: true}).settle(),
		openRigid("kickFree", variant{}).fall(true),
		openRigid("kickBound", variant{bound: true}).fall(true),
		openRigid("fallFree", variant{}).fall(false),
		openRigid("fallBound", variant{bound: true}).fall(false),
	}
	moves := func(name string, v variant) {
		all = append(all, openRigid(name+"Free", v).move())
		v.bound = true
		all = append(all, openRigid(name+"Bound", v).move())
		v.jointed = true
		all = append(all, openRigid(name+"Jointed", v).move())
	}
	moves("even", variant{})
	moves("tumbling", variant{tumbles: true})
	moves("loneEven", variant{lone: true})
	moves("loneTumbling", variant{lone: true, tumbles: true})
	return all
}

func (r *rigid) padded(v vec) quat { return quat{Axis: v, W: r.zero} }

// isSane fails for a body that has blown up, or is not finite.
func (r *rigid) isSane() mask {
	m := &r.motion
	return dot(m.Velocity, m.Velocity).Add(dot(m.Spin, m.Spin)).Less(r.one.Const(layout.Fastest * layout.Fastest / 4))
}

// outruns holds if the body needs a new box for a place in the drifting frame, and a total of turning.
func (r *rigid) outruns(place vec, turned value) mask {
	below, above := sub(r.motion.Room.Lo, place), sub(place, r.motion.Room.Hi)
	return below.X.Max(above.X).Max(below.Y.Max(above.Y)).Max(below.Z.Max(above.Z)).Positive().Or(r.motion.TurnLimit.Less(turned))
}

// begin makes the body a plain one for the substep, and returns where it may be.
func (r *rigid) begin() mask {
	m := &r.motion
	m.Previous, m.Plain, m.Supported = m.Pose, r.kernel.ConstMask(true), r.kernel.ConstMask(false)
	return m.IsSimple.And(m.Nudged.Not())
}

// coast is the whole substep of a body that is near nothing.
func (r *rigid) coast() *ir.Kernel {
	m, p := &r.motion, &r.pass
	plain := r.begin()
	m.Velocity = add(m.Velocity, p.Spread)
	m.Pose.Position = add(m.Pose.Position, scale(sub(m.Velocity, p.Lag), p.H))
	turn := scale(m.Spin, p.H)
	m.Turned = m.Turned.Add(length(turn))
	stays := r.outruns(sub(sub(m.Pose.Position, p.DriftOrigin), scale(p.DriftVelocity, p.H)), m.Turned).Not()
	r.kernel.Guard(plain.And(stays).And(r.isSane()).And(isSlight(turn)).And(m.IsEven.Or(dot(turn, turn).Positive().Not())))
	r.kernel.Report(r.kernel.ConstMask(false))
	m.Pose.Rotation = unlessStill(turn, rotated(m.Pose.Rotation, turn), m.Pose.Rotation)
	return r.kernel
}

// fall gives a plain body its share of gravity. It may also hand it to the solver as if its island stood on the ground.
func (r *rigid) fall(first bool) *ir.Kernel {
	m, p := &r.motion, &r.pass
	plain := m.Plain
	if first {
		plain = r.begin()
	}
	m.Velocity = add(m.Velocity, p.Spread)
	r.kernel.Guard(plain.And(r.isSane()))
	velocity, spin := sub(m.Velocity, p.GroundVelocity), length(m.Spin)
	if r.bound {
		r.entry = paddedTwist{quat{Axis: velocity, W: r.heft.Surprise}, quat{Axis: m.Spin, W: m.Reach}}
		r.body.Velocity = paddedTwist{r.padded(velocity), r.entry.Angular}
	}
	r.travel.Ahead = r.travel.Done.Add(length(velocity).Add(spin.Mul(m.Reach)).Mul(p.H))
	next := add(sub(m.Pose.Position, p.DriftOrigin), scale(sub(m.Velocity, p.DriftVelocity), p.H))
	r.kernel.Report(r.outruns(next, m.Turned.Add(spin.Mul(p.H))))
	return r.kernel
}

// collect adds what the solver has done to velocities that it was given, and returns where that is anything.
func (r *rigid) collect(linear, angular vec) mask {
	m := &r.motion
	linear, angular = sub(r.body.Velocity.Linear.Axis, linear), sub(r.body.Velocity.Angular.Axis, angular)
	touched := dot(linear, linear).Add(dot(angular, angular)).Positive()
	m.Velocity, m.Spin, m.Supported = add(m.Velocity, linear), add(m.Spin, angular), m.Supported.Or(touched)
	if r.lone {
		r.own.Reaction = add(r.own.Reaction, linear)
	}
	return touched
}

// suits holds for a body that is plain, or is not, as the kernel wants.
func (r *rigid) suits() mask {
	if r.lone {
		return r.motion.Plain.Not().And(r.motion.IsDynamic)
	}
	return r.motion.Plain
}

// settle adds what relaxing has done.
func (r *rigid) settle() *ir.Kernel {
	r.collect(narrow(sub(r.motion.Velocity, r.drift.Velocity)), narrow(r.motion.Spin))
	r.kernel.Guard(r.suits().And(r.isSane()))
	r.kernel.Report(r.kernel.ConstMask(false))
	return r.kernel
}

// move takes a body to where it is at the end of the pass, and tells the solver.
func (r *rigid) move() *ir.Kernel {
	m, p := &r.motion, &r.pass
	lag, usual := p.Lag, r.suits().And(m.Bounced.Or(m.Eased).Not())
	if r.lone {
		lag = r.own.Lag
	}
	if r.bound {
		// The solver has seen to where the velocity takes the body. But what all of an island share, it cannot see.
		touched := r.collect(r.entry.Linear.Axis, r.entry.Angular.Axis)
		lag = choose(touched.And(r.drift.Falling.Not()), constant(r.kernel, 0, 0, 0), lag)
	}
	if r.jointed {
		usual = usual.And(r.heft.LeastMoment.Less(r.body.Velocity.Linear.W.Mul(p.PerTension)).Not())
	}
	turn := scale(m.Spin, p.H)
	r.kernel.Guard(usual.And(r.isSane()).And(isSlight(turn)))

	shift := scale(sub(m.Velocity, lag), p.H)
	if r.lone {
		m.Velocity, r.own.Late = add(m.Velocity, scale(r.own.Late, p.Last)), scale(r.own.Late, r.one.Sub(p.Last))
	}
	m.Pose.Position, m.Turned = add(m.Pose.Position, shift), m.Turned.Add(length(turn))
	r.travel.Done = r.travel.Done.Add(length(sub(shift, scale(p.GroundVelocity, p.H))).Add(length(turn).Mul(m.Reach)))
	r.kernel.Report(r.outruns(sub(m.Pose.Position, p.DriftOrigin), m.Turned))
	if r.bound {
		r.body.Velocity.Linear = r.padded(sub(m.Velocity, r.drift.Velocity))
		r.body.Moved = paddedTwist{r.padded(sub(shift, scale(r.drift.Velocity, p.H))), r.padded(turn)}
	}
	if r.jointed {
		centre := sub(m.Pose.Position, p.GroundOrigin)
		r.frame.High, r.frame.Low = r.padded(centre), r.padded(sub(centre, narrow(centre)))
	}

	if r.tumbles {
		r.tumble(turn)
	} else {
		m.Pose.Rotation = unlessStill(turn, rotated(m.Pose.Rotation, turn), m.Pose.Rotation)
	}
	if r.bound {
		r.body.Velocity.Angular = r.padded(m.Spin)
	}
	if r.jointed {
		r.frame.Rotation = m.Pose.Rotation
	}
	return r.kernel
}

// tumble is the rule of dynamics.Body.precess, for a slight turn of a body whose own axes are its principal ones.
func (r *rigid) tumble(turn vec) {
	// Each iteration shrinks the error by less than the angle turned. These leave 1e-11 of a slight turn's.
	const iterations = 6
	m, half := &r.motion, r.one.Const(0.5)
	axes := axesOf(m.Pose.Rotation)
	momentum := outOf(axes, mul(r.heft.Moments, into(axes, m.Spin)))
	from := scale(into(axes, turn), r.one.Add(dot(turn, turn).Mul(r.one.Const(1.0/12))))
	mid := from
	for range iterations {
		mid = add(from, mul(scale(r.heft.Euler, half), vec{X: mid.Y.Mul(mid.Z), Y: mid.Z.Mul(mid.X), Z: mid.X.Mul(mid.Y)}))
	}
	m.Pose.Rotation = unlessStill(turn, unit(compose(m.Pose.Rotation, quat{Axis: scale(mid, half), W: r.one})), m.Pose.Rotation)
	axes = axesOf(m.Pose.Rotation)
	m.Spin = outOf(axes, mul(r.heft.Inverses, into(axes, momentum)))

	x, y, z := transposed(axes)
	entry := func(a, b vec) value { return dot(mul(a, r.heft.Inverses), b) }
	a := layout.Sym[value]{XX: entry(x, x), XY: entry(x, y), XZ: entry(x, z), YY: entry(y, y), YZ: entry(y, z), ZZ: entry(z, z)}
	r.answer.Angular = a
	if r.jointed {
		r.frame.AngularX, r.frame.AngularYZ = r.padded(vec{X: a.XX, Y: a.XY, Z: a.XZ}), r.padded(vec{X: a.YY, Y: a.YZ, Z: a.ZZ})
	}
}
