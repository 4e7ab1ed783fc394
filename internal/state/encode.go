package state

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"unsafe"
)

type encoder struct {
	*Catalogue
	schema
	sortedNames []string
	prints      fingerprints

	objects []output
	ids     map[reference]int // of the objects, from 1
	boxes   map[string]int    // likewise, of the values in interfaces, by their bytes

	root  *Plan
	field string
	depth int

	// The types that have no name are all reported at once.
	nameless   []reflect.Type
	complaints []error
}

// Encode writes an image as a file. If something in it cannot be saved, it writes nothing.
func Encode(out io.Writer, c *Catalogue, im *Image) (err error) {
	defer func() {
		value := recover()
		if f, ours := value.(failure); ours {
			err = f.error
		} else if value != nil {
			panic(value)
		}
	}()
	e := encoder{
		Catalogue: c, schema: schema{numbers: map[*Plan]int{}}, sortedNames: slices.Sorted(maps.Keys(c.types)),
		prints: fingerprints{}, ids: map[reference]int{}, boxes: map[string]int{},
	}
	var head, store output
	if e.image(&store, im); e.complaints != nil {
		return errors.Join(e.complaints...)
	}
	head.count(len(e.sortedNames))
	for _, name := range e.sortedNames {
		head.text(name)
	}
	head.count(len(e.layouts))
	for _, entry := range e.layouts {
		head = append(head, entry...)
	}
	head.count(len(e.objects))
	for _, object := range e.objects {
		head.count(len(object))
		head = append(head, object...)
	}
	return writeFile(out, head, store)
}

func (e *encoder) image(o *output, im *Image) {
	resources := slices.DeleteFunc(slices.Clone(im.Resources), func(l List) bool { return !l.Plan.saved() })
	channels := slices.DeleteFunc(slices.Clone(im.Channels), func(c Channel) bool { return !c.Unread.Plan.saved() })
	o.uint(im.Spawned)
	o.uint(im.Begun)
	o.count(len(im.Generations))
	for i, generation := range im.Generations {
		o.uint(uint64(generation))
		o.uint(im.Births[i])
	}
	o.count(len(im.Free))
	for _, index := range im.Free {
		o.uint(uint64(index))
	}
	o.count(len(im.Tables))
	for _, t := range im.Tables {
		e.table(o, Of(im.Entities, t.Entities), Of(im.Columns, t.Columns))
	}
	o.count(len(resources))
	for _, l := range resources {
		e.begin(o, l.Plan)
		o.count(e.object(reference{address: l.Data, plan: l.Plan}, false, func(o *output) { e.value(o, l.Plan, l.Data, false) }))
	}
	o.count(len(channels))
	for _, c := range channels {
		e.channel(o, im, c)
	}
}

func (e *encoder) table(o *output, entities []Entity, columns []Column) {
	o.count(len(entities))
	for _, entity := range entities {
		o.uint(uint64(entity.Index))
	}
	columns = slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return !c.Plan.saved() })
	o.count(len(columns))
	for _, c := range columns {
		e.begin(o, c.Plan)
		o.uint(uint64(c.Target.Index))
		e.values(o, c.List, false)
	}
}

func (e *encoder) channel(o *output, im *Image, c Channel) {
	e.begin(o, c.Unread.Plan)
	for _, l := range [...]List{c.Unread, c.Held} {
		o.count(l.Len)
		e.values(o, l, false)
	}
	for _, step := range Of(im.Steps, c.Steps) {
		o.uint(step)
	}
	o.count(c.Readers.Hi - c.Readers.Lo)
	for _, r := range Of(im.Readers, c.Readers) {
		o.text(r.Name)
		o.count(r.Behind)
	}
}

// begin starts on a component, a resource or an event.
func (e *encoder) begin(o *output, p *Plan) {
	e.root, e.field = p, ""
	if p.kind == reflect.Pointer {
		fail("the resource or event %v is a pointer; use the value, or wrap the pointer in a struct", p.Type)
	}
	e.named(o, p)
}

// named writes a type's name and its layout.
func (e *encoder) named(o *output, p *Plan) {
	t := p.Type
	if p.kind == reflect.Pointer {
		t = t.Elem()
	}
	name := e.NameOf(t)
	if name == "" && !slices.Contains(e.nameless, t) {
		holder := ""
		if p != e.root {
			holder = fmt.Sprintf(", which %v holds,", e.root.Type)
		}
		e.nameless = append(e.nameless, t)
		e.complaints = append(e.complaints, fmt.Errorf("%v%s is not registered; call ecs.Register[%[1]v] with a name for it", t, holder))
	}
	at, _ := slices.BinarySearch(e.sortedNames, name)
	o.count(at)
	o.count(e.number(p))
}

// object returns the number of an object, and has it written if it is new or owned.
func (e *encoder) object(r reference, owned bool, write func(*output)) int {
	if id, ok := e.ids[r]; ok && !owned {
		return id
	}
	e.objects = append(e.objects, nil)
	id := len(e.objects)
	e.ids[r] = id
	var o output
	write(&o)
	e.objects[id-1] = o
	return id
}

func (e *encoder) values(o *output, l List, owned bool) {
	for i := range l.Len {
		e.value(o, l.Plan, l.at(i), owned)
	}
}

func (e *encoder) value(o *output, p *Plan, at unsafe.Pointer, owned bool) {
	if e.depth++; e.depth > deepest {
		fail("%v is nested more than %d deep; keep a long chain in a slice", e.root.Type, deepest)
	}
	switch kind := wireKindOf(p); kind {
	case wireBool, wireUint:
		o.uint(p.integer(at))
	case wireInt:
		*o = binary.AppendVarint(*o, int64(p.integer(at)))
	case wireFloat32:
		*o = binary.LittleEndian.AppendUint32(*o, *(*uint32)(at))
	case wireFloat64:
		*o = binary.LittleEndian.AppendUint64(*o, *(*uint64)(at))
	case wireString:
		o.text(*(*string)(at))
	case wireStruct:
		e.structure(o, p, at, owned)
	case wireList:
		e.list(o, p, at, owned)
	default:
		if p.saved() && *(*unsafe.Pointer)(at) != nil {
			o.count(e.referent(p, at, owned))
		} else {
			o.count(0)
		}
	}
	e.depth--
}

func (e *encoder) structure(o *output, p *Plan, at unsafe.Pointer, owned bool) {
	start, outer := len(*o), e.field
	for i := range p.fields {
		f := &p.fields[i]
		if !f.saved() {
			continue
		}
		if e.field = f.name; f.inner {
			*o = binary.LittleEndian.AppendUint64(*o, e.prints.of(e.Catalogue, f.plan))
		}
		e.value(o, f.plan, unsafe.Add(at, f.offset), owned || f.owned)
	}
	if e.field = outer; len(*o) == start {
		o.count(0) // every value takes a byte, so that no length can exceed the file's
	}
}

// list writes 2n+1 and n values, or twice the number of an object that holds those.
func (e *encoder) list(o *output, p *Plan, at unsafe.Pointer, owned bool) {
	l := List{p.elem, at, p.count}
	if p.kind == reflect.Slice {
		l.Data, l.Len = (*header)(at).data, (*header)(at).len
	}
	write := func(o *output) {
		o.count(2*l.Len + 1)
		e.values(o, l, owned)
	}
	switch {
	case l.Data == nil && !owned:
		o.count(0)
	case p.kind == reflect.Array || owned || l.Len == 0:
		write(o)
	default:
		o.count(2 * e.object(p.referenceAt(at), false, write))
	}
}

// referent returns the number of the object that a pointer, a map or an interface refers to.
func (e *encoder) referent(p *Plan, at unsafe.Pointer, owned bool) int {
	switch p.kind {
	case reflect.Pointer:
		r := p.referenceAt(at)
		if p.form != nil {
			return e.object(r, false, func(o *output) { e.value(o, p.elem, p.form.of(r.address), false) })
		}
		return e.object(r, owned, func(o *output) { e.value(o, p.elem, r.address, owned) })
	case reflect.Map:
		return e.object(p.referenceAt(at), false, func(o *output) {
			entries := e.entries(p, at)
			o.count(len(entries))
			for _, entry := range entries {
				e.value(o, p.key, entry.key, false)
				e.value(o, p.elem, entry.value, false)
			}
		})
	case reflect.Interface:
		return e.inInterface(e.held(p, at))
	default:
		fail("%s", refusal(e.root, e.field, p, "saved"))
		return 0
	}
}

// inInterface makes one object of all equal values, since a value in an interface cannot change.
func (e *encoder) inInterface(p *Plan, at unsafe.Pointer) int {
	if !p.saved() {
		return 0
	}
	var o output
	e.named(&o, p)
	e.value(&o, p, at, false)
	if e.boxes[string(o)] == 0 {
		e.objects = append(e.objects, o)
		e.boxes[string(o)] = len(e.objects)
	}
	return e.boxes[string(o)]
}
