package dynamics

// A reused snapshot skips the slots that Scene.still knows to be as they were. A slot is still while it holds a static
// that has found its pairs and has no joints, since stepping then only reads it. Whatever writes to the motion, detail,
// travel, bond or frame of a slot that may be static has to Stir it or Touch it.

// noteStill declares a slot still, if it is.
func (s *Scene) noteStill(slot Slot) {
	if s.motions[slot].AwakeAt != 0 {
		return
	}
	if b := s.Body(slot); b.Kind == Static && b.Shape != nil && !b.searching && !b.IsJointed {
		s.still.Settle(slot)
	}
}

// SettleStatics finds the still slots of a scene that has been loaded.
func (s *Scene) SettleStatics() {
	for slot := range Slot(s.Slots()) {
		s.noteStill(slot)
	}
}
