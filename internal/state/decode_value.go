package state

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"unsafe"
)

// decodedAs is an object, and the type that it has been read as.
type decodedAs struct {
	id     uint64
	plan   *Plan
	target bool // it holds a value of that type, rather than what such a value refers to
}

// binding is a struct of the file, and the struct that it is read into.
type binding struct {
	wire *wireType
	plan *Plan
}

func (d *decoder) descend() {
	if d.depth++; d.depth > deepest {
		damaged("%s is nested more than %d deep", d.root, deepest)
	}
}

func (d *decoder) values(in *input, w *wireType, p *Plan, n int) List {
	l := List{p, d.make(p, in.fits(uint64(n))), n}
	for i := range n {
		d.value(in, w, p, l.at(i), false)
	}
	return l
}

// value reads into a zero value.
func (d *decoder) value(in *input, w *wireType, p *Plan, at unsafe.Pointer, owned bool) {
	want := wireKindOf(p)
	if want == wireNothing || w.kind == wireNothing {
		d.skip(in, w)
		return
	}
	d.descend()
	switch {
	case w.kind >= wireInt && w.kind <= wireFloat64 && want >= wireInt && want <= wireFloat64:
		d.number(in, w.kind, p, at)
	case w.kind != want:
		d.unfit(p, w.kind)
	case want == wireBool:
		*(*bool)(at) = in.uint() != 0
	case want == wireString:
		*(*string)(at) = in.text()
	case want == wireStruct:
		d.structure(in, w, p, at, owned)
	case want == wireList:
		d.list(in, w, p, at, owned)
	default:
		if id := in.uint(); id != 0 {
			d.referent(id, w, p, at, owned)
		}
	}
	d.depth--
}

func (d *decoder) unfit(p *Plan, saved any) {
	place := d.root
	if d.field != "" {
		place = "the field " + d.field + " of " + place
	}
	fail("%s is saved as %v, which does not fit its type %v; give the field a new name", place, saved, p.Type)
}

// number converts between sizes, and from integers to floats. An integer must arrive unchanged.
func (d *decoder) number(in *input, saved wireKind, p *Plan, at unsafe.Pointer) {
	var value float64
	switch {
	case saved == wireFloat32 && p.kind == reflect.Float32:
		*(*uint32)(at) = binary.LittleEndian.Uint32(in.take(4)) // as bits, which a NaN's might not survive otherwise
		return
	case saved == wireFloat64:
		value = math.Float64frombits(binary.LittleEndian.Uint64(in.take(8)))
	case saved == wireFloat32:
		value = float64(math.Float32frombits(binary.LittleEndian.Uint32(in.take(4))))
	default:
		word, negative := in.uint(), false
		if saved == wireInt {
			word, negative = word>>1^-(word&1), word&1 != 0
		}
		if value = float64(word); negative {
			value = float64(int64(word))
		}
		if p.kind <= reflect.Uintptr {
			if p.setInteger(at, word); p.integer(at) != word || negative != (p.isSigned() && int64(word) < 0) {
				d.unfit(p, value)
			}
			return
		}
	}
	switch p.kind {
	case reflect.Float64:
		*(*float64)(at) = value
	case reflect.Float32:
		*(*float32)(at) = float32(value)
	default:
		d.unfit(p, saved)
	}
}

func (p *Plan) setInteger(at unsafe.Pointer, v uint64) {
	switch p.size {
	case 1:
		*(*uint8)(at) = uint8(v)
	case 2:
		*(*uint16)(at) = uint16(v)
	case 4:
		*(*uint32)(at) = uint32(v)
	default:
		*(*uint64)(at) = v
	}
}

// bind returns where each of a saved struct's fields goes: nil if nowhere.
func (d *decoder) bind(w *wireType, p *Plan) []*field {
	fields, ok := d.bindings[binding{w, p}]
	if !ok {
		fields = allocate[*field](d, len(w.fields))
		for j := range p.fields {
			f := &p.fields[j]
			if i := slices.IndexFunc(w.fields, func(w wireField) bool { return w.name == f.savedAs }); i >= 0 && f.saved() {
				fields[i] = f
			}
		}
		d.bindings[binding{w, p}] = fields
	}
	return fields
}

func (d *decoder) structure(in *input, w *wireType, p *Plan, at unsafe.Pointer, owned bool) {
	if len(w.fields) == 0 {
		in.take(1)
	}
	outer := d.field
	for i, f := range d.bind(w, p) {
		saved := w.fields[i].typ
		if f != nil && f.inner {
			if saved.kind != wireInner {
				f = nil
			} else if saved = saved.elem; binary.LittleEndian.Uint64(in.take(8)) != d.prints.of(d.Catalogue, f.plan) {
				f = nil
			}
		}
		if f == nil {
			d.skip(in, saved)
			continue
		}
		d.field = f.name
		d.value(in, saved, f.plan, unsafe.Add(at, f.offset), owned || f.owned)
	}
	d.field = outer
}

// object returns the bytes of an object. Reading them counts against the budget, since they may be read many times.
func (d *decoder) object(id uint64) input {
	if id > uint64(len(d.objects)) {
		damaged("it refers to object %d, and has %d", id, len(d.objects))
	}
	d.spend(len(d.objects[id-1])+1, 1)
	return d.objects[id-1]
}

func (d *decoder) list(in *input, w *wireType, p *Plan, at unsafe.Pointer, owned bool) {
	tag := in.uint()
	if tag == 0 {
		return
	}
	key := decodedAs{id: tag / 2, plan: p}
	shared := tag%2 == 0 && p.kind == reflect.Slice && !owned
	if s, ok := d.decoded[key]; ok && shared {
		*(*header)(at) = s
		return
	}
	if tag%2 == 0 {
		object := d.object(tag / 2)
		in = &object
		tag = in.uint()
	}
	n := in.fits(tag / 2)
	l := List{p.elem, at, p.count}
	if p.kind == reflect.Slice {
		l.Data, l.Len = d.make(p.elem, n), n
		if *(*header)(at) = (header{l.Data, n, n}); shared {
			d.decoded[key] = *(*header)(at)
		}
	}
	for i := range n {
		if i < l.Len {
			d.value(in, w.elem, p.elem, l.at(i), owned)
		} else {
			d.skip(in, w.elem)
		}
	}
}

// target returns the address of an object that holds one value.
func (d *decoder) target(id uint64, w *wireType, p *Plan, owned bool) unsafe.Pointer {
	if known, ok := d.decoded[decodedAs{id, p, true}]; ok && !owned {
		return known.data
	}
	in, at := d.object(id), d.make(p, 1)
	if !owned {
		d.decoded[decodedAs{id, p, true}] = header{data: at}
	}
	d.value(&in, w, p, at, owned)
	return at
}

// referent reads a pointer, a map or an interface that is not nil.
func (d *decoder) referent(id uint64, w *wireType, p *Plan, at unsafe.Pointer, owned bool) {
	if p.kind == reflect.Pointer && p.form == nil {
		*(*unsafe.Pointer)(at) = d.target(id, w.elem, p.elem, owned)
		return
	}
	key := decodedAs{id: id, plan: p}
	if known, ok := d.decoded[key]; ok {
		p.value(at).Set(p.value(known.data))
		return
	}
	switch in := d.object(id); p.kind {
	case reflect.Map:
		n := in.count()
		d.spend(n, p.key.size+p.elem.size+8)
		m := reflect.MakeMapWithSize(p.Type, n)
		p.value(at).Set(m)
		d.decoded[key] = header{data: at}
		for range n {
			k := d.values(&in, w.key, p.key, 1)
			m.SetMapIndex(p.key.value(k.Data), p.elem.value(d.values(&in, w.elem, p.elem, 1).Data))
		}
	case reflect.Interface:
		p.value(at).Set(d.inInterface(&in, p))
	default:
		built, err := p.form.build(d.values(&in, w.elem, p.elem, 1).Data)
		if err != nil {
			damaged("a shape in %s cannot be built: %w", d.root, err)
		}
		*(*unsafe.Pointer)(at) = built
	}
	d.decoded[key] = header{data: at}
}

func (d *decoder) inInterface(in *input, of *Plan) reflect.Value {
	t, w := d.typeNamed(in)
	if w.kind == wirePointer {
		t = reflect.PointerTo(t)
	}
	if !t.Implements(of.Type) {
		d.unfit(of, t)
	}
	p := d.Plan(t)
	return p.value(d.values(in, w, p, 1).Data)
}

// skip passes over a value that has nowhere to go. The objects that it refers to are never looked at.
func (d *decoder) skip(in *input, w *wireType) {
	d.descend()
	d.spend(1, 1)
	switch w.kind {
	case wireFloat32:
		in.take(4)
	case wireFloat64:
		in.take(8)
	case wireString:
		in.take(in.count())
	case wireInner:
		in.take(8)
		d.skip(in, w.elem)
	case wireStruct:
		if len(w.fields) == 0 {
			in.take(1)
		}
		for _, f := range w.fields {
			d.skip(in, f.typ)
		}
	case wireList:
		if tag := in.uint(); tag%2 == 1 {
			for range in.fits(tag / 2) {
				d.skip(in, w.elem)
			}
		}
	default:
		in.uint()
	}
	d.depth--
}
