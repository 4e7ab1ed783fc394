package ccd

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
)

// A core's arc is swept as chords. One of θ radians strays from it by θ²/8 of the arm, which is kept within strayShare of the ball.
const longestChord, mostChords, strayShare = 0.5, 32, 0.5

// mostLifts is how many cores a stuck body may be lifted off.
const mostLifts = 3

// A sweeper sweeps one body at a time, and changes nothing in the scene. The padding keeps workers off each other's cache lines.
type sweeper struct {
	*Stage
	*pass.Scratch
	local   []collide.Core
	cores   []core
	coreArm float64     // the farthest of them from the centre of mass
	lift    geom.Vec3   // what would keep the core that was last stopped from sinking in
	brake   geom.Vec3   // the part of that which only undoes the move of the centre
	ghost   body.Motion // a copy, to try a move on
	_       [64]byte
}

// A core is a ball inside the body.
type core struct {
	radius   float64
	arm, end geom.Vec3 // from the centre of mass, in the scene's axes: as the move begins, and as it ends
	swing    float64   // the most that turning moves it
}

// sweep finds where a body must stop, if it must.
func (s *sweeper) sweep(slot body.Slot) stop {
	b, move := s.Bodies.At(slot), s.moveOf(slot)
	s.obstacles(s.Scratch, slot, move)
	s.local, s.cores, s.coreArm = b.Solid.Cores(s.local[:0]), s.cores[:0], 0
	for _, c := range s.local {
		s.cores = append(s.cores, core{radius: c.Radius, arm: b.Pose.Rotation.Rotate(c.Centre).Sub(b.Arm)})
		s.coreArm = max(s.coreArm, c.Centre.Sub(b.LocalCentre).Len())
	}
	// A part that is thin, and far from the centre, is missed unless it is swept to just where precession takes it.
	isExact := move.Angular.LenSq()*s.coreArm > strayShare*coreShare*b.Inner && precesses(b, &s.Bodies.Links[slot])
	if isExact {
		move.Angular = geom.FromRotationVector(b.Correction.Angular).Mul(s.freeTurn(b, move, s.pass.H)).RotationVector()
	}
	s.turnCores(move.Angular)

	// Being stopped short of a moving body is being carried along by it, perhaps into
	// a wall: a torso would take a forearm through the floor. So what cannot be pushed is swept
	// last, along the path that is left. No contact has vetted that one, so the whole shape is swept.
	lost, toDynamic := s.firstImpact(slot, move, true, false)
	if lost.Angular != (geom.Vec3{}) {
		s.turnCores(move.Angular.Sub(lost.Angular))
	}
	more, toImmovable := s.firstImpact(slot, move.AddScaled(lost, -1), false, toDynamic < 1)
	st := stop{slot: slot, lost: lost.AddScaled(more, 1), made: toDynamic * toImmovable, isNeeded: toDynamic < 1 || toImmovable < 1, isExact: isExact}
	if toImmovable < stuckShare && toDynamic == 1 && !b.IsRound && !b.IsJointed {
		s.pivot(&st, move)
	}
	if b.Locks != (components.Locks{}) { // what stops it cannot carry it along a locked axis
		free := body.Free(b.Locks.Linear)
		st.lost, st.brake = body.Twist{Linear: st.lost.Linear.Mul(free), Angular: st.lost.Angular.Mul(body.Free(b.Locks.Angular))}, st.brake.Mul(free)
	}
	st.turn = move.Angular.Sub(st.lost.Angular)
	return st
}

// pivot is for a body that a core stops at once. Its contacts are at the corners that have sunk in, and would
// let it try the same move for ever. So it is lifted until it turns about that core, and the core bears its fall.
func (s *sweeper) pivot(st *stop, move body.Twist) {
	lifted, brake := move, s.brake
	for i := 0; i < mostLifts && s.lift != (geom.Vec3{}); i++ {
		lifted.Linear = lifted.Linear.Add(s.lift)
		if lost, made := s.firstImpact(st.slot, lifted, false, false); made >= stuckShare {
			st.lost, st.made, st.brake = lost.AddScaled(lifted, -1).AddScaled(move, 1), made, brake
			return
		}
	}
}

// precesses reports whether a body turns otherwise than about its spin.
func precesses(b body.Body, link *layout.IslandLink) bool {
	return !b.IsIsotropic && b.Locks.Angular == (components.Axes{}) && b.LocalInvInertia.X.X != 0 && !link.Integrator.IsDirect()
}

// freeTurn returns the turn that such a body makes in a move that takes a time h, before its correction.
func (s *sweeper) freeTurn(b body.Body, move body.Twist, h float64) geom.Quat {
	from, spin := b.Pose.Rotation, move.Angular.Sub(b.Correction.Angular).Scale(1/h)
	s.ghost = *b.Motion
	b.Motion, s.ghost.Spin = &s.ghost, spin
	b.Precess(h)
	return b.Pose.Rotation.Mul(from.Inverse())
}

// turnCores works out where a turn takes the cores.
func (s *sweeper) turnCores(turn geom.Vec3) {
	rotation, angle := geom.FromRotationVector(turn), turn.Len()
	for i := range s.cores {
		c := &s.cores[i]
		c.end, c.swing = rotation.Rotate(c.arm), float64(angle*c.arm.Len())
	}
}

// mayStop reports whether a body is stopped by another that is in its way.
func (s *sweeper) mayStop(slot, by body.Slot) bool {
	b, other := s.Bodies.At(slot), s.Bodies.At(by)
	if by == slot || other.Sensor || !s.Contacts.MayPair(slot, by) || s.pass.Veto != nil && (b.Screened || other.Screened) {
		return false
	}
	// Stopping one link of a mechanism short of another would tear their joints open.
	x, y := &s.Bodies.Links[slot], &s.Bodies.Links[by]
	return !b.IsJointed || !other.IsJointed || !(x.Integrator & y.Integrator).IsDirect() || x.Island != y.Island
}

// firstImpact returns the part of a move that is lost to the first body met, of those found that are dynamic or that are not,
// and the fraction of the move at which that is. It sweeps the body's cores, and its whole shape too if so told.
func (s *sweeper) firstImpact(slot body.Slot, move body.Twist, dynamic, whole bool) (body.Twist, float64) {
	b := s.Bodies.At(slot)
	first, lost := 1.0, body.Twist{}
	s.lift = geom.Vec3{}
	for _, o := range s.Found {
		other := s.Bodies.At(o)
		if other.IsDynamic != dynamic || !s.mayStop(slot, o) {
			continue
		}
		theirs := s.moveOf(o)
		if !theirs.IsUnder(float64(body.Fastest * s.pass.H)) {
			continue // it has diverged, and is about to be halted; it must carry nothing off
		}
		seen := courseOf(b, other, move, theirs)
		relative := seen.relative
		if whole {
			own, target := b.Placed(), other.Placed()
			if hit, ok := s.Queries.ShapeCast(&own, &target, relative.Linear); ok && hit.Fraction < first {
				first, lost = hit.Fraction, seen.lostAt(hit.Fraction)
			}
		}
		target, distance := other.Placed(), relative.Linear.Len()
		for i, isChecked := 0, false; i < len(s.cores); i++ {
			c := &s.cores[i]
			if !target.MayBeWithin(b.Centre().Add(c.arm), c.radius+distance+c.swing+float64(seen.turn.Len()*c.arm.Len())) {
				continue
			}
			if !isChecked && s.isOutOfReach(slot, o, relative) {
				break
			}
			isChecked = true
			if fraction, normal := s.sweepCore(b.Centre(), c, &seen, &target); fraction < first && !s.maySink(slot, o, relative, fraction) {
				first, lost = fraction, seen.lostAt(fraction)
				sinking := -min(c.end.Sub(c.arm).Dot(normal), move.Angular.Cross(c.arm).Dot(normal)) + seen.turn.Cross(c.arm).Dot(normal) - relative.Linear.Dot(normal)
				s.brake = normal.Scale(max(min(sinking, -relative.Linear.Dot(normal)), 0))
				s.lift = normal.Scale(max(sinking, 0) + float64(strayShare*coreShare*c.radius))
			}
		}
	}
	if b.IsRound {
		lost.Angular = geom.Vec3{}
	}
	return lost, first
}

// maySink reports whether a link of a mechanism, which meets another body at a fraction of its move, had better finish the move.
// Stopping it would tear its joints open, whereas the next pass lifts it out of a shallow overlap with something thick.
func (s *sweeper) maySink(slot, into body.Slot, move body.Twist, fraction float64) bool {
	b, other := s.Bodies.At(slot), s.Bodies.At(into)
	if !b.IsJointed || !s.Bodies.Links[slot].Integrator.IsDirect() || other.Solid.IsSurface() {
		return false
	}
	depth := float64((1 - fraction) * (move.Linear.Len() + float64(move.Angular.Len()*s.coreArm)))
	return depth < min(b.Outer, sinkShare*other.Inner)
}

// isOutOfReach reports whether a move is too short to take any core of a body to another, since each is some way under its surface.
func (s *sweeper) isOutOfReach(slot, other body.Slot, move body.Twist) bool {
	b := s.Bodies.At(slot)
	room := float64((1-coreShare)*b.Inner) - move.Linear.Len() - float64(move.Angular.Len()*s.coreArm) - body.Slop(b.Margin)
	if room <= 0 {
		return false
	}
	return s.Contacts.LeastGapBetween(slot, other) > -room
}

// sweepCore returns the fraction of a move at which a core meets a target, and the normal there. Its body's centre of mass starts at centre.
func (s *sweeper) sweepCore(centre geom.Vec3, c *core, seen *course, target *collide.Placed) (float64, geom.Vec3) {
	ball, chords, move := collide.Ball(coreShare*c.radius), 1.0, seen.relative
	if c.swing > 0 {
		chord := min(math.Sqrt(8*strayShare*coreShare*c.radius/c.arm.Len()), longestChord)
		chords = min(max(math.Ceil(move.Angular.Len()/chord), 1), mostChords)
	}
	from := collide.Placed{Solid: &ball, Pose: geom.Pose{Position: centre.Add(c.arm), Rotation: geom.Quat{W: 1}}}
	for i := 1.0; i <= chords; i++ {
		arm := c.end
		if i < chords {
			arm = geom.FromRotationVector(move.Angular.Scale(i / chords)).Rotate(c.arm)
		}
		to := seen.placeAt(centre, arm, i/chords)
		if hit, ok := s.Queries.ShapeCast(&from, target, to.Sub(from.Pose.Position)); ok {
			return (i - 1 + hit.Fraction) / chords, hit.Normal
		}
		from.Pose.Position = to
	}
	return 1, geom.Vec3{}
}
