// Package lanes turns a Go function over symbolic numbers into AVX2 assembly
// and into plain Go that gives the same bits.
//
// A kernel is recorded as a straight line of operations. Both back ends emit
// exactly those operations, each rounded on its own, so they cannot differ.
// Start from [NewBatchKernel], [NewColumnKernel] or [NewRecordKernel].
package lanes

type opcode uint8

const (
	// Leaves are read where they are first needed.
	opConst opcode = iota
	opTruth
	opParam
	opField
	opCell
	opColumn

	opGather
	opAdd
	opSub
	opMul
	opDiv
	opSqrt
	opMin
	opMax
	opLess
	opAnd
	opOr
	opNot
	opNarrow
	opSelect
	opFirstByte
	opWhole
	opEntry

	opStore
	opScatter
	opStoreColumn
	opStoreCells
	opOnly
	opReport
	opPause
)

type args = [4]*node

// node is one operation. Equal nodes are recorded once.
type node struct {
	op     opcode
	args   args
	number float64 // of a constant
	// place and offset find a leaf or a store: which column, end or table, and which number or byte in it.
	place, offset int
	cell          int // the size of a record's cell
}

func (n *node) isLeaf() bool { return n.op <= opColumn }

// Value is a number in every lane.
type Value struct {
	kernel *Kernel
	node   *node
}

// Mask is a truth value in every lane.
type Mask struct{ Holds Value }

func (a Value) apply(op opcode, rest ...Value) Value {
	n := node{op: op, args: args{a.node}}
	for i, v := range rest {
		n.args[i+1] = v.node
	}
	if simpler, ok := a.fold(op, rest); ok {
		return simpler
	}
	return a.kernel.record(n)
}

// Const returns x in the same kernel as a.
func (a Value) Const(x float64) Value { return a.kernel.Const(x) }

// Add returns a + b.
func (a Value) Add(b Value) Value { return a.apply(opAdd, b) }

// Sub returns a − b.
func (a Value) Sub(b Value) Value { return a.apply(opSub, b) }

// Mul returns a·b.
func (a Value) Mul(b Value) Value { return a.apply(opMul, b) }

// Div returns a / b.
func (a Value) Div(b Value) Value { return a.apply(opDiv, b) }

// Sqrt returns √a.
func (a Value) Sqrt() Value { return a.apply(opSqrt) }

// Min returns a if a < b, and otherwise b.
func (a Value) Min(b Value) Value { return a.apply(opMin, b) }

// Max returns a if a > b, and otherwise b.
func (a Value) Max(b Value) Value { return a.apply(opMax, b) }

// Neg returns 0 − a.
func (a Value) Neg() Value { return a.Const(0).Sub(a) }

// Less returns a < b.
func (a Value) Less(b Value) Mask { return Mask{a.apply(opLess, b)} }

// Positive returns 0 < a.
func (a Value) Positive() Mask { return a.Const(0).Less(a) }

// And returns m && n.
func (m Mask) And(n Mask) Mask { return Mask{m.Holds.apply(opAnd, n.Holds)} }

// Or returns m || n.
func (m Mask) Or(n Mask) Mask { return Mask{m.Holds.apply(opOr, n.Holds)} }

// Not returns !m.
func (m Mask) Not() Mask { return Mask{m.Holds.apply(opNot)} }

// Select returns yes where m holds and no elsewhere.
func (m Mask) Select(yes, no Value) Value { return m.Holds.apply(opSelect, yes, no) }
