package state

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// A migration makes a value from one of a layout that its type used to have.
type migration struct {
	from    reflect.Type
	convert func(to, from unsafe.Pointer) error
}

// Migrate declares a migration. It panics if no file could call for it, or if it closes a circle.
func Migrate[Old, New any](c *Catalogue, convert func(Old) (New, error)) {
	from, to := reflect.TypeFor[Old](), reflect.TypeFor[New]()
	if convert == nil || c.migrates(to, from) {
		panic(fmt.Sprintf("ecs: the migration from %v to %v has no function, or leads round in a circle", from, to))
	}
	for _, rival := range append([]migration{{from: to}}, c.migrations[to]...) {
		if c.areSavedAlike(from, rival.from) {
			panic(fmt.Sprintf("ecs: a save cannot tell %v from %v; give a field of the newer a new name", from, rival.from))
		}
	}
	if c.migrations == nil {
		c.migrations = map[reflect.Type][]migration{}
	}
	c.migrations[to] = append(c.migrations[to], migration{from, func(to, from unsafe.Pointer) (err error) {
		*(*New)(to), err = convert(*(*Old)(from))
		return err
	}})
}

// migrates reports whether one type is another, or becomes it by migrations.
func (c *Catalogue) migrates(from, to reflect.Type) bool {
	return from == to || slices.ContainsFunc(c.migrations[to], func(m migration) bool { return c.migrates(from, m.from) })
}

// areSavedAlike reports whether the newer type, as it is saved, fits the older perfectly.
func (c *Catalogue) areSavedAlike(older, newer reflect.Type) bool {
	s := schema{numbers: map[*Plan]int{}}
	n := s.number(c.Plan(newer))
	var table output
	s.write(&table)
	b := budgetFor(len(table))
	types := readTypes((*input)(&table), Version, &b)
	return newMatcher(c, Version, &b).misfit(&types[n], c.Plan(older)) == misfit{}
}

// A misfit is how far a type of the file is from one of the program.
type misfit struct {
	lost    int // fields that would be dropped, and values that would be refused
	changed int // fields that would be left zero, and numbers that would be converted
}

func (m misfit) plus(n misfit) misfit {
	const most = 1 << 29 // a file can describe types with more fields than an int can count
	return misfit{min(m.lost+n.lost, most), min(m.changed+n.changed, most)}
}

func (m misfit) isBelow(n misfit) bool {
	return cmp.Or(cmp.Compare(m.lost, n.lost), cmp.Compare(m.changed, n.changed)) < 0
}

// A choice is the best way to read a type of the file as one of the program.
type choice struct {
	misfit
	migration *migration // nil: as it is
}

// migration returns the one that a value calls for, if any.
func (m *matcher) migration(w *wireType, p *Plan) *migration {
	if m.migrations == nil || m.migrations[p.Type] == nil {
		return nil
	}
	return m.choose(w, p).migration
}

func (m *matcher) choose(w *wireType, p *Plan) choice {
	best, known := m.choices[binding{w, p}]
	if known {
		return best
	}
	m.budget.spend(1, plainPerValue)
	m.descend()
	m.choices[binding{w, p}] = choice{} // a type that is met inside itself adds nothing
	best.misfit = m.misfit(w, p)
	for i, old := range m.migrations[p.Type] {
		if other := m.choose(w, m.Plan(old.from)).misfit; other.isBelow(best.misfit) {
			best = choice{other, &m.migrations[p.Type][i]}
		}
	}
	m.choices[binding{w, p}] = best
	m.depth--
	return best
}

// misfit measures how badly a saved type fits p. It allows for migrations of p's fields and elements, but not of p itself.
func (m *matcher) misfit(w *wireType, p *Plan) (fit misfit) {
	switch want := p.wireKind(); {
	case w.kind == wireMarshalled && p.codec != nil && w.suits(p):
	case w.kind == wireMarshalled:
		fit.lost = 1
	case w.kind == wireStruct && p.kind == reflect.Struct:
		fields := m.bind(w, p).fields
		for i, f := range fields {
			if f == nil {
				fit.lost++
			} else if !f.inner {
				fit = fit.plus(m.choose(w.fields[i].typ, f.plan).misfit)
			}
		}
		for i := range p.fields {
			if f := &p.fields[i]; f.saved() && !slices.Contains(fields, f) {
				fit.changed++
			}
		}
	case w.kind != want && w.kind.isNumber() && want.isNumber() && (w.kind <= wireUint || want > wireUint):
		fit.changed = 1
	case w.kind != wireKindOf(p):
		fit.lost = max(len(w.fields), 1)
		fit.changed = 1 << 16 // worse than any struct that loses as much
	case w.kind == wireMap:
		fit = m.choose(w.key, p.key).plus(m.choose(w.elem, p.elem).misfit)
	case w.kind == wireList || w.kind == wirePointer:
		fit = m.choose(w.elem, p.elem).misfit
	}
	return fit
}

// migrate reads a value in its old layout, and has it converted once it is complete.
func (d *decoder) migrate(in *input, w *wireType, m *migration, at unsafe.Pointer) {
	old := d.budget.list(d.Plan(m.from), 1)
	d.afterwards(func() {
		if err := m.convert(at, old.Data); err != nil {
			fail("%v cannot be migrated from %v: %w", d.place, m.from, err)
		}
	})
	d.values(in, w, old, false)
}
