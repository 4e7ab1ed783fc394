package state

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"reflect"
	"slices"
)

type decoder struct {
	*Catalogue
	version uint32
	prints  fingerprints
	budget  budget
	matcher *matcher

	savedNames  []string
	types       []wireType
	objects     []input
	definitions map[uint64]string    // by object
	columns     []savedList          // in the order of the file
	resourceOf  map[uint64]savedList // by object

	decoded  map[decodedAs]*decodedObject
	shared   []*decodedObject // the pointers' targets and the slices among those
	steps    []step
	unshared map[uint64]bool // the slices that have been read as arrays or into owned fields
	dropped  map[Dropped]bool

	place
	depth int
}

func newDecoder(c *Catalogue, version uint32, length int) *decoder {
	d := &decoder{
		Catalogue: c, version: version, prints: fingerprints{}, budget: budgetFor(length),
		definitions: map[uint64]string{}, resourceOf: map[uint64]savedList{}, decoded: map[decodedAs]*decodedObject{},
		unshared: map[uint64]bool{}, dropped: map[Dropped]bool{},
	}
	d.matcher = newMatcher(c, version, &d.budget)
	return d
}

// A savedList is some values that have been read, and their type in the file.
type savedList struct {
	List
	wire *wireType
}

// Loaded is the contents of a file.
type Loaded struct {
	Image
	Dropped []Dropped // sorted
	names   []string  // of the types that its writer knew
}

// Dropped is a field in a file that the program has no more.
type Dropped struct{ Type, Field string }

// Decode reads a file, and changes nothing in the store.
// Whatever the file holds, the image is one that a store can be restored from.
func Decode(from io.Reader, c *Catalogue) (loaded *Loaded, err error) {
	body, version, err := readFile(from)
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
	d := newDecoder(c, version, len(body))
	in := input(body)
	d.head(&in)
	loaded = &Loaded{names: d.savedNames}
	d.directory(&in, &loaded.Image)
	d.tables(&in, &loaded.Image)
	d.resources(&in, &loaded.Image)
	for range in.count() {
		d.channel(&in, &loaded.Image)
	}
	if version > 1 {
		loaded.placements = d.placements(&in)
		in.take(in.count()) // the padding
	}
	if len(in) > 0 {
		damaged("%d bytes are left over", len(in))
	}
	// A game's own methods and migrations have made some of it, and restoring must not fail.
	if err := new(survey).take(c, &loaded.Image); err != nil {
		return nil, err
	}
	loaded.Dropped = slices.SortedFunc(maps.Keys(d.dropped), func(a, b Dropped) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Field, b.Field))
	})
	return loaded, nil
}

func (d *decoder) head(in *input) {
	d.savedNames = allocate[string](&d.budget, in.count())
	for i := range d.savedNames {
		d.savedNames[i] = in.text()
	}
	d.types = readTypes(in, d.version, &d.budget)
	d.objects = allocate[input](&d.budget, in.count())
	for i := range d.objects {
		d.objects[i] = in.take(in.count())
	}
	if d.version > 1 {
		for range in.count() {
			id := in.uint()
			d.definitions[id] = in.text()
		}
	}
}

// Complete adds what a file cannot hold, from a view of the store that it is for: the shared
// fields of resources, and the resources of types that its writer did not know.
func (l *Loaded) Complete(c *Copier, live *Image) {
	for _, have := range live.Resources {
		if i := slices.IndexFunc(l.Resources, func(r List) bool { return r.Plan == have.Plan }); i >= 0 {
			c.KeepShared(have.Plan, l.Resources[i].Data, have.Data)
		} else if !have.Plan.saved() || !l.knew(c.Catalogue, have.Plan.Type) {
			l.Resources = append(l.Resources, have)
			l.kept++
		}
	}
}

func (l *Loaded) knew(c *Catalogue, t reflect.Type) bool {
	name := c.NameOf(t)
	return name != "" && slices.Contains(l.names, name)
}

func (d *decoder) directory(in *input, im *Image) {
	im.Spawned, im.Begun = in.uint(), in.uint()
	n := in.count()
	if n == 0 {
		damaged("it has no table of entities")
	}
	im.Generations, im.Births = allocate[uint32](&d.budget, n), allocate[uint64](&d.budget, n)
	for i := range n {
		generation := in.uint()
		if generation > math.MaxUint32 {
			damaged("entity %d has the generation %d", i, generation)
		}
		im.Generations[i], im.Births[i] = uint32(generation), in.uint()
	}
	im.Free = allocate[uint32](&d.budget, in.count())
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
				damaged("a table has %s twice", d.owner)
			}
			c.List = d.root(in, w, p, rows)
			im.Columns, d.columns = append(im.Columns, c), append(d.columns, savedList{c.List, w})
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
		if id == 0 || d.resourceOf[id].Data != nil || slices.ContainsFunc(im.Resources, func(l List) bool { return l.Plan == p }) {
			damaged("the resource %s is empty, or there twice", d.owner)
		}
		if p.saved() {
			l := List{p, d.target(id, w, p), 1}
			im.Resources, d.resourceOf[id] = append(im.Resources, l), savedList{l, w}
			d.settle()
		} else {
			d.drop()
		}
	}
}

func (d *decoder) channel(in *input, im *Image) {
	p, w := d.named(in)
	if slices.ContainsFunc(im.Channels, func(c Channel) bool { return c.Unread.Plan == p }) {
		damaged("the events of %s are there twice", d.owner)
	}
	c := Channel{Steps: Span{Lo: len(im.Steps)}, Readers: Span{Lo: len(im.Readers)}}
	c.Unread = d.root(in, w, p, in.count())
	c.Held = d.root(in, w, p, in.count())
	for range c.Held.Len {
		im.Steps = append(im.Steps, in.uint())
	}
	if !slices.IsSorted(im.Steps[c.Steps.Lo:]) {
		damaged("the held events of %s are out of order", d.owner)
	}
	for range in.count() {
		im.Readers = append(im.Readers, Reader{in.text(), in.below(c.Unread.Len+1, "event")})
	}
	c.Steps.Hi, c.Readers.Hi = len(im.Steps), len(im.Readers)
	im.Channels = append(im.Channels, c)
}

// root reads components or events, and all that they refer to.
func (d *decoder) root(in *input, w *wireType, p *Plan, n int) List {
	l := d.budget.list(p, in.fits(uint64(n)))
	for i := range n {
		d.value(in, w, p, l.at(i), false)
		d.settle()
	}
	return l
}

// named starts on a component, a resource or an event.
func (d *decoder) named(in *input) (*Plan, *wireType) {
	t, w := d.typeNamed(in)
	d.place = place{owner: d.NameOf(t)}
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
