package state

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// A place is what is being read, for messages.
type place struct {
	owner string   // the name of the component, resource or event, or of the type in an interface
	path  []string // of fields
}

// copy returns a place that does not share its path. Loops are cut out of a long path, so that it stays short along a linked list.
func (p place) copy() place {
	kept := place{owner: p.owner, path: make([]string, 0, len(p.path))}
	for _, name := range p.path {
		if i := slices.Index(kept.path, name); i >= 0 && len(p.path) > longestPath {
			kept.path = kept.path[:i]
		}
		kept.path = append(kept.path, name)
	}
	kept.path = slices.Clip(kept.path)
	return kept
}

// longestPath is how many fields are named before repeats are left out.
const longestPath = 8

func (p place) String() string {
	if len(p.path) == 0 {
		return p.owner
	}
	return "the field " + strings.Join(p.path, ".") + " of " + p.owner
}

// refuse gives up on a value that the program's types would lose.
func (p place) refuse(problem string, args ...any) {
	fail("%v %w; convert it with ecs.Migrate, or give the field a new name to drop it", p, fmt.Errorf(problem, args...))
}

func (p place) unfit(plan *Plan, saved any) {
	p.refuse("is saved as %v, which does not fit its type %v", saved, plan.Type)
}

// drop notes that what is being read, or a field of it, has nowhere to go.
func (d *decoder) drop(field ...string) {
	path := strings.Join(append(slices.Clip(d.path), field...), ".")
	if dropped := (Dropped{d.owner, path}); !d.dropped[dropped] {
		d.budget.spend(len(path)+plainPerValue, 1)
		d.dropped[dropped] = true
	}
}

func (d *decoder) descend() {
	d.depth++
	if d.depth > deepest {
		damaged("%s is nested more than %d deep", d.owner, deepest)
	}
}

// value reads into a zero value, which must stay where it is until the decoder has settled.
func (d *decoder) value(in *input, w *wireType, p *Plan, at unsafe.Pointer, owned bool) {
	if m := d.matcher.migration(w, p); m != nil {
		d.migrate(in, w, m, at)
		return
	}
	if w.kind == wireMarshalled && p.saved() && !d.isRemoved(p) {
		if n := notation(in.below(int(notations), "notation")); n != asFields {
			if p.codec != nil && !w.suits(p) {
				d.unfit(p, "a "+cmp.Or(w.marshalledBy(), "type that marshals itself"))
			}
			if err := p.codec.read(n, at, in.take(in.count())); err != nil {
				d.refuse("is saved by its own marshalling, which its type %v does not take: %w", p.Type, err)
			}
			return
		}
		w = w.elem
	}
	switch want := wireKindOf(p); {
	case w.kind == wireNothing:
		d.skip(in, w)
	case !p.saved() || w.kind != wireStruct && d.isRemoved(p):
		d.drop()
		d.skip(in, w)
	case w.kind.isNumber() && want.isNumber():
		d.number(in, w.kind, p, at)
	case w.kind != want:
		d.unfit(p, w.kind)
	default:
		d.descend()
		d.plain(in, w, p, at, owned)
		d.depth--
	}
}

// isRemoved reports whether a type is an empty struct that has been registered, as one is in place of a type that a game has no more.
func (c *Catalogue) isRemoved(p *Plan) bool {
	return p.kind == reflect.Struct && len(p.fields) == 0 && c.NameOf(p.Type) != ""
}

// plain reads a value of the kind that its type is saved as.
func (d *decoder) plain(in *input, w *wireType, p *Plan, at unsafe.Pointer, owned bool) {
	switch w.kind {
	case wireBool:
		*(*bool)(at) = in.uint() != 0
	case wireString:
		*(*string)(at) = in.text()
	case wireStruct:
		if p.codec != nil && p.codec.repair != nil {
			d.afterwards(func() { p.codec.repair(at) })
		}
		d.structure(in, w, p, at, owned)
	case wireList:
		d.list(in, w, p, at, owned)
	default:
		if id := in.uint(); id != 0 {
			d.referent(id, w, p, at, owned)
		}
	}
}

func (d *decoder) structure(in *input, w *wireType, p *Plan, at unsafe.Pointer, owned bool) {
	if len(w.fields) == 0 {
		in.take(1)
	}
	b := d.matcher.bind(w, p)
	if p.codec.isAlwaysUsed() && slices.Contains(b.fields, nil) { // these are not the fields that version 1 saved of it
		d.unfit(p, w.kind)
	}
	if b.moved != "" {
		d.path = append(d.path, b.moved)
		d.refuse("seems to have been renamed, or moved into or out of an embedded struct; tag it `state:\"name=Old\"` if it was renamed")
	}
	for i, f := range b.fields {
		saved := w.fields[i].typ
		if f == nil {
			if saved.kind != wireNothing {
				d.drop(w.fields[i].name)
			}
			d.skip(in, saved)
			continue
		}
		if f.inner {
			if saved.kind != wireInner {
				d.skip(in, saved)
				continue
			}
			saved = saved.elem
			if binary.LittleEndian.Uint64(in.take(8)) != d.prints.of(d.Catalogue, f.plan) {
				d.skip(in, saved)
				continue
			}
		}
		d.path = append(d.path, f.name)
		d.value(in, saved, f.plan, unsafe.Add(at, f.offset), owned || f.owned)
		d.path = d.path[:len(d.path)-1]
	}
}

func (d *decoder) list(in *input, w *wireType, p *Plan, at unsafe.Pointer, owned bool) {
	tag := in.uint()
	switch {
	case tag == 0:
		return
	case tag%2 == 0 && p.kind == reflect.Slice && !owned:
		*(*header)(at) = d.slice(tag/2, w, p)
		return
	case tag%2 == 0:
		d.unshared[tag/2] = true
		object := d.object(tag / 2)
		in = &object
		tag = in.uint()
	}
	n := in.fits(tag / 2)
	l := List{p.elem, at, min(n, p.count)}
	if p.kind == reflect.Slice {
		l = d.budget.list(p.elem, n)
		*(*header)(at) = header{l.Data, n, n}
	}
	d.values(in, w.elem, l, owned)
	if n > l.Len {
		d.surplus(in, w, p, n)
	}
}

// surplus reads the elements that an array has no room for. Nothing is lost if they are zero.
func (d *decoder) surplus(in *input, w *wireType, p *Plan, n int) {
	rest := d.budget.list(p.elem, n-p.count)
	d.afterwards(func() {
		for i := range rest.Len {
			if !p.elem.value(rest.at(i)).IsZero() {
				d.unfit(p, fmt.Sprintf("a list of %d", n))
			}
		}
	})
	d.values(in, w.elem, rest, false)
}

func (d *decoder) values(in *input, w *wireType, l List, owned bool) {
	for i := range l.Len {
		d.value(in, w, l.Plan, l.at(i), owned)
	}
}

// skip passes over a value that has nowhere to go. The objects that it refers to are never looked at.
func (d *decoder) skip(in *input, w *wireType) {
	d.descend()
	d.budget.spend(1, 1)
	switch w.kind {
	case wireFloat32:
		in.take(4)
	case wireFloat64:
		in.take(8)
	case wireString:
		in.take(in.count())
	case wireInner:
		in.take(8)
		d.skip(in, w.elem)
	case wireMarshalled:
		if in.uint() == uint64(asFields) {
			d.skip(in, w.elem)
		} else {
			in.take(in.count())
		}
	case wireStruct:
		if len(w.fields) == 0 {
			in.take(1)
		}
		for _, f := range w.fields {
			d.skip(in, f.typ)
		}
	case wireList:
		if tag := in.uint(); tag%2 == 1 {
			for range in.fits(tag / 2) {
				d.skip(in, w.elem)
			}
		}
	default:
		in.uint()
	}
	d.depth--
}
