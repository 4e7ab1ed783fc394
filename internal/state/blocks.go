package state

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"
)

// A block is an array that covers some overlapping spans. It is copied as a unit, so their copies overlap in the same way.
type block struct {
	List
	spans []*span // by address, the longest first
	root  bool    // it is a column or a resource, and that is its first span

	copy   unsafe.Pointer
	pinned bool // it is restored in place: copy is the address that it had when the snapshot was taken
}

func distance(from, to unsafe.Pointer) uintptr { return uintptr(to) - uintptr(from) }

func (s *span) extent() uintptr { return uintptr(s.room) * s.Plan.size }

// merge sorts the spans into blocks.
func (s *survey) merge() {
	for i := range s.spans {
		s.sorted = append(s.sorted, &s.spans[i])
	}
	slices.SortFunc(s.sorted, func(a, b *span) int {
		if a.start != b.start {
			return cmp.Compare(uintptr(a.start), uintptr(b.start))
		}
		return cmp.Or(cmp.Compare(b.origin, a.origin), cmp.Compare(uintptr(b.Len)*b.Plan.size, uintptr(a.Len)*a.Plan.size))
	})
	for rest := s.sorted; len(rest) > 0; {
		first, n, size := rest[0], 1, rest[0].extent()
		for ; n < len(rest) && distance(first.start, rest[n].start) < size; n++ {
			size = max(size, distance(first.start, rest[n].start)+rest[n].extent())
		}
		if n > 1 || first.origin == fromHeap {
			s.addBlock(rest[:n], size)
		}
		rest = rest[n:]
	}
}

func (s *survey) addBlock(spans []*span, size uintptr) {
	first := spans[0]
	b := block{List: List{first.Plan, first.start, first.room}, spans: spans, root: first.origin != fromHeap}
	if stray := b.stray(); stray != nil && (b.root || !b.findElement(size)) {
		stray.refuse("a reference to a "+stray.Plan.Type.String(),
			"which leads into a field that is tagged, a value that marshals itself, or memory of another type; keep an index or an entity in its place")
	}
	if b.root {
		s.roots[b.Data] = len(s.blocks)
	}
	for _, member := range spans {
		member.block = len(s.blocks)
	}
	s.blocks = append(s.blocks, b)
}

// findElement gives the block an element type in which every span fits. It tries the spans' own types, and reports success.
func (b *block) findElement(size uintptr) bool {
	var tried []*Plan
	for _, s := range b.spans {
		for p := s.Plan; !slices.Contains(tried, p); p = p.elem {
			tried = append(tried, p)
			b.Plan, b.Len = p, int(size/p.size)
			if b.stray() == nil {
				return true
			}
			if p.kind != reflect.Array {
				break
			}
		}
	}
	return false
}

// stray returns a span that has no place in the block, if there is one.
func (b *block) stray() *span {
	var buffer [16]int
	for i, s := range b.spans {
		if _, ok := b.locate(s.start, s.Plan, s.room, buffer[:0]); !ok || i > 0 && s.origin != fromHeap {
			return s
		}
	}
	return nil
}

// locate appends the path to n values of a type that lie within l: the index in l, and then an index
// for each array on the way and, for each struct, a field's place among those that are saved.
func (l List) locate(at unsafe.Pointer, want *Plan, n int, path []int) ([]int, bool) {
	offset := distance(l.Data, at)
	for p, count := l.Plan, l.Len; ; {
		if offset >= uintptr(count)*p.size {
			return path, false
		}
		i := int(offset / p.size)
		offset -= uintptr(i) * p.size
		path = append(path, i)
		if offset == 0 && p.holds(count-i, want, n) {
			return path, true
		}
		for p.kind == reflect.Struct && !p.codec.isUsed() && p.saved() {
			f, place := p.fieldAt(offset)
			if f == nil {
				return path, false
			}
			p, offset, path = f.plan, offset-f.offset, append(path, place)
			if offset == 0 && p.holds(1, want, n) {
				return path, true
			}
		}
		if p.kind != reflect.Array || p.codec.isUsed() {
			return path, false
		}
		p, count = p.elem, p.count
	}
}

// holds reports whether an array of count values of the type p begins with n of another type.
// Go can convert a pointer to any type that is laid out alike, and a slice to a pointer to an array.
func (p *Plan) holds(count int, want *Plan, n int) bool {
	if p == want || p.size == want.size && p.kind == want.kind && reflect.PointerTo(p.Type).ConvertibleTo(reflect.PointerTo(want.Type)) {
		return n <= count
	}
	return n == 1 && want.Type.Kind() == reflect.Array && p.holds(count, want.elem, want.count)
}

// fieldAt returns the saved field that holds the byte at an offset, and how many saved fields come before it.
func (p *Plan) fieldAt(offset uintptr) (*field, int) {
	place := 0
	for i := range p.fields {
		f := &p.fields[i]
		if !f.saved() {
			continue
		}
		if offset >= f.offset && offset < f.offset+f.plan.size {
			return f, place
		}
		place++
	}
	return nil, 0
}

// checkOwned gives up if the state has a second reference to memory that lies beneath an owned field.
func (s *survey) checkOwned(l List) {
	if len(s.blocks) == 0 || l.Len == 0 || l.Plan.size == 0 {
		return
	}
	i, found := slices.BinarySearchFunc(s.blocks, l.region(), func(b block, r region) int { return compareRegions(b.region(), r) })
	if found {
		other := s.blocks[i].spans[0]
		other.refuse("a reference to a "+other.Plan.Type.String(), "which leads into memory that is tagged `state:\"owned\"`; take the tag away, or keep an index")
	}
}

// rootGoes notes where a column or a resource is being copied to.
func (s *survey) rootGoes(to, from unsafe.Pointer) {
	if i, ok := s.roots[from]; ok {
		s.blocks[i].copy = to
	}
}

// copyOf returns where a span is in the copy of its block.
func (s *survey) copyOf(member *span) unsafe.Pointer {
	b := &s.blocks[member.block]
	return unsafe.Add(b.copy, distance(b.Data, member.start))
}
