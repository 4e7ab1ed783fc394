package dynamics

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/sim/assembly"
	"github.com/fulcrum/fulcrum/internal/sim/joint"
	"github.com/fulcrum/fulcrum/internal/solver"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
)

// prefetchGroup asks for the scattered records that loading a group reads, so that the waits for them overlap.
func prefetchGroup(s *Stepper, of *group) {
	g := &s.groups
	for _, slot := range within(g.bodies, of.bodies) {
		kernels.PrefetchThree(&s.motions[slot], &s.details[slot], &g.members[slot])
	}
	for _, i := range within(g.joints, of.joints) {
		kernels.PrefetchThree(&s.Joints.All[i], &g.jointMemory[i], &g.travels[i])
	}
	kernels.PrefetchAll(within(g.bodyMemory, of.bodies))
}

// loadBody describes a dynamic body to the direct solver, which measures places from origin and velocities from the ground's.
func loadBody(s *Scene, to *assembly.Body, slot Slot, origin geom.Vec3) {
	b := s.Body(slot)
	to.Centre, to.Rotation = b.Pose.Position.Sub(origin).Add(b.Arm), b.Pose.Rotation
	to.Velocity.Linear, to.Velocity.Angular = b.Velocity.Sub(s.ground.velocity), b.Spin
	to.Mass, to.LeastMoment, to.Isotropic = 1/b.InvMass, b.LeastMoment, b.isIsotropic
	if b.invInertia.X.X > 0 {
		to.Inertia = &b.inertia
	}
	if b.extra != 0 {
		locks, all := s.locks(b), geom.Vec3{X: 1, Y: 1, Z: 1}
		to.Locked = direct.Twist{Linear: all.Sub(free(locks.Linear)), Angular: all.Sub(free(locks.Angular))}
	}
}

// A loader adds constraints to an assembly that has its dynamic bodies already.
type loader struct {
	s       *Stepper
	to      *assembly.Assembly
	origin  geom.Vec3
	indexOf func(Slot) int32
}

// end returns the index in the assembly of a constraint's body, and an anchor from its centre.
func (l *loader) end(slot Slot, anchor geom.Vec3) (int32, geom.Vec3) {
	if m := &l.s.motions[slot]; m.IsDynamic {
		anchor = anchor.Sub(l.s.forms.All[m.FormAt].value.centre)
		return l.indexOf(slot), anchor
	}
	b := l.s.Body(slot)
	place := b.Pose.Position.Sub(l.origin)
	if b.Kind == Static {
		return l.to.AddImmovable(place.Add(b.Pose.Rotation.Rotate(anchor)), b.Pose.Rotation, direct.Twist{}), geom.Vec3{}
	}
	return l.to.AddImmovable(place, b.Pose.Rotation, direct.Twist{Linear: b.Velocity.Sub(l.s.ground.velocity), Angular: b.Spin}), anchor
}

// idleLink stands for a SpringLink while springs are switched off.
var idleLink = joint.Settings{Type: joint.Link}

func (l *loader) joint(i int32, memory *assembly.JointMemory) {
	j := &l.s.Joints.All[i]
	settings := &l.s.rigs.All[j.rig].value
	if settings.Type == joint.Link && !l.s.options.Springs {
		settings = &idleLink
	}
	var travel float64
	if !settings.IsPlainBall() {
		travel = l.s.Reading(i).Travel
	}
	base, onBase := l.end(j.B, j.AnchorB)
	rider, onRider := l.end(j.A, j.AnchorA)
	l.to.AddJoint(base, rider, settings, onBase, onRider, travel, memory)
}

func (l *loader) contact(id solver.ID) {
	// share is how much of a contact's slop the direct solver lets it overlap by.
	const share = 0.1
	s := l.s
	ends, c := s.graph.EndsOf(id), &s.contacts[id]
	a, _ := l.end(ends[0], geom.Vec3{})
	b, _ := l.end(ends[1], geom.Vec3{})
	batch, lane := s.graph.Lane(id)
	l.to.AddContact(a, b, &assembly.Manifold{
		Kind: s.graph.Kind(id), Batch: batch, Lane: lane,
		LastPass: max(s.lastPass, s.h/mostWarmScale), Slop: float64(share * float64(c.release)), Solved: c.on,
	})
}
