package engine

import (
	"cmp"
	"slices"

	"github.com/fulcrum/fulcrum/ecs"
)

// span is some rows of a table.
type span struct {
	table  *ecs.Table
	lo, hi int
}

// changes finds the rows in which any of several components may have been written.
// It gives each row once, in the store's own order, so that a stamp which changed
// nothing cannot alter the order in which real changes are taken.
type changes struct {
	store    *ecs.Store
	filters  []ecs.Filter
	tables   *ecs.Selection
	trackers []*ecs.Tracker
	spans    []span
	collect  func(t *ecs.Table, lo, hi int)
	rank     map[*ecs.Table]int
}

func newChanges(store *ecs.Store, filters ...ecs.Filter) *changes {
	c := &changes{store: store, filters: filters, tables: ecs.Select(store, filters...), rank: map[*ecs.Table]int{}}
	c.collect = func(t *ecs.Table, lo, hi int) { c.spans = append(c.spans, span{t, lo, hi}) }
	return c
}

// watch adds a component to those that c follows.
func watch[T any](c *changes, _ ecs.Accessor[T]) {
	c.trackers = append(c.trackers, ecs.Track[T](c.store, c.filters...))
}

// take returns the rows stamped since the last call. They are valid until the next change of structure.
func (c *changes) take() []span {
	c.spans = c.spans[:0]
	sources := 0
	for _, t := range c.trackers {
		if before := len(c.spans); t.Pending() {
			if t.Drain(c.collect); len(c.spans) > before {
				sources++
			}
		}
	}
	if sources < 2 {
		return c.spans
	}
	clear(c.rank)
	if slices.ContainsFunc(c.spans, func(s span) bool { return s.table != c.spans[0].table }) {
		for i, t := range c.tables.Tables() {
			c.rank[t] = i
		}
	}
	slices.SortFunc(c.spans, func(a, b span) int {
		if a.table == b.table {
			return cmp.Compare(a.lo, b.lo)
		}
		return cmp.Compare(c.rank[a.table], c.rank[b.table])
	})
	merged := c.spans[:1]
	for _, s := range c.spans[1:] {
		if last := &merged[len(merged)-1]; last.table == s.table && s.lo <= last.hi {
			last.hi = max(last.hi, s.hi)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// entities appends the entities of the rows stamped since the last call.
func (c *changes) entities(to []ecs.Entity) []ecs.Entity {
	for _, s := range c.take() {
		to = append(to, s.table.Entities()[s.lo:s.hi]...)
	}
	return to
}
