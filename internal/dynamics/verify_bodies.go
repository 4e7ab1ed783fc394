package dynamics

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/verify"
)

// verifyBodies checks all that a scene keeps by slot, and its lists of slots.
func verifyBodies(s *Scene) {
	n := s.Slots()
	verify.That(n > 0 && len(s.details) == n && len(s.travel) == n && len(s.bonds) == n, "the bodies' records differ in number")
	verifyForms(s)
	verifyOwnership(s)
	awake := 0
	s.screened = 0
	for slot := range Slot(n) {
		verifyBody(s, slot)
		b := s.Body(slot)
		if b.AwakeAt != 0 {
			awake++
		}
		if b.Screened {
			s.screened++
		}
	}
	verify.That(awake == len(s.awake) && len(s.rests) <= awake, "the list of awake bodies is wrong")
	for _, slots := range [...][]Slot{s.Dozed, s.Wild, s.HeldBack, s.Jammed, s.search, s.jam, s.bound, s.adrift} {
		verify.Below(n, "a list names a body that does not exist", slots...)
	}
	s.statics.Verify(n, func(slot Slot) bool { return s.Body(slot).Shape != nil && s.Body(slot).Kind == Static })
	s.sleepers.Verify(n, func(slot Slot) bool { return s.Body(slot).Shape != nil && s.Body(slot).Asleep })
	s.movers.Verify(n, func(slot Slot) bool { return s.Body(slot).Shape != nil && s.Body(slot).AwakeAt != 0 })
}

// verifyForms measures each build again from its traits.
func verifyForms(s *Scene) {
	s.forms.recount(build{margin: largestMargin}, func(use func(int32)) {
		for i := range s.motions {
			use(s.motions[i].FormAt)
		}
	})
	for i := range s.forms.All {
		form := &s.forms.All[i]
		if form.users == 0 {
			continue
		}
		traits := &form.value.Traits
		var solid collide.Solid
		var err error
		if traits.Shape != nil {
			solid, err = collide.Prepare(traits.Shape)
		}
		verify.That(err == nil && traits.Kind <= Dynamic && (traits.Kind != Dynamic || !solid.IsSurface()), "a body has a bad shape or kind")
		form.value = measure(traits, solid)
	}
}

// verifyOwnership checks that each slot is a body or is vacant, and that no two bodies have the same element of a pool.
func verifyOwnership(s *Scene) {
	const complaint = "a body's record belongs to none, or to two"
	bodies, influences := verify.Pool(s.Slots(), s.vacant, complaint), s.influences.owners(complaint)
	extras, pivots := s.extras.owners(complaint), s.Pivots.owners(complaint)
	for i := range s.Pivots.All {
		p := &s.Pivots.All[i]
		verify.Below(s.Slots(), "a seesaw's base does not exist", p.Base)
		verify.That(pivots.IsUnclaimed(int32(i)) || p.Slot == Ground && p.Base == Ground, "a vacant seesaw has a body")
	}
	for slot := range Slot(s.Slots()) {
		b := s.Body(slot)
		isBody := bodies.IsUnclaimed(slot)
		verify.That(isBody == (b.Entity != ecs.Entity{}), "a body has no entity, or a vacant slot has one")
		verify.That(isBody || b.FormAt == 0 && b.InfluenceAt == 0 && b.extra == 0, "a vacant slot has a body's records")
		if b.InfluenceAt != 0 {
			influences.Claim(b.InfluenceAt)
		}
		if b.extra != 0 {
			extras.Claim(b.extra)
		}
		verify.That((b.pivot != 0) == (b.Kind == Pivoted), "a seesaw has no pivot, or another body has one")
		if b.pivot != 0 {
			pivots.Claim(b.pivot)
			verify.That(s.Pivots.All[b.pivot].Slot == slot, "a seesaw has another's pivot")
		}
	}
	influences.Done()
	extras.Done()
	pivots.Done()
}

// verifyBody checks the flags that choose a body's kernels, and so the arrays that those read.
func verifyBody(s *Scene, slot Slot) {
	b, bond := s.Body(slot), &s.bonds[slot]
	bond.InvMass = b.InvMass
	verify.That(b.IsDynamic == (b.Kind == Dynamic) && (b.IsDynamic || !b.IsSimple && !b.Asleep) && (b.IsSimple || !b.IsEven),
		"a body's flags do not suit its kind")
	verify.That(bond.Gait&^(layout.Lone|layout.Direct) == b.gait(s.locks(b)), "a body's gait does not suit its build")
	verify.That(b.InfluenceAt != 0 || !bond.Gait.IsLone() && (b.Kind == Static || b.IsSimple), "a body lacks its record of forces")

	verify.That(!b.Outran, "a body has a box that is in no tree")

	isAwake := b.Kind != Static && !b.Asleep
	verify.That(bond.IsAwake == isAwake && (b.AwakeAt != 0) == isAwake, "a body is both awake and not")
	verify.That(!isAwake || s.awake[b.AwakeAt-1] == slot, "the list of awake bodies is wrong")
	verify.That(bond.IsBound == b.IsBound && (isAwake || !b.IsBound), "a body is both in an island and not")
	if b.IsBound {
		verify.Below(len(s.islands), "a body's island does not exist", bond.Island)
	}
}
