package ir

import "reflect"

// End names one of the two bodies of a constraint.
type End int

// The bodies of a constraint, in the order of layout.Ends.
const (
	A End = iota
	B
)

// EndVectors is the size of layout.Ends, with which a batch begins: the byte offsets
// at which each lane reads A and B, and then those at which it writes them.
const EndVectors = 4

// ReadVector returns which vector of a batch holds the offsets for reading this end.
func (e End) ReadVector() int { return int(e) }

// WriteVector returns which holds those for writing it. An offset of zero means that the body is not to be written.
func (e End) WriteVector() int { return 2 + int(e) }

// NewBatchKernel starts a function over batches of eight float32 constraints.
// params points to a struct of Values common to all lanes. Each of parts points
// to a struct, or is a slice of them, and is laid out after the one before.
// Whatever the caller then assigns to their fields is stored.
func NewBatchKernel(name string, params any, parts ...any) *Kernel {
	k := newKernel(name, Batches, params)
	k.shape.BatchSize = EndVectors
	for _, part := range parts {
		k.shape.BatchSize = k.bindAll(reflect.ValueOf(part), Node{Op: OpField, Offset: k.shape.BatchSize})
	}
	return k
}

// UseWideBodies makes Gather double each lane's offset, to read records of twice the size of a layout.Body.
func (k *Kernel) UseWideBodies() { k.shape.WideBodies = true }

// Gather reads the four numbers that start at the given float32 of each lane's body.
func (k *Kernel) Gather(end End, offset int) (x, y, z, w Value) {
	read := func(i int) Value { return k.record(Node{Op: OpGather, Place: int(end), Offset: offset + i}) }
	return read(0), read(1), read(2), read(3)
}

// Scatter writes four numbers back to each lane's body, if the constraint can move it.
func (k *Kernel) Scatter(end End, offset int, x, y, z, w Value) {
	k.record(Node{Op: OpScatter, Args: [4]*Node{x.node, y.node, z.node, w.node}, Place: int(end), Offset: offset})
}

// Exported says where other kernels find the values that one has computed for them.
type Exported struct {
	sources   []source
	batchSize int
}

// source is the constant or field that holds an exported value, or its negation.
type source struct {
	leaf    Node
	negated bool
}

// Export passes every Value inside what v points to on to other kernels, by adding it to the end of the
// batch. It saves the room of constants, of fields, and of a value or its negation that is there already.
func (k *Kernel) Export(v any) (e Exported) {
	stored := map[*Node]Node{}
	for _, value := range values(reflect.ValueOf(v)) {
		kept := *value
		opposite, negated := kept.negated()
		if negated {
			kept = opposite
		}
		leaf, known := stored[kept.node]
		if op := kept.node.Op; op == OpConst || op == OpField {
			leaf = *kept.node
		} else if !known {
			leaf = Node{Op: OpField, Offset: k.shape.BatchSize}
			stored[kept.node] = leaf
			k.bindings = append(k.bindings, binding{&kept, k.record(leaf).node})
			k.shape.BatchSize++
		}
		e.sources = append(e.sources, source{leaf, negated})
	}
	e.batchSize = k.shape.BatchSize
	return e
}

// Import fills what v points to with what another kernel exported from a value of the same shape.
func (k *Kernel) Import(e Exported, v any) {
	k.shape.BatchSize = e.batchSize
	for i, value := range values(reflect.ValueOf(v)) {
		*value = k.record(e.sources[i].leaf)
		if e.sources[i].negated {
			*value = value.Neg()
		}
	}
}
