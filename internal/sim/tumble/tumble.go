// Package tumble keeps contacts from adding energy to a body that turns far in one pass.
//
// A contact's lane holds the arms and the world inverse inertia that its bodies had before they moved. An impulse worked
// out from those is wrong for the body afterwards: what would have been a harmless spin about a rod's length is, an angle θ
// later, θ times as much spin end over end, with θ²·Imax/Imin times the energy. So the contacts relax such a body as
// it stood before the move, and the change that they make is then carried over to it as it stands.
package tumble

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// Shape is what matters here of an inertia tensor.
type Shape struct {
	// Axis, in the body's own axes, is the principal one whose moment is least like the other two: a rod's length, or a plate's normal.
	Axis geom.Vec3
	// Anisotropy is the relative error in the response to an impulse, for each radian by which the inertia is out of date.
	Anisotropy float64
}

// ShapeOf returns the shape of a tensor, given its inverse too.
func ShapeOf(inertia, inverse geom.Mat3) Shape {
	greatAxis, greatest := dominant(inertia)
	leastAxis, perLeast := dominant(inverse)
	ratio := float64(greatest * perLeast)
	if !(ratio > 1 && ratio < math.Inf(1)) {
		return Shape{}
	}
	s := Shape{Axis: leastAxis, Anisotropy: (ratio - 1) / math.Sqrt(ratio)}
	if least := 1 / perLeast; trace(inertia) < float64(1.5*(least+greatest)) { // the middle moment is nearer the least
		s.Axis = greatAxis
	}
	return s
}

// dominant returns the greatest eigenvalue of a positive definite matrix and its axis, by repeated squaring.
func dominant(m geom.Mat3) (axis geom.Vec3, value float64) {
	const squarings = 10 // the 1,024th power tells apart eigenvalues that differ by a percent
	power := m
	for range squarings {
		power = power.Scale(1 / trace(power))
		power = power.Mul(power)
	}
	for _, column := range [...]geom.Vec3{power.X, power.Y, power.Z} {
		if column.LenSq() > axis.LenSq() {
			axis = column
		}
	}
	axis = axis.Unit()
	return axis, axis.Dot(m.Apply(axis))
}

func trace(m geom.Mat3) float64 { return m.X.X + m.Y.Y + m.Z.Z }

// A Turn is a body's move in one pass.
type Turn struct {
	Inertia       *geom.Mat3 // in its own axes
	Axis          geom.Vec3  // that of its [Shape]
	Before, After geom.Quat
}

// Carry returns the spin that a body has after a turn. It began the turn with the spin solved, which had
// tumbled into moved by the end, and its contacts have since changed solved into relaxed.
//
// The change swings along with the axis. That is exact for a body that is symmetric about it, and any
// other is then slowed, if need be, so as to gain no more energy than the contacts meant it to.
func (t *Turn) Carry(solved, moved, relaxed geom.Vec3) geom.Vec3 {
	spin := moved.Add(t.swing(relaxed.Sub(solved)))
	return t.capped(spin, t.energy(t.After, moved)-t.energy(t.Before, solved)+t.energy(t.Before, relaxed))
}

// CarryWhole is [Turn.Carry] for a body that has not turned as its spin says, because it has bounced or been
// stopped short. Its whole spin swings along with the axis.
func (t *Turn) CarryWhole(relaxed geom.Vec3) geom.Vec3 {
	return t.capped(t.swing(relaxed), t.energy(t.Before, relaxed))
}

// swing turns v by the least rotation that takes the axis from where it was to where it is.
func (t *Turn) swing(v geom.Vec3) geom.Vec3 {
	return geom.RotationBetween(t.Before.Rotate(t.Axis), t.After.Rotate(t.Axis)).Rotate(v)
}

// energy returns twice the kinetic energy of a spin.
func (t *Turn) energy(rotation geom.Quat, spin geom.Vec3) float64 {
	own := rotation.Unrotate(spin)
	return own.Dot(t.Inertia.Apply(own))
}

func (t *Turn) capped(spin geom.Vec3, most float64) geom.Vec3 {
	if energy := t.energy(t.After, spin); energy > most && energy > 0 {
		return spin.Scale(math.Sqrt(max(most, 0) / energy))
	}
	return spin
}
