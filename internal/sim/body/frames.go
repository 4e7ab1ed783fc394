package body

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// The joint kernels work out their Jacobians from a float32 copy of each jointed body, a layout.Frame.

// WritePose copies a body's pose into its frame, given the arm of its centre of mass.
func (s *Store) WritePose(slot Slot, arm geom.Vec3) {
	m, f := &s.Motions[slot], &s.Frames[slot]
	q := &m.Pose.Rotation
	f.Rotation[0], f.Rotation[1], f.Rotation[2], f.Rotation[3] = float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)
	high, low := Split(m.Pose.Position.Sub(s.Ground.Origin).Add(arm))
	Narrow(&f.High, high)
	Narrow(&f.Low, low)
}

// WriteInverse copies a body's inverse mass and inertia into its frame, and returns that.
func (s *Store) WriteInverse(slot Slot) *layout.Frame {
	f, l, a := &s.Frames[slot], &s.Details[slot].Inverse.Linear, &s.Details[slot].Inverse.Angular
	f.Linear[0], f.Linear[1], f.Linear[2] = l.X, l.Y, l.Z
	f.AngularX[0], f.AngularX[1], f.AngularX[2] = a.XX, a.XY, a.XZ
	f.AngularYZ[0], f.AngularYZ[1], f.AngularYZ[2] = a.YY, a.YZ, a.ZZ
	return f
}

// Split returns the part of v that float32 holds, and the rest.
func Split(v geom.Vec3) (high, low geom.Vec3) {
	high = geom.Vec3{X: float64(float32(v.X)), Y: float64(float32(v.Y)), Z: float64(float32(v.Z))}
	return high, v.Sub(high)
}
