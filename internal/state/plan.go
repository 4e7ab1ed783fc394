package state

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"
)

// A Plan is what a catalogue has worked out about one type. It never changes.
type Plan struct {
	Type reflect.Type
	id   int
	kind reflect.Kind
	size uintptr
	tags // of the whole type

	pointers  bool // the garbage collector has to see its values
	bulk      bool // assignment copies it correctly
	immutable bool // what it refers to never changes
	form      *form
	digest    func(*Hasher, unsafe.Pointer)

	elem, key *Plan
	count     int // of an array; a complex number is an array of two
	fields    []field
	moves     []move // of a struct
	runs      []run
	sliceType reflect.Type
}

type field struct {
	name   string
	offset uintptr
	plan   *Plan
	tags
}

type tags struct {
	scratch, shared, unhashed, owned, inner bool
	savedAs                                 string
}

func (t tags) saved() bool  { return !t.scratch && !t.shared }
func (t tags) hashed() bool { return t.saved() && !t.unhashed }

// IsScratch reports whether the whole type is no part of the state.
func (p *Plan) IsScratch() bool { return p.scratch }

// value returns the value at an address. It can be read and set even if it is an unexported field.
func (p *Plan) value(at unsafe.Pointer) reflect.Value { return reflect.NewAt(p.Type, at).Elem() }

func (p *Plan) index(first unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(first, uintptr(i)*p.size)
}

// make returns the first of n zero values.
func (p *Plan) make(n int) unsafe.Pointer {
	return reflect.MakeSlice(p.sliceType, n, n).UnsafePointer()
}

// boxed returns the address of a copy of v.
func boxed(v reflect.Value) unsafe.Pointer {
	box := reflect.New(v.Type())
	box.Elem().Set(v)
	return box.UnsafePointer()
}

// header is the layout of a slice.
type header struct {
	data     unsafe.Pointer
	len, cap int
}

// reference tells apart what pointers, slices and maps refer to.
type reference struct {
	address unsafe.Pointer
	len     int
	plan    *Plan // of the pointer's target, or of the slice or map
}

// referenceAt returns what the pointer, slice or map at an address refers to.
func (p *Plan) referenceAt(at unsafe.Pointer) reference {
	r := reference{address: *(*unsafe.Pointer)(at), plan: p}
	switch {
	case p.kind == reflect.Slice:
		r.len = (*header)(at).len
	case p.kind == reflect.Pointer && p.form == nil:
		r.plan = p.elem
	}
	return r
}

// compile returns the plan of t. What t refers to is left in c.unlinked, since it may contain t.
func (c *Catalogue) compile(t reflect.Type) *Plan {
	if p := c.plans[t]; p != nil {
		return p
	}
	rule := c.rules[t]
	p := &Plan{
		Type: t, kind: t.Kind(), size: t.Size(), sliceType: reflect.SliceOf(t),
		immutable: rule.immutable, form: rule.form, digest: rule.digest, tags: typeTags(t),
	}
	switch p.kind {
	case reflect.Struct:
		c.compileStruct(p)
	case reflect.Array:
		p.elem, p.count = c.compile(t.Elem()), t.Len()
		p.pointers, p.bulk = p.elem.pointers, p.elem.bulk
	case reflect.Complex64:
		p.kind, p.elem, p.count, p.bulk = reflect.Array, c.compile(reflect.TypeFor[float32]()), 2, true
	case reflect.Complex128:
		p.kind, p.elem, p.count, p.bulk = reflect.Array, c.compile(reflect.TypeFor[float64]()), 2, true
	case reflect.Pointer, reflect.Slice, reflect.Map:
		p.pointers, p.bulk, c.unlinked = true, p.immutable, append(c.unlinked, p)
	case reflect.String:
		p.pointers, p.bulk = true, true
	case reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		p.pointers, p.bulk = true, p.immutable
	default:
		p.bulk = true
	}
	if p.shared = p.shared || rule.handle || p.pointers && c.isHandle(t); p.shared {
		p.bulk = true
	} else if p.scratch {
		p.bulk = !p.pointers
	}
	p.runs = runsOf(p)
	p.id, c.plans[t] = len(c.plans), p
	return p
}

func (c *Catalogue) compileStruct(p *Plan) {
	p.bulk = true
	for i := range p.Type.NumField() {
		declared := p.Type.Field(i)
		f := field{name: declared.Name, offset: declared.Offset, tags: parseTags(p.Type, declared)}
		if f.name == "_" || p.scratch {
			p.pointers = p.pointers || holdsPointers(declared.Type)
			continue
		}
		f.plan = c.compile(declared.Type)
		f.scratch, f.shared = f.scratch || f.plan.scratch, f.shared || f.plan.shared
		p.fields, p.pointers = append(p.fields, f), p.pointers || f.plan.pointers
		p.bulk = p.bulk && (f.shared || !f.plan.pointers || f.plan.bulk && !f.scratch)
	}
	p.moves = movesOf(p.fields)
}

// link finds the plans of what a pointer, slice or map refers to.
func (c *Catalogue) link(p *Plan) {
	switch {
	case p.shared:
	case p.form != nil:
		p.elem = c.compile(p.form.typ)
	case p.kind == reflect.Map:
		p.key, p.elem = c.compile(p.Type.Key()), c.compile(p.Type.Elem())
	default:
		p.elem = c.compile(p.Type.Elem())
	}
}

func holdsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return holdsPointers(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if holdsPointers(t.Field(i).Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128
}

// typeTags returns the tags of a struct's field named _.
func typeTags(t reflect.Type) tags {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if f := t.Field(i); f.Name == "_" && f.Tag.Get("state") != "" {
			return parseTags(t, f)
		}
	}
	return tags{}
}

func parseTags(owner reflect.Type, f reflect.StructField) tags {
	t := tags{savedAs: f.Name}
	for word := range strings.SplitSeq(f.Tag.Get("state"), ",") {
		switch name, renamed := strings.CutPrefix(word, "name="); {
		case word == "":
		case word == "scratch":
			t.scratch = true
		case word == "shared":
			t.shared = true
		case word == "unhashed":
			t.unhashed = true
		case word == "owned":
			t.owned = true
		case word == "inner" && f.Type.Kind() == reflect.Pointer:
			t.inner = true
		case renamed && name != "":
			t.savedAs = name
		default:
			panic(fmt.Sprintf("fulcrum: %v.%s has the tag state:%q; use scratch, shared, unhashed, owned or name=Old", owner, f.Name, word))
		}
	}
	return t
}
