package state

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"
)

// graph is what a hasher knows of the things that pointers, slices, maps and interfaces refer to.
// Each is digested once, so the result does not depend on whether equal things are one or two.
type graph struct {
	seen map[reference]digest
	// The digests of the forms met in this image and in the last. A level is thus read only once.
	forms, lastForms map[reference]uint64

	depth    int
	stack    []frame
	scanning bool // nodes that are new go on the stack
	cyclic   bool // what is being digested leads to a cycle

	// The digest of a cycle depends on where it is entered, so the entries of a map need an order that does not.
	// It comes from a hasher that is acyclic: one that leaves out each reference which leads to a cycle.
	orderer *Hasher
	acyclic bool
}

// A node is something that is referred to.
type node struct {
	reference
	via   *Plan // the pointer, slice or map; nil for an interface
	owned bool
}

type digest struct {
	sum    uint64
	depth  int32 // while it is being worked out, and otherwise 0
	cyclic bool
}

type frame struct {
	node
	open bool // what it refers to is above it on the stack
}

func (h *Hasher) forget() {
	const worthKeeping = 1 << 16 // clearing a map costs as much as its largest size
	if len(h.seen) > worthKeeping {
		h.seen, h.stack = nil, nil
	}
	clear(h.seen)
	h.depth, h.stack, h.scanning, h.owned, h.orderer = 0, h.stack[:0], false, false, nil
}

// referent returns the digest of a node. A reference back to a node that is still open is digested as the distance to it.
func (h *Hasher) referent(n node) uint64 {
	d, known := h.seen[n.reference]
	switch {
	case known:
	case h.scanning:
		h.stack = append(h.stack, frame{node: n})
		return 0
	case h.depth < deepestCall:
		h.open(n)
		d = h.close(n, h.contents(n))
	default:
		d = h.descend(n)
	}
	if d.depth > 0 {
		d = digest{sum: uint64(1 + h.depth - int(d.depth)), cyclic: true}
	}
	h.cyclic = h.cyclic || d.cyclic
	if h.acyclic && d.cyclic && h.depth > 0 {
		return 1
	}
	return d.sum
}

func (h *Hasher) open(n node) {
	if h.seen == nil {
		h.seen = map[reference]digest{}
	}
	h.depth++
	h.seen[n.reference] = digest{depth: int32(h.depth)}
}

func (h *Hasher) close(n node, d digest) digest {
	h.depth--
	h.seen[n.reference] = d
	if n.via != nil && n.via.form != nil {
		if h.forms == nil {
			h.forms = map[reference]uint64{}
		}
		h.forms[n.reference] = d.sum
	}
	return d
}

// descend digests a node with an explicit stack, for chains too long for recursion. It reads each
// node twice: first to find the nodes that it refers to, and again when those have been digested.
func (h *Hasher) descend(first node) digest {
	base := len(h.stack)
	for h.stack = append(h.stack, frame{node: first}); len(h.stack) > base; {
		top := len(h.stack) - 1
		f := h.stack[top]
		if _, known := h.seen[f.reference]; known && !f.open {
			pop(&h.stack)
			continue
		}
		if !f.open {
			h.open(f.node)
		}
		h.stack[top].open, h.scanning = true, !f.open
		d := h.contents(f.node)
		h.scanning = false
		if found := h.stack[top+1:]; len(found) > 0 {
			slices.Reverse(found)
			continue
		}
		h.close(pop(&h.stack).node, d)
	}
	return h.seen[first.reference]
}

func (h *Hasher) contents(n node) digest {
	sum, cyclic, owned := h.sum, h.cyclic, h.owned
	h.sum, h.cyclic, h.owned = 1, false, n.owned
	switch p := n.via; {
	case p == nil:
		h.many(n.plan, n.address, 1)
	case p.kind == reflect.Slice:
		h.Word(uint64(n.len))
		h.many(p.elem, n.address, n.len)
	case p.kind == reflect.Map:
		h.inMap(p.entries(n.address))
	case p.form == nil:
		h.many(p.elem, n.address, 1)
	default:
		if last, ok := h.lastForms[n.reference]; ok {
			h.sum = last
		} else {
			h.many(p.elem, p.form.of(n.address), 1)
		}
	}
	d := digest{sum: h.sum, cyclic: h.cyclic}
	h.sum, h.cyclic, h.owned = sum, cyclic, owned
	return d
}

func (h *Hasher) inMap(all entries) {
	if h.acyclic || all.keys.Len == 0 {
		h.sum = 0 // an empty map is as a nil one
		for i := range all.keys.Len {
			h.sum += stir(h.of(all.keys.Plan, all.keys.at(i)), stir(1, h.of(all.values.Plan, all.values.at(i))))
		}
		return
	}
	for _, e := range h.sorted(all) {
		h.Word(e.order)
		if e.tied {
			h.Word(e.tiebreak)
			continue
		}
		if all.keys.Plan.pointers && all.keys.Plan.kind != reflect.String {
			h.many(all.keys.Plan, e.key, 1)
		}
		h.many(all.values.Plan, e.value, 1)
	}
}

// An entry is an element of a map.
type entry struct {
	key, value      unsafe.Pointer
	order, tiebreak uint64 // digests of the key and, if another key has the same, of the value
	tied            bool   // another has the same of both
}

// sorted returns a map's entries in an order that is the same on every machine, but among those that are tied.
func (h *Hasher) sorted(all entries) []entry {
	if h.orderer == nil {
		h.orderer = &Hasher{Catalogue: h.Catalogue, other: h.other, bare: h.bare, graph: graph{acyclic: true}}
	}
	sorted := make([]entry, all.keys.Len)
	for i := range sorted {
		sorted[i] = entry{key: all.keys.at(i), value: all.values.at(i), order: h.orderer.of(all.keys.Plan, all.keys.at(i))}
	}
	compare := func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.tiebreak, b.tiebreak))
	}
	markTies := func() (found bool) {
		slices.SortFunc(sorted, compare)
		for i := range sorted {
			sorted[i].tied = i > 0 && compare(sorted[i-1], sorted[i]) == 0 || i+1 < len(sorted) && compare(sorted[i], sorted[i+1]) == 0
			found = found || sorted[i].tied
		}
		return found
	}
	if markTies() {
		for i, e := range sorted {
			if e.tied {
				sorted[i].tiebreak = h.orderer.of(all.values.Plan, e.value)
			}
		}
		markTies()
	}
	return sorted
}
