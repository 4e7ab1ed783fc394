package ecs

import (
	"reflect"
	"unsafe"
)

// spawner is the part of Spawner1 to Spawner8 that does not depend on their types.
type spawner struct {
	store     *Store
	kinds     []*kind
	archetype *archetype
}

func (sp *spawner) init(s *Store, types ...reflect.Type) {
	s.forbidInParallel("making a spawner", "make it before the loop")
	sp.store, sp.archetype = s, s.empty
	for _, t := range types {
		k := s.component(t)
		sp.kinds = append(sp.kinds, k)
		sp.archetype = s.extend(sp.archetype, k)
	}
}

// begin makes an entity and, if it can, its row. The table is nil if the values have to be staged first:
// inside a loop, or because they decide which table it is.
func (sp *spawner) begin() (e Entity, t *Table, row int) {
	s := sp.store
	s.forbidInParallel("Spawn", afterTheLoop)
	e = s.directory.reserve()
	a := s.complete(sp.archetype).archetype
	if s.depth > 0 || len(a.relations) > 0 {
		return e, nil, 0
	}
	t = s.untargetedTable(a)
	return e, t, s.addRow(t, e)
}

// slot returns where the i'th value goes.
func (sp *spawner) slot(i int, t *Table, row int) unsafe.Pointer {
	k := sp.kinds[i]
	if t != nil {
		return k.columns[t.id].at(row)
	}
	staged := sp.store.waiting.stage(k)
	return staged.column.at(staged.row)
}

func (sp *spawner) finish(e Entity, t *Table, row int) {
	s := sp.store
	if t != nil {
		s.finishArrival(t, row, sp.archetype.completion, s.empty)
		return
	}
	end := len(s.waiting.cells)
	s.submit(command{op: opSpawn, entity: e, archetype: sp.archetype, lo: end - len(sp.kinds), hi: end})
}
