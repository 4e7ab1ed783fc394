package dynamics

import "github.com/fulcrum/fulcrum/internal/solver"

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
	watches := s.active[0]
	var held watch
	w.sorter.Sort(len(watches), Slot(s.Slots()), func(i int32) Slot { return watches[i].b }, func(to, from int32) {
		switch {
		case to == solver.Aside:
			held = watches[from]
			return
		case from == solver.Aside:
			watches[to] = held
		default:
			watches[to] = watches[from]
		}
		s.pairs.All[watches[to].pair].listedAt = to + 1
	})
}
