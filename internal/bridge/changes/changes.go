// Package changes finds the rows of an ECS store that may have been written: change detection over several components at once.
package changes

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/fulcrum/fulcrum/ecs"
)

// A Span is the rows of a table from Lo up to, but not including, Hi.
type Span struct {
	Table  *ecs.Table
	Lo, Hi int
}

// Entities returns the entities in those rows.
func (s Span) Entities() []ecs.Entity { return s.Table.Entities()[s.Lo:s.Hi] }

// A Set finds the rows in which any of several components may have been written. It gives each row once, in the
// store's own order, so that a write which changed nothing cannot alter the order in which real changes are taken.
type Set struct {
	Types []reflect.Type // the components that it watches

	store    *ecs.Store
	filters  []ecs.Filter
	tables   *ecs.Selection
	trackers []*ecs.Tracker
	visits   []func(t *ecs.Table, lo, hi int) // for each tracker
	spans    []Span
	collect  func(t *ecs.Table, lo, hi int)
	rank     map[*ecs.Table]int
}

// New returns a set that is limited to the entities which pass the filters, and as yet watches no component.
func New(store *ecs.Store, filters ...ecs.Filter) *Set {
	c := &Set{store: store, filters: filters, tables: ecs.Select(store, filters...), rank: map[*ecs.Table]int{}}
	c.collect = func(t *ecs.Table, lo, hi int) { c.spans = append(c.spans, Span{t, lo, hi}) }
	return c
}

// Watch adds T to the components that c watches.
func Watch[T any](c *Set) {
	c.Types, c.trackers = append(c.Types, reflect.TypeFor[T]()), append(c.trackers, ecs.Track[T](c.store, c.filters...))
	c.visits = append(c.visits, c.collect)
}

// Sift puts a sieve between c and the writes to a T that it watches. Of the rows that the sieve is given, c
// reports only those that it passes to keep, which it must do in rising order.
func Sift[T any](c *Set, sieve func(rows Span, keep func(row int))) {
	var table *ecs.Table
	var first int // of the spans that this call has added
	keep := func(row int) {
		if last := len(c.spans) - 1; last >= first && c.spans[last].Hi == row {
			c.spans[last].Hi++
		} else {
			c.collect(table, row, row+1)
		}
	}
	c.visits[slices.Index(c.Types, reflect.TypeFor[T]())] = func(t *ecs.Table, lo, hi int) {
		table, first = t, len(c.spans)
		sieve(Span{t, lo, hi}, keep)
	}
}

// Take returns the rows written since the last call. They are valid until the next change of structure.
func (c *Set) Take() []Span {
	c.spans = c.spans[:0]
	sources := 0
	for i, t := range c.trackers {
		before := len(c.spans)
		if t.Pending() {
			t.Drain(c.visits[i])
			if len(c.spans) > before {
				sources++
			}
		}
	}
	if sources < 2 {
		return c.spans
	}
	clear(c.rank)
	if slices.ContainsFunc(c.spans, func(s Span) bool { return s.Table != c.spans[0].Table }) {
		for i, t := range c.tables.Tables() {
			c.rank[t] = i
		}
	}
	slices.SortFunc(c.spans, func(a, b Span) int {
		if a.Table == b.Table {
			return cmp.Compare(a.Lo, b.Lo)
		}
		return cmp.Compare(c.rank[a.Table], c.rank[b.Table])
	})
	merged := c.spans[:1]
	for _, s := range c.spans[1:] {
		if last := &merged[len(merged)-1]; last.Table == s.Table && s.Lo <= last.Hi {
			last.Hi = max(last.Hi, s.Hi)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// Entities appends the entities of the rows written since the last call.
func (c *Set) Entities(to []ecs.Entity) []ecs.Entity {
	for _, s := range c.Take() {
		to = append(to, s.Entities()...)
	}
	return to
}
