package solver

import (
	"math/bits"
	"slices"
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
	was    pool
}

// Order returns the indices of n elements, by their bodies, which are all below limit.
func (s *Sorter) Order(n int, limit int32, body func(int) int32) []int32 {
	const bucketBits = 12
	shift := max(bits.Len32(uint32(limit))-bucketBits, 0)
	s.order, s.starts = slices.Grow(s.order[:0], n)[:n], append(s.starts[:0], make([]int32, limit>>shift+2)...)
	for i := range n {
		s.starts[body(i)>>shift+1]++
	}
	for i := range s.starts[1:] {
		s.starts[i+1] += s.starts[i]
	}
	for i := range n {
		at := &s.starts[body(i)>>shift]
		s.order[*at] = int32(i)
		*at++
	}
	return s.order
}

// Untidy appends the pools that are due to be sorted.
func (g *Graph) Untidy(due []int32) []int32 {
	for _, i := range g.order[:g.solved] {
		if p := &g.pools[i]; p.colour != crowded && p.disorder.IsDue(len(p.ids)) {
			due = append(due, int32(i))
		}
	}
	return due
}

// Tidy sorts a pool. Different pools may be sorted at once.
func (g *Graph) Tidy(index int32, s *Sorter) {
	p, was := &g.pools[index], &s.was
	was.kind, was.data, was.ids, was.ends = p.kind, append(was.data[:0], p.data...), append(was.ids[:0], p.ids...), append(was.ends[:0], p.ends...)
	for to, from := range s.Order(len(p.ids), int32(len(g.used)), func(i int) int32 { return max(p.ends[i][0], p.ends[i][1]) }) {
		p.ids[to], p.ends[to] = was.ids[from], was.ends[from]
		g.places[p.ids[to]].index = int32(to)
		toBatch, toLane := p.lane(int32(to))
		fromBatch, fromLane := was.lane(from)
		moveLane(toBatch, toLane, fromBatch, fromLane)
	}
}
