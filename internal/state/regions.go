package state

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"
)

// A region is the memory that a pointer, a slice or a map refers to. A map counts as one byte.
type region struct {
	reference
	size uintptr
}

func (r region) end() uintptr { return uintptr(r.address) + r.size }

func (l List) region() region {
	return region{reference{address: l.Data}, uintptr(l.Len) * l.Plan.size}
}

func byAddress(a, b region) int { return cmp.Compare(uintptr(a.address), uintptr(b.address)) }

// regionFinder lists the memory that a value leads to. Unlike a survey, it ignores what cannot be copied.
type regionFinder struct {
	*Catalogue
	found []region
	seen  map[reference]bool
	todo  []List
}

// regionsOf returns all the mutable memory that a value leads to, stopping at definitions.
func (c *Catalogue) regionsOf(p *Plan, at unsafe.Pointer) []region {
	f := regionFinder{Catalogue: c, seen: map[reference]bool{}, todo: []List{{p, at, 1}}}
	for len(f.todo) > 0 {
		f.values(pop(&f.todo))
	}
	return f.found
}

func (f *regionFinder) values(l List) {
	for i := 0; i < l.Len && !l.Plan.bulk; i++ {
		f.value(l.Plan, l.at(i))
	}
}

func (f *regionFinder) value(p *Plan, at unsafe.Pointer) {
	switch {
	case p.bulk || p.scratch || p.codec.isAlwaysUsed():
	case p.kind == reflect.Struct:
		for _, field := range p.fields {
			if field.saved() {
				f.value(field.plan, unsafe.Add(at, field.offset))
			}
		}
	case p.kind == reflect.Array:
		f.values(List{p.elem, at, p.count})
	case *(*unsafe.Pointer)(at) == nil:
	case p.kind == reflect.Interface:
		held, value := f.held(p, at)
		f.add(reference{address: value, len: inBox, plan: held}, 0, List{held, value, 1})
	case p.kind == reflect.Map:
		if r := p.referenceAt(at); !f.seen[r] {
			all := p.entries(r.address)
			f.add(r, 1, all.keys, all.values)
		}
	case p.kind == reflect.Slice:
		r := p.referenceAt(at)
		f.add(r, uintptr(r.len)*p.elem.size, List{p.elem, r.address, r.len})
	case p.kind == reflect.Pointer:
		if r := p.referenceAt(at); f.nameOfDefinition(p, r.address) == "" {
			f.add(r, p.elem.size, List{p.elem, r.address, 1})
		}
	}
}

func (f *regionFinder) add(r reference, size uintptr, contents ...List) {
	if f.seen[r] {
		return
	}
	f.seen[r], f.todo = true, append(f.todo, contents...)
	if size > 0 {
		f.found = append(f.found, region{r, size})
	}
}

// A regionSet is regions that do not overlap, in order of address.
type regionSet []region

// unionOf reuses the memory of its argument.
func unionOf(regions []region) regionSet {
	slices.SortFunc(regions, byAddress)
	set := regions[:0]
	for _, r := range regions {
		if last := len(set) - 1; last >= 0 && uintptr(r.address) < set[last].end() {
			set[last].size = max(set[last].end(), r.end()) - uintptr(set[last].address)
		} else {
			set = append(set, r)
		}
	}
	return set
}

func (set regionSet) overlaps(r region) bool {
	_, found := slices.BinarySearchFunc(set, r, compareRegions)
	return found
}

// compareRegions returns 0 for regions that overlap.
func compareRegions(a, b region) int {
	switch {
	case a.end() <= uintptr(b.address):
		return -1
	case b.end() <= uintptr(a.address):
		return 1
	}
	return 0
}
