package ecs

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"github.com/fulcrum/fulcrum/internal/hosting"
)

// resimulation is what a store knows of rollback. It is no part of the state.
type resimulation struct {
	running  bool
	bookmark uint64 // the last one
	memory   uint64 // substeps for which what watchers have heard is remembered
}

// Bookmark implements [hosting.Store].
func (s controls) Bookmark(substeps int) hosting.Bookmark {
	s.resimulation.bookmark++
	s.resimulation.memory = uint64(max(substeps, 0))
	return hosting.Bookmark(s.resimulation.bookmark)
}

// Resimulating implements [hosting.Store].
func (s controls) Resimulating() bool { return s.resimulation.running }

// BeginResimulation implements [hosting.Store].
func (s controls) BeginResimulation(from hosting.Bookmark) {
	if s.resimulation.running {
		panic("ecs: a re-simulation inside another; finish one before the next")
	}
	for _, c := range s.channels {
		c.doubt(from)
	}
	s.resimulation.running = true
}

// EndResimulation implements [hosting.Store].
func (s controls) EndResimulation() {
	s.resimulation.running = false
	for _, c := range s.channels {
		c.tellNews()
	}
}

// rehearser is a channel of any type, as a re-simulation sees it.
type rehearser interface {
	doubt(from hosting.Bookmark)
	tellNews()
}

// echoes is what a channel needs to keep its watchers from hearing an event twice.
type echoes[T any] struct {
	fields   []field // of T; nil until needed
	heard    []echo  // in the order of their bookmarks
	doubted  []echo  // heard, rewound, and not emitted again yet; in the order of their likeness
	again    []T     // emitted in this re-simulation
	pendings []echo  // one for each of again
}

// An echo is the memory of one event.
type echo struct {
	likeness, whole uint64 // digests without the floating-point fields, and with them
	bookmark, begun uint64 // the store's, when it was emitted
	matched         bool
}

// field is a number, a boolean or a string in an event.
type field struct {
	offset, size uintptr
	kind         reflect.Kind
}

func appendFields(fields []field, t reflect.Type, offset uintptr) []field {
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		for i := range t.NumField() {
			fields = appendFields(fields, t.Field(i).Type, offset+t.Field(i).Offset)
		}
	case kind == reflect.Array:
		for i := range uintptr(t.Len()) {
			fields = appendFields(fields, t.Elem(), offset+i*t.Elem().Size())
		}
	case kind <= reflect.Complex128, kind == reflect.String:
		fields = append(fields, field{offset, t.Size(), kind})
	}
	return fields
}

// echoOf digests an event, by FNV-1a.
func (c *channel[T]) echoOf(event *T) echo {
	const basis, prime = 14695981039346656037, 1099511628211
	if c.echoes.fields == nil {
		c.echoes.fields = appendFields([]field{}, reflect.TypeFor[T](), 0)
	}
	e := echo{likeness: basis, whole: basis, bookmark: c.store.resimulation.bookmark, begun: c.store.begun}
	for _, f := range c.echoes.fields {
		at := unsafe.Add(unsafe.Pointer(event), f.offset)
		bytes, digest := unsafe.String((*byte)(at), f.size), &e.likeness
		if f.kind == reflect.String {
			bytes = *(*string)(at)
		} else if f.kind >= reflect.Float32 {
			digest = &e.whole
		}
		for i := range len(bytes) {
			*digest = (*digest ^ uint64(bytes[i])) * prime
		}
		*digest *= prime // so that a byte cannot pass from one string to the next unnoticed
	}
	e.whole ^= e.likeness
	return e
}

// screen decides whether the watchers hear the event that has just been delivered.
func (c *channel[T]) screen() {
	if !slices.ContainsFunc(c.readers, func(r *Reader[T]) bool { return r.watcher }) {
		return
	}
	x, last := &c.echoes, len(c.events)-1
	e := c.echoOf(&c.events[last])
	if c.store.resimulation.running {
		x.again, x.pendings = append(x.again, c.events[last]), append(x.pendings, e)
	} else {
		c.remember(e)
		if !c.match(e, true) && !c.match(e, false) {
			return
		}
	}
	c.setAside(last)
}

// setAside moves what the watchers have yet to read of the first n events into their
// own keeping, and has them pass over the rest.
func (c *channel[T]) setAside(n int) {
	for _, r := range c.readers {
		if r.watcher {
			r.kept, r.next = append(r.kept, c.events[r.next-c.first:n]...), c.end()
		}
	}
	c.reclaim()
}

func (c *channel[T]) forgotten(e echo) bool {
	return e.begun+c.store.resimulation.memory < c.store.begun
}

func (c *channel[T]) remember(e echo) {
	x := &c.echoes
	if len(x.heard) == cap(x.heard) { // leaving half free makes this rare
		x.heard = slices.DeleteFunc(x.heard, c.forgotten)
		x.heard = slices.Grow(x.heard, len(x.heard))
	}
	x.heard = append(x.heard, e)
}

// match uses up a doubted event that is equal to e, or else like it, and reports whether there was one.
func (c *channel[T]) match(e echo, equal bool) bool {
	doubted := c.echoes.doubted
	i, _ := slices.BinarySearchFunc(doubted, e, compareLikeness)
	for ; i < len(doubted) && doubted[i].likeness == e.likeness; i++ {
		if d := &doubted[i]; !d.matched && !c.forgotten(*d) && (!equal || d.whole == e.whole) {
			d.matched = true
			return true
		}
	}
	return false
}

func compareLikeness(a, b echo) int { return cmp.Compare(a.likeness, b.likeness) }

func (c *channel[T]) doubt(from hosting.Bookmark) {
	x := &c.echoes
	first, _ := slices.BinarySearchFunc(x.heard, uint64(from), func(e echo, n uint64) int { return cmp.Compare(e.bookmark, n) })
	x.heard, x.doubted = x.heard[:first], append(x.doubted, x.heard[first:]...)
	slices.SortFunc(x.doubted, func(a, b echo) int { return cmp.Or(compareLikeness(a, b), cmp.Compare(a.begun, b.begun)) })
}

// tellNews gives the watchers those events of a re-simulation that they have not heard.
func (c *channel[T]) tellNews() {
	x := &c.echoes
	for i, e := range x.pendings {
		c.remember(e)
		x.pendings[i].matched = c.match(e, true)
	}
	for i, e := range x.pendings {
		if e.matched || c.match(e, false) {
			continue
		}
		for _, r := range c.readers {
			if r.watcher {
				r.kept = append(r.kept, x.again[i])
			}
		}
	}
	x.doubted = slices.DeleteFunc(x.doubted, func(e echo) bool { return e.matched || c.forgotten(e) })
	x.again, x.pendings = slices.Delete(x.again, 0, len(x.again)), x.pendings[:0]
}
