package state

import (
	"encoding/binary"
	"reflect"
	"unsafe"
)

func (e *encoder) newObject() int {
	e.objects = append(e.objects, nil)
	return len(e.objects)
}

func (e *encoder) fill(id int, write func(*output)) {
	var o output
	write(&o)
	e.objects[id-1] = o
}

// object returns the number of an object, and has it written later if it is new.
func (e *encoder) object(r reference, write func(*output)) int {
	if e.ids[r] == 0 {
		e.ids[r] = e.newObject()
		e.waiting = append(e.waiting, unwritten{e.ids[r], e.site, write})
	}
	return e.ids[r]
}

// nested writes an object by recursion, as a reader will read it, so that both count the same depth.
func (e *encoder) nested(write func(*output)) int {
	id := e.newObject()
	e.fill(id, write)
	return id
}

// target returns the number of an object that holds one value.
func (e *encoder) target(p *Plan, at unsafe.Pointer, owned bool) int {
	write := func(o *output) { e.values(o, List{p, at, 1}, owned) }
	if owned {
		return e.nested(write)
	}
	return e.object(reference{address: at, plan: p}, write)
}

// values writes some values, and counts the memory that a reader will allocate for them.
func (e *encoder) values(o *output, l List, owned bool) {
	if owned {
		e.survey.checkOwned(l)
	}
	e.needs.values(l.Plan, l.Len)
	e.elements(o, l, owned)
}

func (e *encoder) elements(o *output, l List, owned bool) {
	for i := range l.Len {
		e.value(o, l.Plan, l.at(i), owned)
	}
}

// reach records a depth of nesting, and gives up if a reader would refuse it.
func (e *encoder) reach(depth int) {
	if depth > deepest {
		e.refuse("values", "which are nested more than %d deep; link a long chain by pointers that are not owned, or keep it in a slice", deepest)
	}
	e.greatestDepth = max(e.greatestDepth, depth)
}

func (e *encoder) value(o *output, p *Plan, at unsafe.Pointer, owned bool) {
	e.depth++
	e.reach(e.depth)
	if !p.codec.isUsed() || !p.saved() || !e.marshalled(o, p, at) {
		e.plain(o, p, at, owned)
	}
	e.depth--
}

// marshalled writes the notation of a value that marshals itself, and its bytes. It is false if its fields have to follow.
func (e *encoder) marshalled(o *output, p *Plan, at unsafe.Pointer) bool {
	trip, _ := e.survey.marshal(p, at, e.site)
	if trip.rebuilt == nil {
		o.uint(uint64(asFields))
		return false
	}
	if value := p.value(at); e.inKey && value.Comparable() && !value.Equal(p.value(trip.rebuilt)) {
		e.refuse("a "+p.Type.String(), "which is a map's key and would not be equal to itself once loaded; use a number or a string, or for a time t.UTC().Round(0)")
	}
	o.uint(uint64(p.codec.notation))
	o.text(string(trip.data))
	return true
}

func (e *encoder) plain(o *output, p *Plan, at unsafe.Pointer, owned bool) {
	switch wireKindOf(p) {
	case wireBool, wireUint:
		o.uint(p.integer(at))
	case wireInt:
		*o = binary.AppendVarint(*o, int64(p.integer(at)))
	case wireFloat32:
		*o = binary.LittleEndian.AppendUint32(*o, *(*uint32)(at))
	case wireFloat64:
		*o = binary.LittleEndian.AppendUint64(*o, *(*uint64)(at))
	case wireString:
		o.text(*(*string)(at))
	case wireStruct:
		if p.interned && !p.value(at).IsZero() {
			e.refuseInterned(p)
		}
		e.structure(o, p, at, owned)
	case wireList:
		e.list(o, p, at, owned)
	default:
		if p.saved() && *(*unsafe.Pointer)(at) != nil {
			o.count(e.referent(p, at, owned))
		} else {
			o.count(0)
		}
	}
}

func (e *encoder) refuseInterned(p *Plan) {
	e.refuse("a "+p.Type.String(), "which means nothing in another process; keep what it stands for, or a pointer that ecs.Define has named")
}

func (e *encoder) structure(o *output, p *Plan, at unsafe.Pointer, owned bool) {
	start, outer := len(*o), e.field
	for i := range p.fields {
		f := &p.fields[i]
		if !f.saved() {
			continue
		}
		e.field = f.name
		if f.inner {
			*o = binary.LittleEndian.AppendUint64(*o, e.prints.of(e.Catalogue, f.plan))
		}
		e.value(o, f.plan, unsafe.Add(at, f.offset), owned || f.owned)
	}
	e.field = outer
	if len(*o) == start {
		o.count(0) // every value takes a byte, so that no length can exceed the file's
	}
}

// list writes 2n+1 and n values, or twice the number of an object that holds those.
func (e *encoder) list(o *output, p *Plan, at unsafe.Pointer, owned bool) {
	if p.kind == reflect.Array {
		o.count(2*p.count + 1)
		e.elements(o, List{p.elem, at, p.count}, owned)
		return
	}
	s := *(*header)(at)
	write := func(o *output) {
		o.count(2*s.len + 1)
		e.values(o, List{p.elem, s.data, s.len}, owned)
	}
	switch {
	case s.data == nil && !owned:
		o.count(0)
	case owned || s.cap == 0:
		write(o)
	default:
		o.count(2 * e.object(p.referenceAt(at), write))
	}
}

// referent returns the number of the object that a pointer, a map or an interface refers to.
func (e *encoder) referent(p *Plan, at unsafe.Pointer, owned bool) int {
	if id := e.definition(p, at); id != 0 {
		return id
	}
	switch {
	case p.form != nil:
		return e.form(p, p.referenceAt(at))
	case p.kind == reflect.Pointer:
		return e.target(p.elem, *(*unsafe.Pointer)(at), owned)
	case p.kind == reflect.Map:
		r := p.referenceAt(at)
		return e.object(r, func(o *output) { e.inMap(o, p.entries(r.address)) })
	case p.kind != reflect.Interface:
		e.refuseKind(p)
	}
	return e.inInterface(e.held(p, at))
}

// definition returns the number of the empty object that stands for a definition, or 0 if the value is no pointer to one.
func (e *encoder) definition(p *Plan, at unsafe.Pointer) int {
	if p.kind != reflect.Pointer {
		return 0
	}
	name := e.nameOfDefinition(p, *(*unsafe.Pointer)(at))
	if name != "" && e.definitions[name] == 0 {
		e.definitions[name] = e.newObject()
	}
	return e.definitions[name]
}

func (e *encoder) form(p *Plan, r reference) int {
	if e.ids[r] != 0 {
		return e.ids[r]
	}
	form := p.form.of(r.address)
	if p.form.fallible {
		if _, err := p.form.build(form); err != nil {
			e.refuse("a "+p.Type.String(), "which could not be loaded: %w", err)
		}
	}
	e.ids[r] = e.nested(func(o *output) { e.values(o, List{p.elem, form, 1}, false) })
	return e.ids[r]
}

func (e *encoder) inMap(o *output, all entries) {
	o.count(all.keys.Len)
	for _, entry := range e.sorter.sorted(all) {
		e.inKey = true
		e.values(o, List{all.keys.Plan, entry.key, 1}, false)
		e.inKey = false
		e.values(o, List{all.values.Plan, entry.value, 1}, false)
	}
}

// inInterface makes one object of all equal values, since a value in an interface cannot change.
func (e *encoder) inInterface(p *Plan, at unsafe.Pointer) int {
	if id := e.definition(p, at); id != 0 || !p.saved() {
		return id
	}
	if p.interned && p.kind == reflect.Pointer {
		e.refuseInterned(p)
	}
	r := reference{address: at, len: inBox, plan: p}
	if id := e.ids[r]; id != 0 && !e.inKey {
		e.reach(e.depth + e.heights[id])
		return id
	}
	var o output
	outer := e.greatestDepth
	e.greatestDepth = e.depth
	e.named(&o, p)
	e.values(&o, List{p, at, 1}, false)
	id := e.boxes[string(o)]
	if id == 0 {
		id = e.newObject()
		e.objects[id-1], e.boxes[string(o)] = o, id
	}
	if !p.direct && p.pointers {
		e.ids[r], e.heights[id] = id, e.greatestDepth-e.depth
	}
	e.greatestDepth = max(e.greatestDepth, outer)
	return id
}
