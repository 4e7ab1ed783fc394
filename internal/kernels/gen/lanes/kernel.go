package lanes

import (
	"reflect"
	"slices"
)

// A Kernel records the operations of one function.
type Kernel struct {
	name     string
	form     form
	tables   []table
	wide     bool
	widths   []int // numbers in a row of each column; for batches, one entry: vectors in a batch
	known    map[node]*node
	line     []*node
	bindings []binding
}

// form is what a kernel loops over.
type form uint8

const (
	batchForm form = iota
	columnForm
	recordForm
)

// signature returns the parameters of the kernel's function.
func (k *Kernel) signature() string {
	return [...]string{
		batchForm:  "(batches *float32, lanes int, bodies *float32, params *float32)",
		columnForm: "(table *byte, rows int, params *float64)",
		recordForm: "(tables *byte, slots *int32, count, lead int, reports *uint8, params *float64)",
	}[k.form]
}

// binding ties a field of the caller's struct to the memory that it was read from.
type binding struct {
	field *Value
	leaf  *node
}

// End names one of the two bodies of a constraint.
type End int

// The bodies of a constraint, in the order of layout.Ends.
const (
	A End = iota
	B
)

// endVectors is the size of layout.Ends.
const endVectors = 4

// NewBatchKernel starts a function over batches of eight float32 constraints.
// params points to a struct of Values common to all lanes. Each of parts points
// to a struct, or is a slice of them, and is laid out after the one before.
// Whatever the caller then assigns to their fields is stored.
func NewBatchKernel(name string, params any, parts ...any) *Kernel {
	k := newKernel(name, params)
	k.widths = []int{endVectors}
	for _, part := range parts {
		k.widths[0] = k.bind(reflect.ValueOf(part), node{op: opField, offset: k.widths[0]})
	}
	return k
}

// NewColumnKernel starts a function over float64 columns, one for each field
// of the struct that row points to.
func NewColumnKernel(name string, params, row any) *Kernel {
	k := newKernel(name, params)
	k.form = columnForm
	fields := reflect.ValueOf(row).Elem()
	for i := range fields.NumField() {
		k.widths = append(k.widths, k.bind(fields.Field(i), node{op: opColumn, place: i}))
	}
	return k
}

func newKernel(name string, params any) *Kernel {
	k := &Kernel{name: name, known: map[node]*node{}}
	k.bind(reflect.ValueOf(params), node{op: opParam})
	k.bindings = nil
	return k
}

// bind sets every Value inside v to a leaf, counting offsets on from leaf's, and returns the next offset.
func (k *Kernel) bind(v reflect.Value, leaf node) int {
	for _, field := range values(v) {
		*field = k.record(leaf)
		k.bindings = append(k.bindings, binding{field, field.node})
		leaf.offset++
	}
	return leaf.offset
}

// values returns the Values inside v, in the order of their declaration.
func values(v reflect.Value) (all []*Value) {
	v = reflect.Indirect(v)
	switch {
	case v.Type() == reflect.TypeFor[Value]():
		all = append(all, v.Addr().Interface().(*Value))
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			all = append(all, values(v.Field(i))...)
		}
	default:
		for i := range v.Len() {
			all = append(all, values(v.Index(i))...)
		}
	}
	return all
}

func (k *Kernel) record(n node) Value {
	if k.known[n] == nil {
		k.known[n] = &n
		if !n.isLeaf() {
			k.line = append(k.line, &n)
		}
	}
	return Value{k, k.known[n]}
}

// Const returns x in every lane.
func (k *Kernel) Const(x float64) Value { return k.record(node{op: opConst, number: x}) }

// Widen makes Gather read records of twice the size of a body.
func (k *Kernel) Widen() { k.wide = true }

// Gather reads the four numbers that start at the given float32 of each lane's body.
func (k *Kernel) Gather(end End, offset int) (x, y, z, w Value) {
	read := func(i int) Value { return k.record(node{op: opGather, place: int(end), offset: offset + i}) }
	return read(0), read(1), read(2), read(3)
}

// Scatter writes four numbers back to each lane's body, if the constraint can move it.
func (k *Kernel) Scatter(end End, offset int, x, y, z, w Value) {
	k.record(node{op: opScatter, args: args{x.node, y.node, z.node, w.node}, place: int(end), offset: offset})
}

// program returns the operations that have an effect, in order, with the stores put in.
func (k *Kernel) program() []*node {
	live := map[*node]bool{}
	var keep func(*node)
	keep = func(n *node) {
		if n != nil && !live[n] {
			live[n] = true
			for _, arg := range n.args {
				keep(arg)
			}
		}
	}
	var changed []binding
	for _, b := range k.bindings {
		if b.field.node != b.leaf {
			changed = append(changed, b)
			keep(b.field.node)
		}
	}
	for _, n := range k.line {
		if n.op == opScatter || n.op == opOnly || n.op == opReport || n.op == opPause {
			keep(n)
		}
	}
	line := slices.DeleteFunc(slices.Clone(k.line), func(n *node) bool { return !live[n] })
	if k.form == recordForm {
		return storeCells(line, changed)
	}

	for _, b := range changed {
		store := &node{op: opStoreColumn, args: args{b.field.node}, place: b.leaf.place, offset: b.leaf.offset}
		at := len(line)
		if k.form == batchForm {
			if b.field.node.op == opField {
				panic("lanes: a field is copied to another, which may have been overwritten by then")
			}
			// Storing early frees a register, but the old value must not be wanted any more.
			store.op = opStore
			for at > 0 && line[at-1] != b.field.node && !slices.Contains(line[at-1].args[:], b.leaf) {
				at--
			}
		}
		line = slices.Insert(line, at, store)
	}
	return line
}

// Vectors returns the size of a batch.
func (k *Kernel) Vectors() int { return k.widths[0] }

// Name returns the kernel's name, without the suffix of a back end.
func (k *Kernel) Name() string { return k.name }
