package aabb

import (
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/verify"
)

// Verify checks trees that have come from a file, once the bodies have been.
func (t *Trees) Verify() {
	n, at := t.bodies.Slots(), t.bodies.At
	t.bodies.VerifyLists(t.Queue)
	for slot := range n {
		t.bodies.Details[slot].Queued = false
	}
	for _, slot := range t.Queue {
		verify.That(!at(slot).Queued, "a body waits twice for its pairs")
		at(slot).Queued = true
	}
	t.Statics.Verify(n, func(slot body.Slot) bool { return !at(slot).IsBare() && at(slot).Kind == body.Static })
	t.Sleepers.Verify(n, func(slot body.Slot) bool { return !at(slot).IsBare() && at(slot).Asleep })
	t.Movers.Verify(n, func(slot body.Slot) bool { return !at(slot).IsBare() && at(slot).AwakeAt != 0 })
}
