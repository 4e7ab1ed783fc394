// Package field works out how a free body falls, as seen from a bubble.
package field

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// A Field is all that accelerates a free body in one bubble during one substep.
// Its vectors are in the axes that the bubble has when the substep starts.
type Field struct {
	// Gravity is the true gravity at the origin, and Origin the origin's own
	// acceleration, both in the middle of the substep.
	Gravity, Origin geom.Vec3
	// Wells make gravity differ from place to place.
	Wells []Well

	// Turning is set if the bubble's axes turn. They turn by Turn during the
	// substep, with spin Spin at its start and EndSpin, in the new axes, at its end.
	Turning             bool
	Turn, Spin, EndSpin geom.Vec3
}

// A Well is the pull of a point mass.
type Well struct {
	GM     float64
	Centre geom.Vec3 // from the bubble's origin
}

// IsUniform reports whether every body falls alike, with [Field.Uniform].
func (f *Field) IsUniform() bool { return !f.Turning && len(f.Wells) == 0 }

// Uniform returns the acceleration at the origin of a body whose gravity is scaled by scale.
func (f *Field) Uniform(scale float64) geom.Vec3 { return f.Gravity.Scale(scale).Sub(f.Origin) }

// At returns the acceleration at x, in axes that do not turn.
func (f *Field) At(x geom.Vec3, scale float64) geom.Vec3 {
	a := f.Uniform(scale)
	for _, w := range f.Wells {
		a = a.AddScaled(w.Tide(x), scale)
	}
	return a
}

// Pull returns the well's gravity at x. At the very centre there is none.
func (w Well) Pull(x geom.Vec3) geom.Vec3 {
	d := w.Centre.Sub(x)
	if sq := d.LenSq(); sq > 0 {
		return d.Scale(w.GM / (sq * math.Sqrt(sq)))
	}
	return geom.Vec3{}
}

// Tide returns Pull(x) − Pull(0). Subtracting the two would cancel most of their
// digits, so this is Battin's form of Encke's equation, in which the small
// quantity (1+q)^(3/2) − 1 is had without a subtraction.
func (w Well) Tide(x geom.Vec3) geom.Vec3 {
	origin, body := w.Centre.LenSq(), x.Sub(w.Centre).LenSq()
	if x.LenSq() >= float64(0.25*origin) {
		return w.Pull(x).Sub(w.Pull(geom.Vec3{}))
	}
	q := x.Dot(x.AddScaled(w.Centre, -2)) / origin
	grown := q * (3 + float64(q*(3+q))) / (1 + float64((1+q)*math.Sqrt(1+q)))
	return x.AddScaled(w.Centre, grown).Scale(-w.GM / (body * math.Sqrt(body)))
}

// Fall steps a free body at x with velocity v through the substep, which is dt
// long. The body ends with velocity v + gain, having moved by dt·(v + gain − lag).
//
// Turning axes are not treated as forces, which goes badly wrong within seconds:
// the body is stepped in axes that stand still, and the result is turned back.
func (f *Field) Fall(x, v geom.Vec3, scale, dt float64) (gain, lag geom.Vec3) {
	if f.IsUniform() {
		gain = f.Uniform(scale).Scale(dt)
		return gain, gain.Scale(0.5)
	}
	u := v.Add(f.Spin.Cross(x))
	gain = f.At(x.AddScaled(u, dt*0.5), scale).Scale(dt)
	if !f.Turning {
		return gain, gain.Scale(0.5)
	}
	back := geom.FromRotationVector(f.Turn.Neg())
	step := u.AddScaled(gain, 0.5).Scale(dt)
	moved := back.Rotate(step).Add(displacement(back, x))
	end := back.Rotate(u.Add(gain)).Sub(f.EndSpin.Cross(x.Add(moved)))
	return end.Sub(v), end.AddScaled(moved, -1/dt)
}

// FallFor is Fall for only a time h of the substep. The axes turn by their share.
func (f *Field) FallFor(x, v geom.Vec3, scale, h, dt float64) (gain, lag geom.Vec3) {
	if !f.Turning || h == dt {
		return f.Fall(x, v, scale, h)
	}
	part := *f
	part.Turn, part.EndSpin = f.Turn.Scale(h/dt), f.Spin.Lerp(f.EndSpin, h/dt)
	return part.Fall(x, v, scale, h)
}

// displacement returns q.Rotate(x) − x without the cancellation.
func displacement(q geom.Quat, x geom.Vec3) geom.Vec3 {
	u := geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}
	t := u.Cross(x).Scale(2)
	return u.Cross(t).AddScaled(t, q.W)
}
