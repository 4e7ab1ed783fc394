package jointdef

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// A Frame is where a body is as a step begins, and how it is to move in that step.
type Frame struct {
	Centre   geom.Vec3 // of mass
	Rotation geom.Quat

	drift  geom.Vec3 // half the shift
	half   geom.Vec3 // the Cayley vector of the turn: its axis times the tangent of half its angle
	shrink float64   // 1/(1 + half²), or 0 while it is aimed at no move
}

// Aim sets the move: that of a mean velocity and spin over a step of length h.
func (f *Frame) Aim(velocity, spin geom.Vec3, h float64) {
	f.drift, f.half = velocity.Scale(0.5*h), spin.Scale(0.5*h)
	f.shrink = 1 / (1 + f.half.LenSq())
}

// Mean returns the mean, over the two ends of the step, of a vector that turns with the body.
func (f *Frame) Mean(r geom.Vec3) geom.Vec3 {
	if f.shrink == 0 {
		return r
	}
	return f.mean(r)
}

func (f *Frame) mean(r geom.Vec3) geom.Vec3 {
	return r.Add(f.half.Cross(r)).AddScaled(f.half, f.half.Dot(r)).Scale(f.shrink)
}

// Turn returns where a vector that turns with the body points at the end of the step.
func (f *Frame) Turn(r geom.Vec3) geom.Vec3 { return f.Mean(r).Scale(2).Sub(r) }

// HalfTurn returns the rows of the matrix of the first half of the step's rotation.
func (f *Frame) HalfTurn() (x, y, z geom.Vec3) {
	// By Rodrigues' formula it is cos·1 + sin·[n]× + (1 − cos)·n·nᵀ, where sin·n is cos·half.
	cos := 1.0
	if f.shrink != 0 {
		cos = math.Sqrt(f.shrink)
	}
	s := f.half.Scale(cos)
	t := s.Scale(1 / (1 + cos))
	d, xy, xz, yz := s.Mul(t), float64(s.X*t.Y), float64(s.X*t.Z), float64(s.Y*t.Z)
	return geom.Vec3{X: cos + d.X, Y: xy - s.Z, Z: xz + s.Y}, geom.Vec3{X: xy + s.Z, Y: cos + d.Y, Z: yz - s.X}, geom.Vec3{X: xz - s.Y, Y: yz + s.X, Z: cos + d.Z}
}

// Move makes the move, after which the frame is aimed at no further one.
func (f *Frame) Move() {
	f.Centre = f.Centre.AddScaled(f.drift, 2)
	if f.half != (geom.Vec3{}) {
		f.Rotation = geom.Quat{X: f.half.X, Y: f.half.Y, Z: f.half.Z, W: 1}.Mul(f.Rotation).Unit()
	}
	f.Hold()
}

// Hold aims the frame at no move.
func (f *Frame) Hold() { f.drift, f.half, f.shrink = geom.Vec3{}, geom.Vec3{}, 0 }
