package main

import "github.com/fulcrum/fulcrum/internal/kernels/layout"

type quat = layout.Quat[value]

// compose returns the rotation by r and then by q.
func compose(q, r quat) quat {
	return quat{Axis: add(add(scale(r.Axis, q.W), scale(q.Axis, r.W)), cross(q.Axis, r.Axis)), W: q.W.Mul(r.W).Sub(dot(q.Axis, r.Axis))}
}

func conjugate(q quat) quat {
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

// shortestSign returns the sign that makes q the shorter of its two rotations.
func shortestSign(q quat) value { return q.W.Less(q.W.Const(0)).Select(q.W.Const(-1), q.W.Const(1)) }

// twistOf returns how far q turns about X, from −π to π.
func twistOf(q quat) value {
	return doubleAngle(q.Axis.X.Mul(shortestSign(q)), q.W.Mul(shortestSign(q)))
}

// rotationVector returns q's axis times its angle.
func rotationVector(q quat) vec {
	sine := length(q.Axis)
	return scale(q.Axis, doubleAngle(sine, q.W.Mul(shortestSign(q))).Mul(inverse(sine)).Mul(shortestSign(q)))
}

// toLocal returns v's components along some axes, and toWorld undoes that.
func toLocal(axes [3]vec, v vec) vec {
	return vec{X: dot(axes[0], v), Y: dot(axes[1], v), Z: dot(axes[2], v)}
}

func toWorld(axes [3]vec, v vec) vec {
	return add(add(scale(axes[0], v.X), scale(axes[1], v.Y)), scale(axes[2], v.Z))
}

// transposed returns X, Y and Z along some axes.
func transposed(axes [3]vec) (x, y, z vec) {
	a, b, c := axes[0], axes[1], axes[2]
	return vec{X: a.X, Y: b.X, Z: c.X}, vec{X: a.Y, Y: b.Y, Z: c.Y}, vec{X: a.Z, Y: b.Z, Z: c.Z}
}

func square(q quat) value { return dot(q.Axis, q.Axis).Add(q.W.Mul(q.W)) }

func scaleQuat(q quat, k value) quat { return quat{Axis: scale(q.Axis, k), W: q.W.Mul(k)} }

func unit(q quat) quat { return scaleQuat(q, q.W.Const(1).Div(square(q).Sqrt())) }

// isSmallRotation is true for a turn of up to a sixteenth of a radian, as that of one pass nearly always is.
func isSmallRotation(turn vec) mask { return dot(turn, turn).Less(turn.X.Const(1.0 / 256)) }

// isTumble is true for a turn of up to a quarter of a radian. Precession through that misses the energy by under a millionth, which is less than a contact does.
func isTumble(turn vec) mask { return dot(turn, turn).Less(turn.X.Const(1.0 / 16)) }

// rotated returns q after a small rotation, for which the series of sin(θ/2)/θ and cos(θ/2) are exact
// to rounding. Since q is of unit length already, one step of Newton's method keeps it so.
func rotated(q quat, turn vec) quat {
	series := func(terms ...float64) value {
		sum := q.W.Const(terms[0])
		for _, term := range terms[1:] {
			sum = sum.Mul(dot(turn, turn)).Add(sum.Const(term))
		}
		return sum
	}
	by := quat{Axis: scale(turn, series(-1.0/645120, 1.0/3840, -1.0/48, 0.5)), W: series(1.0/10321920, -1.0/46080, 1.0/384, -1.0/8, 1)}
	return scaleQuat(compose(by, q), q.W.Const(1.5).Sub(square(q).Mul(q.W.Const(0.5))))
}

// unlessZero returns turned, or where turn is zero, every bit of was.
func unlessZero(turn vec, turned, was quat) quat {
	turns := dot(turn, turn).Positive()
	return quat{Axis: choose(turns, turned.Axis, was.Axis), W: turns.Select(turned.W, was.W)}
}
