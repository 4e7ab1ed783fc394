package ecs

import "slices"

// A batch does what a call for each entity would, in the order of the tables and their rows. It moves whole
// columns where the result is the same: no loop is running, no observer would be called and no relation is involved.

// DespawnAll despawns every entity that passes the filters.
func (s *Store) DespawnAll(filters ...Filter) {
	tables := s.batchTables("DespawnAll", filters)
	if s.depth > 0 || slices.ContainsFunc(tables, s.despawnHasEffects) {
		s.oneByOne(tables, s.Despawn)
		return
	}
	for _, t := range tables {
		for _, e := range t.entities {
			s.directory.release(e)
		}
		s.dropAllRows(t)
	}
}

// SetAll does [Set] for every entity that passes the filters.
func SetAll[T any](h Host, value T, filters ...Filter) {
	a := Access[T](h)
	s, k := a.store, a.kind
	tables := s.batchTables("SetAll", filters)
	if s.depth > 0 || k.relation != nil || slices.ContainsFunc(tables, func(t *Table) bool {
		return !t.archetype.has(k) && s.toggleHasEffects(t, k)
	}) {
		s.oneByOne(tables, func(e Entity) { a.Set(e, value) })
		return
	}
	fill := func(values []T) {
		for i := range values {
			values[i] = value
		}
	}
	for _, t := range tables {
		fill(a.Column(t))
	}
	for _, t := range tables {
		if t.Len() > 0 && !t.archetype.has(k) {
			to, first := s.toggleAllRows(t, k)
			fill(a.PeekColumn(to)[first:])
		}
	}
}

// RemoveAll does [Remove] for every entity that passes the filters.
func RemoveAll[T any](h Host, filters ...Filter) {
	a := Access[T](h)
	s, k := a.store, a.kind
	tables := slices.DeleteFunc(s.batchTables("RemoveAll", filters), func(t *Table) bool { return !t.archetype.has(k) })
	if s.depth > 0 || len(k.onRemove) > 0 || slices.ContainsFunc(tables, func(t *Table) bool { return s.toggleHasEffects(t, k) }) {
		s.oneByOne(tables, a.Remove)
		return
	}
	for _, t := range tables {
		s.toggleAllRows(t, k)
	}
}

// batchTables returns the tables that pass the filters and are not empty. The slice is scratch, which is
// safe because no observer, and so no other batch, runs until a batch has finished with it.
func (s *Store) batchTables(what string, filters []Filter) []*Table {
	s.forbidInParallel(what, "do it after the loop")
	s.batch.reset(s, filters)
	return slices.DeleteFunc(s.batch.Tables(), func(t *Table) bool { return t.Len() == 0 })
}

func (s *Store) oneByOne(tables []*Table, f func(Entity)) {
	s.lock()
	for _, t := range tables {
		for _, e := range t.entities {
			f(e)
		}
	}
	s.unlock()
}

func (s *Store) despawnHasEffects(t *Table) bool {
	return slices.ContainsFunc(t.archetype.kinds, func(k *kind) bool { return len(k.onRemove) > 0 }) ||
		len(s.relations) > 0 && slices.ContainsFunc(t.entities, func(e Entity) bool {
			return s.directory.records[e.index].sources != 0
		})
}

// toggleHasEffects reports whether adding k to t's rows, or removing it, is more than a move to one other table.
func (s *Store) toggleHasEffects(t *Table, k *kind) bool {
	to := s.complete(s.toggle(t.archetype, k)).archetype
	return to == t.archetype || len(to.relations) > 0 ||
		slices.ContainsFunc(to.kinds, func(k *kind) bool { return len(k.onAdd) > 0 && !t.archetype.has(k) })
}

func (s *Store) toggleAllRows(from *Table, k *kind) (to *Table, first int) {
	c, n := s.complete(s.toggle(from.archetype, k)), from.Len()
	to = s.untargetedTable(c.archetype)
	first = s.moveAllRows(from, to)
	to.fill(first, n, c.defaults)
	return to, first
}
