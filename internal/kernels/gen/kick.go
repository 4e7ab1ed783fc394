package main

import (
	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// A kick begins the substep of a dynamic body that has forces of its own. Package force says why they come all at once.
type kick struct {
	*rigid
	layout.Kicking[value]
	ground    vec
	gain, lag vec // of its fall
	push      vec // the velocity that its force gives it
	hasForce  mask
	reaction  vec // of its constraints in the last substep, which stands in for this one's
}

// An outset is how a body sets out: its velocity, and the fields of layout.Fall.
type outset struct{ velocity, gain, lag, late vec }

func chooseOutset(m mask, yes, no outset) outset {
	return outset{choose(m, yes.velocity, no.velocity), choose(m, yes.gain, no.gain), choose(m, yes.lag, no.lag), choose(m, yes.late, no.late)}
}

// A kickVariant says which bodies a kick is for.
type kickVariant struct {
	// They are in a uniform field, and the substep is solved in one step. Otherwise each
	// has the gain and the lag of the whole substep's fall in its record, and MayBeHeld.
	uniform bool
	// resist is the rule for what else acts along their way. It is nil if they have no damping and no torque.
	resist func(k *kick, free outset) outset
}

func (r *rigid) kick(v kickVariant) *ir.Kernel {
	m, f, restraints := &r.motion, &r.forces, r.mass.Restraints
	r.kernel.Guard(m.IsDynamic)
	r.kernel.Report(r.kernel.ConstMask(false))
	k := &kick{rigid: r, Kicking: r.pass.Kick, ground: r.pass.GroundVelocity, gain: f.Gain, lag: f.Lag}
	locks, no, none := restraints.Locks, r.kernel.ConstMask(false), k.none()

	k.hasForce = dot(f.Force, f.Force).Positive()
	f.Kicked, f.Pushed = k.hasForce, k.hasForce.Or(restraints.GravityScale.Less(k.one)).Or(k.one.Less(restraints.GravityScale))
	if v.resist != nil {
		m.Spin = lock(locks.Angular, none, k.dampSpin(add(m.Spin, scale(apply(r.oriented.Inverse.Angular, f.Torque), k.Dt))))
		f.Kicked, f.Torque, f.MayHaveTorque = f.Kicked.Or(dot(f.Torque, f.Torque).Positive()), none, no
	}

	if v.uniform {
		k.gain = scale(sub(scale(k.Gravity, restraints.GravityScale), k.Origin), k.Dt)
		k.lag = scale(k.gain, k.one.Const(0.5))
	}
	k.push, k.reaction = scale(f.Force, r.mass.InvMass.Mul(k.Dt)), scale(f.Reaction, k.ReactionScale)
	o := k.applyForce()
	if v.resist != nil {
		o = v.resist(k, o)
	}
	if !v.uniform {
		o = k.spreadFall(k.spreadIfHeld(o))
	}

	m.Velocity = lock(locks.Linear, k.ground, o.velocity)
	f.Gain, f.Lag, f.Late = lock(locks.Linear, none, o.gain), lock(locks.Linear, none, o.lag), lock(locks.Linear, none, o.late)
	f.Force, f.Reaction = none, none
	m.Previous, m.MayHaveForce, m.GravityOnly, m.Supported = m.Pose, no, no, no
	return r.kernel
}

func (k *kick) none() vec { return constant(k.kernel, 0, 0, 0) }

// lock returns held on the axes that are locked, and free on the others.
func lock(locked layout.Vec[mask], held, free vec) vec {
	return vec{X: locked.X.Select(held.X, free.X), Y: locked.Y.Select(held.Y, free.Y), Z: locked.Z.Select(held.Z, free.Z)}
}

// lagOfAxes returns the lag beyond that of a steady fall, which turning axes give.
func (k *kick) lagOfAxes() vec { return sub(k.lag, scale(k.gain, k.one.Const(0.5))) }

// applyForce spreads gravity over the passes, unless the body hangs on a force and must get both together.
func (k *kick) applyForce() outset {
	m, half := &k.motion, k.one.Const(0.5)
	lag := add(k.lag, scale(k.gain, half.Mul(k.PerPass).Sub(half)))
	hangs, velocity := k.hasForce.And(m.Supported.Not()), add(m.Velocity, k.push)
	return outset{
		velocity: choose(hangs, add(velocity, k.gain), velocity),
		gain:     choose(hangs, k.none(), scale(k.gain, k.PerPass)),
		lag:      choose(k.hasForce, choose(m.Supported, k.none(), k.lagOfAxes()), lag),
		late:     k.none(),
	}
}

// dampSpin uses 1/(1 + z + z²/2) for exp(−z).
func (k *kick) dampSpin(spin vec) vec {
	z := k.mass.Restraints.Damping.Angular.Mul(k.Dt)
	kept := k.one.Div(k.one.Add(z).Add(k.one.Const(0.5).Mul(z).Mul(z)))
	return choose(z.Positive(), flushToZero(scale(spin, kept), k.SlowestSpin), spin)
}

// damp is applyTerms for a body that has only a rate of damping, as most do that have any.
func (k *kick) damp(free outset) outset {
	start, rate := k.motion.Velocity, k.mass.Restraints.Damping.Linear
	// There is no more support than there is to react to.
	support := scale(k.reaction, clampFactor(k.reaction, length(k.gain).Add(length(k.push))))
	after, lag := damped(sub(start, k.ground), add(add(k.gain, support), k.push), rate.Mul(k.Dt), k.hasForce.Select(k.zero, k.one.Const(0.5)))
	end := add(flushToZero(after, k.Slowest), k.ground)
	k.forces.Pushed = k.forces.Pushed.Or(rate.Positive())
	return chooseOutset(rate.Positive(), k.setOut(end, scale(sub(end, start), lag), k.none(), support, k.gain), free)
}

// setOut returns the outset of a body that is to end the substep with a velocity, and whose mean velocity is lag less than that.
// If it has support, then that is left to the solver, borne is spread over the passes, and late comes after the move.
func (k *kick) setOut(end, lag, late, support, borne vec) outset {
	return chooseOutset(dot(support, support).Positive(),
		outset{sub(sub(end, add(support, borne)), late), scale(borne, k.PerPass), k.none(), late},
		outset{end, k.none(), add(lag, k.lagOfAxes()), k.none()})
}

// applyTerms steps a body that has a spring or friction by the rule of point masses.
func (k *kick) applyTerms(outset) outset {
	m, f := &k.motion, &k.forces
	p := k.asParticle()
	spring, friction := p.Spring, p.Friction
	// The solver must see the velocity that a supported body moves with, so the midpoint rule
	// becomes half a kick now and half after the move. The second half of friction's
	// could turn back a body that a wall has stopped in between, so that comes at once.
	rubs := friction.Dry.Add(friction.Viscous).Add(friction.Quadratic).Add(dot(p.FrictionForce, p.FrictionForce)).Positive()
	atOnce := rubs.And(dot(f.Support, f.Support).Positive())
	end := p.advance(add(add(k.gain, f.Support), k.push), k.hasForce.Or(atOnce))
	lag := scale(sub(end, m.Velocity), p.lag)

	// The weight that a spring bears comes with the spring, or the body would hop.
	share := dot(f.Support, k.gain).Neg().Mul(inverse(dot(k.gain, k.gain))).Max(k.zero).Min(k.one)
	borne := scale(k.gain, spring.Stiffness.Positive().Select(share, k.one))
	o := k.setOut(end, lag, lag, f.Support, borne)
	f.Kicked, f.Pushed, f.Capped = f.Kicked.Or(spring.Stiffness.Add(spring.Damping).Positive()), k.kernel.ConstMask(true), k.none()
	return o
}

// asParticle returns the body as a point mass at the origin, without the terms whose systems are off.
func (k *kick) asParticle() *particle {
	m, s, f := &k.motion, k.terms.Spring, k.terms.Friction
	p := &particle{terms: terms{hasSpring: true, restLength: true, hasFriction: true, capped: true, flows: true}, split: func() {}}
	p.step = layout.Substep[value]{Dt: k.Dt, Ground: k.ground}
	p.setMass(k.one.Div(k.mass.InvMass))
	p.Position, p.Velocity, p.FrictionForce = k.none(), m.Velocity, scale(k.forces.Capped, k.Friction)
	p.Flow, p.Damping.Linear = k.terms.Flow, k.mass.Restraints.Damping.Linear
	p.Spring = layout.Spring[value]{
		Anchor:    sub(sub(s.Anchor, m.Pose.Position), k.oriented.Arm),
		Stiffness: s.Stiffness.Mul(k.Springs), Damping: s.Damping.Mul(k.Springs), RestLength: s.RestLength.Mul(k.Springs),
	}
	p.Friction = layout.Friction[value]{
		Dry: f.Dry.Mul(k.Friction), Quadratic: f.Quadratic.Mul(k.Friction),
		Viscous: f.Viscous.Mul(k.Friction).Add(k.mass.Restraints.Damping.Linear.Mul(p.mass)),
	}
	// A spring cannot bring its body nearer to rest than its position is resolved.
	p.step.Slowest = k.Slowest.Add(p.Spring.Stiffness.Positive().Select(k.Unresolved.Mul(largest(m.Pose.Position)), k.zero))
	return p
}

// spreadIfHeld spreads a body's kick over the passes if its constraints have been holding it still. All at once it
// would overcome the static friction of one pass, and the body would creep. A body that does not move has no spring to pump.
func (k *kick) spreadIfHeld(o outset) outset {
	// These are shares of the kick. A swing is seldom caught so near its turn as to be at rest. It is often
	// slow there, so a body that is only that counts as held if its last reaction leaves little of the kick unopposed.
	const atRest, slow, unopposed = 1e-4, 0.1, 0.6
	start := k.motion.Velocity
	whole, moving := sub(add(o.velocity, o.late), start), sub(start, k.ground)
	isUnder := func(v vec, share float64) mask {
		return dot(v, v).Less(dot(whole, whole).Mul(k.one.Const(share * share)))
	}
	left := add(add(whole, scale(o.gain, k.Passes)), k.reaction)
	held := isUnder(moving, atRest).Or(isUnder(moving, slow).And(isUnder(left, unopposed)))
	return chooseOutset(held.And(k.motion.Supported).And(k.forces.MayBeHeld), outset{start, add(o.gain, scale(whole, k.PerPass)), o.lag, k.none()}, o)
}

// spreadFall spreads over the passes the part of a free body's kick that is along its fall. It ends the substep where it would
// have. But if it bounces on the way, it does so at the speed that it has by then, and goes on falling afterwards.
func (k *kick) spreadFall(o outset) outset {
	half := k.one.Const(0.5)
	fall := scale(k.gain, dot(sub(o.velocity, k.motion.Velocity), k.gain).Mul(inverse(dot(k.gain, k.gain))))
	spread := outset{sub(o.velocity, fall), add(o.gain, scale(fall, k.PerPass)), add(o.lag, scale(fall, half.Mul(k.PerPass).Sub(half))), o.late}
	return chooseOutset(k.one.Less(k.Passes).And(k.motion.Supported.Not()), spread, o)
}
