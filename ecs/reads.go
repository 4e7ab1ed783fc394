package ecs

import (
	"bytes"
	"flag"
	"fmt"
	"testing"
)

// readsCheck catches a write through a pointer that [Reads] handed out. A loop copies those columns when it
// begins, and compares them when it ends. A row may differ only if it has been claimed for writing some other way.
type readsCheck struct {
	on      bool
	claimed rowSets     // since the store settled
	copies  []readsCopy // by the depth of the loop
}

// readsCopy is what the columns that a query only reads held when its loop began.
type readsCopy struct {
	of    *query
	bytes []byte
}

// checksReads reports whether to check for writes through [Reads]: in tests and under the race
// detector, which can afford the copies.
func checksReads() bool {
	if raceDetector || !testing.Testing() {
		return raceDetector
	}
	benchmarks := flag.Lookup("test.bench")
	return benchmarks == nil || benchmarks.Value.String() == ""
}

// eachReadColumn visits the columns that q promises not to write.
func (q *query) eachReadColumn(visit func(*Table, *column)) {
	for _, term := range q.terms {
		if !term.reads {
			continue
		}
		for _, t := range q.tables {
			if c := term.kind.column(t.id); c != nil {
				visit(t, c)
			}
		}
	}
}

// copyReads begins the check, in a loop that has just begun.
func (q *query) copyReads() {
	s := q.store
	for len(s.reads.copies) <= s.depth {
		s.reads.copies = append(s.reads.copies, readsCopy{})
	}
	copied := s.reads.copies[s.depth].bytes[:0]
	q.eachReadColumn(func(t *Table, c *column) { copied = append(copied, c.bytes(0, t.Len())...) })
	s.reads.copies[s.depth] = readsCopy{q, copied}
}

// compareReads ends the check, in a loop that is about to end. It stamps what has
// been written, so that nothing is lost, and has the store panic once it is unlocked.
func (q *query) compareReads() {
	s := q.store
	if s.depth >= len(s.reads.copies) || s.reads.copies[s.depth].of != q {
		return // a panic that was recovered from has left a loop open inside this one
	}
	copied := s.reads.copies[s.depth].bytes
	s.reads.copies[s.depth].of = nil
	q.eachReadColumn(func(t *Table, c *column) {
		size := int(c.size)
		before := copied[:size*t.Len()]
		copied = copied[len(before):]
		if bytes.Equal(before, c.bytes(0, t.Len())) {
			return
		}
		for row, e := range t.entities {
			if !c.claimed.has(row) && !bytes.Equal(before[size*row:][:size], c.bytes(row, 1)) {
				c.stamp(row)
				s.panics.Keep(fmt.Sprintf("ecs: the %v of entity %v was written in a loop that only Reads it, "+
					"where the write can be lost; drop that filter, or write through Get or Set", c.kind.typ, e))
			}
		}
	})
}
