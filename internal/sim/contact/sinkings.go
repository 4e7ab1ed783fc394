package contact

import (
	"cmp"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/body"
)

// Contacts are soft, so a body under a great load, or one that a game keeps driving at a wall, sinks some way into the scenery. The
// next tile that it slides on to has to know how far, or its edge would be a step. So the few bodies that are deep are listed.

// sinkingLasts is for how long, in seconds, a depth is remembered.
const sinkingLasts = 0.25

// A Sinking is the way out of the scenery that a body is deepest in.
type Sinking struct {
	Body body.Slot
	Out  geom.Vec3 // as long as the body is deep
	Left float64   // seconds
}

// SinkingOf returns a body's way out of the scenery, or zero if it has not lately been deep in any.
func (s *Store) SinkingOf(slot body.Slot) geom.Vec3 {
	if i, found := slices.BinarySearchFunc(s.Sinkings, slot, func(x Sinking, slot body.Slot) int { return int(x.Body - slot) }); found {
		return s.Sinkings[i].Out
	}
	return geom.Vec3{}
}

// NoteSinking lists a body. [Store.AgeSinkings] must follow before the list is read.
func (s *Store) NoteSinking(slot body.Slot, out geom.Vec3) {
	s.Sinkings = append(s.Sinkings, Sinking{slot, out, sinkingLasts})
}

// AgeSinkings keeps the deepest of each body's latest, and forgets those that run out in a pass of length h.
func (s *Store) AgeSinkings(h float64) {
	if len(s.Sinkings) == 0 {
		return
	}
	slices.SortStableFunc(s.Sinkings, func(x, y Sinking) int {
		if x.Body != y.Body {
			return int(x.Body - y.Body)
		}
		return cmp.Or(cmp.Compare(y.Left, x.Left), cmp.Compare(y.Out.LenSq(), x.Out.LenSq()))
	})
	kept, last := s.Sinkings[:0], body.Ground
	for _, x := range s.Sinkings {
		if x.Left -= h; x.Body != last && x.Left > 0 {
			kept = append(kept, x)
		}
		last = x.Body
	}
	s.Sinkings = kept
}
