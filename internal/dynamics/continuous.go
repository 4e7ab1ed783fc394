package dynamics

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/broadphase"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// The narrow phase sweeps every body along the path that it is expected to take.
// A bounce or a hard knock sends it along another, where nothing has been looked
// for. Such a body's core is swept along its real path, and the body is stopped
// short where that meets something. It keeps its velocity for the next pass, which
// finds the contact.

// stopShort gives a detour to each body that would otherwise pass into something unseen.
func (s *Stepper) stopShort() {
	s.stops = s.stops[:0]
	outputs := s.each(len(s.bound), 4*bodyGrain, func(s *Stepper, _ *scratch, out *output, lo, hi int) {
		out.items, out.others = s.findSurprised(out.items, out.others, s.bound[lo:hi], false)
	})
	s.surprised, _ = s.findSurprised(s.surprised[:0], nil, s.deflected, true)
	for i := range outputs {
		s.surprised = append(s.surprised, outputs[i].items...)
		for _, slot := range outputs[i].items {
			s.audit.suspect(s.Scene, slot)
		}
		for _, slot := range outputs[i].others {
			if !s.islandOf(slot).isHeap() { // there is always some jolt in one, and it is nothing beside the whole
				s.audit.suspect(s.Scene, slot)
			}
		}
	}
	for i := 0; i < len(s.islands) && s.shortSteps.any; i++ {
		if is := &s.islands[i]; is.halvings > 0 { // its mean velocities may hide a jolt
			s.audit.suspect(s.Scene, is.root)
		}
	}
	for _, slot := range s.jam { // the speed at which it parts must not become the bodies' own
		if s.bonds[slot].IsBound {
			s.audit.suspect(s.Scene, slot)
		}
	}
	slices.Sort(s.surprised)
	for _, slot := range slices.Compact(s.surprised) {
		s.Commit()
		if stop, ok := s.sweepCores(slot); ok {
			s.stops = append(s.stops, stop)
		}
	}
	for _, stop := range s.stops {
		b := s.Influence(stop.slot)
		b.detour, b.Bounced = b.detour.addScaled(stop.lost, -1), true
		if b.IsBound && !s.bonds[stop.slot].Gait.IsDirect() {
			fall := s.spread
			if !b.Plain {
				fall = b.Spread
			}
			b.detour = b.detour.addScaled(stop.brake(&s.record(stop.slot).Velocity, fall, s.h), -s.h)
		}
	}
}

// findSurprised appends the bodies whose surfaces the solver has sent far from their way. After a bounce, all of the way is new.
// Unless they have bounced, it also appends the bodies that have been jolted, but only the first of several in a row that share an island.
func (s *Stepper) findSurprised(surprised, jolted, slots []Slot, bounced bool) (_, _ []Slot) {
	square := func(x, y, z float32) float32 { return float32(x*x) + float32(y*y) + float32(z*z) }
	records, entries, perPass := s.sweeper.Bodies, s.entry, s.sweeper.Pass.InvH
	for _, slot := range slots {
		v, w, entry := &records[slot].Velocity.Linear, &records[slot].Velocity.Angular, &entries[slot]
		change, reach := square(v[0]-entry.Linear[0], v[1]-entry.Linear[1], v[2]-entry.Linear[2]), *entry.Reach()
		if bounced {
			change = square(v[0], v[1], v[2])
		}
		change += float32(square(w[0], w[1], w[2]) * float32(reach*reach))
		limit := *entry.Surprise() * perPass
		if change <= limit*limit && change <= jolt*jolt || !(change < Fastest*Fastest) {
			continue
		}
		if change > limit*limit {
			surprised = append(surprised, slot)
		}
		if !bounced && (len(jolted) == 0 || s.bonds[jolted[len(jolted)-1]].Island != s.bonds[slot].Island) {
			jolted = append(jolted, slot)
		}
	}
	return surprised, jolted
}

// stop is the part of a body's move that it must not make.
type stop struct {
	slot Slot
	lost twist
	made float64 // the fraction of the move that is left
}

// brake slows a body that has been stopped short, and returns the change in its velocity.
//
// It gives up the speed of the fall that it has not made, which would be energy from nowhere. And if it spins so fast that
// it is stopped at once, its contacts, which see straight lines, will never see why; it is slowed until they do.
func (st *stop) brake(velocity *layout.Twist, fall geom.Vec3, h float64) twist {
	was := widen(velocity)
	now := was
	if unearned := fall.Scale(1 - st.made); was.linear.Dot(unearned) > unearned.LenSq() {
		now.linear = was.linear.Sub(unearned)
	}
	if st.made < stuckShare && was.angular.Len()*h > stuckTurn {
		now.angular = was.angular.Scale(0.5)
	}
	narrowVec(&velocity.Linear, now.linear)
	narrowVec(&velocity.Angular, now.angular)
	return widen(velocity).addScaled(was, -1)
}

// course returns the move that a body is about to make.
func (s *Stepper) course(slot Slot) twist {
	b := s.Body(slot)
	motion := twist{b.Velocity, b.Spin}
	if b.IsBound && b.Kind == Dynamic {
		motion = motion.addScaled(widen(&s.record(slot).Velocity), 1).addScaled(s.entered(slot), -1)
	}
	return b.detour.addScaled(motion, s.h)
}

func (s *Stepper) sweepCores(slot Slot) (stop, bool) {
	b, w, move := s.Body(slot), &s.scratch[0], s.course(slot)
	reach := broadphase.Box{Lo: b.Centre(), Hi: b.Centre()}.Padded(b.outer + b.Arm.Len())
	onGround := reach.Moved(s.ground.origin.Neg()).Swept(move.linear.AddScaled(s.ground.velocity, -s.h))
	drifting := reach.Moved(s.drift.origin.Neg()).Swept(move.linear.AddScaled(s.drift.velocity, -s.h))
	obstacles := b.partners()
	if b.jammed {
		obstacles.OneOf &^= jammedTag
	}
	w.found = s.movers.UpTo(math.MaxInt, s.sleepers.Overlapping(s.statics.Overlapping(w.found[:0], &onGround), &onGround), &drifting, obstacles)
	s.cores = b.Solid.Cores(s.cores[:0])
	for _, other := range w.found {
		s.recall(other)
	}

	// Being stopped short of a moving body is being carried along by it, perhaps into
	// a wall: a torso would take a forearm through the floor. So what cannot be pushed is swept
	// last, along the path that is left. No contact has vetted that one, so the whole shape is swept.
	lost, toLoose := s.firstStop(slot, move, true, false)
	more, toFirm := s.firstStop(slot, move.addScaled(lost, -1), false, toLoose < 1)
	return stop{slot, lost.addScaled(more, 1), toLoose * toFirm}, toLoose < 1 || toFirm < 1
}

// firstStop returns the part of a move that is lost to the first body met, of those found that are dynamic or that are not,
// and the fraction of the move at which that is.
func (s *Stepper) firstStop(slot Slot, move twist, dynamic, whole bool) (twist, float64) {
	b, w := s.Body(slot), &s.scratch[0]
	first, lost := 1.0, twist{}
	for _, o := range w.found {
		other := s.Body(o)
		if other.IsDynamic != dynamic || o == slot || other.Sensor || !s.mayPair(slot, o) || s.options.Veto != nil && (b.Screened || other.Screened) {
			continue
		}
		if b.IsJointed && other.IsJointed && (s.bonds[slot].Gait & s.bonds[o].Gait).IsDirect() && s.bonds[slot].Island == s.bonds[o].Island {
			continue // stopping one link of a mechanism short of another would tear their joints open
		}
		theirs := s.course(o)
		if !theirs.isUnder(float64(Fastest * s.h)) {
			continue // it has blown up, and is about to be stopped; it must carry nothing off
		}
		relative := twist{move.linear.Sub(theirs.at(b.Centre().Sub(other.Centre()).Unit().Scale(min(other.outer, b.Centre().Sub(other.Centre()).Len())))), move.angular}
		if other.IsRound {
			relative.linear = move.linear.Sub(theirs.linear)
		}
		if whole {
			own, target := b.Placed(), other.Placed()
			if hit, ok := w.collide.Sweep(&own, &target, relative.linear); ok && hit.Fraction < first {
				first, lost = hit.Fraction, twist{}.addScaled(relative, 1-hit.Fraction)
			}
		}
		for _, core := range s.cores {
			if fraction := sweepCore(w, b, other, core, relative); fraction < first {
				first, lost = fraction, twist{}.addScaled(relative, 1-fraction)
				if len(s.cores) == 1 && pierces(s.Scene, slot, o) {
					lost.angular = geom.Vec3{} // turning moves no core, and is how its contact draws it out
				}
			}
		}
	}
	if b.IsRound {
		lost.angular = geom.Vec3{}
	}
	return lost, first
}

// pierces reports whether a body is deeper in another than it is thick.
func pierces(s *Scene, slot, into Slot) bool {
	for p, other := range s.pairsOf.at(slot) {
		for id := s.pairs.All[p].first; id != 0 && other == into; id = s.contacts[id].next {
			if b := s.Body(slot); overlapOf(&s.graph, id) > max(2*b.inner, slop(b.margin)) {
				return true
			}
		}
	}
	return false
}

// sweepCore returns the fraction of a body's move at which one of its cores meets another body.
func sweepCore(w *scratch, b, other Body, core collide.Core, move twist) float64 {
	// A chord of this many radians strays from its arc by 3% of the arm.
	const chord, mostChords = 0.5, 32
	ball, target := collide.Ball(coreShare*core.Radius), other.Placed()
	arm, chords := b.Pose.Rotation.Rotate(core.Centre).Sub(b.Arm), 1.0
	if arm != (geom.Vec3{}) {
		chords = min(max(math.Ceil(move.angular.Len()/chord), 1), mostChords)
	}
	from := collide.Placed{Solid: &ball, Pose: geom.Pose{Position: b.Centre().Add(arm), Rotation: geom.Quat{W: 1}}}
	for i := 1.0; i <= chords; i++ {
		to := b.Centre().AddScaled(move.linear, i/chords).Add(geom.FromRotationVector(move.angular.Scale(i / chords)).Rotate(arm))
		if hit, ok := w.collide.Sweep(&from, &target, to.Sub(from.Pose.Position)); ok {
			return (i - 1 + hit.Fraction) / chords
		}
		from.Pose.Position = to
	}
	return 1
}
