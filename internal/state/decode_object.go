package state

import (
	"reflect"
	"unsafe"
)

// decodedAs is an object, and the type that it has been read as.
type decodedAs struct {
	id     uint64
	plan   *Plan
	target bool // it holds a value of that type, rather than what such a value refers to
}

// A decodedObject is an object of the file whose memory has been allocated. Its contents may not have been read yet.
type decodedObject struct {
	decodedAs
	savedList // a pointer's target or a slice's elements; or else the map, the interface or the pointer to a form
	place
	read func() // nil once it has been called
}

// A step is deferred work. Steps form a stack, so each runs only after all those pushed later have finished.
type step struct {
	place
	do func()
}

// reference returns what a pointer or a slice that leads to the object refers to.
func (o *decodedObject) reference() reference {
	if o.target {
		return reference{address: o.Data, plan: o.plan}
	}
	return reference{o.Data, o.Len, max(o.Len, 1), o.plan}
}

// afterwards has something done when the values that are about to be read are complete, with all that they refer to.
func (d *decoder) afterwards(do func()) { d.steps = append(d.steps, step{d.copy(), do}) }

// settle reads the objects that are waiting. It takes the place of recursion, so a chain may be of any length.
func (d *decoder) settle() {
	outer := d.place
	for len(d.steps) > 0 {
		next := pop(&d.steps)
		d.place = next.place
		next.do()
	}
	d.place = outer
}

// known returns an object that has been met before, or nil. One that is still waiting is brought forward.
func (d *decoder) known(key decodedAs) *decodedObject {
	o := d.decoded[key]
	if o != nil && o.read != nil {
		d.steps = append(d.steps, step{o.place, o.complete})
	}
	return o
}

func (o *decodedObject) complete() {
	if read := o.read; read != nil {
		o.read = nil
		read()
	}
}

func (d *decoder) postpone(key decodedAs, l savedList, read func()) *decodedObject {
	d.decoded[key] = &decodedObject{key, l, d.copy(), read}
	return d.known(key)
}

// object returns the bytes of an object. Reading them counts against the budget, since they may be read many times.
func (d *decoder) object(id uint64) input {
	if id > uint64(len(d.objects)) {
		damaged("it refers to object %d, and has %d", id, len(d.objects))
	}
	d.budget.spend(len(d.objects[id-1])+1, 1)
	return d.objects[id-1]
}

// target returns the address of an object that holds one value.
func (d *decoder) target(id uint64, w *wireType, p *Plan) unsafe.Pointer {
	key := decodedAs{id, p, true}
	o := d.known(key)
	if o == nil {
		in, l := d.object(id), d.budget.list(p, 1)
		o = d.postpone(key, savedList{l, w}, func() { d.values(&in, w, l, false) })
		d.shared = append(d.shared, o)
	}
	return o.Data
}

func (d *decoder) slice(id uint64, w *wireType, p *Plan) header {
	key := decodedAs{id: id, plan: p}
	o := d.known(key)
	if o == nil {
		in := d.object(id)
		n := in.fits(in.uint() / 2)
		l := d.budget.list(p.elem, max(n, 1)) // an empty one too needs an address by which to find its placement
		l.Len = n
		o = d.postpone(key, savedList{l, w.elem}, func() { d.values(&in, w.elem, l, false) })
		d.shared = append(d.shared, o)
	}
	return header{o.Data, o.Len, o.reference().cap}
}

// referent reads a pointer, a map or an interface that is not nil.
func (d *decoder) referent(id uint64, w *wireType, p *Plan, at unsafe.Pointer, owned bool) {
	name, defined := d.definitions[id]
	switch {
	case defined:
		p.value(at).Set(d.definition(name, p))
	case p.kind == reflect.Map:
		*(*unsafe.Pointer)(at) = d.inMap(id, w, p)
	case p.kind == reflect.Interface:
		d.inInterface(id, p, at)
	case p.form != nil:
		*(*unsafe.Pointer)(at) = d.form(id, w, p)
	case p.interned:
		d.unfit(p, w.kind)
	case owned:
		in, l := d.object(id), d.budget.list(p.elem, 1)
		*(*unsafe.Pointer)(at) = l.Data
		d.values(&in, w.elem, l, true)
	default:
		*(*unsafe.Pointer)(at) = d.target(id, w.elem, p.elem)
	}
}

func (d *decoder) definition(name string, p *Plan) reflect.Value {
	v := d.Catalogue.definitions.values[name]
	if !v.IsValid() {
		fail("%v is the definition %.100q, which the world lacks; call ecs.Define with that name before loading", d.place, name)
	}
	if !v.Type().AssignableTo(p.Type) {
		d.unfit(p, "the definition "+name)
	}
	return v
}

func (d *decoder) inMap(id uint64, w *wireType, p *Plan) unsafe.Pointer {
	key := decodedAs{id: id, plan: p.sameMap}
	if o := d.known(key); o != nil {
		return o.Data
	}
	in := d.object(id)
	n := in.count()
	d.budget.spend(n, 8)
	all := entries{d.budget.list(p.key, n), d.budget.list(p.elem, n)}
	m := reflect.MakeMapWithSize(p.Type, n)
	return d.postpone(key, savedList{List: List{Data: m.UnsafePointer()}}, func() {
		d.afterwards(func() {
			all.insert(m)
			if m.Len() < n {
				d.refuse("has keys that are no longer different in its type %v", p.Type)
			}
		})
		for i := range n {
			d.value(&in, w.key, p.key, all.keys.at(i), false)
			d.value(&in, w.elem, p.elem, all.values.at(i), false)
		}
	}).Data
}

// form builds an immutable value. Its form owns all that it holds but other forms, so it is complete as soon as it is read.
func (d *decoder) form(id uint64, w *wireType, p *Plan) unsafe.Pointer {
	key := decodedAs{id: id, plan: p}
	if o := d.known(key); o != nil {
		return o.Data
	}
	in, form := d.object(id), d.budget.list(p.elem, 1)
	d.values(&in, w.elem, form, false)
	built, err := p.form.build(form.Data)
	switch {
	case err != nil && p.form.fallible:
		fail("%v cannot be loaded: %w", d.place, err)
	case err != nil:
		damaged("a shape in %s cannot be built: %w", d.owner, err)
	}
	return d.postpone(key, savedList{List: List{Data: built}}, nil).Data
}

// inInterface reads the value in an interface by recursion, not as a step. A forged value that holds itself then hits the limit on depth.
func (d *decoder) inInterface(id uint64, p *Plan, at unsafe.Pointer) {
	key := decodedAs{id: id, plan: p}
	if o := d.known(key); o != nil {
		*(*box)(at) = *(*box)(o.Data)
		return
	}
	in := d.object(id)
	t, w := d.typeNamed(&in)
	name := d.NameOf(t)
	if w.kind == wirePointer {
		t = reflect.PointerTo(t)
	}
	if !t.Implements(p.Type) {
		d.unfit(p, t)
	}
	held, to := d.Plan(t), (*box)(at)
	value := d.budget.list(held, 1)
	p.value(at).Set(held.value(value.Data))
	if held.direct {
		value.Data = unsafe.Pointer(&to.data)
	} else {
		to.data = value.Data
	}
	outer := d.place
	d.place = place{owner: name}
	d.values(&in, w, value, false)
	d.place = outer
	// Other references reuse this value by copying the interface. That is unsafe if the value
	// is stored in the interface itself and a migration has yet to write it.
	if !held.direct || d.migrations == nil {
		d.postpone(key, savedList{List: List{Data: at}}, nil)
	}
}
