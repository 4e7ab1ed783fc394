package state

import (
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
	survey      survey
	sorter      Hasher
	sortedNames []string
	prints      fingerprints

	objects     []output
	waiting     []unwritten
	ids         map[reference]int      // of the objects, from 1
	boxes       map[string]int         // likewise, of the values in interfaces, by their bytes
	heights     map[int]int            // how deeply each of those is nested within itself
	definitions map[string]int         // likewise, by their names
	columns     map[unsafe.Pointer]int // the place of each in the file, by its address
	columnCount int
	needs       needs

	site
	depth, greatestDepth int
	inKey                bool // a map's key is being written

	// The types that have no name are all reported at once.
	nameless   []reflect.Type
	complaints []error
}

// unwritten is an object that has only its number so far.
type unwritten struct {
	id int
	site
	write func(*output)
}

// Encode writes an image as a file. If something in it cannot be saved, it writes nothing.
func Encode(out io.Writer, c *Catalogue, im *Image) (err error) {
	defer catch(&err)
	e := encoder{
		Catalogue: c, sorter: Hasher{Catalogue: c}, schema: schema{numbers: map[*Plan]int{}}, sortedNames: slices.Sorted(maps.Keys(c.types)), prints: fingerprints{},
		ids: map[reference]int{}, boxes: map[string]int{}, heights: map[int]int{}, definitions: map[string]int{}, columns: map[unsafe.Pointer]int{},
	}
	if err := e.survey.take(c, im); err != nil {
		return err
	}
	var head, store, placements output
	e.image(&store, im)
	for len(e.waiting) > 0 {
		next := pop(&e.waiting)
		e.site = next.site
		e.fill(next.id, next.write)
	}
	if e.complaints != nil {
		return errors.Join(e.complaints...)
	}
	e.survey.refuseLostIdentity()
	e.placements(&placements)
	e.head(&head)
	padding := e.needs.padding(len(head) + len(store) + len(placements))
	placements.count(padding)
	return writeFile(out, head, store, placements, make([]byte, padding))
}

// head writes all that the store's part refers to.
func (e *encoder) head(o *output) {
	o.count(len(e.sortedNames))
	for _, name := range e.sortedNames {
		o.text(name)
	}
	e.write(o)
	o.count(len(e.objects))
	for _, object := range e.objects {
		o.count(len(object))
		*o = append(*o, object...)
	}
	o.count(len(e.definitions))
	for _, name := range slices.Sorted(maps.Keys(e.definitions)) {
		o.count(e.definitions[name])
		o.text(name)
	}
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
		o.count(e.target(l.Plan, l.Data, false))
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
		e.columns[c.Data] = e.columnCount
		e.columnCount++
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
	e.site = site{root: p}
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
		complaint := fmt.Errorf("%v%s is not registered; call ecs.Register[%[1]v] with a name for it", t, holder)
		if p.isError && p != e.root {
			complaint = fmt.Errorf("%v holds an error of the type %v in the field %s; name it with ecs.Define if it is a sentinel, "+
				"and otherwise register its type with ecs.Register, or keep its text", e.root.Type, p.Type, e.field)
		}
		e.complaints = append(e.complaints, complaint)
	}
	at, _ := slices.BinarySearch(e.sortedNames, name)
	o.count(at)
	o.count(e.number(p))
}
