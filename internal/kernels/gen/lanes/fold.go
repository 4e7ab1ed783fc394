package lanes

// Folding lets a kernel be written for any matrix, and cost only what the entries cost that are
// not 0 or 1. It can change the sign of a zero, so the other kernels, which must agree with each other, go without.

// IsZero reports whether a is known to be zero.
func (a Value) IsZero() bool { return a.is(0) }

func (a Value) is(x float64) bool { return a.node.op == opConst && a.node.number == x }

// negated returns b if a is −b.
func (a Value) negated() (b Value, ok bool) {
	n := a.node
	return Value{a.kernel, n.args[1]}, n.op == opSub && Value{a.kernel, n.args[0]}.IsZero()
}

// fold returns a shorter way to the result of an operation on a and the rest.
func (a Value) fold(op opcode, rest []Value) (Value, bool) {
	switch {
	case a.kernel.form != batchForm:
	case op == opSelect:
		return rest[0], rest[0] == rest[1]
	case op == opAdd:
		return either(a, rest[0], foldSum)
	case op == opMul:
		return either(a, rest[0], foldProduct)
	case op == opSub:
		if b, ok := rest[0].negated(); ok {
			return a.Add(b), true
		}
		return a, rest[0].IsZero()
	}
	return a, false
}

func either(a, b Value, fold func(a, b Value) (Value, bool)) (Value, bool) {
	if v, ok := fold(a, b); ok {
		return v, true
	}
	return fold(b, a)
}

func foldSum(a, b Value) (Value, bool) {
	if c, ok := b.negated(); ok {
		return a.Sub(c), true
	}
	return a, b.IsZero()
}

func foldProduct(a, b Value) (Value, bool) {
	if c, ok := b.negated(); ok {
		return a.Mul(c).Neg(), true
	}
	if b.IsZero() {
		return b, true
	}
	return a, b.is(1)
}
