package lanes

import (
	"cmp"
	"reflect"
	"slices"
)

// A record kernel works on a list of slots, four at a time and in float64. A slot finds a record in
// each of several tables. A record may hold float64s, float32s and bools, which are its cells.

// A table is an array of records.
type table struct {
	size int
	by   Index
}

// An Index says how a lane finds its record in a table.
type Index struct {
	kind         indexKind
	from, offset int
}

type indexKind uint8

const (
	bySlot indexKind = iota
	bySlotWithin
	byField
)

// BySlot is the index that the list holds.
func BySlot() Index { return Index{kind: bySlot} }

// BySlotWithin is BySlot for records that are parts of larger ones.
func BySlotWithin() Index { return Index{kind: bySlotWithin} }

// ByField is the int32 at an offset in the record of an earlier table. Its own records may be parts of larger ones.
func ByField(table int, offset uintptr) Index { return Index{byField, table, int(offset)} }

// NewRecordKernel starts a function over a list of slots.
func NewRecordKernel(name string, params any) *Kernel {
	k := newKernel(name, params)
	k.form = recordForm
	return k
}

// Table adds the next table, whose records are of type R, and returns its number. Each field of the struct
// that row points to stands for R's field of that name, cell for cell: a Value for a number, and a Mask for a bool.
// Whatever the caller then assigns to them is stored.
func Table[R any](k *Kernel, row any, by Index) int {
	record, fields := reflect.TypeFor[R](), reflect.ValueOf(row).Elem()
	for i := range fields.NumField() {
		found, _ := record.FieldByName(fields.Type().Field(i).Name)
		start, within := 0, record
		for _, step := range found.Index {
			start, within = start+int(within.Field(step).Offset), within.Field(step).Type
		}
		leaves, symbols := cells(found.Type, start), values(fields.Field(i))
		if len(leaves) != len(symbols) {
			panic("lanes: " + found.Name + " has another number of cells than the field that stands for it")
		}
		for j, leaf := range leaves {
			leaf.place = len(k.tables)
			*symbols[j] = k.record(leaf)
			k.bindings = append(k.bindings, binding{symbols[j], symbols[j].node})
		}
	}
	k.tables = append(k.tables, table{int(record.Size()), by})
	return len(k.tables) - 1
}

// cells returns a leaf for each cell of a value that begins at an offset.
func cells(t reflect.Type, offset int) (all []node) {
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			all = append(all, cells(field.Type, offset+int(field.Offset))...)
		}
	case reflect.Array:
		for i := range t.Len() {
			all = append(all, cells(t.Elem(), offset+i*int(t.Elem().Size()))...)
		}
	default:
		all = append(all, node{op: opCell, offset: offset, cell: int(t.Size())})
	}
	return all
}

// The sizes of the cells.
const boolCell, singleCell, doubleCell = 1, 4, 8

// after returns the cell that follows one.
func (n node) after() node {
	n.offset += n.cell
	return n
}

// Truth returns b in every lane.
func (k *Kernel) Truth(b bool) Mask {
	n := node{op: opTruth}
	if b {
		n.number = 1
	}
	return Mask{k.record(n)}
}

// Report writes a byte for each lane that is not declined: 2 where m holds, and otherwise 1. A kernel says this once, after Only.
func (k *Kernel) Report(m Mask) { k.record(node{op: opReport, args: args{m.Holds.node}}) }

// Only declines a lane, and leaves its records as they are, unless m holds in it. The assembly
// declines its three neighbours too. A kernel says this once.
func (k *Kernel) Only(m Mask) { k.record(node{op: opOnly, args: args{m.Holds.node}}) }

// Narrow returns a rounded to float32.
func (a Value) Narrow() Value { return a.apply(opNarrow) }

// storeCells puts the stores into a line. Neighbours that fill sixteen bytes go together, each group as early as it can.
func storeCells(line []*node, changed []binding) []*node {
	slices.SortFunc(changed, func(a, b binding) int {
		return cmp.Or(a.leaf.place-b.leaf.place, a.leaf.offset-b.leaf.offset)
	})
	var copies, others [][]binding
	for len(changed) > 0 {
		group := changed[:neighbours(changed)]
		changed = changed[len(group):]
		if slices.ContainsFunc(group, func(b binding) bool { return b.field.node.op == opCell }) {
			copies = append(copies, group) // first, so that a cell is copied before it is overwritten
		} else {
			others = append(others, group)
		}
	}
	for _, group := range append(copies, others...) {
		first := group[0].leaf
		store := &node{op: opStoreCells, place: first.place, offset: first.offset, cell: first.cell}
		for i, b := range group {
			store.args[i] = b.field.node
		}
		waitsFor := func(n *node) bool {
			return n.op == opOnly || slices.ContainsFunc(group, func(b binding) bool { return n == b.field.node || slices.Contains(n.args[:], b.leaf) })
		}
		at := len(line)
		for !waitsFor(line[at-1]) {
			at--
		}
		line = slices.Insert(line, at, store)
	}
	return line
}

// neighbours returns how many of the first cells one store writes.
func neighbours(changed []binding) int {
	first, whole := changed[0].leaf, 16/changed[0].leaf.cell
	if whole > min(len(changed), len(args{})) {
		return 1
	}
	for i, b := range changed[:whole] {
		if b.leaf.place != first.place || b.leaf.cell != first.cell || b.leaf.offset != first.offset+i*first.cell {
			return 1
		}
	}
	return whole
}

// usedTables returns which tables a program reads or writes, or needs to find those.
func (k *Kernel) usedTables(program []*node) []bool {
	used := make([]bool, len(k.tables))
	eachCell(program, func(n *node) { used[n.place] = true })
	for i, t := range slices.Backward(k.tables) {
		if used[i] && t.by.kind == byField {
			used[t.by.from] = true
		}
	}
	return used
}

// eachCell visits a program's reads and stores.
func eachCell(program []*node, visit func(*node)) {
	for _, n := range program {
		if n.op == opStoreCells {
			visit(n)
		}
		for _, arg := range n.args {
			if arg != nil && arg.op == opCell {
				visit(arg)
			}
		}
	}
}
