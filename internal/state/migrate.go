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
	d := newDecoder(c, Version, len(table))
	d.readTypes((*input)(&table))
	return d.misfit(&d.types[n], c.Plan(older)) == misfit{}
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
func (d *decoder) migration(w *wireType, p *Plan) *migration {
	if d.migrations == nil || d.migrations[p.Type] == nil {
		return nil
	}
	return d.choose(w, p).migration
}

func (d *decoder) choose(w *wireType, p *Plan) choice {
	best, known := d.choices[binding{w, p}]
	if known {
		return best
	}
	d.budget.spend(1, plainPerValue)
	d.descend()
	d.choices[binding{w, p}] = choice{} // a type that is met inside itself adds nothing
	best.misfit = d.misfit(w, p)
	for i, m := range d.migrations[p.Type] {
		if other := d.choose(w, d.Plan(m.from)).misfit; other.isBelow(best.misfit) {
			best = choice{other, &d.migrations[p.Type][i]}
		}
	}
	d.choices[binding{w, p}] = best
	d.depth--
	return best
}

// misfit counts on the migrations of the parts, but not on those of the whole.
func (d *decoder) misfit(w *wireType, p *Plan) (m misfit) {
	switch want := p.wireKind(); {
	case w.kind == wireMarshalled && p.codec != nil:
	case w.kind == wireMarshalled:
		m.lost = 1
	case w.kind == wireStruct && p.kind == reflect.Struct:
		fields := d.bind(w, p).fields
		for i, f := range fields {
			if f == nil {
				m.lost++
			} else if !f.inner {
				m = m.plus(d.choose(w.fields[i].typ, f.plan).misfit)
			}
		}
		for i := range p.fields {
			if f := &p.fields[i]; f.saved() && !slices.Contains(fields, f) {
				m.changed++
			}
		}
	case w.kind != want && w.kind.isNumber() && want.isNumber() && (w.kind <= wireUint || want > wireUint):
		m.changed = 1
	case w.kind != wireKindOf(p):
		m.lost = max(len(w.fields), 1)
		m.changed = 1 << 16 // worse than any struct that loses as much
	case w.kind == wireMap:
		m = d.choose(w.key, p.key).plus(d.choose(w.elem, p.elem).misfit)
	case w.kind == wireList || w.kind == wirePointer:
		m = d.choose(w.elem, p.elem).misfit
	}
	return m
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
