package ecs

import (
	"github.com/fulcrum/fulcrum/internal/hosting"
	"github.com/fulcrum/fulcrum/internal/room"
)

type op uint8

const (
	opSpawn op = iota
	opDespawn
	opSet
	opRemove
	opRehome   // bring the entity's table into line with its relations' values
	opComplete // give the entity what a new rule brings
)

// command is a change of structure that waits for a loop to end.
type command struct {
	op        op
	entity    Entity
	kind      *kind      // of opRemove
	archetype *archetype // of opSpawn
	lo, hi    int        // the values of opSpawn and opSet, in backlog.cells
}

// backlog is the command buffer: the deferred commands, with their values. It is empty whenever the store is unlocked.
type backlog struct {
	commands []command
	next     int // the first that has not been started
	cells    []cell
	kinds    []*kind // those whose stage is in use

	calls []func() // see AfterLoops
}

// stage is one kind's part of the backlog.
type stage struct {
	values         column
	used, capacity int
	listed         bool // in backlog.kinds
	removing       bool // some command removes this kind

	// overruled holds, for an entity whose component was set while removals were waiting, the number of
	// commands at that time. The Set was immediate, yet came later, so removals before that place are void.
	overruled map[Entity]int
}

func (b *backlog) push(c command) { b.commands = append(b.commands, c) }

func (b *backlog) list(k *kind) {
	if !k.stage.listed {
		k.stage.listed = true
		b.kinds = append(b.kinds, k)
	}
}

// stage appends a cell for the caller to put a value in.
func (b *backlog) stage(k *kind) cell {
	b.list(k)
	st := &k.stage
	if st.used == st.capacity {
		st.capacity = room.After(st.capacity, st.used+1)
		st.values.resize(st.used, st.capacity)
	}
	c := cell{&st.values, st.used}
	st.used++
	b.cells = append(b.cells, c)
	return c
}

func (b *backlog) reset() {
	for _, k := range b.kinds {
		st := &k.stage
		st.values.vacate(0, st.used)
		st.used, st.listed, st.removing = 0, false, false
		if len(st.overruled) > 0 {
			clear(st.overruled)
		}
	}
	b.commands, b.next, b.cells, b.kinds = b.commands[:0], 0, b.cells[:0], b.kinds[:0]
}

// overrule voids the removals of k from e that are waiting.
func (s *Store) overrule(e Entity, k *kind) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if k.stage.overruled == nil {
		k.stage.overruled = map[Entity]int{}
	}
	k.stage.overruled[e] = len(s.waiting.commands)
}

// lock starts a loop. Those inside a parallel loop are not counted, since that one outlasts them.
func (s *Store) lock() {
	if !s.parallel {
		s.depth++
	}
}

// unlock ends a loop, and applies the backlog if it was the outermost.
func (s *Store) unlock() {
	switch {
	case s.parallel:
	case s.depth > 1:
		s.depth--
	case len(s.waiting.commands)+len(s.waiting.cells) > 0 || s.panics.Pending():
		s.applyBacklog()
	default:
		s.depth = 0
	}
}

// submit applies c now, or when the loops have ended.
func (s *Store) submit(c command) {
	s.waiting.push(c)
	if s.depth == 0 {
		s.applyBacklog()
	}
}

// applyBacklog runs the commands, and those that they give rise to, and unlocks the store. A cascade is thus
// a queue, not a recursion. If an observer has panicked, it panics once they are all done.
func (s *Store) applyBacklog() {
	s.depth = 1
	for b := &s.waiting; b.next < len(b.commands); {
		c := b.commands[b.next]
		b.next++
		if !s.Alive(c.entity) {
			continue
		}
		switch c.op {
		case opSpawn:
			s.place([]Entity{c.entity}, c.archetype, b.cells[c.lo:c.hi])
		case opDespawn:
			s.despawn(c.entity)
		case opSet:
			s.set(c.entity, b.cells[c.lo:c.hi])
		case opRemove:
			if b.next > c.kind.stage.overruled[c.entity] {
				s.remove(c.entity, c.kind)
			}
		case opRehome:
			s.rehome(c.entity)
		case opComplete:
			t, _ := s.locate(c.entity)
			s.reshape(c.entity, t.archetype, nil)
		}
	}
	s.waiting.reset()
	s.depth = 0
	if len(s.waiting.calls) > 0 {
		s.makeWaitingCalls()
	}
	s.panics.Raise()
}

func (s *Store) makeWaitingCalls() {
	s.panics.Hold()
	defer s.panics.Lift()
	for b := &s.waiting; len(b.calls) > 0; {
		call := b.calls[0]
		b.calls = append(b.calls[:0], b.calls[1:]...)
		call()
	}
}

// AfterLoops implements [hosting.Store].
func (s controls) AfterLoops(f func()) {
	s.forbidInParallel("AfterLoops", afterTheLoop)
	s.waiting.calls = append(s.waiting.calls, f)
	s.submit(command{}) // an empty command, which only ensures that the backlog is applied
}

// Iterating reports whether a loop or an observer is under way, so that changes of structure wait.
func (s *Store) Iterating() bool { return s.depth > 0 }

// Settle puts the store in order between hooks. It ends the loops that a panic left open and applies the
// changes that were waiting for them, and moves each entity whose relation was written through a pointer to its
// new target's table. With nothing to do it costs a few loads. It must not be called inside a loop or an observer.
func (s *Store) Settle() {
	s.panics.Hold()
	defer s.panics.Release()
	controls{s}.EndLoops(hosting.Loops{})
	s.endLoans()
	for _, k := range s.relations {
		for k.relation.writes.Pending() {
			s.rehomeWritten(k)
		}
	}
}

// restampEverything marks every row as written, since a loop that panicked did not make the stamps that are due at its end.
func (s *Store) restampEverything() {
	for _, t := range s.tables {
		for i := range t.columns {
			c := &t.columns[i]
			if t.Len() > 0 {
				c.stampAll(c.kind.tracked)
			}
		}
	}
}
