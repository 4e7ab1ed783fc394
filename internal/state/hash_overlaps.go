package state

import (
	"reflect"
	"unsafe"
)

// A link is a pointer or a slice that a struct holds, at any depth of structs, to memory that can change and is not owned.
type link struct {
	offset uintptr
	plan   *Plan
}

func linksOf(p *Plan) (links []link) {
	if p.bulk || !p.hashed() || p.isOpaque() {
		return nil
	}
	for _, f := range p.fields {
		if !f.hashed() || f.owned || f.plan.bulk || f.plan.isOpaque() {
			continue
		}
		if f.plan.kind == reflect.Pointer || f.plan.kind == reflect.Slice {
			links = append(links, link{f.offset, f.plan})
		}
		for _, l := range f.plan.links {
			links = append(links, link{f.offset + l.offset, l.plan})
		}
	}
	return links
}

// target returns the values that a link of the struct at an address leads to.
func (l link) target(at unsafe.Pointer) List {
	at = unsafe.Add(at, l.offset)
	target := List{Plan: l.plan.elem, Data: *(*unsafe.Pointer)(at)}
	if l.plan.kind == reflect.Slice {
		target.Len = (*header)(at).len
	} else if target.Data != nil {
		target.Len = 1
	}
	return target
}

// overlaps adds where each link of a struct leads into the struct itself, or into a part of what another of its links leads to.
//
// It leaves out sharing between two structs, and two links with the very same target. Games often share read-only data
// in those ways, and whether it is still shared depends on when a machine last restored a snapshot.
func (h *Hasher) overlaps(p *Plan, at unsafe.Pointer) {
	for i, l := range p.links {
		inner := l.target(at)
		if inner.Len == 0 || inner.Plan.size == 0 {
			continue
		}
		for j, other := range p.links {
			outer := other.target(at)
			if i == j {
				outer = List{p, at, 1}
			} else if outer == inner && other.plan.kind == l.plan.kind {
				continue
			}
			var within bool
			h.path, within = outer.locate(inner.Data, inner.Plan, 1, append(h.path[:0], i, j))
			if within && !h.isDefinition(l, at) && !h.isDefinition(other, at) {
				for _, step := range h.path {
					h.Word(uint64(step))
				}
			}
		}
	}
}

func (h *Hasher) isDefinition(l link, at unsafe.Pointer) bool {
	return l.plan.kind == reflect.Pointer && h.definition(l.plan, unsafe.Add(at, l.offset)) != ""
}
