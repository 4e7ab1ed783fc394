package dynamics

import "slices"

// Bodies that are spawned on one point make a pair of every two, and ten thousand would take more memory
// than any machine has. Past a generous total, each such body meets only a few of the others at a time.

const (
	// crowd is how many bodies no smaller than itself a body can be near without overlapping them, and more.
	crowd = 64
	// A scene has room for sparePairs, and pairsABody for each awake body. A heap of balls needs ten.
	sparePairs, pairsABody = 150_000, 16
	// jamPairs is how many pairs a jammed body makes, which leaves its constraints a colour each.
	jamPairs = 8
)

// isCrowded reports whether a body has found more than a crowd.
func (s *Scene) isCrowded(slot Slot, found []Slot) bool {
	if len(found) <= crowd {
		return false
	}
	count, outer := 0, s.Body(slot).outer
	return slices.ContainsFunc(found, func(other Slot) bool {
		if s.Body(other).outer >= outer && s.mayPair(slot, other) {
			count++
		}
		return count > crowd
	})
}

// searchCrowds makes the pairs of the crowded bodies: all of them, if there is room.
func (s *Stepper) searchCrowds(outputs []output) {
	s.crowded = s.crowded[:0]
	ends := 0
	for i := range outputs {
		for items := outputs[i].others; len(items) > 0; items = items[2:] {
			s.crowded, ends = append(s.crowded, items[0]), ends+int(items[1]-s.pairsOf.degree(items[0]))
		}
	}
	if len(s.crowded) == 0 {
		return
	}
	job := (*Stepper).searchCrowd
	if s.pairs.Len()+ends/2 > sparePairs+pairsABody*len(s.awake) {
		job, s.jam, s.Jammed = (*Stepper).searchJam, append(s.jam, s.crowded...), append(s.Jammed, s.crowded...)
	}
	s.adopt(s.each(len(s.crowded), searchGrain, job))
}

func (s *Stepper) searchCrowd(w *scratch, out *output, lo, hi int) {
	for _, slot := range s.crowded[lo:hi] {
		s.searchAround(slot, w)
		s.sift(slot, w, out)
	}
}

// searchJam pairs each body with those that it finds next after itself, so that no few have to meet them all.
// What it cannot push comes on top of those, up to a crowd, or it would fall through the floor.
func (s *Stepper) searchJam(w *scratch, out *output, lo, hi int) {
	for _, slot := range s.crowded[lo:hi] {
		s.searchAround(slot, w)
		loose, firm := jamPairs-s.pairsOf.degree(slot)/2, int32(crowd)
		at := slices.Index(w.found, slot)
		if at < 0 {
			continue // a static leaves it to the others
		}
		for _, part := range [...][]Slot{w.found[at+1:], w.found[:at]} {
			for _, other := range part {
				room := &firm
				if s.motions[other].isDynamic {
					room = &loose
				}
				if *room > 0 && s.mayPair(slot, other) {
					out.items, *room = append(out.items, slot, other), *room-1
				}
			}
		}
	}
}

// retryJam has the bodies that were jammed look again for those that they left out.
func (s *Scene) retryJam() {
	for _, slot := range s.jam {
		s.queueSearch(slot)
	}
	s.jam = s.jam[:0]
}
