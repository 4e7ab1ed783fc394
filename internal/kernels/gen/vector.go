package main

import (
	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

type (
	value = ir.Value
	mask  = ir.Mask
	vec   = layout.Vec[value]
)

func constant(k *ir.Kernel, x, y, z float64) vec {
	return vec{X: k.Const(x), Y: k.Const(y), Z: k.Const(z)}
}

func add(a, b vec) vec { return vec{X: a.X.Add(b.X), Y: a.Y.Add(b.Y), Z: a.Z.Add(b.Z)} }
func sub(a, b vec) vec { return vec{X: a.X.Sub(b.X), Y: a.Y.Sub(b.Y), Z: a.Z.Sub(b.Z)} }
func mul(a, b vec) vec { return vec{X: a.X.Mul(b.X), Y: a.Y.Mul(b.Y), Z: a.Z.Mul(b.Z)} }

func scale(a vec, k value) vec { return mul(a, vec{X: k, Y: k, Z: k}) }
func dot(a, b vec) value       { return a.X.Mul(b.X).Add(a.Y.Mul(b.Y)).Add(a.Z.Mul(b.Z)) }
func length(a vec) value       { return dot(a, a).Sqrt() }

func cross(a, b vec) vec {
	return vec{
		X: a.Y.Mul(b.Z).Sub(a.Z.Mul(b.Y)),
		Y: a.Z.Mul(b.X).Sub(a.X.Mul(b.Z)),
		Z: a.X.Mul(b.Y).Sub(a.Y.Mul(b.X)),
	}
}

// reject returns a without its part along the unit vector n.
func reject(a, n vec) vec { return sub(a, scale(n, dot(a, n))) }

func apply(m layout.Sym[value], a vec) vec {
	return vec{
		X: dot(vec{X: m.XX, Y: m.XY, Z: m.XZ}, a),
		Y: dot(vec{X: m.XY, Y: m.YY, Z: m.YZ}, a),
		Z: dot(vec{X: m.XZ, Y: m.YZ, Z: m.ZZ}, a),
	}
}

func choose(m mask, yes, no vec) vec {
	return vec{X: m.Select(yes.X, no.X), Y: m.Select(yes.Y, no.Y), Z: m.Select(yes.Z, no.Z)}
}

// inverse returns 1/a where a is positive, and zero elsewhere.
func inverse(a value) value { return a.Positive().Select(a.Const(1).Div(a), a.Const(0)) }

// clampFactor returns the factor, at most 1, that brings a's length down to limit.
func clampFactor(a vec, limit value) value {
	return limit.Less(length(a)).Select(limit.Div(length(a)), limit.Const(1))
}

// flushToZero returns a with zero for each component that is nearer to zero than least.
func flushToZero(a vec, least value) vec {
	cut := func(x value) value { return x.Mul(x).Less(least.Mul(least)).Select(x.Const(0), x) }
	return vec{X: cut(a.X), Y: cut(a.Y), Z: cut(a.Z)}
}

// round32 returns a rounded to float32.
func round32(a vec) vec { return vec{X: a.X.Round32(), Y: a.Y.Round32(), Z: a.Z.Round32()} }

// largest returns the greatest magnitude among a's components.
func largest(a vec) value {
	high, low := a.X.Max(a.Y).Max(a.Z), a.X.Min(a.Y).Min(a.Z)
	return high.Max(low.Neg())
}
