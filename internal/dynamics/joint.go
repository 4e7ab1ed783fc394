package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// JointType is the freedom that a joint leaves.
type JointType uint8

// The types of joint.
const (
	BallJoint JointType = iota
	HingeJoint
	SliderJoint
	WeldJoint
	DistanceJoint
	LinkJoint // a SpringLink
)

// JointSpec is what the components say of a joint.
type JointSpec struct {
	Type                     JointType
	Collide                  bool
	Limited, Driven, HasCone bool
	A, B                     Slot
	AnchorA, AnchorB         geom.Vec3
	BreakForce, BreakTorque  float64
	Axis                     geom.Vec3        // of unit length
	Min, Max, Swing          float64          // of the travel; for a cone, of the twist
	Motor                    components.Motor // friction is a motor with no speed
	Spring                   components.JointSpring
	Drive                    components.Drive
	Rest                     geom.Quat // A's rotation in B's axes when the joint was made
}

// A Joint holds A to B. In its lane the two are swapped, so that rows measure A's motion.
type Joint struct {
	id                    solver.ID // 0 if it cannot act
	stale                 bool      // its lane must be filled again before it is solved
	isPin                 bool
	Force, Torque, Travel float64
	Entity                ecs.Entity
	// taut is the force from which it may need more inertia of a body, and notable
	// the lesser of that and the force that breaks it.
	taut, notable float64
	JointSpec
}

func (j *JointSpec) kind() kernels.Kind {
	switch {
	case j.Type == DistanceJoint || j.Type == LinkJoint:
		return kernels.Tether
	case j.Type != BallJoint:
		return kernels.Axle
	case j.HasCone || j.Driven || j.Motor.MaxForce > 0:
		return kernels.Ball
	}
	return kernels.Pin
}

// AddJoint returns the index of a new joint, which has travelled so far already.
func (s *Scene) AddJoint(e ecs.Entity, spec *JointSpec, travel float64) int32 {
	i := s.Joints.add(Joint{Entity: e, JointSpec: *spec, Travel: travel})
	s.jointsOf.add(i, spec.A, spec.B)
	s.Body(spec.A).isJointed, s.Body(spec.B).isJointed = true, true
	s.relane(i)
	s.reconsider(spec.A, spec.B)
	return i
}

// SetJoint changes a joint, but not its bodies.
func (s *Scene) SetJoint(i int32, spec *JointSpec) {
	j := &s.Joints.All[i]
	sameRows, sameCollide := j.Type == spec.Type && j.kind() == spec.kind(), j.Collide == spec.Collide
	j.JointSpec, j.stale, s.staleJoints = *spec, true, true
	s.Wake(j.A)
	s.Wake(j.B)
	if !sameRows {
		s.relane(i)
	}
	if !sameCollide {
		s.reconsider(j.A, j.B)
	}
}

// RemoveJoint takes a joint away.
func (s *Scene) RemoveJoint(i int32) {
	j := s.Joints.All[i]
	s.Wake(j.A)
	s.Wake(j.B)
	if j.id != 0 {
		s.removeLane(j.id)
	}
	s.jointsOf.remove(i)
	s.Joints.remove(i)
	s.reconsider(j.A, j.B)
	for _, slot := range [...]Slot{j.A, j.B} {
		b := s.Body(slot)
		b.isJointed = s.jointsOf.degree(slot) > 0
		b.orient(s.locks(b)) // the tension is gone
	}
}

// reconsider ends the pair of two bodies if a joint now keeps them from colliding, and otherwise has it looked for.
func (s *Scene) reconsider(a, b Slot) {
	if s.mayPair(a, b) {
		s.queueSearch(a)
		s.queueSearch(b)
		return
	}
	a, b = s.pairsOf.fewerFirst(a, b)
	for p, other := range s.pairsOf.at(a) {
		if other == b {
			s.removePair(p)
		}
	}
}

// relane gives a joint a fresh lane, if either of its bodies can be moved.
func (s *Scene) relane(i int32) {
	j := &s.Joints.All[i]
	s.Wake(j.A)
	s.Wake(j.B)
	if j.id != 0 {
		s.removeLane(j.id)
	}
	j.id, j.stale, s.staleJoints, j.Force, j.Torque, j.isPin = 0, true, true, 0, 0, j.kind() == kernels.Pin
	if s.Body(j.A).Kind == Dynamic || s.Body(j.B).Kind == Dynamic {
		j.id = s.addLane(j.kind(), j.B, j.A)
		s.contacts[j.id].pair = i
	}
}

// prepareJoints fills the lanes of the joints that have been changed, or of all if so told, before the solver.
func (s *Stepper) prepareJoints(all bool, pass layout.Pass[float32]) {
	if len(s.liveJoints) == 0 || !all && !s.staleJoints {
		return
	}
	s.staleJoints = false
	for _, i := range s.liveJoints {
		if j := &s.Joints.All[i]; j.stale || all {
			j.stale = false
			s.setUpJoint(j)
		}
	}
	s.sweeper.Sweep(&s.graph, kernels.Factor, pass)
}

// setUpJoint works out what stays the same from pass to pass, and fills the joint's lane.
func (s *Stepper) setUpJoint(j *Joint) {
	j.taut = math.Inf(1)
	for i, slot := range [...]Slot{j.A, j.B} {
		b := s.Body(slot)
		if b.isDynamic && b.invInertia.X.X > 0 {
			arm := [...]geom.Vec3{j.AnchorA, j.AnchorB}[i].Sub(b.centre).Len()
			j.taut = min(j.taut, b.leastMoment()/(tensionMargin*s.h*s.h*arm*float64(s.jointsOf.degree(slot))))
		}
		if b.Kind != Static {
			s.writeFrame(slot)
		}
	}
	if j.notable = j.taut; j.BreakForce > 0 {
		j.notable = min(j.taut, j.BreakForce)
	}
	if j.isPin {
		s.fillPin(j)
	} else {
		s.fillJoint(j)
	}
}

// followJoints brings the lanes up to date with the move just made. Pins do that for themselves.
func (s *Stepper) followJoints(pass layout.Pass[float32]) {
	if len(s.liveJoints) == 0 {
		return
	}
	s.each(len(s.liveJoints)-s.livePins, jointGrain, func(s *Stepper, _ *scratch, _ *output, lo, hi int) {
		for _, i := range s.liveJoints[s.livePins:][lo:hi] {
			s.fillJoint(&s.Joints.All[i])
		}
	})
	s.sweeper.Sweep(&s.graph, kernels.Factor, pass)
}

// readJoints reads what each joint has carried in this pass, and breaks those that could not.
func (s *Stepper) readJoints() {
	outputs := s.each(len(s.liveJoints), 4*jointGrain, func(s *Stepper, _ *scratch, out *output, lo, hi int) {
		for _, i := range s.liveJoints[lo:hi] {
			j := &s.Joints.All[i]
			s.readJoint(j)
			if j.Force > j.notable || j.Torque > 0 && j.BreakTorque > 0 && j.Torque > j.BreakTorque {
				out.items = append(out.items, i)
			}
		}
	})
	for t := range outputs {
		for _, i := range outputs[t].items {
			j := &s.Joints.All[i]
			if j.Force > j.taut {
				s.Body(j.A).tense, s.Body(j.B).tense = s.Body(j.A).isDynamic, s.Body(j.B).isDynamic
			}
			if (j.BreakForce == 0 || j.Force <= j.BreakForce) && (j.BreakTorque == 0 || j.Torque <= j.BreakTorque) {
				continue
			}
			s.Broken = append(s.Broken, components.JointBroken{
				Joint: j.Entity, A: s.Body(j.A).Entity, B: s.Body(j.B).Entity, Force: j.Force, Torque: j.Torque, Time: s.Time + s.h,
			})
			s.RemoveJoint(i)
		}
	}
}

func (s *Stepper) readJoint(j *Joint) {
	batch, lane := s.graph.Lane(j.id)
	if j.isPin {
		j.Force = get(&batch.Pin().Impulse, lane).Len() / s.h
		return
	}
	rows, _ := batch.Rows(s.graph.Kind(j.id))
	var force, torque geom.Vec3
	for i := range rows {
		if impulse := float64(rows[i].Impulse[lane]); impulse == 0 {
			continue
		} else if linear := get(&rows[i].Linear, lane); linear != (geom.Vec3{}) {
			force = force.AddScaled(linear, impulse)
		} else {
			torque = torque.AddScaled(get(&rows[i].AngularB, lane), impulse)
		}
	}
	j.Force, j.Torque = force.Len()/s.h, torque.Len()/s.h
}

// tension returns the least moment of inertia with which a body's joints are stable.
//
// A link under tension T, on an arm r, is pulled straight with a stiffness of T·r.
// Nothing in a velocity solver sees that stiffness, so it is stepped explicitly, and
// a light link under a heavy load shakes itself apart. Such a link is given the
// inertia that it lacks (Andrews, Teichmann and Kry, "Geometric Stiffness for
// Real-time Constrained Multibody Dynamics", 2017).
func (s *Stepper) tension(slot Slot) float64 {
	stiffness := 0.0
	for i := range s.jointsOf.at(slot) {
		j := &s.Joints.All[i]
		anchor := j.AnchorA
		if j.B == slot {
			anchor = j.AnchorB
		}
		stiffness += float64(j.Force * anchor.Sub(s.Body(slot).centre).Len())
	}
	return float64(tensionMargin * stiffness * s.h * s.h)
}
