package island

import (
	"math"

	"github.com/fulcrum/fulcrum/internal/sim/body"
)

// NoteMass is told that a body's inverse mass has changed, on which its island's effort depends. A small change can
// wait for the end of the epoch, and matters only once such changes have added up to a step of a few percent.
func (s *Set) NoteMass(slot body.Slot, was, now float64) {
	const finerBits = 52 - 4 // of a float64, below its sixteenths
	switch steps := int64(math.Float64bits(now)>>finerBits) - int64(math.Float64bits(was)>>finerBits); {
	case steps == 0 || !s.bodies.Links[slot].IsConstrained:
	case steps == 1 || steps == -1:
		s.dueSoon = true
	default:
		s.Due = true
	}
}
