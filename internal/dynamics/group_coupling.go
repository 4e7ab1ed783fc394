package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
)

// A coupled group has its joints solved directly and its contacts iteratively. The two solvers take turns on the bodies' records.

// answerSweep has the joints of each coupled group answer what the iterative solver has just done to its bodies.
// sweeps is how many of the stage's have been run.
func answerSweep(s *Stepper, stage kernels.Stage, sweeps int) {
	g, work := &s.groups, &s.groupWork
	if len(g.coupled) == 0 {
		return
	}
	work.stage, work.sweeps, g.patterns = stage, sweeps, room.Reach(g.patterns, len(g.all))
	work.coupled, work.given = room.Reach(work.coupled, len(g.coupled)), room.Reach(work.given, len(g.bodies))
	s.each(len(g.coupled), 1, func(s *Stepper, _ *scratch, _ *output, i, _ int) {
		g, work := &s.groups, &s.groupWork
		a, of := &work.coupled[i], &g.all[g.coupled[i]]
		slots, given := within(g.bodies, of.bodies), within(work.given, of.bodies)
		if work.sweeps > efforts[s.islandOf(slots[0]).effort].iterations {
			return
		}
		first := work.stage == kernels.Solve && work.sweeps == 0
		if first {
			loadGroup(s, a, g.coupled[i])
		}
		for k, slot := range slots {
			if first {
				given[k] = layout.Twist(s.entry[slot])
			}
			now := &s.record(slot).Velocity
			a.Push(k, direct.Twist{Linear: gained(&now.Linear, &given[k].Linear), Angular: gained(&now.Angular, &given[k].Angular)})
		}
		if work.stage == kernels.Solve {
			a.Preview(first)
		} else {
			a.Relax()
		}
		for k, slot := range slots {
			setRecord(s, slot, &s.record(slot).Velocity, a.Answer(k))
			given[k] = s.record(slot).Velocity
		}
	})
}

// advanceCoupled finds the courses of the coupled groups, once the iterative solver has found their contacts' impulses.
func advanceCoupled(s *Stepper) {
	if len(s.groups.coupled) == 0 {
		return
	}
	sumGifts(s, false)
	s.each(len(s.groups.coupled), 1, func(s *Stepper, _ *scratch, _ *output, i, _ int) {
		a, of := &s.groupWork.coupled[i], &s.groups.all[s.groups.coupled[i]]
		a.Commit(s.groupWork.gifts[s.bonds[s.groups.bodies[of.bodies.from]].Island])
		a.Advance()
		showMoves(s, of)
		given := within(s.groupWork.given, of.bodies)
		for k, slot := range within(s.groups.bodies, of.bodies) {
			setRecord(s, slot, &given[k], a.Answer(k))
		}
	})
}

// settleCoupled follows relaxing. It holds each coupled group to the energy that it has been given, and takes its readings.
func settleCoupled(s *Stepper) {
	g, work := &s.groups, &s.groupWork
	if len(g.coupled) == 0 {
		return
	}
	sumGifts(s, true)
	for i, index := range g.coupled {
		a, of := &work.coupled[i], &g.all[index]
		slots := within(g.bodies, of.bodies)
		a.Settle(max(work.gifts[s.bonds[slots[0]].Island], 0), s.islandOf(slots[0]).grounded)
		for k, slot := range slots {
			setRecord(s, slot, &s.record(slot).Velocity, a.Answer(k))
		}
		if a.Strained() {
			g.strain(s.Scene, of)
		}
		s.scratch[0].broken = storeReadings(s, a, of, s.scratch[0].broken)
	}
}

func sumGifts(s *Stepper, moved bool) {
	work := &s.groupWork
	work.gifts = room.Reach(work.gifts[:0], len(s.islands))
	for _, slot := range s.bound {
		if is := s.islandOf(slot); is.mechanisms > 0 && !is.direct {
			work.gifts[s.bonds[slot].Island] += giftOf(s, slot, moved)
		}
	}
}

// giftOf returns about the most energy that a body can give to a coupled group in its island in this pass, or, once
// it has moved, can have given. It is infinite if there is no telling.
func giftOf(s *Stepper, slot Slot, hasMoved bool) float64 {
	b := s.Body(slot)
	if !b.IsDynamic {
		if b.Kind == Pivoted || s.isMoving(b) {
			return math.Inf(1)
		}
		return 0
	}
	isMember := s.bonds[slot].Gait.IsDirect()
	if !b.Plain && b.kicked || !isMember && s.groups.member(slot).class != 0 {
		return math.Inf(1) // a force, a spring or a motor may be at work
	}
	if isMember {
		for p, other := range s.pairsOf.at(slot) {
			if s.pairs.All[p].first != 0 && (b.extra != 0 || s.details[other].extra != 0) && s.surface(b) != s.surface(s.Body(other)) {
				return math.Inf(1) // a conveyor
			}
		}
		return 0
	}
	fall, common := fallOf(s.Scene, b.motion, s.spread), s.islandOf(slot).Velocity.Sub(s.ground.velocity)
	before, after, moved := s.entered(slot), widen(&s.record(slot).Velocity), widen(&s.record(slot).Moved)
	greatest := max(b.Moments.X, b.Moments.Y, b.Moments.Z)
	if !hasMoved {
		return float64(0.5 * (before.linear.Add(common).LenSq()/b.InvMass + float64(greatest*before.angular.LenSq())))
	}
	linear := before.linear.Add(common).Sub(fall).LenSq() - after.linear.Add(common).LenSq()
	angular := float64(before.angular.Len() * before.angular.Sub(after.angular).Len() * greatest)
	return (float64(0.5*linear)+fall.Dot(moved.linear.Scale(1/s.h).Add(common)))/b.InvMass + angular
}
