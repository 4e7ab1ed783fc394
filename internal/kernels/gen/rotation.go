package main

import "github.com/fulcrum/fulcrum/internal/kernels/layout"

type quat = layout.Quat[value]

// compose returns the rotation by r and then by q.
func compose(q, r quat) quat {
	return quat{Axis: add(add(scale(r.Axis, q.W), scale(q.Axis, r.W)), cross(q.Axis, r.Axis)), W: q.W.Mul(r.W).Sub(dot(q.Axis, r.Axis))}
}

func undo(q quat) quat {
	return quat{Axis: vec{X: q.Axis.X.Neg(), Y: q.Axis.Y.Neg(), Z: q.Axis.Z.Neg()}, W: q.W}
}

func rotate(q quat, v vec) vec {
	t := cross(q.Axis, add(v, v))
	return add(add(v, scale(t, q.W)), cross(q.Axis, t))
}

// axesOf returns what q makes of X, Y and Z.
func axesOf(q quat) [3]vec {
	v, twice, one := q.Axis, add(q.Axis, q.Axis), q.W.Const(1)
	square, w := mul(v, twice), scale(twice, q.W)
	xy, xz, yz := v.X.Mul(twice.Y), v.X.Mul(twice.Z), v.Y.Mul(twice.Z)
	return [3]vec{
		{X: one.Sub(square.Y.Add(square.Z)), Y: xy.Add(w.Z), Z: xz.Sub(w.Y)},
		{X: xy.Sub(w.Z), Y: one.Sub(square.X.Add(square.Z)), Z: yz.Add(w.X)},
		{X: xz.Add(w.Y), Y: yz.Sub(w.X), Z: one.Sub(square.X.Add(square.Y))},
	}
}

func hypot(a, b value) value { return a.Mul(a).Add(b.Mul(b)).Sqrt() }

// doubleAngle returns 2·atan2(y, x) for an x that is not negative. Halving the angle twice
// leaves a tangent under 0.42, whose series is exact to float32 by its eighth term.
func doubleAngle(y, x value) value {
	for range 2 {
		x = x.Add(hypot(x, y))
	}
	t := y.Mul(inverse(x))
	square, series := t.Mul(t), t.Const(0)
	for n := 15.0; n > 0; n -= 2 {
		series = t.Const(8 / n).Sub(square.Mul(series))
	}
	return t.Mul(series)
}

// shortWay returns the sign that makes q the shorter of its two rotations.
func shortWay(q quat) value { return q.W.Less(q.W.Const(0)).Select(q.W.Const(-1), q.W.Const(1)) }

// twistOf returns how far q turns about X, from −π to π.
func twistOf(q quat) value { return doubleAngle(q.Axis.X.Mul(shortWay(q)), q.W.Mul(shortWay(q))) }

// rotationVector returns q's axis times its angle.
func rotationVector(q quat) vec {
	sine := length(q.Axis)
	return scale(q.Axis, doubleAngle(sine, q.W.Mul(shortWay(q))).Mul(inverse(sine)).Mul(shortWay(q)))
}
