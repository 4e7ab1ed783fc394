// Package sim steps the rigid bodies of one bubble. To see how, read step.go, which lists the stages of a substep.
//
// A [Scene] is the state, in stores that each have a package; a [Stepper] holds the stages, which have theirs. Package bridge keeps
// the scene in step with the components through the methods in edit.go. Entities are known here only as names for events.
//
// Work is done only when something has moved enough to need it. A body keeps its AABB until it escapes from it, a pair
// keeps its manifolds until it has spent its budget of motion, and a constraint keeps its lane in the solver until it ends.
package sim

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/field"
	"github.com/fulcrum/fulcrum/internal/sim/aabb"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/broad"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
	"github.com/fulcrum/fulcrum/internal/sim/island"
	"github.com/fulcrum/fulcrum/internal/sim/joint"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/sim/seesaw"
	"github.com/fulcrum/fulcrum/internal/sim/sleep"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// A Scene is the whole state of a bubble's rigid bodies, in flat slices linked by index. Each store may use those above it.
type Scene struct {
	Field field.Field
	Clock pass.Clock

	Bodies   body.Store
	Seesaws  seesaw.Store
	Islands  island.Set
	Joints   joint.Store
	Contacts contact.Store
	Jam      broad.Jam
	Sleep    sleep.State
	Trees    aabb.Trees // last, since a small scene at rest reads only its first fields
}

// NewScene returns a scene that holds only the ground.
func NewScene(bubble ecs.Entity) *Scene {
	s := &Scene{Clock: pass.Clock{SinceEpoch: pass.Epoch}}
	s.Link()
	s.Bodies.Init()
	s.Joints.Init()
	s.Contacts.Bubble = bubble
	return s
}

// Link tells the stores where the others are. Those pointers are not state, so a scene needs this after it has been restored or loaded.
func (s *Scene) Link() {
	s.Trees.Link(&s.Bodies, &s.Clock)
	s.Seesaws.Link(&s.Bodies)
	s.Islands.Link(&s.Bodies)
	s.Joints.Link(&s.Bodies, &s.Islands)
	s.Contacts.Link(&s.Bodies, &s.Islands, &s.Joints, &s.Clock)
	s.Sleep.Link(&s.Bodies, &s.Trees, &s.Islands, &s.Joints, &s.Contacts)
}

// Body returns the body in a slot.
func (s *Scene) Body(slot body.Slot) body.Body { return s.Bodies.At(slot) }

// HasNews reports whether the last substep has done more than move the awake bodies.
func (s *Scene) HasNews() bool {
	lists := len(s.Contacts.Events) + len(s.Sleep.Changed) + len(s.Joints.Broken) + len(s.Bodies.Diverged) + len(s.Bodies.HeldBack) + len(s.Jam.Unreported)
	return lists+s.Seesaws.Len() > 0 || s.Bodies.GroundShift != (geom.Vec3{})
}

// beginSubstep notes where the frames are, and teleports each seesaw whose base has been teleported.
func (s *Scene) beginSubstep(time float64) {
	s.Clock.Time = time
	s.Bodies.Ground.Previous, s.Trees.Drift.Previous = s.Bodies.Ground.Origin, s.Trees.Drift.Origin
	for i := range s.Seesaws.All {
		if p := &s.Seesaws.All[i]; p.Base != body.Ground && s.Bodies.Details[p.Base].Teleported {
			s.Place(p.Slot, s.Seesaws.PoseOf(p))
		}
	}
	s.Clock.Stepping = true
}

// moveFrames moves the ground, with all that is fixed to it, and the frame of the awake bodies' AABBs.
func (s *Scene) moveFrames(h float64) {
	s.Trees.Drift.Origin = s.Trees.Drift.Origin.AddScaled(s.Trees.Drift.Velocity, h)
	if by := s.Bodies.Ground.Velocity.Scale(h); by != (geom.Vec3{}) {
		s.Bodies.MoveGround(by)
		s.Seesaws.MoveAnchors(by)
		s.Joints.MoveAnchors(by)
	}
}

// toggleContacts notes that some contacts have begun or ceased to touch.
func (s *Scene) toggleContacts(ids []int32) {
	for _, id := range ids {
		s.Contacts.SetTouching(solver.ID(id), !s.Contacts.All[id].Touching)
	}
}

// breakJoints removes joints that have carried more than they can, and lists their events.
func (s *Scene) breakJoints(overloaded []int32, time float64) {
	for _, i := range overloaded {
		j, r := &s.Joints.All[i], s.Joints.Reading(i)
		s.Joints.Broken = append(s.Joints.Broken, components.JointBroken{
			Joint: j.Entity, A: s.Body(j.A).Entity, B: s.Body(j.B).Entity, Force: r.Force, Torque: r.Torque, Time: time,
		})
		s.RemoveJoint(i)
	}
}

// endSubstep moves the springs' anchors, which stand still through a substep, along with the ground. It reports whether an epoch is over.
func (s *Scene) endSubstep(dt float64) bool {
	s.Bodies.GroundShift, s.Clock.LastDt = s.Bodies.Ground.Velocity.Scale(dt), dt
	s.Bodies.MoveAnchors(s.Bodies.GroundShift)
	s.Clock.SinceEpoch += dt
	return s.Clock.SinceEpoch >= pass.Epoch*(1-1e-6)
}

// SitOut stands for a substep in which the scene is not stepped: no body has moved, and its forces are forgotten.
func (s *Scene) SitOut(time float64) {
	s.Clock.Time, s.Trees.Drift.Previous = time, s.Trees.Drift.Origin
	s.Bodies.SitOut()
}

// Rebase moves the floating origin: it subtracts shift from every position and boost from every
// velocity, at the end of a substep of length dt. Nothing wakes, and no contact notices.
func (s *Scene) Rebase(shift, boost geom.Vec3, dt float64) {
	before := shift.AddScaled(boost, -dt) // the new origin was elsewhere a substep ago
	s.Bodies.Rebase(shift, before, boost)
	s.Bodies.GroundShift = s.Bodies.Ground.Velocity.Scale(dt)
	s.Trees.Drift.Rebase(shift, before, boost)
	s.Seesaws.MoveAnchors(shift.Neg())
	s.Joints.MoveAnchors(shift.Neg())
	for i := range s.Contacts.Events {
		s.Contacts.Events[i].Point = s.Contacts.Events[i].Point.Sub(shift)
	}
}

// Work returns a rough measure of what a substep costs. A pair or a joint counts for 1, and an awake body for 4.
func (s *Scene) Work() int {
	work := 1 + 4*len(s.Bodies.Awake)
	if s.IsTiny() { // the other stores may not be in the cache
		return work
	}
	return work + len(s.Contacts.Solid) + s.Joints.Len()
}
