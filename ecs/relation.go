package ecs

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// Cleanup says what becomes of an entity when the target of its relation dies.
type Cleanup uint8

const (
	// RemoveRelation takes the relation component away.
	RemoveRelation Cleanup = iota
	// DespawnSource despawns the entity, and so on down any chain or round any cycle.
	DespawnSource
)

type relation struct {
	offset  uintptr // of the Entity field
	cleanup Cleanup
	writes  *Tracker // finds targets that were changed through a pointer
}

// target is the entity that all the rows of a table point at through one relation. It is zero or alive.
type target struct {
	entity  Entity
	birth   uint64
	sources uint32
}

func compareTargets(a, b target) int { return cmp.Compare(a.birth, b.birth) }

// Relate declares T a relation: a struct whose one Entity field names a target. Entities with different
// targets are kept in different tables, so that [Related] finds them without a search. A zero target is no
// target. When a target dies, or one is given that is already dead, its sources are cleaned up at once.
//
// Change a target with [Set]. A write through a pointer takes effect at the next [Store.Settle].
//
// Relate panics if T is not such a struct, if an entity has had a T before, or if T is already a relation with
// another Cleanup.
func Relate[T any](h Host, onTargetDeath Cleanup) {
	s := h.store()
	s.forbidInParallel("Relate", "declare it before the loop")
	k := componentFor[T](s)
	switch {
	case onTargetDeath > DespawnSource:
		panic(fmt.Sprintf("ecs: unknown Cleanup %d for %v; pass RemoveRelation or DespawnSource", onTargetDeath, k.typ))
	case k.relation != nil && k.relation.cleanup == onTargetDeath:
		return
	case k.relation != nil:
		panic(fmt.Sprintf("ecs: %v is already a relation with another Cleanup; declare a second type", k.typ))
	case len(k.columns) > 0:
		panic(fmt.Sprintf("ecs: %v is already in use as a plain component; call Relate before giving it to any entity", k.typ))
	}
	k.relation = &relation{offset: targetOffset(k.typ), cleanup: onTargetDeath, writes: Track[T](s)}
	at, _ := slices.BinarySearchFunc(s.relations, k, compareKinds)
	s.relations = slices.Insert(s.relations, at, k)
	for _, a := range s.archetypes {
		if a.has(k) {
			a.findRelations()
		}
	}
}

func targetOffset(t reflect.Type) uintptr {
	var offsets []uintptr
	if t.Kind() == reflect.Struct {
		for i := range t.NumField() {
			if f := t.Field(i); f.Type == reflect.TypeFor[Entity]() {
				offsets = append(offsets, f.Offset)
			}
		}
	}
	if len(offsets) != 1 {
		panic(fmt.Sprintf("ecs: %v cannot be a relation; make it a struct with exactly one ecs.Entity field", t))
	}
	return offsets[0]
}

func (t *Table) target(k *kind) Entity {
	if i := slices.Index(t.archetype.relations, k); i >= 0 {
		return t.targets[i].entity
	}
	return Entity{}
}

// target returns the Entity field of a relation's value.
func (c cell) target() *Entity {
	return (*Entity)(unsafe.Add(c.column.at(c.row), c.column.kind.relation.offset))
}

func (s *Store) dangling(target Entity) bool { return !target.IsZero() && !s.Alive(target) }

// destination returns the table for an entity whose values are the given ones, c's defaults and, for the rest,
// those in its present row. A dead target counts as none, and makes the entity an orphan that awaits rehome.
func (s *Store) destination(c *completion, given []cell, from *Table, row int) (t *Table, orphan bool) {
	a := c.archetype
	if len(a.relations) == 0 {
		return s.untargetedTable(a), false
	}
	s.aim = s.aim[:0]
	for _, k := range a.relations {
		ofKind := func(v cell) bool { return v.column.kind == k }
		var aim *Entity
		if i := slices.IndexFunc(given, ofKind); i >= 0 {
			aim = given[i].target()
		} else if i := slices.IndexFunc(c.defaults, ofKind); i < 0 {
			aim = cell{k.columns[from.id], row}.target()
		} else {
			aim = c.defaults[i].target()
			if k.relation.cleanup == RemoveRelation && s.dangling(*aim) {
				*aim = Entity{} // or removing the relation would bring the dead target back for ever
			}
		}
		if s.dangling(*aim) {
			s.aim, orphan = append(s.aim, Entity{}), true
		} else {
			s.aim = append(s.aim, *aim)
		}
	}
	return s.targetedTable(a, s.aim), orphan
}

// targetedTable returns the table of a with the given targets, each zero or alive.
func (s *Store) targetedTable(a *archetype, targets []Entity) *Table {
	var candidates []*Table // any target's list holds the table, so search the shortest
	targeted := false
	for _, e := range targets {
		if e.IsZero() {
			continue
		}
		if list := s.sourcesOf(e); !targeted || len(list) < len(candidates) {
			candidates, targeted = list, true
		}
	}
	if !targeted {
		return s.untargetedTable(a)
	}
	for _, t := range candidates {
		if t.archetype == a && slices.EqualFunc(t.targets, targets, func(t target, e Entity) bool { return t.entity == e }) {
			return t
		}
	}

	t := s.openTable(a)
	for i, e := range targets {
		if e.IsZero() {
			continue
		}
		r := &s.directory.records[e.index]
		if r.sources == 0 {
			r.sources = s.newSourceList()
		}
		t.targets[i] = target{e, s.directory.births[e.index], r.sources}
		if !slices.Contains(targets[:i], e) {
			s.sources[r.sources] = append(s.sources[r.sources], t)
		}
	}
	return t
}

// sourcesOf returns the tables that point at a living entity, in no particular order.
func (s *Store) sourcesOf(e Entity) []*Table { return s.sources[s.directory.records[e.index].sources] }

func (s *Store) newSourceList() uint32 {
	if n := len(s.freeSources); n > 0 {
		list := s.freeSources[n-1]
		s.freeSources = s.freeSources[:n-1]
		return list
	}
	s.sources = append(s.sources, nil)
	return uint32(len(s.sources) - 1)
}

// evictSources empties and retires the tables that point at an entity that has just died.
// Their rows become orphans, which the backlog then cleans up.
func (s *Store) evictSources(list uint32) {
	slices.SortFunc(s.sources[list], compareTables)
	for n := len(s.sources[list]); n > 0; n-- {
		t := s.sources[list][n-1]
		for t.Len() > 0 {
			from, row := t, t.Len()-1
			e := t.entities[row]
			to, _ := s.destination(&completion{archetype: t.archetype}, nil, from, row)
			s.moveRow(from, row, to)
			s.waiting.push(command{op: opRehome, entity: e})
		}
		for _, target := range t.targets {
			tables := s.sources[target.sources]
			for i := len(tables) - 1; i >= 0; i-- {
				if tables[i] == t {
					s.sources[target.sources] = slices.Delete(tables, i, i+1)
					break
				}
			}
		}
		s.retireTable(t)
	}
	s.freeSources = append(s.freeSources, list)
}

// rehome cleans e up if one of its targets is dead, and otherwise moves it to the table of its targets.
func (s *Store) rehome(e Entity) {
	t, row := s.locate(e)
	var lost *kind
	for _, k := range t.archetype.relations {
		if !s.dangling(*cell{k.columns[t.id], row}.target()) {
			continue
		}
		if k.relation.cleanup == DespawnSource {
			s.despawn(e)
			return
		}
		lost = k
	}
	if lost != nil {
		s.remove(e, lost) // which comes back here if another is lost too
		return
	}
	s.reshape(e, t.archetype, nil)
}

// rehomeWritten rehomes the entities whose value of the relation k no longer agrees with their table.
func (s *Store) rehomeWritten(k *kind) {
	k.relation.writes.Drain(func(t *Table, lo, hi int) {
		home := t.target(k)
		for row := lo; row < hi; row++ {
			if *(cell{k.columns[t.id], row}).target() != home {
				s.waiting.push(command{op: opRehome, entity: t.entities[row]})
			}
		}
	})
}
