package ecs

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// archetype is a set of component types. It has a table for each combination of relation targets in use.
// Many archetypes are only steps on the way to another, and never get a table.
type archetype struct {
	kinds     []*kind  // in canonical order
	relations []*kind  // those of kinds that are relations
	members   []uint64 // a bit for each of kinds, by id
	pointers  bool     // whether any of kinds holds pointers

	edges      []*archetype // by kind id: this set with that kind added, or taken away
	completion *completion  // nil until it is needed, and again when a rule is added

	untargeted *Table // the table whose targets are all zero: without relations, the only one
	tables     []*Table
	unsorted   bool
	retired    []*Table
}

func compareArchetypes(a, b *archetype) int {
	return slices.CompareFunc(a.kinds, b.kinds, compareKinds)
}

func (a *archetype) has(k *kind) bool {
	word := uint(k.id) / 64
	return word < uint(len(a.members)) && a.members[word]>>(uint(k.id)%64)&1 != 0
}

// sortedTables returns a's tables in canonical order.
func (a *archetype) sortedTables() []*Table {
	if a.unsorted {
		slices.SortFunc(a.tables, compareTables)
		for i, t := range a.tables {
			t.place = i
		}
		a.unsorted = false
	}
	return a.tables
}

func (a *archetype) findRelations() {
	a.relations = nil
	for _, k := range a.kinds {
		if k.relation != nil {
			a.relations = append(a.relations, k)
		}
	}
}

// archetypeOf returns the archetype of kinds, which are in canonical order and become its own.
func (s *Store) archetypeOf(kinds []*kind) *archetype {
	key := archetypeKey(kinds)
	if a := s.archetypes[key]; a != nil {
		return a
	}
	a := &archetype{kinds: kinds, members: make([]uint64, len(s.kinds.all)/64+1)}
	for _, k := range kinds {
		a.members[k.id/64] |= 1 << (k.id % 64)
		a.pointers = a.pointers || k.pointers
	}
	a.findRelations()
	s.archetypes[key] = a
	return a
}

func archetypeKey(kinds []*kind) string {
	var key []byte
	for _, k := range kinds {
		key = binary.AppendUvarint(key, uint64(k.id))
	}
	return string(key)
}

// toggle returns a with k added if it lacks it, or taken away if it has it.
func (s *Store) toggle(a *archetype, k *kind) *archetype {
	if k.id < len(a.edges) && a.edges[k.id] != nil {
		return a.edges[k.id]
	}
	return s.addEdge(a, k)
}

func (s *Store) addEdge(a *archetype, k *kind) *archetype {
	kinds := slices.Clone(a.kinds)
	if at, found := slices.BinarySearchFunc(kinds, k, compareKinds); found {
		kinds = slices.Delete(kinds, at, at+1)
	} else {
		kinds = slices.Insert(kinds, at, k)
	}
	a.edges = append(a.edges, make([]*archetype, max(0, k.id+1-len(a.edges)))...)
	a.edges[k.id] = s.archetypeOf(kinds)
	return a.edges[k.id]
}

// extend adds the next of a new entity's components to a.
func (s *Store) extend(a *archetype, k *kind) *archetype {
	if a.has(k) {
		panic(fmt.Sprintf("ecs: %v is given twice, and an entity has one of each type; drop one, or declare a second type", k.typ))
	}
	return s.toggle(a, k)
}

// untargetedTable returns the table of a that points at nobody.
func (s *Store) untargetedTable(a *archetype) *Table {
	if a.untargeted == nil {
		a.untargeted = s.openTable(a)
	}
	return a.untargeted
}
