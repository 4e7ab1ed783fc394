package dynamics

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/broadphase"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/assembly"
)

// Kind is what moves a body.
type Kind uint8

// The kinds of body.
const (
	Static    Kind = iota // the ground
	Kinematic             // its own velocity
	Pivoted               // the rule of a seesaw
	Dynamic               // forces and constraints
)

// Traits are what the components say of every body.
type Traits struct {
	Kind                      Kind
	Sensor, Screened, NoSleep bool
	Upheld                    bool
	Layers                    components.Layers
	Shape                     shape.Shape // nil: it touches nothing
	Mass, GravityScale        float64     // Mass 0: from Density
	Material                  components.Material
	Density                   float64
	Balance, Inertia          geom.Vec3 // the centre of mass, if HasBalance, and the moments, if they are not zero
	HasBalance                bool
}

// Extras are what few bodies have. The zero Extras is the default.
type Extras struct {
	HasSpring bool
	Capped    bool // it has a FrictionForce
	Locks     components.Locks
	Damping   components.Damping
	Surface   geom.Vec3
	Spring    components.Spring
	Friction  components.Friction
}

// Body is a collider, a body that is joined to another, or both. It is a view of
// the scene's memory, good until a body is next added, configured or [Scene.Influence]d. The zero Body is none.
type Body struct {
	*motion
	*detail
	*build
	*Influence
}

// Body returns the body in a slot.
func (s *Scene) Body(slot Slot) Body {
	m := &s.motions[slot]
	return Body{m, &s.details[slot], &s.forms.All[m.FormAt].value, &s.influences.All[m.InfluenceAt]}
}

// Motion is Body for a caller that wants only the pose and the velocities.
func (s *Scene) Motion(slot Slot) Body { return Body{motion: &s.motions[slot]} }

// Slots returns how many slots there are, the ground's and the vacant ones included.
func (s *Scene) Slots() int { return len(s.motions) }

// Exists reports whether b is a body.
func (b Body) Exists() bool { return b.motion != nil }

type motion layout.Motion

// detail is the rest of a body, beginning with what a contact needs.
type detail struct {
	Arm    geom.Vec3            // from the origin to the centre of mass
	answer layout.Mass[float32] // to an impulse, in the bubble's axes
	extra  int32
	box    broadphase.Box // in the frame of its set
	Entity ecs.Entity
	pivot  int32

	Asleep, searching, jumped, jammed bool
}

// Centre returns the centre of mass.
func (b Body) Centre() geom.Vec3 { return b.Pose.Position.Add(b.Arm) }

// Placed returns the body's shape where it is.
func (b Body) Placed() collide.Placed { return collide.Placed{Solid: &b.Solid, Pose: b.Pose} }

// VelocityAt returns the velocity of the point that is offset from the body's origin.
func (b Body) VelocityAt(offset geom.Vec3) geom.Vec3 {
	return b.Velocity.Add(b.Spin.Cross(offset.Sub(b.Arm)))
}

// KeepsToGround reports whether the body is static or asleep.
func (b Body) KeepsToGround() bool { return b.AwakeAt == 0 }

// Meets reports whether two sets of layers let each other collide.
func Meets(a, b components.Layers) bool { return a.Mask&b.Member != 0 && b.Mask&a.Member != 0 }

// Extras returns the rare traits of a body.
func (s *Scene) Extras(slot Slot) Extras {
	if i := s.Body(slot).extra; i != 0 {
		return s.extras.All[i]
	}
	return Extras{}
}

// Add returns the slot of a new static body that has no shape.
func (s *Scene) Add(e ecs.Entity, pose geom.Pose) Slot {
	if len(s.vacant) == 0 {
		s.vacant = append(s.vacant, Slot(s.Slots()))
		s.motions, s.details = room.Append(s.motions, motion{}), room.Append(s.details, detail{})
		s.travel, s.bonds = room.Append(s.travel, layout.Travel{}), room.Append(s.bonds, layout.Bond{})
	}
	slot := s.vacant[len(s.vacant)-1]
	s.vacant = s.vacant[:len(s.vacant)-1]
	pose.Rotation = pose.Rotation.Unit()
	s.motions[slot] = motion{Pose: pose, Previous: pose, Velocity: s.ground.velocity}
	s.details[slot] = detail{Entity: e}
	s.travel[slot] = layout.Travel{}
	return slot
}

// Remove takes a body away, ending its contacts and waking what it held up.
// Its joints go too, and are listed in Orphans.
func (s *Scene) Remove(slot Slot) {
	for j := range s.jointsOf.at(slot) {
		s.Orphans = append(s.Orphans, s.Joints.All[j].Entity)
		s.RemoveJoint(j)
	}
	s.Configure(slot, &Traits{}, &Extras{}, collide.Solid{})
	if i := s.motions[slot].InfluenceAt; i != 0 {
		s.influences.remove(i)
	}
	s.motions[slot], s.details[slot], s.bonds[slot] = motion{}, detail{}, layout.Bond{}
	s.vacant = append(s.vacant, slot)
}

// Configure sets what a body is. solid is its shape made ready.
func (s *Scene) Configure(slot Slot, t *Traits, x *Extras, solid collide.Solid) {
	b := s.Body(slot)
	s.disturb(slot)
	changedKind := t.Kind != b.Kind
	for p := range s.pairsOf.at(slot) {
		if changedKind || t.Sensor != b.Sensor {
			s.dropContacts(p)
		}
	}
	if b.Screened {
		s.screened--
	}
	if t.Screened {
		s.screened++
	}
	s.forms.release(b.FormAt)
	if b.FormAt = 0; *t != (Traits{}) {
		b.FormAt = s.forms.take(new(measure(t, solid)))
	}
	b = s.Body(slot)
	if s.bonds[slot].InvMass = b.InvMass; b.Kind != Static {
		s.movingLayers |= b.Layers.Member
	}
	s.setExtras(b, x)
	b.takeUp(x)
	s.bonds[slot].Gait = b.gait(x.Locks) | s.bonds[slot].Gait&layout.Direct
	if b.IsJointed {
		s.resurvey(slot)
	}
	if b.Kind != Static && !b.IsSimple {
		b = s.Influence(slot)
	}
	s.mayLack = s.mayLack || b.IsSimple
	if changedKind {
		s.changeKind(slot)
	}
	for p := range s.pairsOf.at(slot) {
		if pair := &s.pairs.All[p]; !s.mayPair(pair.a, pair.b) || pair.sensor != (s.Body(pair.a).Sensor || s.Body(pair.b).Sensor) {
			s.removePair(p)
		} else {
			s.listPair(p)
		}
	}
	s.regroupDue = s.regroupDue || b.IsBound
	s.renewBox(slot)
}

func (s *Scene) setExtras(b Body, x *Extras) {
	if b.extra != 0 {
		s.extras.remove(b.extra)
		b.extra = 0
	}
	if *x != (Extras{}) {
		b.extra = s.extras.add(*x)
	}
}

func (s *Scene) changeKind(slot Slot) {
	b := s.Body(slot)
	s.statics.Remove(slot)
	s.movers.Remove(slot)
	s.setAwake(slot, b.Kind != Static)
	b.Previous, b.Plain, b.Supported = b.Pose, false, false
	*b.Influence = Influence{}
	if b.Kind == Static {
		b.Velocity, b.Spin = s.ground.velocity, geom.Vec3{}
	}
	if b.pivot != 0 {
		s.Pivots.remove(b.pivot)
		b.pivot = 0
	}
	for j := range s.jointsOf.at(slot) {
		s.relane(j)
	}
}

// setAwake enters a body in the list of those that are stepped, or takes it out.
func (s *Scene) setAwake(slot Slot, awake bool) {
	switch b := s.Body(slot); {
	case awake && b.AwakeAt == 0:
		s.awake = append(s.awake, slot)
		b.AwakeAt, s.bonds[slot].IsAwake = int32(len(s.awake)), true
	case !awake && b.AwakeAt != 0:
		last := s.awake[len(s.awake)-1]
		s.awake[b.AwakeAt-1], s.Body(last).AwakeAt = last, b.AwakeAt
		s.dropRest(b)
		s.awake, b.AwakeAt = s.awake[:len(s.awake)-1], 0
		s.regroupDue = s.regroupDue || b.IsBound
		b.IsBound, s.bonds[slot].IsBound, s.bonds[slot].IsAwake = false, false, false
	}
}

// Place teleports a body.
func (s *Scene) Place(slot Slot, pose geom.Pose) {
	b := s.Body(slot)
	s.disturb(slot)
	pose.Rotation = pose.Rotation.Unit()
	b.Pose, b.Previous, b.jumped = pose, pose, true
	b.orient(s.locks(b))
	s.renewBox(slot)
}

// disturb wakes a body and its neighbours, and has all that is known of them found out again.
func (s *Scene) disturb(slot Slot) {
	s.still.Stir(slot)
	s.Wake(slot)
	for p, other := range s.pairsOf.at(slot) {
		pair := &s.pairs.All[p]
		pair.anchored = false
		s.makeDue(pair)
		if !pair.sensor || s.Body(slot).Kind == Static {
			s.Wake(other)
		}
	}
	for j, other := range s.jointsOf.at(slot) {
		s.makeStale(j)
		s.Wake(other)
	}
}

// SetMotion sets the velocity and spin of a kinematic or dynamic body.
func (s *Scene) SetMotion(slot Slot, velocity, spin geom.Vec3) {
	s.Wake(slot)
	s.Body(slot).Velocity, s.Body(slot).Spin = velocity, spin
	if s.groups.member(slot).class == assembly.Ragdoll && 4*spin.LenSq() > assembly.FastBone*assembly.FastBone {
		s.resurvey(slot)
	}
}
