package ecs

import "sync/atomic"

// A rowSet is some rows of one column. Unlike stamps it is exact, and it is emptied when the store settles.
// A nil one ignores what is added to it. Rows may be added from a parallel loop.
type rowSet struct {
	masks  []uint64 // by chunk, a bit for each row
	chunks []int    // those whose mask is not zero
	all    atomic.Bool

	column *column
	list   *rowSets // which holds it while it is not empty
}

// rowSets lists the sets of one purpose that are not empty.
type rowSets []*rowSet

func newRowSet(c *column, capacity int, list *rowSets) *rowSet {
	r := &rowSet{column: c, list: list}
	r.resize(capacity)
	return r
}

func (r *rowSet) resize(capacity int) {
	if r != nil {
		r.masks = append(r.masks, make([]uint64, capacity>>chunkShift+1-len(r.masks))...)
	}
}

func (r *rowSet) isEmpty() bool { return r == nil || len(r.chunks) == 0 && !r.all.Load() }

func (r *rowSet) has(row int) bool {
	return r.all.Load() || r.masks[row>>chunkShift]>>(row%chunkRows)&1 != 0
}

func (r *rowSet) add(row int) {
	if r != nil {
		r.insert(row)
	}
}

func (r *rowSet) insert(row int) {
	mask, bit := &r.masks[row>>chunkShift], uint64(1)<<(uint(row)%chunkRows)
	if atomic.LoadUint64(mask)&bit != 0 || atomic.OrUint64(mask, bit) != 0 {
		return
	}
	s := r.column.kind.store
	s.mu.Lock()
	defer s.mu.Unlock()
	r.enlist()
	r.chunks = append(r.chunks, row>>chunkShift)
}

func (r *rowSet) addAll() {
	if r == nil || r.all.Load() {
		return
	}
	s := r.column.kind.store
	s.mu.Lock()
	defer s.mu.Unlock()
	r.enlist()
	r.all.Store(true)
}

func (r *rowSet) enlist() {
	if r.isEmpty() {
		*r.list = append(*r.list, r)
	}
}

// clear empties every set.
func (l *rowSets) clear() {
	for _, r := range *l {
		for _, chunk := range r.chunks {
			r.masks[chunk] = 0
		}
		r.chunks = r.chunks[:0]
		r.all.Store(false)
	}
	*l = (*l)[:0]
}
