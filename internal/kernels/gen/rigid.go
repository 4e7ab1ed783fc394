package main

import (
	"unsafe"

	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// This file is the integrator of rigid bodies. Its SIMD kernels are each for one common sort of body, and have a guard that
// declines any other. The kernels in general.go are made of the same parts, and take any body, one at a time.
// Both report the bodies that are leaving their fat AABBs.

// These types stand for the records of package layout. ir.AddTable matches their fields to the records' by name.
type (
	motionRow struct {
		Velocity, Spin           vec
		Pose, Previous           pose
		Turned, TurnLimit, Reach value
		FatBounds                struct{ Lo, Hi vec }

		IsDynamic, IsSimple, IsSteady, IsConstrained, MayHaveForce, GravityOnly, Supported, InertiaRaised, Bounced mask
	}
	pose struct {
		Position vec
		Rotation quat
	}
	odometerRow struct{ Done, Ahead value }
	bodyRow     struct{ Velocity, Moved paddedTwist }
	paddedTwist struct{ Linear, Angular quat }
	frameRow    struct{ Rotation, High, Low, AngularX, AngularYZ quat }
	orientedRow struct {
		Arm     vec
		Inverse layout.Mass[value]
	}
	massRow struct {
		LeastMoment, CCDThreshold, InvMass    value
		LocalCentre, Moments, Inverses, Euler vec
		Principal                             quat
		Restraints                            struct {
			Locks        struct{ Linear, Angular layout.Vec[mask] }
			GravityScale value
			Damping      layout.Damping[value]
		}
	}
	forcesRow struct {
		Gain, Lag, Reaction, Late, Force, Torque, Capped, Support vec
		Kicked, Pushed, MayBeHeld, MayHaveTorque                  mask
	}
	termsRow struct {
		Spring   layout.Spring[value]
		Friction layout.Friction[value]
		Flow     vec
	}
	islandRow struct {
		Velocity vec
		Falling  mask
	}
)

// rigid is one body's records while a kernel works on them.
type rigid struct {
	variant
	kernel    *ir.Kernel
	zero, one value
	pass      layout.Stepping[value]

	motion   motionRow
	travel   odometerRow
	body     bodyRow     // what the solver works on
	entry    paddedTwist // the velocity that the solver was given
	frame    frameRow
	oriented orientedRow
	mass     massRow
	forces   forcesRow
	terms    termsRow
	island   islandRow
}

func openRigid(name string, v variant) *rigid {
	r := &rigid{variant: v}
	k := ir.NewRecordKernel(name, &r.pass)
	r.kernel, r.zero, r.one = k, k.Const(0), k.Const(1)
	// In the order of layout.Tables.
	motions := ir.AddTable[layout.Motion](k, &r.motion, ir.BySlot())
	ir.AddTable[layout.Odometer](k, &r.travel, ir.BySlot())
	links := ir.AddTable[layout.IslandLink](k, &struct{}{}, ir.BySlot())
	ir.AddTable[layout.Body](k, &r.body, ir.BySlot())
	ir.AddTable[layout.Entry](k, &r.entry, ir.BySlot())
	ir.AddTable[layout.Frame](k, &r.frame, ir.BySlot())
	oriented := ir.AddTable[layout.Oriented](k, &r.oriented, ir.BySlotStrided().InOrder())
	ir.AddTable[layout.MassProperties](k, &r.mass, ir.ByField(motions, unsafe.Offsetof(layout.Motion{}.PropertiesAt)))
	ir.AddTable[layout.Forcing](k, &r.forces, ir.ByField(motions, unsafe.Offsetof(layout.Motion{}.ForcesAt)).InOrder())
	ir.AddTable[layout.Terms](k, &r.terms, ir.ByField(oriented, unsafe.Offsetof(layout.Oriented{}.ExtrasAt)).InOrder())
	ir.AddTable[layout.Drift](k, &r.island, ir.ByField(links, unsafe.Offsetof(layout.IslandLink{}.Island)))
	return r
}

// A variant says which bodies a kernel is for.
type variant struct {
	forced      bool // they have forces of their own, in a layout.Fall, and not just gravity
	integrator  layout.IntegratorKind
	constrained bool // they have constraints
	jointed     bool // and some of those are joints
	general     bool // or else they may lack any of those, and be kinematic
}

// rigidKernels returns them in the order of the constants in ../rigid.go.
func rigidKernels() []*ir.Kernel {
	all := []*ir.Kernel{
		openRigid("integrateIsolated", variant{}).integrateIsolated(),
		openRigid("storeVelocity", variant{}).storeVelocity(),
		openRigid("storeForcedVelocity", variant{forced: true}).storeVelocity(),
		openRigid("firstGravityFree", variant{}).applyGravity(true),
		openRigid("firstGravityConstrained", variant{constrained: true}).applyGravity(true),
		openRigid("gravityFree", variant{}).applyGravity(false),
		openRigid("gravityConstrained", variant{constrained: true}).applyGravity(false),
		openRigid("gravityForcedFree", variant{forced: true}).applyGravity(false),
		openRigid("gravityForcedConstrained", variant{forced: true, constrained: true}).applyGravity(false),
		openRigid("kick", variant{}).kick(kickVariant{uniform: true}),
		openRigid("kickDamped", variant{}).kick(kickVariant{uniform: true, resist: (*kick).damp}),
		openRigid("kickPrepared", variant{}).kick(kickVariant{resist: (*kick).damp}),
		openRigid("kickWithTerms", variant{}).kick(kickVariant{resist: (*kick).applyTerms}),
	}
	moves := func(name string, v variant) {
		all = append(all, openRigid(name+"Free", v).integratePosition())
		v.constrained = true
		all = append(all, openRigid(name+"Constrained", v).integratePosition())
		v.jointed = true
		all = append(all, openRigid(name+"Jointed", v).integratePosition())
	}
	for _, prefix := range []string{"move", "moveForced"} {
		for i, name := range []string{"Steady", "Eccentric", "Tumbling", "Skew", "Gimbal"} {
			moves(prefix+name, variant{forced: prefix != "move", integrator: layout.SteadyIntegrator + layout.IntegratorKind(i)})
		}
	}
	return all
}

func (r *rigid) padded(v vec) quat { return quat{Axis: v, W: r.zero} }

// hasNotDiverged is false for a body that has blown up, or is not finite.
func (r *rigid) hasNotDiverged() mask {
	m := &r.motion
	return dot(m.Velocity, m.Velocity).Add(dot(m.Spin, m.Spin)).Less(r.one.Const(layout.Fastest * layout.Fastest / 4))
}

// leavesAABB is true if the body needs a new fat AABB, given its position in the broad phase's moving
// frame and how far it has turned in all.
func (r *rigid) leavesAABB(place vec, turned value) mask {
	below, above := sub(r.motion.FatBounds.Lo, place), sub(place, r.motion.FatBounds.Hi)
	return below.X.Max(above.X).Max(below.Y.Max(above.Y)).Max(below.Z.Max(above.Z)).Positive().Or(r.motion.TurnLimit.Less(turned))
}

// beginSubstep marks the body as under gravity alone for this substep, and returns the lanes in which that is so.
func (r *rigid) beginSubstep() mask {
	m := &r.motion
	m.Previous, m.GravityOnly, m.Supported = m.Pose, r.kernel.ConstMask(true), r.kernel.ConstMask(false)
	return m.IsSimple.And(m.MayHaveForce.Not())
}

// integrateIsolated does the whole substep of a body that is near nothing.
func (r *rigid) integrateIsolated() *ir.Kernel {
	m, p := &r.motion, &r.pass
	eligible := r.beginSubstep()
	m.Velocity = add(m.Velocity, p.Gain)
	m.Pose.Position = add(m.Pose.Position, r.shift(p.Lag))
	turn := scale(m.Spin, p.H)
	m.Turned = m.Turned.Add(length(turn))
	stays := r.leavesAABB(sub(sub(m.Pose.Position, p.DriftOrigin), scale(p.DriftVelocity, p.H)), m.Turned).Not()
	r.kernel.Guard(eligible.And(stays).And(r.hasNotDiverged()).And(isSmallRotation(turn)).And(m.IsSteady.Or(dot(turn, turn).Positive().Not())))
	r.kernel.Report(r.kernel.ConstMask(false))
	m.Pose.Rotation = unlessZero(turn, rotated(m.Pose.Rotation, turn), m.Pose.Rotation)
	return r.kernel
}

// applyGravity adds one pass's gravity to a body. For a constrained body it also
// loads the solver's velocity, relative to the ground. first says that this is the substep's first pass.
func (r *rigid) applyGravity(first bool) *ir.Kernel {
	m, p := &r.motion, &r.pass
	eligible, gain := r.matchesVariant(), p.Gain
	if first {
		eligible = r.beginSubstep()
	}
	if r.forced {
		gain = r.forces.Gain
	}
	m.Velocity = add(m.Velocity, gain)
	r.kernel.Guard(eligible.And(r.hasNotDiverged()))
	return r.lookAhead()
}

// lookAhead follows gravity. It says how far the body may go in the pass, and loads the solver's velocity if it is constrained.
func (r *rigid) lookAhead() *ir.Kernel {
	m, p := &r.motion, &r.pass
	velocity, spin := sub(m.Velocity, p.GroundVelocity), length(m.Spin)
	if r.constrained {
		r.entry = paddedTwist{quat{Axis: velocity, W: r.mass.CCDThreshold}, quat{Axis: m.Spin, W: m.Reach}}
		r.body.Velocity = paddedTwist{r.padded(velocity), r.entry.Angular}
	}
	r.travel.Ahead = r.travel.Done.Add(length(velocity).Add(spin.Mul(m.Reach)).Mul(p.H))
	next := add(sub(m.Pose.Position, p.DriftOrigin), scale(sub(m.Velocity, p.DriftVelocity), p.H))
	r.kernel.Report(r.leavesAABB(next, m.Turned.Add(spin.Mul(p.H))))
	return r.kernel
}

// addSolverChange adds the change that the solver has made to the velocities that it was given, and
// returns the lanes in which there was any.
func (r *rigid) addSolverChange(linear, angular vec) mask {
	m := &r.motion
	linear, angular = sub(r.body.Velocity.Linear.Axis, linear), sub(r.body.Velocity.Angular.Axis, angular)
	if r.general {
		solved, none := m.IsDynamic.And(m.IsConstrained), constant(r.kernel, 0, 0, 0)
		linear, angular = choose(solved, linear, none), choose(solved, angular, none)
	}
	touched := dot(linear, linear).Add(dot(angular, angular)).Positive()
	m.Velocity, m.Spin, m.Supported = add(m.Velocity, linear), add(m.Spin, angular), m.Supported.Or(touched)
	if r.forced {
		r.forces.Reaction = add(r.forces.Reaction, linear)
	}
	return touched
}

// matchesVariant is true for a dynamic body that has forces of its own, or has none, as the kernel's variant expects.
func (r *rigid) matchesVariant() mask {
	if r.forced {
		return r.motion.GravityOnly.Not().And(r.motion.IsDynamic)
	}
	return r.motion.GravityOnly
}

// addRelaxation is addSolverChange for the relax stage, which began from the body's present velocities.
func (r *rigid) addRelaxation() {
	r.addSolverChange(round32(sub(r.motion.Velocity, r.island.Velocity)), round32(r.motion.Spin))
}

// addSolution is addSolverChange for the solve stage. It returns what is left of a lag, which is gravity's correction to the position.
//
// The solver has checked where the velocity alone leads, so a body that it touched drops the lag. A
// falling island keeps it: all its bodies share it, so no constraint is affected.
func (r *rigid) addSolution(lag vec) vec {
	touched := r.addSolverChange(r.entry.Linear.Axis, r.entry.Angular.Axis)
	return choose(touched.And(r.island.Falling.Not()), constant(r.kernel, 0, 0, 0), lag)
}

// shift returns how far the body goes in the pass.
func (r *rigid) shift(lag vec) vec { return scale(sub(r.motion.Velocity, lag), r.pass.H) }

// neededMoment returns the least moment of inertia with which the body's joints are stable under their tension.
func (r *rigid) neededMoment() value { return r.body.Velocity.Linear.W.Mul(r.pass.PerTension) }

// storeVelocity adds the solver's change from the relax stage to the body's velocity.
func (r *rigid) storeVelocity() *ir.Kernel {
	r.addRelaxation()
	r.kernel.Guard(r.matchesVariant().And(r.hasNotDiverged()))
	r.kernel.Report(r.kernel.ConstMask(false))
	return r.kernel
}

// integratePosition moves a body to the end of the pass, and writes its displacement and velocity for the relax stage.
func (r *rigid) integratePosition() *ir.Kernel {
	m, p := &r.motion, &r.pass
	lag, usual := p.Lag, r.matchesVariant().And(m.Bounced.Or(m.InertiaRaised).Not())
	if r.forced {
		lag = r.forces.Lag
	}
	if r.constrained {
		lag = r.addSolution(lag)
	}
	if r.jointed {
		usual = usual.And(r.mass.LeastMoment.Less(r.neededMoment()).Not())
	}
	turn := scale(m.Spin, p.H)
	isWithinReach := isSmallRotation(turn)
	if r.constrained && !r.jointed && (r.integrator == layout.TumblingIntegrator || r.integrator == layout.SkewIntegrator) {
		isWithinReach = isTumble(turn)
	}
	r.kernel.Guard(usual.And(r.hasNotDiverged()).And(isWithinReach))

	shift := r.shift(lag)
	m.Pose.Position = add(m.Pose.Position, shift)
	if r.integrator == layout.SteadyIntegrator || r.integrator == layout.TumblingIntegrator {
		r.recordMove(shift, turn, sub(m.Pose.Position, p.GroundOrigin)) // first, which frees its registers
		r.turn(turn)
	} else {
		r.turn(turn)
		r.keepCentre()
		r.recordMove(shift, turn, add(sub(m.Pose.Position, p.GroundOrigin), r.oriented.Arm))
	}
	r.recordRotation()
	return r.kernel
}

// recordMove tells the narrow phase and the solver of a move, and where it has left the centre of mass in the
// ground's frame. After a substep's last move it gives the body the velocity that is due then.
func (r *rigid) recordMove(shift, turn, centre vec) {
	m, p := &r.motion, &r.pass
	if r.forced {
		m.Velocity, r.forces.Late = add(m.Velocity, scale(r.forces.Late, p.Last)), scale(r.forces.Late, r.one.Sub(p.Last))
	}
	m.Turned = m.Turned.Add(length(turn))
	r.travel.Done = r.travel.Done.Add(length(sub(shift, scale(p.GroundVelocity, p.H))).Add(length(turn).Mul(m.Reach)))
	r.kernel.Report(r.leavesAABB(sub(m.Pose.Position, p.DriftOrigin), m.Turned))
	if r.constrained {
		r.body.Velocity.Linear = r.padded(sub(m.Velocity, r.island.Velocity))
		r.body.Moved = paddedTwist{r.padded(sub(shift, scale(r.island.Velocity, p.H))), r.padded(turn)}
	}
	if r.jointed {
		r.frame.High, r.frame.Low = r.padded(centre), r.padded(sub(centre, round32(centre)))
	}
}

// recordRotation tells the solver the body's spin and rotation, once it has turned.
func (r *rigid) recordRotation() {
	if r.constrained {
		r.body.Velocity.Angular = r.padded(r.motion.Spin)
	}
	if r.jointed {
		r.frame.Rotation = r.motion.Pose.Rotation
	}
}
