package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/assembly"
	"github.com/fulcrum/fulcrum/internal/sim/joint"
	"github.com/fulcrum/fulcrum/internal/solver"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
)

// This file runs the direct solver on a scene's groups, at their places in a pass.

// groupWork is the scratch space of a pass's groups.
type groupWork struct {
	grouper
	coupled []assembly.Assembly // as groups.coupled, since those last through the sweeps
	given   []layout.Twist      // as groups.bodies: what the solver's record of a coupled body was last set to
	gifts   []float64           // by island: the energy that its other bodies have lost in the pass
	stage   kernels.Stage
	sweeps  int // how many of the stage's are over
}

// groupGrain returns how many groups make a task.
func (g *groups) grain() int { return max(1, 32*len(g.all)/len(g.bodies)) }

// setRecord tells the iterative solver a body's velocity, which is given over the ground.
func setRecord(s *Stepper, slot Slot, to *layout.Twist, v direct.Twist) {
	narrowVec(&to.Linear, v.Linear.Add(s.ground.velocity.Sub(s.islandOf(slot).Velocity)))
	narrowVec(&to.Angular, v.Angular)
}

// advanceGroups finds where the bodies of every group end the pass. They are put there along with the others, by [place].
func advanceGroups(s *Stepper) {
	g := &s.groups
	if len(g.all) == 0 {
		return
	}
	g.patterns = room.Reach(g.patterns, len(g.all))
	g.isSteady, g.spread = s.h == s.lastPass && s.spread == g.spread && s.Field.IsUniform() && s.options.Springs == s.hadSprings, s.spread
	s.each(len(g.all), g.grain(), func(s *Stepper, w *scratch, _ *output, lo, hi int) {
		for i := lo; i < hi; i++ {
			switch of := &s.groups.all[i]; {
			case of.coupled:
			case isUnderWay(s, of):
				travelOn(s, of)
			default:
				loadGroup(s, &w.assembly, int32(i))
				w.assembly.Advance()
				w.assembly.StoreContacts()
				showMoves(s, of)
				w.broken = storeReadings(s, &w.assembly, of, w.broken)
			}
		}
	})
	advanceCoupled(s)
}

// finishGroups does for the groups' constraints what relaxing has done for the others: it tracks the gaps, and takes the readings.
func finishGroups(s *Stepper) {
	// strideStray is the share of a contact's slop by which it may stray from touching before its group is solved again.
	const strideStray = 0.3
	g := &s.groups
	if len(g.all) == 0 {
		return
	}
	s.each(len(g.contacts), pairGrain, func(s *Stepper, w *scratch, _ *output, lo, hi int) {
		for _, id := range s.groups.contacts[lo:hi] {
			batch, lane := s.graph.Lane(id)
			ends, c := s.graph.EndsOf(id), &s.contacts[id]
			gap, loaded := assembly.TrackGaps(s.graph.Kind(id), batch, lane, &s.record(ends[0]).Moved, &s.record(ends[1]).Moved)
			if limit := strideStray * c.release; gap < -limit || loaded && gap > limit {
				w.strayed = append(w.strayed, int32(id))
			}
			if touches := loaded || gap <= 0 || c.on && gap < c.release; touches != c.on {
				w.touched = append(w.touched, int32(id))
			}
		}
	})
	for _, id := range s.merge(func(w *scratch) *[]int32 { return &w.strayed }) {
		ends := s.graph.EndsOf(solver.ID(id))
		s.interrupt(ends[0])
		s.interrupt(ends[1])
	}
	settleCoupled(s)
}

// loadGroup fills an assembly with a group, as it stands once the pass's forces have been added to its velocities.
func loadGroup(s *Stepper, a *assembly.Assembly, index int32) {
	g, of := &s.groups, &s.groups.all[index]
	prefetchGroup(s, of)
	slots := within(g.bodies, of.bodies)
	pass := assembly.Pass{H: s.h, MaxPush: mostPush, Kicked: of.coupled, Coupled: of.coupled, Gravity: s.spread.Len() / s.h}
	pass.MayStride = !of.coupled && !of.kinematic && g.isSteady
	for _, slot := range slots {
		m := &s.motions[slot]
		pass.Kicked, pass.MayStride = pass.Kicked || !m.Plain && s.influenceOn(m).kicked, pass.MayStride && m.Plain && !m.Bounced
	}
	if f := &s.Field; f.Turning {
		pass.Axes = assembly.Axes{Turning: true, Spin: f.Spin.Lerp(f.EndSpin, 0.5), SpinUp: f.EndSpin.Sub(f.Spin).Scale(1 / s.dt)}
	}
	a.Reset(pass)
	origin := s.motions[slots[0]].Pose.Position
	for k, slot := range slots {
		b, even := a.AddBody(), evenGain(s, s.Body(slot), pass.Kicked)
		loadBody(s.Scene, b, slot, origin)
		b.Velocity.Linear, b.Acceleration, b.Memory = b.Velocity.Linear.Sub(even), even.Scale(1/s.h), &g.bodyMemory[int(of.bodies.from)+k]
		b.Fall, b.Struck = fallOf(s.Scene, &s.motions[slot], s.spread).Sub(even), s.motions[slot].Bounced
	}
	load := loader{s, a, origin, func(slot Slot) int32 { return g.members[slot].index - of.bodies.from }}
	for _, i := range within(g.joints, of.joints) {
		load.joint(i, &g.jointMemory[i])
	}
	for _, id := range within(g.contacts, of.contacts) {
		load.contact(id)
	}
	a.Prepare(&g.patterns[index])
}

// evenGain returns the part of what this pass has added to a body's velocity that is to come evenly through it, and not as a kick.
// A body that nothing touches moves by h·(Velocity − Lag), as it would if twice the lag came so.
func evenGain(s *Stepper, b Body, kicked bool) geom.Vec3 {
	switch {
	case kicked && (b.Plain || !b.kicked):
		return geom.Vec3{} // it must fall in step with the bodies that are kicked
	case !kicked && !b.Plain && b.Lag == (geom.Vec3{}):
		return b.Spread
	}
	return s.lagOf(b).Scale(2)
}

// isUnderWay reports whether a group is in the middle of a stride that nothing has interrupted.
func isUnderWay(s *Stepper, of *group) bool {
	memories := within(s.groups.bodyMemory, of.bodies)
	for i := range memories {
		if memories[i].Course.Left == 0 {
			return false
		}
	}
	return s.groups.isSteady
}

// travelOn adds a pass to the travel of the joints of a group that is in the middle of a stride.
func travelOn(s *Stepper, of *group) {
	for _, i := range within(s.groups.joints, of.joints) {
		if step := s.groups.travels[i]; step != 0 {
			j := &s.Joints.All[i]
			j.last.Travel += step
			if to := s.options.Joints.Peek(j.Entity); to != nil {
				to.Travel = j.last.Travel
			}
		}
	}
}

// showMoves shows continuous collision the mean velocities that a group's bodies have been given.
func showMoves(s *Stepper, of *group) {
	memories := within(s.groups.bodyMemory, of.bodies)
	for k, slot := range within(s.groups.bodies, of.bodies) {
		move := &memories[k].Course.Move
		setRecord(s, slot, &s.record(slot).Velocity, direct.Twist{Linear: move.Linear.Scale(1 / s.h), Angular: move.Angular.Scale(1 / s.h)})
	}
}

// storeReadings writes the readings of a group's joints, and appends those that have carried more than they can.
func storeReadings(s *Stepper, a *assembly.Assembly, of *group, broken []int32) []int32 {
	g := &s.groups
	for k, i := range within(g.joints, of.joints) {
		j, r := &s.Joints.All[i], a.Reading(k)
		travel := clamped(r.Travel, layout.Unlimited)
		if g.travels[i] = (travel - j.last.Travel) / float64(a.Passes()); a.Passes() > 1 {
			travel = j.last.Travel + g.travels[i]
		}
		j.last = joint.Reading{Force: clamped(r.Force, math.MaxFloat32), Torque: clamped(r.Torque, math.MaxFloat32), Travel: travel}
		to := s.options.Joints.Peek(j.Entity)
		if to == nil {
			continue
		}
		to.Force, to.Torque, to.Travel = j.last.Force, j.last.Torque, travel
		if carries(to, 1) {
			broken = append(broken, i)
		}
		if carries(to, 0.5) {
			g.bodyMemory[of.bodies.from].Course.KeepShort() // it is to break in the right pass
		}
	}
	return broken
}

// clamped returns x, but no farther from zero than most, and zero for the NaN of a body that has blown up.
func clamped(x, most float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return min(max(x, -most), most)
}

// place moves a body of a group along its course.
func place(s *Stepper, slot Slot, out *output) {
	b, index := s.Body(slot), s.groups.members[slot].index
	c := &s.groups.bodyMemory[index].Course
	shift, turn := c.Move.Linear.AddScaled(s.ground.velocity, s.h), c.Move.Angular
	if c.Pushed {
		velocity := c.Velocity.Linear.Add(s.ground.velocity)
		s.react(b.motion, velocity.Sub(b.Velocity))
		b.Velocity, b.Supported = velocity, true
	}
	b.Spin = c.Velocity.Angular
	if most := float64(Fastest * s.h); b.isWild() || !(c.Move.Linear.LenSq() < most*most) || !turn.IsFinite() || !c.Rotation.IsFinite() {
		s.tame(slot)
		out.others, s.groups.bodyMemory[index] = append(out.others, slot), assembly.BodyMemory{}
		s.noteMove(slot, b.motion, geom.Vec3{}, geom.Vec3{})
		return
	}
	if c.HeldBack {
		out.held = append(out.held, slot)
	}
	isLast, isDetoured := c.Left <= 1, b.Bounced
	c.Pass(s.h)
	detour := s.endMove(b.motion)
	shift = shift.Add(detour.linear)
	b.Pose.Position = b.Pose.Position.Add(shift)
	switch {
	case !b.IsJointed:
		spun := b.Spin.Scale(s.h)
		s.turn(slot, spun, 0)
		s.nudge(slot, turn.Sub(spun))
	case isLast:
		b.setRotation(c.Rotation, s.locks(b))
	default:
		b.setRotation(rotated(b.Pose.Rotation, turn), s.locks(b))
	}
	if isDetoured {
		s.nudge(slot, detour.angular)
		c.Interrupt()
	}
	s.noteMove(slot, b.motion, shift, turn.Add(detour.angular))
}
