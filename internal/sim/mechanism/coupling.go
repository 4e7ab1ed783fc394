package mechanism

import (
	"math"

	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/island"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/solver/assembly"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
)

// A coupled group has its joints solved directly and its contacts iteratively. The two solvers take turns on the same velocities.

// coupling is the scratch space of a pass's coupled groups.
type coupling struct {
	assemblies []assembly.Assembly // as Groups.Coupled, since those last through the sweeps
	given      []layout.Twist      // as Groups.Bodies: what the iterative solver's velocity of each was last set to
	gifts      []float64           // by island: the energy that its other bodies have lost in the pass
	stage      kernels.Stage
	sweeps     int // how many of the stage's are over
}

// RespondToSweep has the joints of each coupled group respond to what the iterative solver has just done to its bodies.
// sweeps is how many of the stage's have been run; with none, it responds to the warm start.
func (s *Stage) RespondToSweep(stage kernels.Stage, sweeps int) {
	g, c := &s.Islands.Groups, &s.coupling
	if len(g.Coupled) == 0 {
		return
	}
	c.stage, c.sweeps, g.Patterns = stage, sweeps, room.Reach(g.Patterns, len(g.All))
	c.assemblies, c.given = room.Reach(c.assemblies, len(g.Coupled)), room.Reach(c.given, len(g.Bodies))
	s.loop.Run(len(g.Coupled), 1, (*Stage).respond)
}

func (s *Stage) respond(t *pass.Task) {
	g, c, records := &s.Islands.Groups, &s.coupling, s.velocities.Records
	a, of := &c.assemblies[t.Lo], &g.All[g.Coupled[t.Lo]]
	slots, given := island.Within(g.Bodies, of.Bodies), island.Within(c.given, of.Bodies)
	if c.sweeps > s.Islands.Of(slots[0]).Iterations() {
		return
	}
	first := c.stage == kernels.Solve && c.sweeps == 0
	if first {
		s.load(a, g.Coupled[t.Lo])
	}
	for k, slot := range slots {
		if first {
			given[k] = layout.Twist(s.velocities.Entries[slot])
		}
		now := &records[slot].Velocity
		a.Model.Push(k, direct.Twist{Linear: body.Change(&now.Linear, &given[k].Linear), Angular: body.Change(&now.Angular, &given[k].Angular)})
	}
	if c.stage == kernels.Solve {
		a.Preview(first)
	} else {
		a.Relax()
	}
	for k, slot := range slots {
		s.setVelocity(slot, &records[slot].Velocity, a.Model.Velocity(k))
		given[k] = records[slot].Velocity
	}
}

// solveCoupled finds the courses of the coupled groups, once the iterative solver has found their contacts' impulses.
func (s *Stage) solveCoupled() {
	if len(s.Islands.Groups.Coupled) == 0 {
		return
	}
	s.sumGifts(false)
	s.loop.Run(len(s.Islands.Groups.Coupled), 1, func(s *Stage, t *pass.Task) {
		g, c := &s.Islands.Groups, &s.coupling
		a, of := &c.assemblies[t.Lo], &g.All[g.Coupled[t.Lo]]
		slots, given := island.Within(g.Bodies, of.Bodies), island.Within(c.given, of.Bodies)
		a.Commit(c.gifts[s.Bodies.Links[slots[0]].Island])
		a.Advance()
		s.showMoves(of)
		for k, slot := range slots {
			s.setVelocity(slot, &given[k], a.Model.Velocity(k))
		}
	})
}

// finishCoupled follows relaxing. It holds each coupled group to the energy that it has been given, and takes its readings.
func (s *Stage) finishCoupled() {
	g, c := &s.Islands.Groups, &s.coupling
	if len(g.Coupled) == 0 {
		return
	}
	s.sumGifts(true)
	for i, index := range g.Coupled {
		a, of := &c.assemblies[i], &g.All[index]
		slots := island.Within(g.Bodies, of.Bodies)
		a.Settle(max(c.gifts[s.Bodies.Links[slots[0]].Island], 0), s.Islands.Of(slots[0]).Grounded)
		for k, slot := range slots {
			s.setVelocity(slot, &s.velocities.Records[slot].Velocity, a.Model.Velocity(k))
		}
		if a.Strained() {
			s.Islands.Strain(of)
		}
		s.storeReadings(a, of, 0)
	}
}

func (s *Stage) sumGifts(moved bool) {
	c := &s.coupling
	c.gifts = room.Reach(c.gifts[:0], len(s.Islands.All))
	for _, slot := range s.Islands.Constrained {
		if is := s.Islands.Of(slot); is.Mechanisms > 0 && !is.Direct {
			c.gifts[s.Bodies.Links[slot].Island] += s.giftOf(slot, moved)
		}
	}
}

// giftOf returns about the most energy that a body can give to a coupled group in its island in this pass, or, once
// it has moved, can have given. It is infinite if there is no telling.
func (s *Stage) giftOf(slot body.Slot, hasMoved bool) float64 {
	bodies := s.Bodies
	b := bodies.At(slot)
	if !b.IsDynamic {
		if b.Kind == body.Seesaw || bodies.IsMoving(b) {
			return math.Inf(1)
		}
		return 0
	}
	isMember := bodies.Links[slot].Integrator.IsDirect()
	if !b.GravityOnly && b.Kicked || !isMember && s.Islands.Groups.Member(slot).Class != assembly.Unjointed {
		return math.Inf(1) // a force, a spring or a motor may be at work
	}
	if isMember {
		for p, other := range s.Contacts.ByBody.At(slot) {
			mayConvey := s.Contacts.Pairs.All[p].First != 0 && (b.ExtrasAt != 0 || bodies.Details[other].ExtrasAt != 0)
			if mayConvey && bodies.SurfaceVelocity(b) != bodies.SurfaceVelocity(bodies.At(other)) {
				return math.Inf(1)
			}
		}
		return 0
	}
	fall, common := s.Pass.GainOf(bodies, b.Motion), s.Islands.Of(slot).Velocity.Sub(bodies.Ground.Velocity)
	before, after, moved := s.velocities.Initial(slot), s.velocities.Current(slot), s.velocities.Moved(slot)
	greatest := max(b.Moments.X, b.Moments.Y, b.Moments.Z)
	if !hasMoved {
		return float64(0.5 * (before.Linear.Add(common).LenSq()/b.InvMass + float64(greatest*before.Angular.LenSq())))
	}
	linear := before.Linear.Add(common).Sub(fall).LenSq() - after.Linear.Add(common).LenSq()
	angular := float64(before.Angular.Len() * before.Angular.Sub(after.Angular).Len() * greatest)
	return (float64(0.5*linear)+fall.Dot(moved.Linear.Scale(1/s.Pass.H).Add(common)))/b.InvMass + angular
}
