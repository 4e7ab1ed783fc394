package engine

import (
	"math"
	"reflect"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/dynamics"
	"github.com/fulcrum/fulcrum/internal/sim/joint"
)

func (e *Engine) watchJoints() {
	c := newChanges(e.Store, ecs.With[Link]())
	watch(c, e.Link)
	watch(c, e.Joint)
	watch(c, e.SpringLink)
	e.sync.joints = c

	e.sync.strays = newChanges(e.Store, ecs.Without[Link](), ecs.Without[components.Fault]())
	watchPart(e, e.Hinge)
	watchPart(e, e.Slider)
	watchPart(e, e.Weld)
	watchPart(e, e.Distance)
	watchPart(e, e.Rope)
	watchPart(e, e.Limit)
	watchPart(e, e.Motor)
	watchPart(e, e.JointSpring)
	watchPart(e, e.JointFriction)
	watchPart(e, e.JointRest)
	watchPart(e, e.Cone)
	watchPart(e, e.Drive)

	ecs.OnRemove(e.Store, func(entity ecs.Entity, l *Link) {
		if e.JointOf(entity, l) != nil {
			e.cut = append(e.cut, cut{entity, l.Bubble, l.Index})
		}
	})
}

// A jointPart is a type of component that means something only beside a Joint.
type jointPart struct {
	name string
	has  func(ecs.Entity) bool
}

func watchPart[T any](e *Engine, column ecs.Accessor[T]) {
	watch(e.sync.joints, column)
	watch(e.sync.strays, column)
	e.sync.parts = append(e.sync.parts, jointPart{reflect.TypeFor[T]().Name(), column.Has})
}

// strayProblem finds a part on an entity that has never been a joint. One whose Joint has been removed may keep them.
func (e *Engine) strayProblem(entity ecs.Entity) problem {
	for i := 0; i < len(e.sync.parts) && !e.Link.Has(entity); i++ {
		if part := e.sync.parts[i]; part.has(entity) {
			return problem{component: part.name, text: "has no Joint beside it; spawn the two on an entity of their own, with the body as Joint.A"}
		}
	}
	return problem{}
}

// cut is a joint whose entity has been despawned.
type cut struct {
	entity        ecs.Entity
	bubble, index int32
}

// JointOf returns the joint that a link finds, or nil if it finds none or another entity's.
func (s *State) JointOf(entity ecs.Entity, l *Link) *dynamics.Joint {
	if l == nil || l.Index == 0 || int(l.Bubble) >= len(s.Bubbles) {
		return nil
	}
	scene := s.Bubbles[l.Bubble].Scene
	if scene == nil || int(l.Index) >= len(scene.Joints.All) || scene.Joints.All[l.Index].Entity != entity {
		return nil
	}
	return &scene.Joints.All[l.Index]
}

// ends returns the entities that a joint or a spring link holds.
func (e *Engine) ends(entity ecs.Entity) (a, b ecs.Entity) {
	if j := e.Joint.Peek(entity); j != nil {
		return j.A, j.B
	}
	l := or(e.SpringLink.Peek(entity), components.SpringLink{})
	return l.A, l.B
}

// jointProblem finds what is wrong between the components of a joint, or with its ends.
func (e *Engine) jointProblem(entity ecs.Entity) problem {
	p := problem{component: "Joint"}
	isJoint, isLink := e.Joint.Has(entity), e.SpringLink.Has(entity)
	if !isJoint {
		if p.component = "SpringLink"; !isLink {
			return e.strayProblem(entity)
		}
	}
	a, b := e.ends(entity)
	p.say(a.IsZero(), "A", "is nobody; only B may be zero, for the ground")
	p.say(!e.Store.Alive(a), "A", "is a dead entity")
	p.say(!b.IsZero() && !e.Store.Alive(b), "B", "is a dead entity")
	p.say(e.Rails.Has(a) || e.Rails.Has(b), "", "holds an entity that is on rails")
	p.say(a == b, "B", "is the same entity as A")
	p.say(!b.IsZero() && e.BubbleOf(a) != e.BubbleOf(b), "B", "is not in A's bubble")

	types := 0
	hinged, slides, tethered := e.Hinge.Has(entity), e.Slider.Has(entity), e.Distance.Has(entity) || e.Rope.Has(entity)
	for _, is := range [...]bool{hinged, slides, e.Weld.Has(entity), e.Distance.Has(entity), e.Rope.Has(entity), isJoint && isLink} {
		if is {
			types++
		}
	}
	p.say(types > 1 || isJoint && isLink, "", "has more than one of Hinge, Slider, Weld, Distance, Rope and SpringLink beside it")
	p.say(e.Limit.Has(entity) && !hinged && !slides, "", "has a Limit, which needs a Hinge or a Slider; a ball joint takes a Cone")
	p.say((e.Motor.Has(entity) || e.JointSpring.Has(entity)) && !hinged && !slides && !tethered, "",
		"has a Motor or a JointSpring but no travel; a ball joint takes a Drive")
	p.say((e.Cone.Has(entity) || e.Drive.Has(entity)) && types > 0, "", "has a Cone or a Drive, which only a ball joint takes")
	return p
}

// describeJoint reads what an entity's components say of its joint, but for the bodies.
func (e *Engine) describeJoint(entity ecs.Entity) (s dynamics.JointSpec) {
	j := e.Joint.Peek(entity)
	if j == nil {
		l := e.SpringLink.Peek(entity)
		s.Mount = dynamics.Mount{Collide: true, AnchorA: l.AnchorA, AnchorB: l.AnchorB}
		s.Type, s.Spring = joint.Link, components.JointSpring{Stiffness: l.Stiffness, Damping: l.Damping, Rest: l.RestLength}
		return s
	}
	s.Mount = dynamics.Mount{Collide: j.Collide, AnchorA: j.AnchorA, AnchorB: j.AnchorB, BreakForce: j.BreakForce, BreakTorque: j.BreakTorque}
	s.Motor = or(e.Motor.Peek(entity), components.Motor{MaxForce: float64(or(e.JointFriction.Peek(entity), 0))})
	s.Spring = or(e.JointSpring.Peek(entity), components.JointSpring{})
	s.Drive, s.Driven = or(e.Drive.Peek(entity), components.Drive{}), e.Drive.Has(entity)
	s.Drive.Rotation = s.Drive.Rotation.Unit()
	if l := e.Limit.Peek(entity); l != nil {
		s.Limited, s.Min, s.Max = true, l.Min, l.Max
	}
	if h := e.Hinge.Peek(entity); h != nil {
		s.Type, s.Axis = joint.Hinge, h.Axis.Unit()
	}
	if slider := e.Slider.Peek(entity); slider != nil {
		s.Type, s.Axis = joint.Slider, slider.Axis.Unit()
	}
	if e.Weld.Has(entity) {
		s.Type = joint.Weld
	}
	if d := e.Distance.Peek(entity); d != nil {
		s.Type, s.Limited, s.Min, s.Max = joint.Distance, true, d.Min, d.Max
		if d.Min == 0 && d.Max > 0 {
			s.Min = math.Inf(-1) // a limit at zero would stop the anchors as they pass through each other
		}
	}
	if r := e.Rope.Peek(entity); r != nil {
		s.Type, s.Limited, s.Min, s.Max = joint.Distance, true, math.Inf(-1), r.Length
	}
	if c := e.Cone.Peek(entity); c != nil {
		s.HasCone, s.Axis, s.Swing = true, c.Axis.Unit(), c.Swing
		s.Limited, s.Min, s.Max = c.MinTwist != 0 || c.MaxTwist != 0, c.MinTwist, c.MaxTwist
	}
	return s
}

// syncJoints takes up the joints that were written, and those that have lost a body or are waiting for one.
func (e *Engine) syncJoints() {
	// The written ones come last, so that a stamp which changed nothing cannot alter the order.
	links := e.sync.entities[:0]
	links, e.waiting = append(links, e.waiting...), e.waiting[:0]
	for i := range e.Bubbles {
		if scene := e.Bubbles[i].Scene; scene != nil {
			links, scene.Orphans = append(links, scene.Orphans...), scene.Orphans[:0]
		}
	}
	links = append(links, e.sync.links...)
	for _, entity := range links {
		if l := e.Link.Peek(entity); l != nil {
			l.Waiting = false
		}
	}
	for _, entity := range links {
		if l := e.Link.Peek(entity); l != nil && !l.Waiting {
			e.syncJoint(entity, l)
		}
	}
	e.sync.entities = links
}

func (e *Engine) syncJoint(entity ecs.Entity, l *Link) {
	joint := e.JointOf(entity, l)
	a, b := e.ends(entity)
	unfit := a.IsZero() && !e.Joint.Has(entity) && !e.SpringLink.Has(entity) || e.noteOrphan(entity) ||
		e.Fault.Has(entity) || e.blame(entity, e.jointProblem(entity))
	if joint != nil && (unfit || l.A != a || l.B != b) {
		e.Bubbles[l.Bubble].Scene.RemoveJoint(l.Index)
		joint = nil
	}
	if joint == nil {
		l.Index = 0
	}
	if unfit {
		return
	}
	onA, onB := e.Proxy.Peek(a), e.Proxy.Peek(b)
	if !e.BodyOf(a, onA).Exists() || !b.IsZero() && !e.BodyOf(b, onB).Exists() {
		// A body has been set aside. The joint holds again once that is mended.
		e.waiting, l.Waiting = append(e.waiting, entity), true
		return
	}
	scene, spec := e.Bubbles[onA.Bubble].Scene, e.describeJoint(entity)
	spec.A, spec.B = onA.Slot, or(onB, Proxy{}).Slot
	if l.A != a || l.B != b || l.Rest == (geom.Quat{}) {
		l.A, l.B, l.Rest = a, b, scene.Body(spec.B).Pose.Rotation.Inverse().Mul(scene.Body(spec.A).Pose.Rotation)
		if j := e.Joint.Peek(entity); j != nil {
			j.Travel = 0
		}
	}
	if rest := e.JointRest.Peek(entity); rest != nil {
		l.Rest = geom.Quat(*rest).Unit()
	}
	if spec.Rest = l.Rest; joint == nil {
		l.Bubble, l.Index = onA.Bubble, scene.AddJoint(entity, &spec, or(e.Joint.Peek(entity), components.Joint{}).Travel)
	} else {
		scene.SetJoint(l.Index, &spec)
	}
	if j := e.Joint.Peek(entity); j != nil {
		r := scene.Reading(l.Index)
		j.Force, j.Torque, j.Travel = r.Force, r.Torque, r.Travel
	}
}
