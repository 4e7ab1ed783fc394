package state

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"unsafe"
)

// run is a step in hashing a value: some neighbouring values of one type, at any depth of structs and arrays.
type run struct {
	offset uintptr
	plan   *Plan
	count  int
}

func runsOf(p *Plan) (runs []run) {
	add := func(r run) {
		if n := len(runs) - 1; n >= 0 && runs[n].plan == r.plan && runs[n].offset+uintptr(runs[n].count)*r.plan.size == r.offset {
			runs[n].count += r.count
		} else if r.count > 0 {
			runs = append(runs, r)
		}
	}
	switch {
	case !p.hashed():
	case p.digest == nil && p.kind == reflect.Struct:
		for _, f := range p.fields {
			for i := 0; i < len(f.plan.runs) && f.hashed(); i++ {
				r := f.plan.runs[i]
				add(run{f.offset + r.offset, r.plan, r.count})
			}
		}
	case p.digest == nil && p.kind == reflect.Array && p.elem.isOneRun():
		add(run{0, p.elem.runs[0].plan, p.count * p.elem.runs[0].count})
	default:
		add(run{0, p, 1})
	}
	return runs
}

// isOneRun reports whether an array of the type is one run too.
func (p *Plan) isOneRun() bool {
	return len(p.runs) == 1 && uintptr(p.runs[0].count)*p.runs[0].plan.size == p.size
}

// A Hasher digests values. The result depends only on what they mean: not on padding, addresses,
// the order of a map, the sign of a zero or the payload of a NaN. It is not proof against an adversary.
type Hasher struct {
	Catalogue *Catalogue

	sum  uint64
	seen map[reference]uint64
	// The digests of the forms met in this image and in the last. A level is thus read only once.
	forms, lastForms map[reference]uint64
}

// stir is a bijection of either argument, so changing any one word of the input changes the result.
func stir(sum, word uint64) uint64 {
	sum = (sum ^ word) * 0x9e3779b97f4a7c15
	return (sum ^ sum>>29) + 0x2545f4914f6cdd1d
}

// Word adds a whole number.
func (h *Hasher) Word(word uint64) { h.sum = stir(h.sum, word) }

// Float32s adds some numbers.
func (h *Hasher) Float32s(values []float32) {
	sum := h.sum
	for _, v := range values {
		sum = stir(sum, floatWord(float64(v)))
	}
	h.sum = sum
}

func floatWord(v float64) uint64 {
	switch {
	case v == 0:
		return 0
	case v != v:
		return math.MaxUint64
	}
	return math.Float64bits(v)
}

func (h *Hasher) text(s string) {
	h.Word(uint64(len(s)))
	for i := range len(s) {
		h.Word(uint64(s[i]))
	}
}

func words[T uint32 | uint64](h *Hasher, all []T) {
	h.Word(uint64(len(all)))
	for _, word := range all {
		h.Word(uint64(word))
	}
}

// Image returns the digest of an image.
func (h *Hasher) Image(im *Image) uint64 {
	h.sum, h.forms, h.lastForms = 0, h.lastForms, h.forms
	clear(h.forms)
	defer func() { clear(h.seen) }()

	words(h, im.Generations)
	words(h, im.Births)
	words(h, im.Free)
	h.Word(im.Spawned)
	h.Word(im.Begun)
	for _, t := range im.Tables {
		h.Word(uint64(t.Entities.Hi))
		for _, e := range Of(im.Entities, t.Entities) {
			h.Word(uint64(e.Index))
		}
		for _, c := range Of(im.Columns, t.Columns) {
			h.list(c.List)
		}
	}
	for _, l := range im.Resources {
		if l.Plan.hashed() {
			h.list(l)
		}
	}
	for _, c := range im.Channels {
		if !c.Unread.Plan.hashed() {
			continue
		}
		h.list(c.Unread)
		h.list(c.Held)
		words(h, Of(im.Steps, c.Steps))
		for _, r := range Of(im.Readers, c.Readers) {
			h.text(r.Name)
			h.Word(uint64(r.Behind))
		}
	}
	return stir(h.sum, 0)
}

func (h *Hasher) list(l List) {
	h.text(l.Plan.Type.String())
	h.Word(uint64(l.Len))
	h.many(l.Plan, l.Data, l.Len)
}

// of returns the digest of one value on its own.
func (h *Hasher) of(p *Plan, at unsafe.Pointer) uint64 {
	outer := h.sum
	h.sum = 0
	h.many(p, at, 1)
	sum := h.sum
	h.sum = outer
	return sum
}

func (h *Hasher) many(p *Plan, first unsafe.Pointer, n int) {
	if p.isOneRun() {
		h.run(p.runs[0].plan, first, n*p.runs[0].count)
		return
	}
	for i := range n {
		for _, r := range p.runs {
			h.run(r.plan, unsafe.Add(p.index(first, i), r.offset), r.count)
		}
	}
}

func (h *Hasher) run(p *Plan, first unsafe.Pointer, n int) {
	switch {
	case p.kind == reflect.Float64 && p.digest == nil:
		sum := h.sum
		for _, v := range unsafe.Slice((*float64)(first), n) {
			sum = stir(sum, floatWord(v))
		}
		h.sum = sum
	case p.kind == reflect.Float32 && p.digest == nil:
		h.Float32s(unsafe.Slice((*float32)(first), n))
	default:
		for i := range n {
			h.one(p, p.index(first, i))
		}
	}
}

func (h *Hasher) one(p *Plan, at unsafe.Pointer) {
	switch {
	case p.digest != nil:
		p.digest(h, at)
	case p.kind <= reflect.Uintptr:
		h.Word(p.integer(at))
	case p.kind == reflect.String:
		h.text(*(*string)(at))
	case p.kind == reflect.Array:
		h.many(p.elem, at, p.count)
	case p.kind == reflect.Slice && (!p.elem.pointers || (*header)(at).len == 0):
		s := (*header)(at)
		h.Word(uint64(s.len))
		h.many(p.elem, s.data, s.len)
	case *(*unsafe.Pointer)(at) == nil:
		h.Word(0)
	case p.kind == reflect.Interface:
		held, value := h.Catalogue.held(p, at)
		h.text(held.Type.String())
		h.many(held, value, 1)
	case p.kind == reflect.Pointer || p.kind == reflect.Slice || p.kind == reflect.Map:
		h.Word(h.referent(p, at))
	}
}

// integer returns the bool or whole number at an address, with its sign extended.
func (p *Plan) integer(at unsafe.Pointer) uint64 {
	var v uint64
	switch p.size {
	case 1:
		v = uint64(*(*uint8)(at))
	case 2:
		v = uint64(*(*uint16)(at))
	case 4:
		v = uint64(*(*uint32)(at))
	default:
		return *(*uint64)(at)
	}
	if spare := 64 - 8*p.size; p.isSigned() {
		return uint64(int64(v<<spare) >> spare)
	}
	return v
}

func (p *Plan) isSigned() bool { return p.kind >= reflect.Int && p.kind <= reflect.Int64 }

// held returns the plan and the address of what is in an interface that is not nil. That must not be written to.
func (c *Catalogue) held(p *Plan, at unsafe.Pointer) (*Plan, unsafe.Pointer) {
	v := p.value(at).Elem()
	held, data := c.Plan(v.Type()), &(*[2]unsafe.Pointer)(at)[1]
	// The second word is the value's address, unless the value is one pointer, when it may be the value.
	switch {
	case held.kind == reflect.Pointer:
		return held, unsafe.Pointer(data)
	case held.pointers && held.size == unsafe.Sizeof(at):
		return held, boxed(v)
	}
	return held, *data
}

// referent returns the digest of what a pointer, slice or map refers to. One that is met inside itself gives 1.
func (h *Hasher) referent(p *Plan, at unsafe.Pointer) uint64 {
	r := p.referenceAt(at)
	if h.seen == nil {
		h.seen, h.forms, h.lastForms = map[reference]uint64{}, map[reference]uint64{}, map[reference]uint64{}
	}
	if sum, ok := h.seen[r]; ok {
		return sum
	}
	outer := h.sum
	h.sum, h.seen[r] = 1, 1
	switch p.kind {
	case reflect.Slice:
		h.Word(uint64(r.len))
		h.many(p.elem, r.address, r.len)
	case reflect.Map:
		entries := h.Catalogue.entries(p, at)
		if len(entries) == 0 {
			h.sum = 0 // as a nil one
		}
		for _, e := range entries {
			h.Word(e.order)
			h.many(p.elem, e.value, 1)
		}
	default:
		h.target(p, r)
	}
	sum := h.sum
	h.sum, h.seen[r] = outer, sum
	return sum
}

func (h *Hasher) target(p *Plan, r reference) {
	if p.form == nil {
		h.many(p.elem, r.address, 1)
		return
	}
	if sum, ok := h.lastForms[r]; ok {
		h.sum = sum
	} else {
		h.many(p.elem, p.form.of(r.address), 1)
	}
	h.forms[r] = h.sum
}

// entry is a copy of an element of a map.
type entry struct {
	key, value unsafe.Pointer
	order      uint64
}

// entries returns the elements of a map in the order of their keys' digests.
func (c *Catalogue) entries(p *Plan, at unsafe.Pointer) (all []entry) {
	for key, value := range p.value(at).Seq2() {
		e := entry{key: boxed(key), value: boxed(value)}
		h := Hasher{Catalogue: c}
		if p.key.pointers { // which may lead back to the map
			h.seen, h.forms = map[reference]uint64{p.referenceAt(at): 1}, map[reference]uint64{}
		}
		e.order = h.of(p.key, e.key)
		all = append(all, e)
	}
	slices.SortFunc(all, func(a, b entry) int { return cmp.Compare(a.order, b.order) })
	return all
}
