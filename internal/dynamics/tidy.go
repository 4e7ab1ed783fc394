package dynamics

// tidy puts the pairs and the constraints back in the order of their bodies, where that is worth it.
func (s *Stepper) tidy() {
	s.untidy = s.graph.Untidy(s.untidy[:0])
	if s.disorder.IsDue(len(s.active[0])) {
		s.untidy = append(s.untidy, theWatches)
	}
	s.each(len(s.untidy), 1, func(s *Stepper, w *scratch, _ *output, i, _ int) {
		if which := s.untidy[len(s.untidy)-1-i]; which == theWatches {
			s.sortWatches(w)
		} else {
			s.graph.Tidy(which, &w.sorter)
		}
	})
}

// theWatches stands for the list of active pairs, among the graph's pools.
const theWatches = -1

func (s *Stepper) sortWatches(w *scratch) {
	s.watches = append(s.watches[:0], s.active[0]...)
	for to, from := range w.sorter.Order(len(s.watches), Slot(s.Slots()), func(i int) Slot { return s.watches[i].b }) {
		s.active[0][to] = s.watches[from]
		s.pairs.All[s.watches[from].pair].listedAt = int32(to + 1)
	}
}
