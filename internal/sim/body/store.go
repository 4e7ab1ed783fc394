package body

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/pool"
	"github.com/fulcrum/fulcrum/internal/state"
)

// A Store holds the bodies of a scene. Call [Store.Init] first.
type Store struct {
	Diverged []Slot // bodies whose motion has blown up since this was last emptied
	HeldBack []Slot // likewise, jointed bodies that have been kept to the fastest spin that joints can follow

	// By slot.
	Motions   []Motion            `state:"partlyJournaled"`
	Details   []Detail            `state:"partlyJournaled"`
	Odometers []layout.Odometer   `state:"partlyJournaled"`
	Links     []layout.IslandLink `state:"partlyJournaled"`
	Frames    []layout.Frame      `state:"partlyJournaled"` // only as far as the last jointed body

	Awake       []Slot    // every body that is not static or asleep
	Ground      Frame     // which statics, sleepers and anchors move with
	GroundShift geom.Vec3 // how far it moved in the last substep

	screened      int  // bodies whose contacts the game may veto
	mayLackForces bool // a body that can move may have no record of forces
	forces        pool.Pool[Forces]
	properties    pool.Interned[Properties] `state:"unhashed"` // the components say the same
	extras        pool.Pool[Extras]
	palettes      palettes
	fixtures      fixtures
	vacant        []Slot

	// Unchanged lets a reused snapshot skip the slots of statics that have found their pairs and have no joints, since
	// stepping only reads those. Whatever writes to a slot that may be static has to Stir it or Touch it here.
	Unchanged state.Journal
}

// Init gives an empty store its ground.
func (s *Store) Init() {
	s.properties.Init(noProperties)
	s.forces.All = make([]Forces, 1)
	s.Add(ecs.Entity{}, geom.Pose{})
}

// Slots returns how many slots there are, the ground's and the vacant ones included.
func (s *Store) Slots() int { return len(s.Motions) }

// At returns the body in a slot.
func (s *Store) At(slot Slot) Body {
	m := &s.Motions[slot]
	return Body{m, &s.Details[slot], s.properties.At(m.PropertiesAt), &s.forces.All[m.ForcesAt]}
}

// PropertiesOf returns the shape and mass of a body.
func (s *Store) PropertiesOf(m *Motion) *Properties { return s.properties.At(m.PropertiesAt) }

// ForcesOn returns a body's record of forces, which must not be written if it is the shared one.
func (s *Store) ForcesOn(m *Motion) *Forces { return &s.forces.All[m.ForcesAt] }

// WithForces returns a body whose record of forces is its own, and may be written.
func (s *Store) WithForces(slot Slot) Body {
	if m := &s.Motions[slot]; m.ForcesAt == 0 && s.At(slot).Kind != Static {
		m.ForcesAt = s.forces.Add(Forces{})
	}
	return s.At(slot)
}

// HasForces reports whether any body may have its own record of forces.
func (s *Store) HasForces() bool { return len(s.forces.All) > 1 }

// GiveAllForces gives every body that can move its own record of forces, for a field in which no two fall alike.
func (s *Store) GiveAllForces() {
	for slot := Slot(0); s.mayLackForces && int(slot) < s.Slots(); slot++ {
		s.WithForces(slot)
	}
	s.mayLackForces = false
}

// noExtras stands for those of a body that has none.
var noExtras Extras

// ExtrasOf returns the rare traits of a body, which must not be written.
func (s *Store) ExtrasOf(b Body) *Extras {
	if b.ExtrasAt == 0 {
		return &noExtras
	}
	return &s.extras.All[b.ExtrasAt]
}

// SurfaceVelocity returns that of a conveyor, in the bubble's axes.
func (s *Store) SurfaceVelocity(b Body) geom.Vec3 {
	if b.IsFixture {
		return b.Pose.Rotation.Rotate(b.Belt)
	}
	if b.ExtrasAt == 0 {
		return geom.Vec3{}
	}
	return b.Pose.Rotation.Rotate(s.extras.All[b.ExtrasAt].Surface)
}

// HasScreened reports whether the game may veto the contacts of any body.
func (s *Store) HasScreened() bool { return s.screened > 0 }

// Add returns the slot of a new static body that has no shape.
func (s *Store) Add(e ecs.Entity, pose geom.Pose) Slot {
	if len(s.vacant) == 0 {
		s.vacant = append(s.vacant, Slot(s.Slots()))
		s.Motions, s.Details = room.Append(s.Motions, Motion{}), room.Append(s.Details, Detail{})
		s.Odometers, s.Links = room.Append(s.Odometers, layout.Odometer{}), room.Append(s.Links, layout.IslandLink{})
	}
	slot := s.vacant[len(s.vacant)-1]
	s.vacant = s.vacant[:len(s.vacant)-1]
	pose.Rotation = pose.Rotation.Unit()
	s.Motions[slot] = Motion{Pose: pose, Previous: pose, Velocity: s.Ground.Velocity}
	s.Details[slot] = Detail{Entity: e, Queued: s.Details[slot].Queued}
	s.Odometers[slot] = layout.Odometer{}
	return slot
}

// Remove frees the slot of a body that has been configured with zero traits.
func (s *Store) Remove(slot Slot) {
	if i := s.Motions[slot].ForcesAt; i != 0 {
		s.forces.Remove(i)
	}
	s.Motions[slot], s.Details[slot], s.Links[slot] = Motion{}, Detail{Queued: s.Details[slot].Queued}, layout.IslandLink{}
	s.vacant = append(s.vacant, slot)
}

// Configure sets a body's traits, and all of it that follows from them. solid is its shape made ready.
func (s *Store) Configure(slot Slot, t *Traits, x *Extras, solid collide.Solid) Body {
	b := s.At(slot)
	if b.Screened {
		s.screened--
	}
	if t.Screened {
		s.screened++
	}
	if !t.HasPalette {
		s.palettes.remove(slot)
	}
	s.properties.Release(b.PropertiesAt)
	b.PropertiesAt = 0
	if *t != (Traits{}) {
		b.PropertiesAt = s.properties.Take(new(measure(t, solid)))
	}
	if b.ExtrasAt != 0 {
		s.extras.Remove(b.ExtrasAt)
		b.ExtrasAt = 0
	}
	if *x != (Extras{}) {
		b.ExtrasAt = s.extras.Add(*x)
	}
	b = s.At(slot)
	b.setFlags(x)
	b.UpdateInertia()
	b.Lock(s.Ground.Velocity)
	link := &s.Links[slot]
	link.InvMass, link.Integrator = b.InvMass, b.integratorKind()|link.Integrator&layout.Direct
	s.mayLackForces = s.mayLackForces || b.IsSimple
	if b.needsForces() {
		return s.WithForces(slot)
	}
	return b
}

// SetAwake enters a body in the list of those that are stepped, or takes it out and puts the last in its place.
func (s *Store) SetAwake(slot Slot, awake bool) {
	switch m := &s.Motions[slot]; {
	case awake && m.AwakeAt == 0:
		s.Awake = append(s.Awake, slot)
		m.AwakeAt, s.Links[slot].IsAwake = int32(len(s.Awake)), true
	case !awake && m.AwakeAt != 0:
		last := s.Awake[len(s.Awake)-1]
		s.Awake[m.AwakeAt-1], s.Motions[last].AwakeAt = last, m.AwakeAt
		s.Awake, m.AwakeAt = s.Awake[:len(s.Awake)-1], 0
		m.IsConstrained, s.Links[slot].IsConstrained, s.Links[slot].IsAwake = false, false, false
	}
}

// Halt stops a body that has diverged, before it can spoil the broad phase's trees.
func (s *Store) Halt(slot Slot) {
	b := s.At(slot)
	b.Velocity, b.Spin = s.Ground.Velocity, geom.Vec3{}
	b.GravityOnly, b.Bounced, s.Odometers[slot].Ahead = false, false, s.Odometers[slot].Done
	if b.ForcesAt != 0 {
		*b.Forces = Forces{}
	}
}

// NoteUnchanged lets snapshots skip a slot, if it holds a static that stepping only reads.
func (s *Store) NoteUnchanged(slot Slot) {
	if s.Motions[slot].AwakeAt != 0 {
		return
	}
	if b := s.At(slot); b.Kind == Static && b.Shape != nil && !b.Queued && !b.IsJointed {
		s.Unchanged.Settle(slot)
	}
}

// ShowKernels tells the SIMD kernels where the store's arrays are.
func (s *Store) ShowKernels(v *kernels.Scene) {
	v.Motion, v.Odometer, v.IslandLink, v.Frame = kernels.Whole(s.Motions), kernels.Whole(s.Odometers), kernels.Whole(s.Links), kernels.Whole(s.Frames)
	v.Oriented, v.MassProperties = kernels.TableOf(s.Details, &s.Details[0].Oriented), kernels.TableOf(s.properties.All(), &s.properties.At(0).MassProperties)
	v.Forcing = kernels.TableOf(s.forces.All, &s.forces.All[0].Forcing)
	if extras := s.extras.All; len(extras) > 0 {
		v.Terms = kernels.TableOf(extras, &extras[0].Spring)
	}
	v.GroundOrigin, v.GroundVelocity = kernels.Vec(s.Ground.Origin), kernels.Vec(s.Ground.Velocity)
}

// PrefetchForces asks for the hot data of the bodies some way down a list, and for their records of forces.
func (s *Store) PrefetchForces(slots []Slot) {
	const lead = 8
	if len(slots) > 2*lead {
		s.PrefetchPair(slots[lead], slots[2*lead])
	}
}

// PrefetchPair asks for the record of forces of a body that is soon needed, and for what will lead to that of a later one.
func (s *Store) PrefetchPair(soon, later Slot) {
	m := &s.Motions[later]
	kernels.PrefetchThree(m, m, s.ForcesOn(&s.Motions[soon]))
}

// Prefetch asks for all that a pass reads of a small store.
func (s *Store) Prefetch() {
	all := s.properties.All()
	kernels.PrefetchAll(s.Awake)
	kernels.PrefetchAll(s.Motions[1:])
	kernels.Prefetch(&all[len(all)-1].Value.MassProperties)
	kernels.PrefetchAll(s.Odometers)
	kernels.PrefetchAll(s.Links)
}
