package sleep

import "github.com/fulcrum/fulcrum/internal/verify"

// Verify checks state that has come from a file, once the bodies have been.
func (s *State) Verify() {
	verify.That(len(s.rests) <= len(s.bodies.Awake), "the list of awake bodies is wrong")
	s.bodies.VerifyLists(s.Changed)
}
