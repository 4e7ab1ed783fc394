package misuse

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/bridge"
	"github.com/fulcrum/fulcrum/internal/state"
)

// A draft is a save that has been read, so that any value in it can be changed before it is written again.
type draft struct {
	engine *bridge.Bridge
	image  state.Image
	fields fields
	undo   []func()
}

// fields holds values by names such as body.Store.Awake[].
type fields map[string][]reflect.Value

func (all fields) names() []string { return slices.Sorted(maps.Keys(all)) }

func draftOf(h ecs.Host, save []byte) *draft {
	loaded, err := state.Decode(bytes.NewReader(save), bridge.Of(h).Files.Catalogue())
	must(err)
	d := &draft{engine: bridge.Of(h), image: loaded.Image, fields: fields{}}
	lists := slices.Clone(d.image.Resources)
	for _, column := range d.image.Columns {
		lists = append(lists, column.List)
	}
	for _, channel := range d.image.Channels {
		lists = append(lists, channel.Unread, channel.Held)
	}
	for _, l := range lists {
		for i := range l.Len {
			d.fields.enter(l.Plan.Type.String(), reflect.SliceAt(l.Plan.Type, l.Data, l.Len).Index(i))
		}
	}
	return d
}

// enter lists a value and all that is in it. A field goes by the nearest struct that is more than a vector or a container.
func (all fields) enter(name string, v reflect.Value) {
	all[name] = append(all[name], v)
	switch v.Kind() {
	case reflect.Struct:
		if t := v.Type().String(); !strings.HasPrefix(t, "geom.") && !strings.HasPrefix(t, "ecs.") && !strings.Contains(t, "[") {
			name = t
		}
		for i := range v.NumField() {
			if f := v.Type().Field(i); f.Name != "_" && !strings.Contains(f.Tag.Get("state"), "scratch") && f.Type != reflect.TypeFor[state.Journal]() {
				all.enter(name+"."+f.Name, reflect.NewAt(f.Type, v.Field(i).Addr().UnsafePointer()).Elem())
			}
		}
	case reflect.Slice, reflect.Array:
		name += "[]"
		for i := range v.Len() {
			all.enter(name, v.Index(i))
		}
	case reflect.Pointer:
		if !v.IsNil() && !v.Type().Implements(reflect.TypeFor[shape.Shape]()) {
			all.enter(name+"*", v.Elem())
		}
	default:
	}
}

// open makes a value ready to be changed in a way that revert can undo.
func (d *draft) open(v reflect.Value) reflect.Value {
	was := reflect.New(v.Type()).Elem()
	was.Set(v)
	d.undo = append(d.undo, func() { v.Set(was) })
	if v.Kind() == reflect.Slice {
		v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
	}
	return v
}

// revert undoes all but the first so many changes.
func (d *draft) revert(kept int) {
	for _, undo := range slices.Backward(d.undo[kept:]) {
		undo()
	}
	d.undo = d.undo[:kept]
}

func (d *draft) save() []byte {
	var file bytes.Buffer
	must(state.Encode(&file, d.engine.Files.Catalogue(), &d.image))
	return file.Bytes()
}

// A forger changes saves, and puts their checksums right.
type forger struct {
	dice
	changes []string
}

func (f *forger) note(format string, args ...any) {
	f.changes = append(f.changes, fmt.Sprintf(format, args...))
}

// forge mostly keeps just those of its changes that the checks let through, so that one file tries many.
func (f *forger) forge(d *draft) []byte {
	defer d.revert(0)
	if f.chance(0.1) {
		return f.scribble(d.save())
	}
	names, isCareful := d.fields.names(), f.chance(0.9)
	for range oneOf(&f.dice, 1, 3, 10, 30, 60) {
		kept, noted := len(d.undo), len(f.changes)
		f.changeField(d, oneOf(&f.dice, names...))
		if isCareful && d.engine.Files.Verify(&d.image) != nil {
			d.revert(kept)
			f.changes = f.changes[:noted]
		}
	}
	if f.chance(0.15) {
		im := &d.image
		for _, part := range []any{&im.Tables, &im.Entities, &im.Columns, &im.Resources, &im.Generations, &im.Births, &im.Spawned, &im.Begun} {
			d.open(reflect.ValueOf(part).Elem())
		}
		f.rearrange(im)
	}
	if f.chance(0.1) {
		f.note("it is from another release")
		d.open(reflect.ValueOf(&d.engine.Files.Catalogue().Revision).Elem()).SetUint(1)
	}
	return d.save()
}

// changeField changes one value of a field, or all of them alike.
func (f *forger) changeField(d *draft, name string) {
	values := d.fields[name]
	chosen := values
	if f.chance(0.7) {
		chosen = []reflect.Value{oneOf(&f.dice, values...)}
	}
	same := f.dice
	for _, v := range chosen {
		f.dice = same
		f.change(d.open(v), oneOf(&f.dice, values...))
	}
	if v := chosen[0]; v.Kind() == reflect.Slice {
		f.note("%d of %s to a list of %d", len(chosen), name, v.Len())
	} else {
		f.note("%d of %s to %.24s", len(chosen), name, fmt.Sprint(v))
	}
}

// scribble changes bytes of the body. That reaches the shapes and the table of types.
func (f *forger) scribble(save []byte) []byte {
	const header, trailer = 24, 4
	body := save[header : len(save)-trailer]
	for range 1 + f.IntN(6) {
		at := f.IntN(len(body))
		body[at] = oneOf(&f.dice, byte(f.Uint64()), body[at]+1, body[at]^0x40, 0, 0x7f, 0xff)
		f.note("byte %d to %d", at, body[at])
	}
	return binary.LittleEndian.AppendUint32(save[:len(save)-trailer], crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli)))
}

// change alters a value. other is a value of the same field, which is often right somewhere else.
func (f *forger) change(v, other reflect.Value) {
	switch {
	case f.chance(0.2) && other.Type() == v.Type():
		v.Set(other)
	case v.CanInt():
		v.SetInt(f.integer(v.Int()))
	case v.CanUint():
		v.SetUint(uint64(f.integer(int64(v.Uint()))))
	case v.CanFloat():
		size := oneOf(&f.dice, math.NaN(), math.Inf(1), 0, math.MaxFloat64, math.MaxFloat32, 5e-324, f.decades(1e-300, 1e300),
			f.decades(1e-30, 1e30), f.decades(1e-3, 1e9), v.Float()*f.decades(0.01, 100))
		v.SetFloat(size * oneOf(&f.dice, 1.0, 1, -1))
	case v.Kind() == reflect.Bool:
		v.SetBool(!v.Bool())
	case v.Kind() == reflect.Slice:
		f.changeList(v)
	case v.Kind() == reflect.Interface && !v.IsNil() && v.Elem().Kind() == reflect.Struct && f.chance(0.8):
		boxed := reflect.New(v.Elem().Type()).Elem()
		boxed.Set(v.Elem())
		f.changePart(boxed)
		v.Set(boxed)
	default:
		v.SetZero()
	}
}

func (f *forger) changePart(v reflect.Value) {
	parts := fields{}
	parts.enter("", v)
	values := parts[oneOf(&f.dice, parts.names()...)]
	f.change(oneOf(&f.dice, values...), values[0])
}

func (f *forger) integer(was int64) int64 {
	return oneOf(&f.dice, 0, was+1, was-1, int64(f.IntN(8)), int64(f.IntN(64)), was^1<<f.IntN(32), -1, math.MaxInt32, math.MinInt32, int64(f.Uint64()))
}

func (f *forger) changeList(v reflect.Value) {
	n := v.Len()
	i, k := f.IntN(max(n, 1)), f.IntN(max(n, 1))
	switch what := f.IntN(6); {
	case what == 0 || n == 0:
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
		f.changePart(v.Index(n))
	case what == 1:
		v.Set(reflect.Append(v, v.Index(i)))
	case what == 2:
		v.SetLen(i)
	case what == 3:
		v.Set(reflect.AppendSlice(v.Slice(0, i), v.Slice(i+1, n)))
	default:
		reflect.Swapper(v.Interface())(i, k)
	}
}

// rearrange changes which entities have which components, and which resources there are.
func (f *forger) rearrange(im *state.Image) {
	at := f.IntN(len(im.Tables))
	t, entity := im.Tables[at], &im.Entities[f.IntN(len(im.Entities))]
	columns, what := state.Of(im.Columns, t.Columns), f.IntN(7)
	f.note("rearrangement %d", what)
	switch {
	case what == 0:
		i := f.IntN(len(im.Resources))
		im.Resources = slices.Delete(im.Resources, i, i+1)
	case what == 1:
		other := &im.Entities[f.IntN(len(im.Entities))]
		*entity, *other = *other, *entity
	case what == 2:
		im.Generations[entity.Index]++
	case what == 3:
		im.Births[entity.Index], im.Spawned, im.Begun = uint64(f.integer(1)), uint64(f.integer(int64(im.Spawned))), uint64(f.integer(int64(im.Begun)))
	case what == 4 || len(columns) == 0:
		added, rows := oneOf(&f.dice, im.Columns...), t.Entities.Hi-t.Entities.Lo
		values := reflect.MakeSlice(reflect.SliceOf(added.Plan.Type), rows, rows)
		reflect.Copy(values, reflect.SliceAt(added.Plan.Type, added.Data, added.Len))
		added.Data, added.Len = values.UnsafePointer(), rows
		spliceColumns(im, at, append(slices.Clone(columns), added))
	case what == 5:
		for i := range columns {
			columns[i].Target = *entity
		}
	default:
		i := f.IntN(len(columns))
		spliceColumns(im, at, slices.Concat(columns[:i], columns[i+1:]))
	}
}

// spliceColumns replaces the columns of a table.
func spliceColumns(im *state.Image, table int, columns []state.Column) {
	was := im.Tables[table].Columns
	im.Columns = slices.Concat(im.Columns[:was.Lo], columns, im.Columns[was.Hi:])
	more := len(columns) - (was.Hi - was.Lo)
	im.Tables[table].Columns.Hi += more
	for i := table + 1; i < len(im.Tables); i++ {
		im.Tables[i].Columns.Lo += more
		im.Tables[i].Columns.Hi += more
	}
}
