package ecs

import (
	"fmt"
	"slices"
	"sync/atomic"
)

// A Selection is the tables that pass some filters, kept up to date. With an [Accessor] for each column it serves
// code that works on whole tables. Unlike a query's loop, ranging over them does not defer changes of structure.
type Selection struct {
	store         *Store
	with, without []*kind
	related       []aimed
	terms         []term // a query's types

	layout  atomic.Uint64 // the store's, when the two below were made
	tables  []*Table
	columns []*column // for each table, one for each term
}

// aimed is a relation and the target that it must have.
type aimed struct {
	kind   *kind
	target Entity
}

// term is a type that a query hands out.
type term struct {
	kind            *kind
	optional, reads bool
}

// Select returns the selection of the tables that pass the filters. [Optional] and [Reads] do nothing here.
func Select(h Host, filters ...Filter) *Selection {
	sel := new(Selection)
	sel.reset(h.store(), filters)
	return sel
}

func (sel *Selection) reset(s *Store, filters []Filter) {
	sel.store, sel.with, sel.without, sel.related = s, sel.with[:0], sel.without[:0], sel.related[:0]
	sel.layout.Store(0)
	for _, f := range filters {
		switch f.test {
		case testWith:
			sel.with = append(sel.with, s.component(f.typ))
		case testWithout:
			sel.without = append(sel.without, s.component(f.typ))
		case testRelated:
			k := s.component(f.typ)
			if k.relation == nil {
				panic(fmt.Sprintf("ecs: Related[%v] is used, but that is not a relation; call Relate first", f.typ))
			}
			sel.with = append(sel.with, k)
			sel.related = append(sel.related, aimed{k, f.target})
		case testNothing, testOptional, testReads, testCostly:
		}
	}
}

// Tables returns the tables, some of which may be empty, in canonical order: by the names of their component
// types, then by their relation targets in the order that those were spawned.
// The slice must not be written to, and is valid until the next change of structure.
func (sel *Selection) Tables() []*Table {
	if sel.layout.Load() != sel.store.layout {
		sel.refresh()
	}
	return sel.tables
}

// Count returns the number of entities in the tables.
func (sel *Selection) Count() int {
	n := 0
	for _, t := range sel.Tables() {
		n += t.Len()
	}
	return n
}

// refresh finds the tables anew. Tables come and go only while no loop is running, so it never pulls the
// list from under one; but the callbacks of a parallel loop may all find at once that it is out of date.
func (sel *Selection) refresh() {
	s := sel.store
	s.mu.Lock()
	defer s.mu.Unlock()
	if sel.layout.Load() == s.layout {
		return
	}

	sel.tables = sel.tables[:0]
	if i := slices.IndexFunc(sel.related, func(r aimed) bool { return !r.target.IsZero() }); i < 0 {
		for _, a := range s.inhabited {
			if sel.admits(a) {
				sel.gather(a.sortedTables())
			}
		}
	} else if target := sel.related[i].target; s.Alive(target) {
		sel.gather(s.sourcesOf(target))
		sel.tables = slices.DeleteFunc(sel.tables, func(t *Table) bool { return !sel.admits(t.archetype) })
		slices.SortFunc(sel.tables, compareTables)
	}

	sel.columns = sel.columns[:0]
	for _, t := range sel.tables {
		for _, term := range sel.terms {
			c := term.kind.column(t.id)
			if c == nil {
				c = &s.absent
			}
			sel.columns = append(sel.columns, c)
		}
	}
	sel.layout.Store(s.layout)
}

func (sel *Selection) admits(a *archetype) bool {
	return !slices.ContainsFunc(sel.with, func(k *kind) bool { return !a.has(k) }) &&
		!slices.ContainsFunc(sel.without, a.has)
}

// gather adds those of the tables that have the right targets.
func (sel *Selection) gather(tables []*Table) {
	for _, t := range tables {
		if !slices.ContainsFunc(sel.related, func(r aimed) bool { return t.target(r.kind) != r.target }) {
			sel.tables = append(sel.tables, t)
		}
	}
}
