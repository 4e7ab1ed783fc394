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
	slots, links := s.Output.notCoasted(w, s.Bodies.Awake[t.Lo:t.Hi]), s.Bodies.Links
	if len(slots) == 0 {
		return
	}
	first := links[slots[0]].KernelKey
	if !slices.ContainsFunc(slots, func(slot body.Slot) bool { return links[slot].KernelKey != first }) {
		s.moveAlike(kernels.MoveOf(first), slots, t)
		return
	}
	var ends [kernels.Moves + 2]int // a counting sort
	for _, slot := range slots {
		ends[kernels.MoveOf(links[slot].KernelKey)+1]++
	}
	for kernel := range kernels.Moves {
		ends[kernel+1] += ends[kernel]
	}
	for _, slot := range slots {
		end := &ends[kernels.MoveOf(links[slot].KernelKey)]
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
		case s.Bodies.Links[slot].Integrator.IsDirect():
			s.followCourse(slot, t)
		case m.IsDynamic || s.Bodies.At(slot).Kind != body.Seesaw:
			s.moveOne(slot, m, t)
		default:
			continue
		}
		if m.AABBStale {
			t.First = append(t.First, slot)
		}
	}
}

func (s *Stage) moveOne(slot body.Slot, m *body.Motion, t *pass.Task) {
	var one kernels.One
	s.showSolved(&one, slot, &s.scratch[t.Worker])
	correction := s.takeCorrection(m)
	one.Move.Shift = correction.Linear
	if !one.Translate(&s.view.Stepping) {
		s.halt(slot, t)
		correction, *one.Move = body.Twist{}, layout.Move{}
	}
	turn, leastMoment := one.Move.Turn, one.Move.LeastMoment
	if !m.IsSteady || s.pass.Field.Turning {
		s.turn(slot, turn, leastMoment)
	} else {
		if turn != (geom.Vec3{}) {
			m.Pose.Rotation = body.Rotated(m.Pose.Rotation, turn)
		}
		if m.InertiaRaised || leastMoment > one.Mass.LeastMoment {
			s.Bodies.At(slot).UpdateInertiaAtLeast(leastMoment)
			s.Bodies.WriteInverse(slot)
		}
	}
	s.correctRotation(slot, correction.Angular)
	one.Move.Turn = turn.Add(correction.Angular)
	s.record(&one, slot)
}

// followCourse moves a body along the course that the direct solver has found for it.
func (s *Stage) followCourse(slot body.Slot, t *pass.Task) {
	b, memory, h, ground := s.Bodies.At(slot), s.Islands.Groups.MemoryOf(slot), s.pass.H, s.Bodies.Ground.Velocity
	c := &memory.Course
	shift, turn := c.Move.Linear.AddScaled(ground, h), c.Move.Angular
	if c.Pushed {
		velocity := c.Velocity.Linear.Add(ground)
		if b.ForcesAt != 0 {
			b.Reaction = b.Reaction.Add(velocity.Sub(b.Velocity))
		}
		b.Velocity, b.Supported = velocity, true
	}
	b.Spin = c.Velocity.Angular
	b.Lock(ground)
	if most := float64(body.Fastest * h); b.HasDiverged() || !(c.Move.Linear.LenSq() < most*most) || !turn.IsFinite() || !c.Rotation.IsFinite() {
		s.halt(slot, t)
		*memory = assembly.BodyMemory{}
		s.recordMove(slot, &s.scratch[t.Worker], geom.Vec3{}, geom.Vec3{})
		return
	}
	if c.HeldBack {
		t.Third = append(t.Third, slot)
	}
	isLast, isCorrected := c.Left <= 1, b.Bounced
	c.Pass(h)
	correction := s.takeCorrection(b.Motion)
	shift = shift.Add(correction.Linear)
	b.Pose.Position = b.Pose.Position.Add(shift)
	switch {
	case !b.IsJointed:
		spun := b.Spin.Scale(h)
		s.turn(slot, spun, 0)
		s.correctRotation(slot, turn.Sub(spun))
	case isLast:
		b.SetRotation(c.Rotation)
	default:
		b.SetRotation(body.Rotated(b.Pose.Rotation, turn))
	}
	if isCorrected {
		s.correctRotation(slot, correction.Angular)
		c.Interrupt()
	}
	s.recordMove(slot, &s.scratch[t.Worker], shift, turn.Add(correction.Angular))
}

// takeCorrection returns what a bounce or CCD has added to a body's move, and clears it.
func (s *Stage) takeCorrection(m *body.Motion) (correction body.Twist) {
	if m.Bounced {
		f := s.Bodies.ForcesOn(m)
		correction, f.Correction, m.Bounced = f.Correction, body.Twist{}, false
	}
	return correction
}

// RecordMove is for a stage that has moved a body itself, after [Stage.Positions]. It tells the
// solver and the narrow phase, and fits the body a new AABB if it has escaped from its own.
func (s *Stage) RecordMove(slot body.Slot, shift, turn geom.Vec3) {
	s.recordMove(slot, &s.scratch[0], shift, turn)
}

func (s *Stage) recordMove(slot body.Slot, w *scratch, shift, turn geom.Vec3) {
	var one kernels.One
	s.showSolved(&one, slot, w)
	one.Move.Shift, one.Move.Turn = shift, turn
	s.record(&one, slot)
}

func (s *Stage) record(one *kernels.One, slot body.Slot) {
	one.Move.Arm = geom.Vec3{}
	if one.Motion.IsJointed && !one.Motion.IsSteady {
		one.Move.Arm = s.Bodies.Details[slot].Arm
	}
	if one.RecordMove(&s.view.Stepping) {
		s.Trees.Fit(s.Bodies.At(slot), aabb.LookAhead)
	}
}
