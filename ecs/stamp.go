package ecs

import "sync/atomic"

const (
	chunkShift = 6 // a chunk is 64 rows
	groupShift = 6 // a group is 64 chunks
	chunkRows  = 1 << chunkShift
)

// stamps are a column's dirty flags. They record which rows may have been written, as masks with a bit for each tracker.
//
// A bit set for a chunk is also set for its group, for the column and for the kind, so a drain descends only
// where there is something to find, and stamping a chunk that is already stamped is one load.
// Stamping is atomic because parallel loops do it. Clearing never happens inside one.
type stamps struct {
	chunks, groups []uint64
	some           atomic.Uint64 // something in the column is stamped
	all            atomic.Uint64 // every row is, whatever chunks says
}

func (s *stamps) resize(capacity int) {
	chunks := capacity>>chunkShift + 1
	masks := make([]uint64, chunks+chunks>>groupShift+1)
	copy(masks, s.chunks)
	copy(masks[chunks:], s.groups)
	s.chunks, s.groups = masks[:chunks], masks[chunks:]
}

// erase clears the given trackers' bits.
func (s *stamps) erase(trackers uint64) {
	s.some.And(^trackers)
	s.all.And(^trackers)
	for g, mask := range s.groups {
		if mask&trackers == 0 {
			continue
		}
		s.groups[g] &^= trackers
		for c := g << groupShift; c < min((g+1)<<groupShift, len(s.chunks)); c++ {
			s.chunks[c] &^= trackers
		}
	}
}

// carry copies the stamps of row from to row to, when an entity moves between them.
func (s *stamps) carry(to, from int) {
	mask := s.chunks[from>>chunkShift]
	s.chunks[to>>chunkShift] |= mask
	s.groups[to>>(chunkShift+groupShift)] |= mask
}

// stamp records that a row may be written.
func (c *column) stamp(row int) {
	c.edition.end()
	if c.kind.tracked != 0 {
		c.stampChunk(row >> chunkShift)
	}
}

func (c *column) stampChunk(chunk int) {
	trackers := c.kind.tracked
	if atomic.LoadUint64(&c.stamps.chunks[chunk]) == trackers {
		return
	}
	atomic.StoreUint64(&c.stamps.chunks[chunk], trackers)
	if group := &c.stamps.groups[chunk>>groupShift]; atomic.LoadUint64(group) != trackers {
		atomic.StoreUint64(group, trackers)
		c.announce(trackers)
	}
}

// stampRows stamps n rows, where n is at least 1.
func (c *column) stampRows(row, n int) {
	c.edition.end()
	if c.kind.tracked != 0 {
		for chunk := row >> chunkShift; chunk <= (row+n-1)>>chunkShift; chunk++ {
			c.stampChunk(chunk)
		}
	}
}

// stampAll stamps every row for the given trackers, in constant time.
func (c *column) stampAll(trackers uint64) {
	if c.stamps.all.Load()&trackers != trackers {
		c.stamps.all.Or(trackers)
		c.announce(trackers)
	}
}

// announce passes a stamp up to the column, the kind and the store.
func (c *column) announce(trackers uint64) {
	if c.stamps.some.Load()&trackers != trackers {
		c.stamps.some.Or(trackers)
	}
	if k := c.kind; k.pending.Load()&trackers != trackers {
		k.pending.Or(trackers)
		k.store.stampings.Add(1)
	}
}
