package ir

import "reflect"

// NewColumnKernel starts a function over float64 columns, one for each field of the struct
// that row points to. The caller must assign all the numbers of a field, or none.
// The other operations in this file are for such kernels only.
func NewColumnKernel(name string, params, row any) *Kernel {
	k := newKernel(name, Columns, params)
	fields := reflect.ValueOf(row).Elem()
	for i := range fields.NumField() {
		k.shape.Widths = append(k.shape.Widths, k.bindAll(fields.Field(i), Node{Op: OpColumn, Place: i}))
	}
	return k
}

// SplitLoop asks for loop fission here: a back end may take a block of rows up to this point, and only then on from it.
// That pays where a chain of square roots and divisions is too long for the processor to overlap with the next row's.
// No result changes.
func (k *Kernel) SplitLoop() { k.record(Node{Op: OpSplitLoop, Offset: len(k.body)}) }

// FirstByte returns the uint8 that a field of a row begins with.
func (a Value) FirstByte() Value { return a.apply(OpFirstByte) }

// Trunc returns a without its fraction. It must be from 0 to 2³¹.
func (a Value) Trunc() Value { return a.apply(OpTrunc) }

// Lookup takes a, a column with a stride of zero, as the start of a lookup table. It returns
// the entry at the whole part of index, which must be within the table, and the next one.
func (a Value) Lookup(index Value) (at, next Value) {
	entry := func(offset int) Value {
		return a.kernel.record(Node{Op: OpLookup, Args: [4]*Node{index.node}, Place: a.node.Place, Offset: offset})
	}
	return entry(0), entry(1)
}
