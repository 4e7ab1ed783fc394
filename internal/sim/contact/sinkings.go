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
	if i, found := s.findSinking(slot); found {
		return s.Sinkings[i].Out
	}
	return geom.Vec3{}
}

// findSinking is a binary search that takes no branch on what it finds.
func (s *Store) findSinking(slot body.Slot) (at int, found bool) {
	all := s.Sinkings
	for left := len(all); left > 0; left /= 2 {
		at += (left + 1) / 2 & (int(all[at+(left-1)/2].Body-slot) >> 31)
	}
	return at, at < len(all) && all[at].Body == slot
}

// NoteSinking lists a body. Of the depths that it is given in one pass it keeps the greatest.
func (s *Store) NoteSinking(slot body.Slot, out geom.Vec3) {
	switch i, found := s.findSinking(slot); {
	case !found:
		s.arrivals = append(s.arrivals, Sinking{slot, out, sinkingLasts})
	case s.Sinkings[i].Left < sinkingLasts || out.LenSq() > s.Sinkings[i].Out.LenSq():
		s.Sinkings[i].Out, s.Sinkings[i].Left = out, sinkingLasts
	}
}

// AgeSinkings ends a pass of length h. It merges in the bodies that are new to the list, and forgets those that have run out.
func (s *Store) AgeSinkings(h float64) {
	slices.SortStableFunc(s.arrivals, func(x, y Sinking) int { return cmp.Or(int(x.Body-y.Body), cmp.Compare(y.Out.LenSq(), x.Out.LenSq())) })
	arrivals := slices.CompactFunc(s.arrivals, func(x, y Sinking) bool { return x.Body == y.Body })
	old := len(s.Sinkings)
	s.Sinkings = append(s.Sinkings, arrivals...)
	all := s.Sinkings
	for to := len(all) - 1; len(arrivals) > 0; to-- {
		if last := len(arrivals) - 1; old == 0 || all[old-1].Body < arrivals[last].Body {
			all[to], arrivals = arrivals[last], arrivals[:last]
		} else {
			all[to], old = all[old-1], old-1
		}
	}
	for i := range all {
		all[i].Left -= h
	}
	s.Sinkings, s.arrivals = slices.DeleteFunc(all, func(x Sinking) bool { return !(x.Left > 0) }), s.arrivals[:0]
}
