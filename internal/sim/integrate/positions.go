package integrate

import (
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/aabb"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/solver/assembly"
)

// tensionMargin is how many times the explicit limit of stability a jointed body's inertia is kept from.
//
// A link under tension T, on an arm r, is pulled straight with a stiffness of T·r. Nothing in a velocity solver sees that
// stiffness, so it is stepped explicitly, and a light link under a heavy load shakes itself apart. Such a link is given the
// inertia that it lacks (Andrews, Teichmann and Kry, "Geometric Stiffness for Real-time Constrained Multibody Dynamics", 2017).
const tensionMargin = 2.0

// Positions takes every awake body but the seesaws to where it is at the end of the pass.
func (s *Stage) Positions() {
	if s.Output.coasting == len(s.Bodies.Awake) {
		return
	}
	s.showKernels()
	tasks := s.loop.Run(len(s.Bodies.Awake), pass.BodyGrain, (*Stage).move)
	for i := range tasks {
		t := &tasks[i]
		s.Bodies.Diverged, s.Bodies.HeldBack = append(s.Bodies.Diverged, t.Second...), append(s.Bodies.HeldBack, t.Third...)
		for _, slot := range t.First {
			s.Trees.Put(slot)
		}
	}
}

// move sorts some bodies by the kernel that suits them, and moves them.
func (s *Stage) move(t *pass.Task) {
	w := &s.scratch[t.Worker]
	slots, bonds := s.Output.notCoasted(w, s.Bodies.Awake[t.Lo:t.Hi]), s.Bodies.Bonds
	if len(slots) == 0 {
		return
	}
	first := bonds[slots[0]].Footing
	if !slices.ContainsFunc(slots, func(slot body.Slot) bool { return bonds[slot].Footing != first }) {
		s.moveAlike(kernels.MoveOf(first), slots, t)
		return
	}
	var ends [kernels.Moves + 2]int // a counting sort
	for _, slot := range slots {
		ends[kernels.MoveOf(bonds[slot].Footing)+1]++
	}
	for kernel := range kernels.Moves {
		ends[kernel+1] += ends[kernel]
	}
	for _, slot := range slots {
		end := &ends[kernels.MoveOf(bonds[slot].Footing)]
		w.alike[*end] = slot
		*end++
	}
	from := 0
	for kernel, end := range ends[:kernels.Moves+1] {
		s.moveAlike(kernel, w.alike[from:end], t)
		from = end
	}
}

// moveAlike moves bodies that one kernel suits, or that none does.
func (s *Stage) moveAlike(kernel int, slots []body.Slot, t *pass.Task) {
	if kernel < kernels.Moves && len(slots) > 0 && !s.pass.Field.Turning {
		var escaped []body.Slot
		slots, escaped = s.scratch[t.Worker].rigid.Run(kernels.MoveStage(kernel), &s.view, slots)
		s.refit(escaped, aabb.LookAhead, t)
	}
	for _, slot := range slots {
		m := &s.Bodies.Motions[slot]
		switch {
		case s.Bodies.Bonds[slot].Gait.IsDirect():
			s.followCourse(slot, t)
		case m.IsDynamic || s.Bodies.At(slot).Kind != body.Seesaw:
			s.moveOne(slot, m, t)
		default:
			continue
		}
		if m.Outran {
			t.First = append(t.First, slot)
		}
	}
}

func (s *Stage) moveOne(slot body.Slot, m *body.Motion, t *pass.Task) {
	p := s.pass
	lag, leastMoment := p.Lag, 0.0
	if !m.Plain {
		lag = s.Bodies.ForcesOn(m).Lag
	}
	if m.IsBound && m.IsDynamic {
		record := &s.velocities.Records[slot]
		leastMoment = float64(tensionMargin * float64(*record.Tension()) * p.H * p.H)
		if s.addSolved(m, &record.Velocity, (*layout.Twist)(&s.velocities.Entries[slot])) {
			// The solver has seen to where the velocity takes the body. But what all of an island share, it cannot see.
			if !s.Islands.Of(slot).Falling {
				lag = geom.Vec3{}
			}
			if m.HasDiverged() {
				s.halt(slot, t)
				leastMoment, lag = 0, geom.Vec3{}
			}
		}
	}
	shift, turn := m.Velocity.Sub(lag).Scale(p.H), m.Spin.Scale(p.H)
	correction := s.endMove(m)
	shift = shift.Add(correction.Linear)
	m.Pose.Position = m.Pose.Position.Add(shift)
	if !m.IsEven || p.Field.Turning {
		s.turn(slot, turn, leastMoment)
	} else {
		if turn != (geom.Vec3{}) {
			m.Pose.Rotation = body.Rotated(m.Pose.Rotation, turn)
		}
		if m.Eased || leastMoment > 0 && leastMoment > s.Bodies.PropertiesOf(m).LeastMoment {
			s.Bodies.At(slot).UpdateIsotropicInertia(leastMoment)
			s.Bodies.WriteInverse(slot)
		}
	}
	s.correctRotation(slot, correction.Angular)
	s.NoteMove(slot, m, shift, turn.Add(correction.Angular))
}

// followCourse moves a body along the course that the direct solver has found for it.
func (s *Stage) followCourse(slot body.Slot, t *pass.Task) {
	b, memory, h, ground := s.Bodies.At(slot), s.Islands.Groups.MemoryOf(slot), s.pass.H, s.Bodies.Ground.Velocity
	c := &memory.Course
	shift, turn := c.Move.Linear.AddScaled(ground, h), c.Move.Angular
	if c.Pushed {
		velocity := c.Velocity.Linear.Add(ground)
		s.addReaction(b.Motion, velocity.Sub(b.Velocity))
		b.Velocity, b.Supported = velocity, true
	}
	b.Spin = c.Velocity.Angular
	if most := float64(body.Fastest * h); b.HasDiverged() || !(c.Move.Linear.LenSq() < most*most) || !turn.IsFinite() || !c.Rotation.IsFinite() {
		s.halt(slot, t)
		*memory = assembly.BodyMemory{}
		s.NoteMove(slot, b.Motion, geom.Vec3{}, geom.Vec3{})
		return
	}
	if c.HeldBack {
		t.Third = append(t.Third, slot)
	}
	isLast, isCorrected := c.Left <= 1, b.Bounced
	c.Pass(h)
	correction := s.endMove(b.Motion)
	shift = shift.Add(correction.Linear)
	b.Pose.Position = b.Pose.Position.Add(shift)
	switch {
	case !b.IsJointed:
		spun := b.Spin.Scale(h)
		s.turn(slot, spun, 0)
		s.correctRotation(slot, turn.Sub(spun))
	case isLast:
		b.SetRotation(c.Rotation, s.Bodies.Locks(b))
	default:
		b.SetRotation(body.Rotated(b.Pose.Rotation, turn), s.Bodies.Locks(b))
	}
	if isCorrected {
		s.correctRotation(slot, correction.Angular)
		c.Interrupt()
	}
	s.NoteMove(slot, b.Motion, shift, turn.Add(correction.Angular))
}

// endMove gives a body the velocity that is due after a substep's last move, and takes its correction from it.
func (s *Stage) endMove(m *body.Motion) (correction body.Twist) {
	f := s.Bodies.ForcesOn(m)
	if m.Bounced {
		correction, f.Correction, m.Bounced = f.Correction, body.Twist{}, false
	}
	if !m.Plain && m.InfluenceAt != 0 && s.pass.IsLast() {
		m.Velocity, f.Late = m.Velocity.Add(f.Late), geom.Vec3{}
	}
	return correction
}

// NoteMove tells the solver and the narrow phase how a body has moved, and fits it a new AABB if it has escaped from its own.
func (s *Stage) NoteMove(slot body.Slot, m *body.Motion, shift, turn geom.Vec3) {
	bodies, h, turned := s.Bodies, s.pass.H, turn.Len()
	m.Turned += turned
	bodies.Travel[slot].Done += shift.AddScaled(bodies.Ground.Velocity, -h).Len() + float64(turned*float64(m.Reach))
	if m.IsBound {
		record, common := &s.velocities.Records[slot], s.Islands.Of(slot).Velocity
		body.Narrow(&record.Velocity.Linear, m.Velocity.Sub(common))
		body.Narrow(&record.Velocity.Angular, m.Spin)
		body.Narrow(&record.Moved.Linear, shift.AddScaled(common, -h))
		body.Narrow(&record.Moved.Angular, turn)
		if m.IsJointed && m.IsEven {
			bodies.WritePose(slot, geom.Vec3{})
		} else if m.IsJointed {
			bodies.WritePose(slot, bodies.Details[slot].Arm)
		}
	}
	if !m.Room.Holds(m.Pose.Position.Sub(s.Trees.Drift.Origin)) || m.Turned > m.TurnLimit {
		s.Trees.Fit(bodies.At(slot), aabb.LookAhead)
	}
}
