package state

import (
	"math/bits"
	"sync/atomic"
	"unsafe"
)

// An Edition identifies the contents of some memory: wherever two are equal, so are the contents, in any store
// or image. A copy can therefore skip what it holds already. Zero is none, and is what a write leaves behind.
type Edition uint64

// lastEdition is shared by all stores, since a snapshot may be reused by another. No result depends on it.
var lastEdition atomic.Uint64

// NewEdition returns one that has not been used.
func NewEdition() Edition { return Edition(lastEdition.Add(1)) }

// A Journal keeps editions for the rows of the slices beside it in a struct, which are owned and are copied by assignment.
//
// The owner of a slice that is tagged journaled calls Touch for every row that it writes. One that is tagged
// partlyJournaled may be written freely, but for the rows that have been declared still. The zero Journal knows nothing.
type Journal struct {
	_     struct{} `state:"scratch"`
	pages []page
}

const pageRows = 64

type page struct {
	edition Edition
	still   uint64 // a bit for each row
}

// Touch notes a write to a row.
func (j *Journal) Touch(row int32) {
	if i := uint32(row) / pageRows; i < uint32(len(j.pages)) {
		j.pages[i].edition = 0
	}
}

// TouchAll notes a write to every row.
func (j *Journal) TouchAll() {
	for i := range j.pages {
		j.pages[i].edition = 0
	}
}

// Settle declares a row still, which is a promise to call Touch for every later write to it.
func (j *Journal) Settle(row int32) {
	j.cover(int(row) + 1)
	j.pages[row/pageRows].still |= 1 << (row % pageRows)
	j.Touch(row)
}

// Stir undoes Settle.
func (j *Journal) Stir(row int32) {
	if i, bit := int(row/pageRows), uint64(1)<<(row%pageRows); i < len(j.pages) && j.pages[i].still&bit != 0 {
		j.pages[i] = page{still: j.pages[i].still &^ bit}
	}
}

func (j *Journal) cover(rows int) {
	for len(j.pages)*pageRows < rows {
		j.pages = append(j.pages, page{})
	}
}

// Stale visits the ranges of rows in which a copy may be out of date. The original has the given number of rows; the copy
// has the journal copied, and as many rows as there says. Once those ranges have been copied, call Follow on copied.
func (j *Journal) Stale(rows int, copied *Journal, there int, visit func(lo, hi int)) {
	j.stale(rows, copied, there, false, visit)
}

// Follow makes j the journal of a copy that is up to date.
func (j *Journal) Follow(original *Journal) { j.pages = append(j.pages[:0], original.pages...) }

func (j *Journal) stale(rows int, copied *Journal, there int, partly bool, visit func(lo, hi int)) {
	j.cover(rows)
	there = min(there, rows, len(copied.pages)*pageRows)
	lo, hi := 0, 0 // ranges that follow one another are joined
	flush := func() {
		if lo < hi {
			visit(lo, hi)
		}
	}
	add := func(from, to int) {
		if from != hi {
			flush()
			lo = from
		}
		hi = to
	}
	for i := range j.pages {
		p := &j.pages[i]
		if p.edition == 0 {
			p.edition = NewEdition()
		}
		var mask uint64
		switch {
		case i*pageRows >= there:
		case copied.pages[i].edition != p.edition:
			mask = ^mask
		case partly:
			mask = ^p.still
		}
		for mask != 0 {
			first := bits.TrailingZeros64(mask)
			end := first + bits.TrailingZeros64(^(mask >> first))
			add(min(i*pageRows+first, there), min(i*pageRows+end, there))
			mask &^= 1<<end - 1
		}
	}
	add(there, rows)
	flush()
}

// journaled copies the slices of a struct that its journal keeps.
func (c *Copier) journaled(p *Plan, to, from unsafe.Pointer) {
	copied, original := (*Journal)(unsafe.Add(to, p.journal)), (*Journal)(unsafe.Add(from, p.journal))
	for _, f := range p.journaled {
		to, from, elem := (*header)(unsafe.Add(to, f.offset)), (*header)(unsafe.Add(from, f.offset)), f.plan.elem
		if from.len > to.cap {
			larger := elem.list(roomFor(from.len, to.cap))
			*to = header{larger.Data, 0, larger.Len}
		}
		original.stale(from.len, copied, to.len, f.partlyJournaled, func(lo, hi int) {
			c.assign(elem, elem.index(to.data, lo), elem.index(from.data, lo), hi-lo)
		})
		to.len = from.len
	}
	copied.Follow(original)
}
