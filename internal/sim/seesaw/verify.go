package seesaw

import (
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/verify"
)

// Verify checks seesaws that have come from a file, once the bodies have been.
func (s *Store) Verify() {
	seesaws := s.Owners("a seesaw belongs to no body, or to two")
	for i := range s.All {
		p := &s.All[i]
		verify.Below(s.bodies.Slots(), "a seesaw's base does not exist", p.Base)
		verify.That(seesaws.IsUnclaimed(int32(i)) || p.Slot == body.Ground && p.Base == body.Ground, "a vacant seesaw has a body")
	}
	for slot := range body.Slot(s.bodies.Slots()) {
		b := s.bodies.At(slot)
		verify.That((b.SeesawAt != 0) == (b.Kind == body.Seesaw), "a seesaw has no pivot, or another body has one")
		if b.SeesawAt != 0 {
			seesaws.Claim(b.SeesawAt)
			verify.That(s.All[b.SeesawAt].Slot == slot, "a seesaw has another's pivot")
		}
	}
	seesaws.Done()
}
