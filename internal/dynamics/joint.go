package dynamics

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/assembly"
	"github.com/fulcrum/fulcrum/internal/sim/joint"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// JointSpec is what the components say of a joint.
type JointSpec struct {
	Mount
	joint.Settings
}

// Mount is what every joint has.
type Mount struct {
	A, B                    Slot
	Collide                 bool
	AnchorA, AnchorB        geom.Vec3
	BreakForce, BreakTorque float64 // only so that changing them wakes it
}

// A Joint holds A to B. In its lane the two are swapped, so that rows measure A's motion.
type Joint struct {
	Entity ecs.Entity
	id     solver.ID // 0 if it cannot act
	rig    int32
	stale  bool // it is listed in Scene.stale
	spare  bool // it is a weld that the direct solver leaves out
	filled bool // its lane is; until then last stands in for what that holds
	last   joint.Reading
	Mount
}

func (m *Mount) breaks() bool { return m.BreakForce > 0 || m.BreakTorque > 0 }

// kindOf returns the kind of lane that holds a joint.
func kindOf(j *joint.Settings) kernels.Kind {
	if j.IsPlainBall() {
		return kernels.Pin
	}
	return [...]kernels.Kind{
		joint.Ball: kernels.Socket, joint.Hinge: kernels.Hinge, joint.Slider: kernels.Slider,
		joint.Weld: kernels.Weld, joint.Distance: kernels.Distance, joint.Link: kernels.Link,
	}[j.Type]
}

// AddJoint returns the index of a new joint, which has travelled so far already.
func (s *Scene) AddJoint(e ecs.Entity, spec *JointSpec, travel float64) int32 {
	i := s.Joints.add(Joint{Entity: e, last: joint.Reading{Travel: travel}, Mount: spec.Mount})
	s.setRig(&s.Joints.All[i], &spec.Settings)
	s.frames = room.Reach(s.frames, max(spec.A, spec.B))
	s.frames[Ground].Rotation = [4]float32{3: 1}
	s.jointsOf.add(i, spec.A, spec.B)
	s.noteJoints(spec.A)
	s.noteJoints(spec.B)
	s.relane(i)
	s.reconsider(spec.A, spec.B)
	return i
}

func (s *Scene) noteJoints(slot Slot) {
	s.still.Stir(slot)
	jointed := s.jointsOf.degree(slot) > 0
	s.motions[slot].IsJointed, s.bonds[slot].IsJointed = jointed, jointed
}

// resurvey has the solver for some bodies, and for all that is joined to them, chosen again.
func (s *Scene) resurvey(slots ...Slot) {
	for _, slot := range slots {
		s.groups.resurvey(slot)
	}
	s.regroupDue = true
}

// setRig reports whether a joint had another rig before.
func (s *Scene) setRig(j *Joint, rig *joint.Settings) bool {
	plain := rig.IsPlainBall()
	if plain && j.rig == 0 || j.rig != 0 && s.rigs.All[j.rig].value == *rig {
		return false
	}
	s.rigs.release(j.rig)
	if j.rig = 0; !plain {
		j.rig = s.rigs.take(rig)
	}
	return true
}

// SetJoint changes a joint, but not its bodies. If nothing is different, nothing wakes.
func (s *Scene) SetJoint(i int32, spec *JointSpec) {
	j := &s.Joints.All[i]
	was := &s.rigs.All[j.rig].value
	sameRows, sameCollide := kindOf(was) == kindOf(&spec.Settings), j.Collide == spec.Collide
	sameClass := was.IsDamped() == spec.IsDamped() && j.breaks() == spec.breaks()
	if !s.setRig(j, &spec.Settings) && j.Mount == spec.Mount {
		return
	}
	j.Mount = spec.Mount
	s.makeStale(i)
	s.Wake(j.A)
	s.Wake(j.B)
	if !sameRows {
		s.relane(i)
	} else if !sameClass {
		s.resurvey(j.A, j.B)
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
	s.resurvey(j.A, j.B)
	s.setRig(&j, &joint.Settings{})
	s.Joints.remove(i)
	s.reconsider(j.A, j.B)
	for _, slot := range [...]Slot{j.A, j.B} {
		b := s.Body(slot)
		s.noteJoints(slot)
		b.orient(s.locks(b)) // the tension is gone
		s.writeCrowd(slot)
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
	if j.last = s.Reading(i); j.id != 0 {
		s.removeLane(j.id)
	}
	j.id, j.filled = 0, false
	s.resurvey(j.A, j.B)
	if int(i) < len(s.groups.jointMemory) {
		s.groups.jointMemory[i] = assembly.JointMemory{}
	}
	s.makeStale(i)
	if s.Body(j.A).Kind == Dynamic || s.Body(j.B).Kind == Dynamic {
		j.id = s.addLane(kindOf(&s.rigs.All[j.rig].value), j.B, j.A)
		s.contacts[j.id].pair = i
	} else if j.last.Force+j.last.Torque != 0 {
		j.last.Force, j.last.Torque, s.Orphans = 0, 0, append(s.Orphans, j.Entity)
	}
}

// snap breaks a joint.
func (s *Stepper) snap(i int32) {
	j, r := &s.Joints.All[i], s.Reading(i)
	s.Broken = append(s.Broken, components.JointBroken{
		Joint: j.Entity, A: s.Body(j.A).Entity, B: s.Body(j.B).Entity, Force: r.Force, Torque: r.Torque, Time: s.Time + s.h,
	})
	s.RemoveJoint(i)
}

// neededMoment returns the least moment of inertia with which a body's joints are stable.
//
// A link under tension T, on an arm r, is pulled straight with a stiffness of T·r.
// Nothing in a velocity solver sees that stiffness, so it is stepped explicitly, and
// a light link under a heavy load shakes itself apart. Such a link is given the
// inertia that it lacks (Andrews, Teichmann and Kry, "Geometric Stiffness for
// Real-time Constrained Multibody Dynamics", 2017).
func (s *Stepper) neededMoment(record *layout.Body) float64 {
	return float64(tensionMargin * float64(*record.Tension()) * s.h * s.h)
}
