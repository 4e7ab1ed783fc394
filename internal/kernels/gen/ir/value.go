package ir

// Value is a number in every lane.
type Value struct {
	kernel *Kernel
	node   *Node
}

// Mask is a truth value in every lane.
type Mask struct{ Holds Value }

func (a Value) apply(op Op, rest ...Value) Value {
	if simpler, ok := a.fold(op, rest); ok {
		return simpler
	}
	n := Node{Op: op, Args: [4]*Node{a.node}}
	for i, v := range rest {
		n.Args[i+1] = v.node
	}
	return a.kernel.record(n)
}

// Const returns x in the same kernel as a.
func (a Value) Const(x float64) Value { return a.kernel.Const(x) }

// Add returns a + b.
func (a Value) Add(b Value) Value { return a.apply(OpAdd, b) }

// Sub returns a − b.
func (a Value) Sub(b Value) Value { return a.apply(OpSub, b) }

// Mul returns a·b.
func (a Value) Mul(b Value) Value { return a.apply(OpMul, b) }

// Div returns a / b.
func (a Value) Div(b Value) Value { return a.apply(OpDiv, b) }

// Sqrt returns √a.
func (a Value) Sqrt() Value { return a.apply(OpSqrt) }

// Min returns a if a < b, and otherwise b.
func (a Value) Min(b Value) Value { return a.apply(OpMin, b) }

// Max returns a if a > b, and otherwise b.
func (a Value) Max(b Value) Value { return a.apply(OpMax, b) }

// Neg returns 0 − a.
func (a Value) Neg() Value { return a.Const(0).Sub(a) }

// Less returns a < b.
func (a Value) Less(b Value) Mask { return Mask{a.apply(OpLess, b)} }

// Positive returns 0 < a.
func (a Value) Positive() Mask { return a.Const(0).Less(a) }

// And returns m && n.
func (m Mask) And(n Mask) Mask {
	if m == n {
		return m
	}
	return Mask{m.Holds.apply(OpAnd, n.Holds)}
}

// Or returns m || n.
func (m Mask) Or(n Mask) Mask { return Mask{m.Holds.apply(OpOr, n.Holds)} }

// Not returns !m.
func (m Mask) Not() Mask { return Mask{m.Holds.apply(OpNot)} }

// Select returns yes where m holds and no elsewhere.
func (m Mask) Select(yes, no Value) Value { return m.Holds.apply(OpSelect, yes, no) }
