package state

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// A Difference is a place in which two images differ, and what each has there.
type Difference struct {
	Entity      Entity
	Type, Field string
	A, B        string
}

const absent = "absent"

type differ struct {
	Hasher
	a, b *Image
}

// Diff returns the first difference that a hash would see: in the entities by index, then in the
// resources, the events, and the order of things. Each image comes with the catalogue of its store.
func Diff(ofA, ofB *Catalogue, a, b *Image) (Difference, bool) {
	d := differ{Hasher{Catalogue: ofA, other: ofB}, a, b}
	for _, part := range [...]func() *Difference{d.entities, d.resources, d.channels, d.order} {
		if found := part(); found != nil {
			return *found, true
		}
	}
	return Difference{}, false
}

// row is where an entity is. One that is dead has no table.
type row struct {
	entity Entity
	table  *Table
	at     int
}

func rowsByIndex(im *Image, n int) []row {
	rows := make([]row, n)
	for i, t := range im.Tables {
		for at, e := range Of(im.Entities, t.Entities) {
			rows[e.Index] = row{e, &im.Tables[i], at}
		}
	}
	return rows
}

func (r row) components(im *Image) (lists []List) {
	for _, c := range Of(im.Columns, r.table.Columns) {
		lists = append(lists, List{c.Plan, c.at(r.at), 1})
	}
	return lists
}

func (d *differ) entities() *Difference {
	n := max(len(d.a.Generations), len(d.b.Generations))
	inB := rowsByIndex(d.b, n)
	for index, a := range rowsByIndex(d.a, n) {
		switch b := inB[index]; {
		case a.table != nil && a.entity != b.entity:
			return &Difference{Entity: a.entity, A: "alive", B: "dead"}
		case a.entity != b.entity:
			return &Difference{Entity: b.entity, A: "dead", B: "alive"}
		case a.table != nil:
			if found := d.byType(a.components(d.a), b.components(d.b)); found != nil {
				found.Entity = a.entity
				return found
			}
		}
	}
	return nil
}

func (d *differ) resources() *Difference {
	hashed := func(im *Image) []List {
		return slices.DeleteFunc(slices.Clone(im.Resources), func(l List) bool { return !l.Plan.hashed() })
	}
	return d.byType(hashed(d.a), hashed(d.b))
}

// byType compares two sets of single values.
func (d *differ) byType(a, b []List) *Difference {
	find := func(in []List, l List) int {
		return slices.IndexFunc(in, func(other List) bool { return other.Plan.Type == l.Plan.Type })
	}
	for _, l := range a {
		i := find(b, l)
		if i < 0 {
			return &Difference{Type: l.Plan.Type.String(), A: "present", B: absent}
		}
		if found := d.values(l.Plan, l.Data, b[i].Data, "", 0); found != nil {
			found.Type = l.Plan.Type.String()
			return found
		}
	}
	for _, l := range b {
		if find(a, l) < 0 {
			return &Difference{Type: l.Plan.Type.String(), A: absent, B: "present"}
		}
	}
	return nil
}

func (d *differ) channels() *Difference {
	find := func(im *Image, p *Plan) Channel {
		for _, c := range im.Channels {
			if c.Unread.Plan.Type == p.Type {
				return c
			}
		}
		return Channel{}
	}
	for _, c := range slices.Concat(d.a.Channels, d.b.Channels) {
		p := c.Unread.Plan
		if !p.hashed() {
			continue
		}
		a, b := find(d.a, p), find(d.b, p)
		if found := cmp.Or(
			d.lists(p, header{data: a.Unread.Data, len: a.Unread.Len}, header{data: b.Unread.Data, len: b.Unread.Len}, "unread", 0),
			d.lists(p, header{data: a.Held.Data, len: a.Held.Len}, header{data: b.Held.Data, len: b.Held.Len}, "held", 0),
			firstUnequal("due", Of(d.a.Steps, a.Steps), Of(d.b.Steps, b.Steps)),
			firstUnequal("readers", Of(d.a.Readers, a.Readers), Of(d.b.Readers, b.Readers)),
		); found != nil {
			found.Type = p.Type.String()
			return found
		}
	}
	return nil
}

// order finds what decides the order of loops, and the entities yet to be spawned.
func (d *differ) order() *Difference {
	a, b := d.a, d.b
	found := cmp.Or(
		firstUnequal("rows", a.Entities, b.Entities), firstUnequal("tables", a.Tables, b.Tables),
		firstUnequal("generations", a.Generations, b.Generations), firstUnequal("free", a.Free, b.Free),
		firstUnequal("births", a.Births, b.Births), firstUnequal("counts", []uint64{a.Spawned, a.Begun}, []uint64{b.Spawned, b.Begun}),
	)
	if found != nil {
		found.Type = "ecs.Store"
	}
	return found
}

func firstUnequal[T comparable](path string, a, b []T) *Difference {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return &Difference{Field: fmt.Sprintf("%s[%d]", path, i), A: fmt.Sprint(a[i]), B: fmt.Sprint(b[i])}
		}
	}
	return lengths(path, len(a), len(b))
}

func lengths(path string, a, b int) *Difference {
	if a == b {
		return nil
	}
	return &Difference{Field: path, A: fmt.Sprintf("%d long", a), B: fmt.Sprintf("%d long", b)}
}

func (d *differ) lists(elem *Plan, a, b header, path string, depth int) *Difference {
	for i := range min(a.len, b.len) {
		if x, y := elem.index(a.data, i), elem.index(b.data, i); d.of(elem, x) != d.of(elem, y) {
			return d.values(elem, x, y, fmt.Sprintf("%s[%d]", path, i), depth)
		}
	}
	return lengths(path, a.len, b.len)
}

// values descends as far as it can towards what differs. The depth stops it going round a cycle.
func (d *differ) values(p *Plan, a, b unsafe.Pointer, path string, depth int) *Difference {
	const farEnough = 64
	if d.of(p, a) == d.of(p, b) {
		return nil
	}
	if p.codec.isHashed() && !p.codec.isAlwaysUsed() {
		if found := d.values(p.bare, a, b, path, depth); found != nil {
			return found
		}
	}
	if !p.isOpaque() && depth < farEnough {
		if found := d.within(p, a, b, path, depth+1); found != nil {
			return found
		}
	}
	return &Difference{Field: path, A: d.describe(p, a), B: d.describe(p, b)}
}

func (d *differ) within(p *Plan, a, b unsafe.Pointer, path string, depth int) *Difference {
	switch {
	case p.kind == reflect.Struct:
		if path != "" {
			path += "."
		}
		for _, f := range p.fields {
			if !f.hashed() {
				continue
			}
			if found := d.values(f.plan, unsafe.Add(a, f.offset), unsafe.Add(b, f.offset), path+f.name, depth); found != nil {
				return found
			}
		}
	case p.kind == reflect.Array:
		return d.lists(p.elem, header{data: a, len: p.count}, header{data: b, len: p.count}, path, depth)
	case p.kind == reflect.Slice:
		return d.lists(p.elem, *(*header)(a), *(*header)(b), path, depth)
	case p.kind == reflect.Map:
		return d.maps(p, a, b, path, depth)
	case !p.pointers || p.kind == reflect.String || *(*unsafe.Pointer)(a) == nil || *(*unsafe.Pointer)(b) == nil:
	case p.kind == reflect.Pointer && p.form == nil && d.definition(p, a) == "" && d.definition(p, b) == "":
		return d.values(p.elem, *(*unsafe.Pointer)(a), *(*unsafe.Pointer)(b), path, depth)
	case p.kind == reflect.Interface:
		heldA, x := d.Catalogue.held(p, a)
		if heldB, y := d.Catalogue.held(p, b); heldA == heldB {
			return d.values(heldA, x, y, path, depth)
		}
	}
	return nil
}

func (d *differ) maps(p *Plan, a, b unsafe.Pointer, path string, depth int) *Difference {
	inA, inB := d.sorted(p.entries(*(*unsafe.Pointer)(a))), d.sorted(p.entries(*(*unsafe.Pointer)(b)))
	at := func(e entry) string { return fmt.Sprintf("%s[%s]", path, d.describe(p.key, e.key)) }
	for i := range max(len(inA), len(inB)) {
		switch {
		case i == len(inB) || i < len(inA) && inA[i].order < inB[i].order:
			return &Difference{Field: at(inA[i]), A: d.describe(p.elem, inA[i].value), B: absent}
		case i == len(inA) || inA[i].order > inB[i].order:
			return &Difference{Field: at(inB[i]), A: absent, B: d.describe(p.elem, inB[i].value)}
		case d.of(p.elem, inA[i].value) != d.of(p.elem, inB[i].value):
			return d.values(p.elem, inA[i].value, inB[i].value, at(inA[i]), depth)
		}
	}
	return nil
}

// describe prints a value that is small, and otherwise gives its type and digest.
func (d *differ) describe(p *Plan, at unsafe.Pointer) string {
	switch v := p.value(at); {
	case p.kind == reflect.String:
		return fmt.Sprintf("%q", v)
	case !p.pointers:
		return fmt.Sprint(v)
	case p.kind != reflect.Struct && p.kind != reflect.Array && v.IsNil():
		return "nil"
	case p.kind == reflect.Pointer && d.definition(p, at) != "":
		return fmt.Sprintf("the definition %q", d.definition(p, at))
	case p.codec.isAlwaysUsed() && v.Addr().Type().Implements(reflect.TypeFor[fmt.Stringer]()):
		return fmt.Sprint(v.Addr())
	case p.kind == reflect.Interface:
		return fmt.Sprintf("%v #%016x", v.Elem().Type(), d.of(p, at))
	}
	return fmt.Sprintf("%v #%016x", p.Type, d.of(p, at))
}
