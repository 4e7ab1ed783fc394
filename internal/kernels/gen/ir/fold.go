package ir

// Constant folding lets a joint be written for a general Jacobian, and pay only for the entries that are not 0 or 1.
// It can change the sign of a zero. So only the arithmetic of batch kernels is folded: the variants of the others must agree to the bit.

// is reports whether a is the constant x.
func (a Value) is(x float64) bool { return a.node.Op == OpConst && a.node.Number == x }

// negated returns b if a is −b.
func (a Value) negated() (b Value, ok bool) {
	n := a.node
	return Value{a.kernel, n.Args[1]}, n.Op == OpSub && Value{a.kernel, n.Args[0]}.is(0)
}

// fold returns a shorter way to the result of an operation on a and the rest.
func (a Value) fold(op Op, rest []Value) (Value, bool) {
	switch {
	case op == OpSelect && a.node.Op == OpConstMask:
		return rest[1-int(a.node.Number)], true
	case op == OpSelect:
		return rest[0], rest[0] == rest[1]
	case a.kernel.shape.Form != Batches:
	case op == OpAdd:
		return either(a, rest[0], foldSum)
	case op == OpMul:
		return either(a, rest[0], foldProduct)
	case op == OpSub:
		if b, ok := rest[0].negated(); ok {
			return a.Add(b), true
		}
		return a, rest[0].is(0)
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
	return a, b.is(0)
}

func foldProduct(a, b Value) (Value, bool) {
	if c, ok := b.negated(); ok {
		return a.Mul(c).Neg(), true
	}
	if b.is(0) {
		return b, true
	}
	return a, b.is(1)
}
