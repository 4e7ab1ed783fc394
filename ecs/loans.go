package ecs

import (
	"bytes"
	"math/bits"
	"reflect"
)

// A loan is a writable pointer to a row. The row is stamped for change tracking when the pointer is
// handed out, but may be written much later, after a tracker has been drained. Nothing signals such a
// write, so a review finds it by comparing the row with a copy.

// loanCopy is the copy of a column whose rows have been lent.
type loanCopy struct {
	table    *Table
	seen     column // what they held at the last review
	capacity int    // of seen
}

// lender holds a store's record of the rows that are on loan.
type lender struct {
	open     rowSets
	reviewed bool // there has been a review since the last Settle
}

// WatchLoans implements [hosting.Store].
func (s controls) WatchLoans(component, beside reflect.Type) {
	k := s.component(component)
	k.lentBeside = s.component(beside)
	for id, c := range k.columns {
		if c != nil {
			s.tables[id].watchLoans(c)
		}
	}
}

// watchLoans starts the record of one of t's columns, if that has been asked for.
func (t *Table) watchLoans(c *column) {
	if k := c.kind; k.lentBeside != nil && t.archetype.has(k.lentBeside) && c.lent == nil {
		c.lent, c.copy = newRowSet(c, cap(t.entities), &k.store.lender.open), &loanCopy{table: t}
		c.copy.seen.init(k)
	}
}

// ReviewLoans implements [hosting.Store].
func (s controls) ReviewLoans() {
	s.lender.reviewed = true
	for _, rows := range s.lender.open {
		rows.column.reviewLoans()
	}
}

// endLoans says that the pointers which have been handed out will not be written through again.
func (s *Store) endLoans() {
	if s.lender.reviewed {
		controls{s}.ReviewLoans()
		s.lender.reviewed = false
	}
	s.lender.open.clear()
	s.reads.claimed.clear()
}

func (c *column) reviewLoans() {
	l := c.copy
	if capacity := cap(l.table.entities); l.capacity < capacity {
		l.seen.resize(l.capacity, capacity)
		l.capacity = capacity
	}
	if c.lent.all.Load() {
		for lo := 0; lo < l.table.Len(); lo += chunkRows {
			c.reviewRows(lo, lo+chunkRows)
		}
		return
	}
	for _, chunk := range c.lent.chunks {
		first, mask := chunk<<chunkShift, c.lent.masks[chunk]
		c.reviewRows(first+bits.TrailingZeros64(mask), first+bits.Len64(mask))
	}
}

// reviewRows stamps some rows of one chunk if they have changed.
func (c *column) reviewRows(lo, hi int) {
	seen := &c.copy.seen
	hi = min(hi, c.copy.table.Len())
	if lo >= hi || bytes.Equal(c.bytes(lo, hi-lo), seen.bytes(lo, hi-lo)) {
		return
	}
	for row := lo; row < hi; row++ {
		seen.set(row, c, row)
	}
	c.stamp(lo)
}

// lendAll stamps every row, and notes that a pointer to any may be kept.
func (c *column) lendAll() {
	c.stampAll(c.kind.tracked)
	c.edition.lend(c.kind.store)
	c.lent.addAll()
	c.claimed.addAll()
}
