package state

import (
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"unsafe"
)

type decoder struct {
	*Catalogue
	prints fingerprints

	savedNames []string
	types      []wireType
	objects    []input
	decoded    map[decodedAs]header
	bindings   map[binding][]*field

	budget      uint64 // bytes that may yet be allocated or read again
	depth       int
	root, field string
}

// A file may take this much memory, and so much more for each of its bytes. Fields that
// it lacks take room too, so the ratio is generous.
const (
	baseBudget    = 16 << 20
	budgetPerByte = 256
)

// Loaded is the contents of a file.
type Loaded struct {
	Image
	names []string // of the types that its writer knew
}

// Decode reads a file, and changes nothing in the store.
// Whatever the file holds, the image is one that a store can be restored from.
func Decode(from io.Reader, c *Catalogue) (loaded *Loaded, err error) {
	body, err := readFile(from)
	if err != nil {
		return nil, err
	}
	defer func() {
		switch value := recover().(type) {
		case nil:
		case failure:
			loaded, err = nil, value.error
		default: // such as a map's key that cannot be hashed
			loaded, err = nil, fmt.Errorf("the save cannot be read: %v", value)
		}
	}()
	d := decoder{
		Catalogue: c, prints: fingerprints{}, budget: baseBudget + budgetPerByte*uint64(len(body)),
		decoded: map[decodedAs]header{}, bindings: map[binding][]*field{},
	}
	in := input(body)
	d.savedNames = allocate[string](&d, in.count())
	for i := range d.savedNames {
		d.savedNames[i] = in.text()
	}
	d.readTypes(&in)
	d.objects = allocate[input](&d, in.count())
	for i := range d.objects {
		d.objects[i] = in.take(in.count())
	}
	loaded = &Loaded{names: d.savedNames}
	d.directory(&in, &loaded.Image)
	d.tables(&in, &loaded.Image)
	d.resources(&in, &loaded.Image)
	for range in.count() {
		d.channel(&in, &loaded.Image)
	}
	if len(in) > 0 {
		damaged("%d bytes are left over", len(in))
	}
	return loaded, nil
}

// Complete adds what a file cannot hold, from a view of the store that it is for: the shared
// fields of resources, and the resources of types that its writer did not know.
func (l *Loaded) Complete(c *Copier, live *Image) {
	for _, have := range live.Resources {
		if i := slices.IndexFunc(l.Resources, func(r List) bool { return r.Plan == have.Plan }); i >= 0 {
			c.KeepShared(have.Plan, l.Resources[i].Data, have.Data)
		} else if name := c.Catalogue.NameOf(have.Plan.Type); name == "" || !have.Plan.saved() || !slices.Contains(l.names, name) {
			l.Resources = append(l.Resources, have)
		}
	}
}

func (d *decoder) spend(n int, size uintptr) {
	if size > 0 && uint64(n) > d.budget/uint64(size) {
		damaged("it asks for far more memory than a file of its length can need")
	}
	d.budget -= uint64(n) * uint64(size)
}

func allocate[T any](d *decoder, n int) []T {
	d.spend(n, reflect.TypeFor[T]().Size())
	return make([]T, n)
}

func (d *decoder) make(p *Plan, n int) unsafe.Pointer {
	d.spend(n, p.size)
	return p.make(n)
}

func (d *decoder) directory(in *input, im *Image) {
	im.Spawned, im.Begun = in.uint(), in.uint()
	n := in.count()
	if n == 0 {
		damaged("it has no table of entities")
	}
	im.Generations, im.Births = allocate[uint32](d, n), allocate[uint64](d, n)
	for i := range n {
		generation := in.uint()
		if generation > math.MaxUint32 {
			damaged("entity %d has the generation %d", i, generation)
		}
		im.Generations[i], im.Births[i] = uint32(generation), in.uint()
	}
	im.Free = allocate[uint32](d, in.count())
	for i := range im.Free {
		im.Free[i] = uint32(in.below(n, "entity"))
	}
}

func (d *decoder) tables(in *input, im *Image) {
	entity := func() Entity {
		if index := in.below(len(im.Generations), "entity"); index > 0 {
			return Entity{uint32(index), im.Generations[index]}
		}
		return Entity{}
	}
	for range in.count() {
		t, rows := Table{Span{Lo: len(im.Entities)}, Span{Lo: len(im.Columns)}}, in.count()
		if rows == 0 {
			damaged("a table is empty")
		}
		for range rows {
			im.Entities = append(im.Entities, entity())
		}
		for range in.count() {
			p, w := d.named(in)
			c := Column{Target: entity()}
			if slices.ContainsFunc(im.Columns[t.Columns.Lo:], func(c Column) bool { return c.Plan == p }) {
				damaged("a table has %s twice", d.root)
			}
			c.List = d.values(in, w, p, rows)
			im.Columns = append(im.Columns, c)
		}
		t.Entities.Hi, t.Columns.Hi = len(im.Entities), len(im.Columns)
		im.Tables = append(im.Tables, t)
	}
	checkEntities(im)
}

// checkEntities makes sure that no index is in two places, and that every target is alive.
func checkEntities(im *Image) {
	taken := make([]bool, len(im.Generations))
	take := func(index uint32, fit bool) {
		if index == 0 || taken[index] || !fit {
			damaged("entity %d is in the wrong place, or in two", index)
		}
		taken[index] = true
	}
	for _, e := range im.Entities {
		take(e.Index, e.Generation > 0)
	}
	for _, c := range im.Columns {
		if c.Target.Index != 0 && !taken[c.Target.Index] {
			damaged("a relation points at the dead entity %v", c.Target)
		}
	}
	for _, index := range im.Free {
		take(index, im.Generations[index] < math.MaxUint32)
	}
}

func (d *decoder) resources(in *input, im *Image) {
	for range in.count() {
		p, w := d.named(in)
		id := in.uint()
		if id == 0 || slices.ContainsFunc(im.Resources, func(l List) bool { return l.Plan == p }) {
			damaged("the resource %s is empty, or there twice", d.root)
		}
		if p.saved() {
			im.Resources = append(im.Resources, List{p, d.target(id, w, p, false), 1})
		}
	}
}

func (d *decoder) channel(in *input, im *Image) {
	p, w := d.named(in)
	if slices.ContainsFunc(im.Channels, func(c Channel) bool { return c.Unread.Plan == p }) {
		damaged("the events of %s are there twice", d.root)
	}
	c := Channel{Steps: Span{Lo: len(im.Steps)}, Readers: Span{Lo: len(im.Readers)}}
	c.Unread = d.values(in, w, p, in.count())
	c.Held = d.values(in, w, p, in.count())
	for range c.Held.Len {
		im.Steps = append(im.Steps, in.uint())
	}
	if !slices.IsSorted(im.Steps[c.Steps.Lo:]) {
		damaged("the held events of %s are out of order", d.root)
	}
	for range in.count() {
		im.Readers = append(im.Readers, Reader{in.text(), in.below(c.Unread.Len+1, "event")})
	}
	c.Steps.Hi, c.Readers.Hi = len(im.Steps), len(im.Readers)
	im.Channels = append(im.Channels, c)
}

// named starts on a component, a resource or an event.
func (d *decoder) named(in *input) (*Plan, *wireType) {
	t, w := d.typeNamed(in)
	d.root, d.field = d.NameOf(t), ""
	return d.Plan(t), w
}

func (d *decoder) typeNamed(in *input) (reflect.Type, *wireType) {
	name := d.savedNames[in.below(len(d.savedNames), "name")]
	t := d.Catalogue.types[name]
	if t == nil {
		fail("the save holds the type %.100q, which is not registered; call ecs.Register with that name before loading", name)
	}
	return t, &d.types[in.below(len(d.types), "type")]
}
