package dynamics

// Touching calls visit for each pair whose contact has begun and not ended.
func (s *Scene) Touching(visit func(a, b Slot, sensor bool)) {
	for i := range s.pairs.All {
		if p := &s.pairs.All[i]; p.announced {
			visit(p.a, p.b, p.sensor)
		}
	}
}

// Resume finds the contacts of a scene that has been built anew from a save, for substeps of length dt.
// Then [Scene.Rejoin] and [Scene.Lull] tell it what it had been doing.
func (s *Stepper) Resume(scene *Scene, dt float64, options Options) {
	s.Scene, s.options, s.dt = scene, options, dt
	s.h = min(dt, longestPass)
	s.lastPass = s.h
	s.restamp()
	s.findPairs()
	s.refreshPairs()
}

// Rejoin takes two bodies to have been touching already, and reports whether they are near enough for that.
func (s *Scene) Rejoin(a, b Slot) bool {
	a, b = s.pairsOf.fewerFirst(a, b)
	for p, other := range s.pairsOf.at(a) {
		if pair := &s.pairs.All[p]; other == b && (pair.sensor || pair.first != 0) {
			pair.announced = true
			for id := pair.first; id != 0; id = s.contacts[id].next {
				s.setTouching(id, true)
			}
			return true
		}
	}
	return false
}

// Lull puts bodies to sleep, but for those that are moving or are linked to one that is awake.
func (s *Scene) Lull(slots []Slot) {
	for _, slot := range slots {
		if b := s.Body(slot); b.Kind == Dynamic && !b.Asleep && !b.NoSleep && !s.isMoving(b) {
			s.sleep(slot)
		}
	}
	isStirring := func(slot Slot) bool { return s.Body(slot).Kind == Dynamic && !s.Body(slot).Asleep }
	for _, slot := range slots {
		for p, other := range s.pairsOf.at(slot) {
			if s.pairs.All[p].first != 0 && isStirring(other) {
				s.wakeIsland(slot)
			}
		}
		for _, other := range s.jointsOf.at(slot) {
			if isStirring(other) {
				s.wakeIsland(slot)
			}
		}
	}
}
