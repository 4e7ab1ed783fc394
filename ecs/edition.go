package ecs

import (
	"sync/atomic"

	"github.com/fulcrum/fulcrum/internal/state"
)

// edition is a column's version number, by which a snapshot can skip a column that has not changed
// since it last copied it. A pointer may be written through long after it is handed out, so the column
// has no edition until that pointer has expired. The fields are atomic for parallel loops.
type edition struct {
	number atomic.Uint64 // a state.Edition
	lent   atomic.Uint64 // Store.restructures, when a pointer to write through was last handed out
	peeked atomic.Uint64 // Store.frames, when Peek or PeekColumn last handed one out
}

// leastEdition is the fewest rows for which skipping a column is worth the bookkeeping.
const leastEdition = 64

// end records a write, which ends the current edition.
func (e *edition) end() {
	if e.number.Load() != 0 {
		e.number.Store(0)
	}
}

// lend notes a pointer that is good until the next change of structure.
func (e *edition) lend(s *Store) {
	if e.lent.Load() != s.restructures {
		e.lent.Store(s.restructures)
		e.number.Store(0)
	}
}

// peek notes a pointer that is good until the end of the frame, or of the next one. The engine writes through these.
func (e *edition) peek(s *Store) {
	if e.peeked.Load() != s.frames {
		e.peeked.Store(s.frames)
		e.number.Store(0)
	}
}

// currentEdition returns the column's edition, or 0 if it may be written without notice: through a
// live pointer, or by the store itself, which rewrites a relation's targets.
func (c *column) currentEdition(rows int) state.Edition {
	e, s := &c.edition, c.kind.store
	if rows < leastEdition || c.kind.relation != nil || e.lent.Load() == s.restructures || e.peeked.Load() == s.frames {
		return 0
	}
	if e.number.Load() == 0 {
		e.number.Store(uint64(state.NewEdition()))
	}
	return state.Edition(e.number.Load())
}

// structure changes whenever the entities do, or their places.
type structure struct {
	restructures, spawned uint64
	living                int
}

// currentStructure returns the edition of the entities and their order.
func (s *keeper) currentStructure() state.Edition {
	if now := (structure{s.restructures, s.directory.spawned, s.directory.living}); now != s.structure || s.edition == 0 {
		s.structure, s.edition = now, state.NewEdition()
	}
	return s.edition
}

// EndFrame implements [hosting.Store].
func (s controls) EndFrame() { s.frames++ }
