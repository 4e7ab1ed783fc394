package state

import (
	"bytes"
	"reflect"
	"runtime"
	"slices"
	"unsafe"
)

// Some memory has to keep its address, because the game may compare it with a pointer that it keeps outside the state:
// the keys of maps, errors, packages' variables, and parts of definitions. A snapshot pins that memory and all that it
// leads to, and a restore writes the old contents back in place. A file cannot keep an address, so saving refuses
// such a pointer if its target seems to belong to something other than the state.

// pins is the memory that is restored in place.
type pins struct {
	origins map[unsafe.Pointer]unsafe.Pointer // for each such block and map of a copy, what it is a copy of
	arrays  []pinnedArray
	maps    []pinnedMap
}

// A pinnedArray is some values, and a shallow copy of them.
type pinnedArray struct {
	List
	was unsafe.Pointer
}

type pinnedMap struct {
	reflect.Value
	was entries
}

// pinner walks all that pinned memory leads to.
type pinner struct {
	pins
	*survey
	seen map[reference]bool
	todo []List
	site site
}

// pins returns what to restore in place. Call it once the surveyed image has been copied.
func (s *survey) pins() pins {
	s.markExternal()
	p := pinner{survey: s}
	for i := range s.spans {
		if member := &s.spans[i]; member.role != 0 && !s.blocks[member.block].root {
			if p.seen == nil {
				p.seen, p.origins = map[reference]bool{}, map[unsafe.Pointer]unsafe.Pointer{}
			}
			p.site = member.site
			p.block(&s.blocks[member.block])
			for len(p.todo) > 0 {
				p.values(pop(&p.todo))
			}
		}
	}
	return p.pins
}

func (p *pinner) block(b *block) {
	switch {
	case b.spans[0].origin == fromColumn:
		p.site.refuse("a key, an error or a package's variable", "which leads to a component, and those move; keep the entity in its place")
	case !b.root && p.origins[b.copy] == nil:
		p.origins[b.copy] = b.Data
		for _, member := range b.spans {
			p.array(member.List)
		}
	}
}

func (p *pinner) array(l List) {
	was := l.Plan.make(l.Len)
	new(Copier).assign(l.Plan, was, l.Data, l.Len)
	p.arrays, p.todo = append(p.arrays, pinnedArray{l, was}), append(p.todo, l)
}

func (p *pinner) values(l List) {
	for i := 0; i < l.Len && !l.Plan.bulk; i++ {
		p.value(l.Plan, l.at(i))
	}
}

func (p *pinner) value(plan *Plan, at unsafe.Pointer) {
	switch {
	case plan.bulk || plan.scratch:
	case plan.kind == reflect.Struct:
		for _, f := range plan.fields {
			if f.saved() {
				p.value(f.plan, unsafe.Add(at, f.offset))
			}
		}
	case plan.kind == reflect.Array:
		p.values(List{plan.elem, at, plan.count})
	case *(*unsafe.Pointer)(at) == nil:
	case plan.kind == reflect.Interface:
		if held, value := p.held(plan, at); p.isNew(reference{address: value, len: inBox, plan: held}) {
			p.todo = append(p.todo, List{held, value, 1})
		}
	case plan.kind == reflect.Map || plan.kind == reflect.Slice || plan.kind == reflect.Pointer:
		if r := plan.referenceAt(at); p.isNew(r) {
			p.referent(plan, r)
		}
	}
}

func (p *pinner) isNew(r reference) bool {
	seen := p.seen[r]
	p.seen[r] = true
	return !seen
}

// referent pins what a pointer, slice or map refers to. That includes memory which the survey
// has no span for, because it is owned or is inside a value that marshals itself.
func (p *pinner) referent(plan *Plan, r reference) {
	switch member := p.span(r); {
	case plan.kind == reflect.Map:
		if w := p.whole(r); w != nil {
			p.origins[w.copy] = r.address
		}
		was := plan.entries(r.address)
		p.maps, p.todo = append(p.maps, pinnedMap{plan.value(unsafe.Pointer(&r.address)), was}), append(p.todo, was.keys, was.values)
	case member != nil:
		p.block(&p.blocks[member.block])
	case plan.kind == reflect.Slice:
		p.array(List{plan.elem, r.address, r.len})
	case p.nameOfDefinition(plan, r.address) == "":
		p.array(List{plan.elem, r.address, 1})
	}
}

// rewind restores the pinned memory. It writes only what has changed, since other worlds may be reading the rest.
func (p pins) rewind(c *Copier) {
	for _, a := range p.arrays {
		if !equalBytes(a.Data, a.was, uintptr(a.Len)*a.Plan.size) {
			c.assign(a.Plan, a.Data, a.was, a.Len)
		}
	}
	for _, m := range p.maps {
		if m.hasChanged() {
			m.Clear()
			m.was.insert(m.Value)
		}
	}
}

func equalBytes(a, b unsafe.Pointer, size uintptr) bool {
	return bytes.Equal(unsafe.Slice((*byte)(a), size), unsafe.Slice((*byte)(b), size))
}

func (m pinnedMap) hasChanged() bool {
	keys, values := m.was.keys, m.was.values
	now := values.Plan.make(1)
	for i := range keys.Len {
		v := m.MapIndex(keys.Plan.value(keys.at(i)))
		if !v.IsValid() {
			return true
		}
		values.Plan.value(now).Set(v)
		if !equalBytes(now, values.at(i), values.Plan.size) {
			return true
		}
	}
	return m.Len() != keys.Len
}

// markExternal gives the role asExternal to the spans that lie in a package's variable or in the memory of a definition.
func (s *survey) markExternal() {
	// The heap is made of whole pages, so one question to the runtime answers for all the blocks in a page.
	const pageSize = 4096
	page, static := uintptr(0), false
	for i := range s.blocks {
		b := &s.blocks[i]
		if b.root {
			continue
		}
		if at := uintptr(b.Data) / pageSize; at != page {
			page, static = at, isPackageVariable(b.Data)
		}
		if static || s.definedMemory().overlaps(b.region()) {
			for _, member := range b.spans {
				member.role |= asExternal
			}
		}
	}
}

// refuseLostIdentity gives up if a pointer would be loaded as a pointer to a copy of something that the game holds outside the state.
// A slice cannot be compared, so a copy of its elements will do, unless those are definitions.
func (s *survey) refuseLostIdentity() {
	const advice = "so loading would make a copy that is not equal to it; name it with ecs.Define"
	s.markExternal()
	for i := range s.blocks {
		b := &s.blocks[i]
		outside := !slices.ContainsFunc(b.spans, func(member *span) bool { return !member.outside })
		for _, member := range b.spans {
			if member.role == 0 {
				continue
			}
			external, name := member.role&asExternal != 0, member.Plan.Type.String()
			switch {
			case external && member.pointer:
				member.refuse("a *"+name, "which points to a package's variable or to a part of a definition, "+advice)
			case external && s.holdsDefinition(member.List):
				member.refuse("a []"+name, "whose elements are definitions, which loading would copy; keep pointers to them instead")
			case member.role&asKey != 0 && outside:
				member.refuse("a *"+name, "which is a map's key and nothing else in the state, "+advice+", or tag the map `state:\"owned\"` if nothing else has its keys")
			}
		}
	}
}

// isPackageVariable reports whether the linker has allocated something, as it does for var v T and var p = &T{}.
// The runtime never frees that, and shows it by giving it the zero Cleanup.
func isPackageVariable(address unsafe.Pointer) bool {
	defer func() { _ = recover() }() // AddCleanup panics for memory that is not Go's, such as a mapped file
	cleanup := runtime.AddCleanup((*byte)(address), func(struct{}) {}, struct{}{})
	cleanup.Stop()
	return cleanup == runtime.Cleanup{}
}
