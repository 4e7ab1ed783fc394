package state

import (
	"fmt"
	"reflect"
	"unsafe"
)

// move is a step in copying a struct: a field or, if it has no plan, a stretch of pointer-free ones.
type move struct {
	field
	size uintptr
}

func movesOf(fields []field) (moves []move) {
	adjacent := false // the last move is a stretch that ends with the field before
	for _, f := range fields {
		plain := !f.plan.pointers && (f.shared || !hasScratch(f.plan))
		switch {
		case f.scratch:
		case !plain:
			moves = append(moves, move{field: f})
		case adjacent:
			last := &moves[len(moves)-1]
			last.size = f.offset + f.plan.size - last.offset
		default:
			moves = append(moves, move{field{offset: f.offset}, f.plan.size})
		}
		adjacent = plain && !f.scratch
	}
	return moves
}

func hasScratch(p *Plan) bool {
	for _, f := range p.fields {
		if f.scratch || hasScratch(f.plan) {
			return true
		}
	}
	return false
}

// A Copier makes deep copies. Pointers, maps and whole slices that are the same in the original are
// the same in the copy, unless they are owned. It panics, naming the field, on a function or a channel.
type Copier struct {
	Catalogue *Catalogue

	copies   map[reference]unsafe.Pointer
	to, from header // here so that they stay off the heap
	root     *Plan
	field    string
	needs    []int // by plan: the values of an image
}

// Forget ends one copy, and lets go of the originals.
func (c *Copier) Forget() {
	clear(c.copies)
	c.to, c.from = header{}, header{}
}

// Pair says that pointers to one value are to become pointers to another.
func (c *Copier) Pair(p *Plan, to, from unsafe.Pointer) {
	c.note(reference{address: from, plan: p}, to)
}

func (c *Copier) note(original reference, copied unsafe.Pointer) {
	if c.copies == nil {
		c.copies = map[reference]unsafe.Pointer{}
	}
	c.copies[original] = copied
}

// Value copies one value, and leaves its scratch fields as they are.
func (c *Copier) Value(p *Plan, to, from unsafe.Pointer) {
	c.root, c.field = p, ""
	c.one(p, to, from, false)
}

// List copies values to the array at an address. Scratch fields are left, or copied if that is quicker.
func (c *Copier) List(to unsafe.Pointer, from List) {
	c.root, c.field = from.Plan, ""
	c.many(from.Plan, to, from.Data, from.Len, false)
}

func copyBytes(to, from unsafe.Pointer, size uintptr) {
	copy(unsafe.Slice((*byte)(to), size), unsafe.Slice((*byte)(from), size))
}

func (c *Copier) many(p *Plan, to, from unsafe.Pointer, n int, owned bool) {
	if p.bulk {
		c.assign(p, to, from, n)
		return
	}
	for i := range n {
		c.one(p, p.index(to, i), p.index(from, i), owned)
	}
}

// assign is the built-in copy. Values that hold pointers go through package reflect, for the garbage collector's sake.
func (c *Copier) assign(p *Plan, to, from unsafe.Pointer, n int) {
	if !p.pointers {
		copyBytes(to, from, uintptr(n)*p.size)
		return
	}
	c.to, c.from = header{to, n, n}, header{from, n, n}
	reflect.Copy(reflect.NewAt(p.sliceType, unsafe.Pointer(&c.to)).Elem(), reflect.NewAt(p.sliceType, unsafe.Pointer(&c.from)).Elem())
}

func (c *Copier) one(p *Plan, to, from unsafe.Pointer, owned bool) {
	switch {
	case p.scratch:
	case p.kind == reflect.Struct && !p.shared:
		c.structure(p, to, from, owned)
	case p.bulk:
		c.assign(p, to, from, 1)
	case p.kind == reflect.Array:
		c.many(p.elem, to, from, p.count, owned)
	case p.kind == reflect.Slice && owned:
		c.ownedSlice(p.elem, (*header)(to), (*header)(from))
	case *(*unsafe.Pointer)(from) == nil:
		p.value(to).SetZero()
	case p.kind == reflect.Pointer && owned:
		if *(*unsafe.Pointer)(to) == nil {
			*(*unsafe.Pointer)(to) = p.elem.make(1)
		}
		c.one(p.elem, *(*unsafe.Pointer)(to), *(*unsafe.Pointer)(from), true)
	case p.kind == reflect.Pointer || p.kind == reflect.Map:
		*(*unsafe.Pointer)(to) = c.referent(p, from)
	case p.kind == reflect.Slice:
		n := (*header)(from).len
		*(*header)(to) = header{c.referent(p, from), n, n}
	case p.kind == reflect.Interface:
		p.value(to).Set(c.clone(p.value(from).Elem()))
	default:
		panic("fulcrum: " + refusal(c.root, c.field, p, "copied"))
	}
}

// refusal explains that a value cannot be part of the state.
func refusal(root *Plan, field string, p *Plan, verb string) string {
	if field != "" {
		field = " in the field " + field
	}
	return fmt.Sprintf("%v holds a %v%s, which cannot be %s; keep it in a system's closure, or tag its field `state:\"shared\"`",
		root.Type, p.Type, field, verb)
}

func (c *Copier) structure(p *Plan, to, from unsafe.Pointer, owned bool) {
	outer := c.field
	for i := range p.moves {
		m := &p.moves[i]
		switch to, from := unsafe.Add(to, m.offset), unsafe.Add(from, m.offset); {
		case m.plan == nil:
			copyBytes(to, from, m.size)
		case m.shared:
			c.assign(m.plan, to, from, 1)
		default:
			c.field = m.name
			c.one(m.plan, to, from, owned || m.owned)
		}
	}
	c.field = outer
}

// ownedSlice reuses the array that is there, and what its elements own, those beyond its length included.
func (c *Copier) ownedSlice(elem *Plan, to, from *header) {
	if from.len > to.cap {
		capacity := roomFor(from.len, to.cap)
		larger := elem.make(capacity)
		if !elem.bulk {
			c.assign(elem, larger, to.data, to.cap)
		}
		to.data, to.cap = larger, capacity
	}
	if to.len = from.len; to.len > 0 {
		c.many(elem, to.data, from.data, from.len, true)
	}
}

// roomFor returns a capacity for n values. Something that has grown once will grow again.
func roomFor(n, had int) int {
	if had == 0 {
		return n
	}
	return n + n/4
}

// referent returns the copy of what a pointer, slice or map refers to, which is not nil.
func (c *Copier) referent(p *Plan, from unsafe.Pointer) unsafe.Pointer {
	r := p.referenceAt(from)
	if copied, ok := c.copies[r]; ok {
		return copied
	}
	if p.kind == reflect.Map {
		m := reflect.MakeMapWithSize(p.Type, p.value(from).Len())
		c.note(r, m.UnsafePointer())
		for key, value := range p.value(from).Seq2() {
			m.SetMapIndex(c.clone(key), c.clone(value))
		}
		return m.UnsafePointer()
	}
	n := r.len
	if p.kind == reflect.Pointer {
		n = 1
	}
	copied := p.elem.make(n)
	c.note(r, copied)
	c.many(p.elem, copied, r.address, n, false)
	return copied
}

func (c *Copier) clone(v reflect.Value) reflect.Value {
	p := c.Catalogue.Plan(v.Type())
	if p.bulk {
		return v
	}
	copied := p.make(1)
	c.one(p, copied, boxed(v), false)
	return p.value(copied)
}

// KeepShared gives a value that has been loaded the shared fields of the one that it is to replace.
func (c *Copier) KeepShared(p *Plan, to, from unsafe.Pointer) {
	for _, f := range p.fields {
		if to, from := unsafe.Add(to, f.offset), unsafe.Add(from, f.offset); f.shared {
			c.assign(f.plan, to, from, 1)
		} else {
			c.KeepShared(f.plan, to, from)
		}
	}
}
