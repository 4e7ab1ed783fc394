package dynamics

import (
	"math"
	"slices"
)

// Bodies that are spawned on one point make a pair of every two, and ten thousand would take more memory
// than any machine has. Past a generous total, each such body meets only a few of the others at a time.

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
			slot, found := items[0], int(items[1])
			if found == mostSeen {
				found = s.Slots()
			}
			s.crowded, ends = append(s.crowded, slot), ends+max(found-int(s.pairsOf.degree(slot)), 0)
		}
	}
	if len(s.crowded) == 0 {
		return
	}
	job := (*Stepper).searchCrowd
	if s.pairs.Len()+ends/2 > sparePairs+pairsABody*len(s.awake) {
		job, s.jam, s.Jammed = (*Stepper).searchJam, append(s.jam, s.crowded...), append(s.Jammed, s.crowded...)
		s.firm = slices.DeleteFunc(append(s.firm[:0], s.awake...), func(slot Slot) bool { return s.motions[slot].IsDynamic })
	}
	s.adopt(s.each(len(s.crowded), searchGrain, job))
}

func (s *Stepper) searchCrowd(w *scratch, out *output, lo, hi int) {
	for _, slot := range s.crowded[lo:hi] {
		s.searchAround(slot, w, math.MaxInt)
		s.sift(slot, w, out)
	}
}

// searchJam pairs each body with those that follow it in its tree, so that no few have to meet them all.
// What it cannot push comes on top of those, up to a crowd, or it would fall through the floor or a platform.
func (s *Stepper) searchJam(w *scratch, out *output, lo, hi int) {
	for _, slot := range s.crowded[lo:hi] {
		b := s.Body(slot)
		if b.Kind == Static {
			continue // it is left to the others
		}
		onGround := s.overGround(b.box)
		w.found = s.movers.After(slot, int(jamPairs-s.pairsOf.degree(slot)/2), w.found[:0], &b.box, b.partners())
		w.found = s.statics.UpTo(crowd, w.found, &onGround, b.partners())
		for _, other := range s.firm {
			if len(w.found) < 2*crowd && s.details[other].box.Overlaps(&b.box) {
				w.found = append(w.found, other)
			}
		}
		for _, other := range w.found {
			if s.mayPair(slot, other) {
				out.items = append(out.items, slot, other)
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
