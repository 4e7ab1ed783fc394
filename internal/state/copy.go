package state

import (
	"reflect"
	"unsafe"
)

// deepestCall is how many references are followed by recursion. Those beyond wait in a list, so that no chain overflows the stack.
const deepestCall = 100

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
		case f.scratch || f.journaled:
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

// A Copier makes deep copies of images: call Begin, then List or Value for each list in the image, then Finish.
// Whatever shares memory in the original shares it in the same way in the copy, unless it is owned.
type Copier struct {
	Catalogue *Catalogue

	survey   survey
	to, from header // here so that they stay off the heap
	depth    int    // in owned memory
	deferred []transfer
	unaimed  []unaimed
	pinned   pins
	needs    []int     // by plan: the values of an image, and then the room that is left for them
	editions []*Column // those of an image that have one
}

// A transfer is some owned values that have yet to be copied.
type transfer struct {
	to   unsafe.Pointer
	from List
}

// unaimed is a copied pointer or slice into a column or a resource whose destination is not known yet. Finish sets it.
type unaimed struct {
	at     *unsafe.Pointer
	target *span
}

// Begin starts a copy. It panics, naming the field, if the image holds something that cannot be copied.
func (c *Copier) Begin(im *Image) {
	if err := c.survey.take(c.Catalogue, im); err != nil {
		panic("fulcrum: " + err.Error())
	}
	c.pinned = im.pins
	for i := range c.survey.blocks {
		b := &c.survey.blocks[i]
		b.copy, b.pinned = c.pinned.origins[b.Data]
		if !b.pinned && !b.root {
			b.copy = b.Plan.make(b.Len)
		}
	}
}

// Value copies one value, and leaves its scratch fields as they are.
func (c *Copier) Value(p *Plan, to, from unsafe.Pointer) {
	if to != from {
		c.survey.rootGoes(to, from)
		c.one(p, to, from, false)
	}
}

// List copies values to the array at an address. Scratch fields are left, or copied if that is quicker.
func (c *Copier) List(to unsafe.Pointer, from List) {
	c.survey.rootGoes(to, from.Data)
	c.many(from.Plan, to, from.Data, from.Len, false)
}

// Finish copies all that the lists refer to.
func (c *Copier) Finish() {
	for _, u := range c.unaimed {
		*u.at = c.survey.copyOf(u.target)
	}
	for i := range c.survey.blocks {
		if b := &c.survey.blocks[i]; !b.pinned && !b.root {
			c.fill(b)
		}
	}
	for i := range c.survey.wholes {
		c.fillWhole(&c.survey.wholes[i])
	}
	for len(c.deferred) > 0 {
		t := pop(&c.deferred)
		c.many(t.from.Plan, t.to, t.from.Data, t.from.Len, true)
	}
	// A key has to be complete before a map can place it.
	for i := range c.survey.wholes {
		if w := &c.survey.wholes[i]; w.isMap() && !w.pinned {
			w.copied.insert(w.plan.value(unsafe.Pointer(&w.copy)))
		}
	}
	c.pinned.rewind(c)
}

// Forget ends one copy, and lets go of the originals.
func (c *Copier) Forget() {
	c.survey.reset()
	c.depth, c.deferred = 0, emptied(c.deferred)
	c.unaimed, c.pinned, c.to, c.from = emptied(c.unaimed), pins{}, header{}, header{}
}

// fill copies each part of a block once.
func (c *Copier) fill(b *block) {
	if !b.Plan.pointers && c.survey.placements == nil {
		copyBytes(b.copy, b.Data, uintptr(b.Len)*b.Plan.size)
		return
	}
	done := uintptr(0)
	for _, s := range b.spans {
		start, size := distance(b.Data, s.start), s.Plan.size
		if end := start + uintptr(s.Len)*size; end > done {
			first := int((max(done, start) - start) / size)
			c.many(s.Plan, s.Plan.index(unsafe.Add(b.copy, start), first), s.at(first), s.Len-first, false)
			done = end
		}
	}
}

// copyOfWhole returns the copy of a map or a boxed value, which may still be empty.
func (c *Copier) copyOfWhole(w *whole) unsafe.Pointer {
	switch {
	case w.copy != nil:
	case !w.isMap():
		w.copy = w.plan.make(1)
	default:
		w.copy, w.pinned = c.pinned.origins[w.address]
		if !w.pinned {
			w.copy = reflect.MakeMapWithSize(w.plan.Type, w.keys.Len).UnsafePointer()
		}
	}
	return w.copy
}

func (c *Copier) fillWhole(w *whole) {
	switch to := c.copyOfWhole(w); {
	case !w.isMap():
		c.one(w.plan, to, w.address, false)
	case !w.pinned:
		w.copied = entries{c.clone(w.keys), c.clone(w.values)}
	}
}

// clone deep-copies a map's keys or values. The list is a shallow copy already, so one of plain data is returned as it is.
func (c *Copier) clone(l List) List {
	if l.Plan.bulk {
		return l
	}
	copied := l.Plan.list(l.Len)
	c.many(l.Plan, copied.Data, l.Data, l.Len, false)
	return copied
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
	if p.codec.isUsed() {
		if rebuilt := c.survey.rebuilt[reference{address: from, plan: p}]; rebuilt != nil {
			c.assign(p, to, rebuilt, 1)
			return
		}
	}
	switch {
	case p.scratch:
	case p.kind == reflect.Struct && !p.shared && !p.interned:
		c.structure(p, to, from, owned)
	case p.bulk:
		c.assign(p, to, from, 1)
	case p.kind == reflect.Array:
		c.many(p.elem, to, from, p.count, owned)
	case p.kind == reflect.Slice && owned:
		c.ownedSlice(p.elem, (*header)(to), (*header)(from))
	case *(*unsafe.Pointer)(from) == nil:
		p.value(to).SetZero()
	case p.kind == reflect.Interface:
		c.boxed(p, (*box)(to), (*box)(from))
	case p.kind == reflect.Map:
		*(*unsafe.Pointer)(to) = c.copyOfWhole(c.survey.whole(p.referenceAt(from)))
	case owned:
		c.ownedPointer(p, (*unsafe.Pointer)(to), *(*unsafe.Pointer)(from))
	default:
		c.relocate(p, to, from)
	}
}

func (c *Copier) structure(p *Plan, to, from unsafe.Pointer, owned bool) {
	if p.journaled != nil {
		c.journaled(p, to, from)
	}
	for i := range p.moves {
		m := &p.moves[i]
		switch to, from := unsafe.Add(to, m.offset), unsafe.Add(from, m.offset); {
		case m.plan == nil:
			copyBytes(to, from, m.size)
		case m.shared:
			c.assign(m.plan, to, from, 1)
		default:
			c.one(m.plan, to, from, owned || m.owned)
		}
	}
}

// relocate copies a pointer or a slice. One that has no span is a definition, or leads to no memory at all.
func (c *Copier) relocate(p *Plan, to, from unsafe.Pointer) {
	s := c.survey.span(p.referenceAt(from))
	if s == nil {
		c.assign(p, to, from, 1)
		return
	}
	if p.kind == reflect.Slice {
		(*header)(to).len, (*header)(to).cap = (*header)(from).len, s.room
	}
	if c.survey.blocks[s.block].copy == nil {
		c.unaimed = append(c.unaimed, unaimed{(*unsafe.Pointer)(to), s})
		return
	}
	*(*unsafe.Pointer)(to) = c.survey.copyOf(s)
}

func (c *Copier) boxed(p *Plan, to, from *box) {
	held, value := c.Catalogue.held(p, unsafe.Pointer(from))
	switch {
	case held.bulk:
		*to = *from
	case held.direct:
		*to = box{typ: from.typ}
		c.one(held, unsafe.Pointer(&to.data), value, false)
	default:
		*to = box{from.typ, c.copyOfWhole(c.survey.whole(reference{address: value, len: inBox, plan: held}))}
	}
}

// ownedPointer reuses the value that is there, unless that is a definition.
func (c *Copier) ownedPointer(p *Plan, to *unsafe.Pointer, from unsafe.Pointer) {
	if c.Catalogue.nameOfDefinition(p, from) != "" {
		*to = from
		return
	}
	c.survey.checkOwned(List{p.elem, from, 1})
	if *to == nil || c.Catalogue.nameOfDefinition(p, *to) != "" {
		*to = p.elem.make(1)
	}
	if c.depth == deepestCall {
		c.deferred = append(c.deferred, transfer{*to, List{p.elem, from, 1}})
		return
	}
	c.depth++
	c.one(p.elem, *to, from, true)
	c.depth--
}

// ownedSlice reuses the array that is there, and what its elements own, those beyond its length included.
func (c *Copier) ownedSlice(elem *Plan, to, from *header) {
	c.survey.checkOwned(List{elem, from.data, from.len})
	if from.len > to.cap {
		capacity := roomFor(from.len, to.cap)
		larger := elem.make(capacity)
		if !elem.bulk {
			c.assign(elem, larger, to.data, to.cap)
		}
		to.data, to.cap = larger, capacity
	}
	to.len = from.len
	switch {
	case to.len == 0:
	case c.depth == deepestCall:
		c.deferred = append(c.deferred, transfer{to.data, List{elem, from.data, from.len}})
	default:
		c.depth++
		c.many(elem, to.data, from.data, from.len, true)
		c.depth--
	}
}

// roomFor returns a capacity for n values. An array that is being enlarged gets a quarter to spare, as it may grow again.
func roomFor(n, had int) int {
	if had == 0 {
		return n
	}
	return n + n/4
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
