package solver

import (
	"math/bits"
	"slices"

	"github.com/fulcrum/fulcrum/internal/kernels"
)

// A list that is in the order of its bodies streams through their memory, and each worker's share of it
// meets the same bodies as its share of any other. Coming and going spoils that order.

// Disorder decides when a list is worth sorting again: once what its strays have cost adds up to what sorting would.
type Disorder struct{ strays, cost int32 }

// Stray notes an element that is out of place.
func (d *Disorder) Stray() { d.strays = min(d.strays+1, 1<<28) }

// IsDue is to be asked at regular times. It reports whether to sort a list of length n now.
func (d *Disorder) IsDue(n int) bool {
	const shortest, worth = 128, 4
	if d.cost += d.strays; n >= shortest && int(d.cost) < worth*n {
		return false
	}
	*d = Disorder{}
	return n >= shortest
}

// A Sorter orders lists roughly by body, in linear time. It holds only scratch space.
type Sorter struct {
	order  []int32
	starts []int32
	held   []kernels.Lanes
}

// Aside is the index of the one place outside a list that [Sorter.Sort] needs.
const Aside = -1

// Sort orders n elements in place by their bodies, which are all below limit.
func (s *Sorter) Sort(n int, limit int32, body func(int32) int32, move func(to, from int32)) {
	const bucketBits = 12
	shift := max(bits.Len32(uint32(limit))-bucketBits, 0)
	s.order, s.starts = slices.Grow(s.order[:0], n)[:n], append(s.starts[:0], make([]int32, limit>>shift+2)...)
	for i := range int32(n) {
		s.starts[body(i)>>shift+1]++
	}
	for i := range s.starts[1:] {
		s.starts[i+1] += s.starts[i]
	}
	for i := range int32(n) {
		at := &s.starts[body(i)>>shift]
		s.order[*at] = i
		*at++
	}
	for start := range int32(n) {
		if s.order[start] == start {
			continue
		}
		move(Aside, start)
		to := start
		for from := s.order[to]; from != start; to, from = from, s.order[from] {
			move(to, from)
			s.order[to] = to
		}
		move(to, Aside)
		s.order[to] = to
	}
}

// Untidy appends the pools that are due to be sorted.
func (g *Graph) Untidy(due []int32) []int32 {
	for _, i := range g.order[:g.solved] {
		if p := &g.pools[i]; p.colour < crowded && p.disorder.IsDue(len(p.ids)) {
			due = append(due, int32(i))
		}
	}
	return due
}

// Tidy sorts a pool. Different pools may be sorted at once.
func (g *Graph) Tidy(index int32, s *Sorter) {
	p := &g.pools[index]
	s.held = slices.Grow(s.held[:0], p.kind.Size())[:p.kind.Size()]
	var heldID ID
	var heldEnds [2]int32
	at := func(i int32) (*ID, *[2]int32, kernels.Batch, int) {
		if i == Aside {
			return &heldID, &heldEnds, s.held, 0
		}
		batch, lane := p.lane(i)
		return &p.ids[i], &p.ends[i], batch, lane
	}
	s.Sort(len(p.ids), int32(len(g.used)), func(i int32) int32 { return max(p.ends[i][0], p.ends[i][1]) }, func(to, from int32) {
		id, ends, batch, lane := at(to)
		fromID, fromEnds, fromBatch, fromLane := at(from)
		*id, *ends, g.places[*fromID].index = *fromID, *fromEnds, to
		moveLane(batch, lane, fromBatch, fromLane)
	})
}
