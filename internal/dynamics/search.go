package dynamics

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/internal/room"
)

// findPairs searches the trees around each body that has a new box.
func (s *Stepper) findPairs() {
	if s.overrun && s.statics.Len()+s.sleepers.Len() > 0 {
		s.searchGround()
	}
	s.overrun = false
	if len(s.search) == 0 {
		return
	}
	s.Commit()
	awake, searched := len(s.awake), len(s.search)
	outputs := s.each(searched, searchGrain, (*Stepper).searchSome)
	s.adopt(outputs)
	s.searchCrowds(outputs)
	for _, slot := range s.search[:searched] {
		s.details[slot].searching = false
		s.noteStill(slot)
	}
	s.search = slices.Delete(s.search, 0, searched)
	for _, woken := range s.awake[awake:] {
		s.queueSearch(woken) // it may have been passed over as a sleeper
	}
	s.catchUp(awake)
}

// searchGround looks for the statics and sleepers that the drifting frame is about to carry its bodies over.
func (s *Stepper) searchGround() {
	s.Commit()
	s.adopt(s.each(len(s.awake), bodyGrain, func(s *Stepper, w *scratch, out *output, lo, hi int) {
		for _, slot := range s.awake[lo:hi] {
			if b := s.Body(slot); b.Shape != nil && !b.searching {
				onGround := s.overGround(b.box)
				w.found = s.sleepers.Overlapping(s.statics.Overlapping(w.found[:0], &onGround), &onGround)
				s.sift(slot, w, out)
			}
		}
	}))
}

// searchSome leaves the bodies that are jammed, or may have to be, in out.crowded.
func (s *Stepper) searchSome(w *scratch, out *output, lo, hi int) {
	for _, slot := range s.search[lo:hi] {
		if s.details[slot].jammed {
			out.crowded = append(out.crowded, crowding{slot: slot})
			continue
		}
		s.searchAround(slot, w, mostSeen)
		if c := crowdingOf(s.Scene, w, slot); c.crowded || c.buried {
			out.crowded = append(out.crowded, c)
			continue
		}
		if len(w.found) == mostSeen {
			s.searchAround(slot, w, math.MaxInt)
		}
		s.sift(slot, w, out)
	}
}

// searchAround leaves in w.found the bodies whose boxes overlap that of one, up to a number.
func (s *Stepper) searchAround(slot Slot, w *scratch, most int) {
	w.found = w.found[:0]
	b := s.Body(slot)
	switch partners := b.partners(); {
	case b.Shape == nil || b.Asleep:
	case b.Kind == Static:
		ahead := s.ground.velocity.Sub(s.drift.velocity).Scale(s.horizon())
		drifting := b.box.Moved(s.ground.origin.Sub(s.drift.origin)).Swept(ahead)
		w.found = s.sleepers.UpTo(most, s.movers.UpTo(most, w.found, &drifting, partners), &b.box, partners)
	default:
		onGround := s.overGround(b.box)
		if b.Layers.Mask&s.movingLayers != 0 {
			w.found = s.sleepers.UpTo(most, s.movers.UpTo(most, w.found, &b.box, partners), &onGround, partners)
		}
		w.found = s.statics.UpTo(most, w.found, &onGround, partners)
	}
}

// sift leaves in out, two slots at a time, the pairs of a body with those in w.found that are new.
func (s *Stepper) sift(slot Slot, w *scratch, out *output) {
	if len(w.found) == 0 || len(w.found) == 1 && w.found[0] == slot {
		return
	}
	w.met = room.Reach(w.met, Slot(s.Slots()))
	for _, other := range w.found {
		w.met[other] = other != slot
	}
	for _, other := range s.pairsOf.at(slot) {
		w.met[other] = false
	}
	findsAll := func(slot Slot) bool {
		return s.details[slot].searching && !s.details[slot].jammed && s.motions[slot].AwakeAt != 0
	}
	both := findsAll(slot)
	for _, other := range w.found {
		if !w.met[other] {
			continue
		}
		w.met[other] = false
		// Two awake bodies that both search find each other twice.
		twice := both && other < slot && findsAll(other)
		if !twice && s.mayPair(slot, other) {
			out.items = append(out.items, slot, other)
		}
	}
}

// adopt makes the pairs that searches have found.
func (s *Stepper) adopt(outputs []output) {
	for i := range outputs {
		for items := outputs[i].items; len(items) > 0; items = items[2:] {
			if a, b := items[0], items[1]; !s.arePaired(a, b) {
				s.recall(a)
				s.recall(b)
				s.addPair(a, b)
			}
		}
	}
}
