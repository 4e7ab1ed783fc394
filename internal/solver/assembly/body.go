package assembly

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
	"github.com/fulcrum/fulcrum/internal/solver/jointdef"
)

// BodyMemory is what a body carries from one pass to the next.
type BodyMemory struct {
	Course Course
	// Acceleration is that of the last step, from which the next is foreseen unless it was Jolted.
	Acceleration direct.Twist
	// Novelty is the share of its assembly's acceleration that was not foreseen.
	Novelty float64
	// Weight is that which the last step gave to its mean velocity: 2 for the midpoint rule, 1 for implicit Euler, and 0 if there has been none.
	Weight float64
	// Surplus is the body's share of the energy that its assembly has above the least that it has had.
	Surplus float64
	// Reversals counts the steps in a row in which the linear and the angular acceleration have turned back.
	Reversals [2]uint8
	// InDebt is set while its assembly has more than it may, and too little motion to take that from.
	InDebt bool
	Jolted bool
}

// A Body is one of an assembly's. One that nothing can push needs only its Frame and Velocity.
type Body struct {
	jointdef.Frame
	Velocity direct.Twist // of the centre of mass

	Mass        float64
	Inertia     *geom.Mat3 // in its own axes; nil if nothing can turn it
	LeastMoment float64
	Isotropic   bool
	// Locked has 1 on each of the bubble's axes along, or about, which the body's motion cannot change.
	Locked direct.Twist
	// Acceleration acts evenly all through the pass.
	Acceleration geom.Vec3
	// Fall is the part of the Velocity that gravity has given as a kick, and Struck says whether a bounce has changed it.
	Fall   geom.Vec3
	Struck bool
	Memory *BodyMemory

	// Moved is how far it has gone and turned in the pass. Pushed says whether a row has acted on it,
	// and HeldBack whether it has been kept to [FastestSpin].
	Moved            direct.Twist
	Pushed, HeldBack bool

	// Only a jointed body's Frame follows it through the pass. Any other keeps the inertia that it begins with, as its contacts keep their arms.
	jointed  bool
	joints   int32
	tumbles  bool
	hasLocks bool
	inertia  geom.Mat3 // in the bubble's axes, as the step begins
	gyration float64   // the mean square of the distance of its matter from its centre, once the assembly is measured
	// The mean velocity of a step lies 1/weight of the way from its first velocity to its last: linear, and angular.
	weight    [2]float64
	previewed geom.Vec3    // the spin that the joints of a coupled assembly leave of its kicks
	free      direct.Twist // the velocity that a linear solve starts from
}

func (b *Body) orient() {
	switch {
	case b.Inertia == nil:
		b.inertia = geom.Mat3{}
	case b.Isotropic:
		b.inertia = *b.Inertia
	default:
		rows := b.Rotation.Inverse().Mat3()
		rotateInertia(&b.inertia, b.Inertia, rows.X, rows.Y, rows.Z)
	}
}

// rotateInertia sets to to R·from·Rᵀ, given the rows of R. It is geom.Mat3.Rotated without the copies, which Go makes through memory.
func rotateInertia(to, from *geom.Mat3, x, y, z geom.Vec3) {
	// Storing each column before the next is begun keeps all of this in registers.
	column := apply(from, x)
	to.X = geom.Vec3{X: column.Dot(x), Y: column.Dot(y), Z: column.Dot(z)}
	column = apply(from, y)
	to.Y = geom.Vec3{X: to.X.Y, Y: column.Dot(y), Z: column.Dot(z)}
	to.Z = geom.Vec3{X: to.X.Z, Y: to.Y.Z, Z: apply(from, z).Dot(z)}
}

// apply multiplies by a symmetric matrix.
func apply(m *geom.Mat3, v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: m.X.Dot(v), Y: m.Y.Dot(v), Z: m.Z.Dot(v)}
}

// energy returns the kinetic energy that the body has at a velocity.
func (b *Body) energy(v *direct.Twist) float64 {
	return b.energyOf(v.Linear, v.Angular)
}

// energyOf is energy for a velocity in two parts, which unlike a Twist are passed in registers.
func (b *Body) energyOf(linear, angular geom.Vec3) float64 {
	m, w := &b.inertia, angular
	squares := float64(b.Mass*linear.LenSq()) + w.Mul(w).Dot(geom.Vec3{X: m.X.X, Y: m.Y.Y, Z: m.Z.Z})
	return float64(0.5*squares) + float64(w.X*(float64(m.X.Y*w.Y)+float64(m.X.Z*w.Z))) + float64(m.Y.Z*w.Y*w.Z)
}

// addMass enters a mass and k times an inertia in the matrix, with the body's locks.
func (b *Body) addMass(s *direct.System, i int32, mass float64, inertia *geom.Mat3, k float64) {
	diagonal, off := geom.Vec3{X: inertia.X.X, Y: inertia.Y.Y, Z: inertia.Z.Z}, geom.Vec3{X: inertia.Y.Z, Y: inertia.X.Z, Z: inertia.X.Y}
	s.AddMass(i, geom.Vec3{X: mass, Y: mass, Z: mass})
	s.AddInertia(i, diagonal.Scale(k), off.Scale(k))
	if b.hasLocks {
		s.AddMass(i, b.Locked.Linear.Scale(immovable))
		s.AddInertia(i, b.Locked.Angular.Scale(immovable), geom.Vec3{})
	}
}

// keepLocked gives v the body's own velocity on its locked axes, where a solve leaves a trace.
func (b *Body) keepLocked(v *direct.Twist) {
	if b.hasLocks {
		v.Linear = v.Linear.Sub(v.Linear.Mul(b.Locked.Linear)).Add(b.Velocity.Linear.Mul(b.Locked.Linear))
		v.Angular = v.Angular.Sub(v.Angular.Mul(b.Locked.Angular)).Add(b.Velocity.Angular.Mul(b.Locked.Angular))
	}
}

// foresee chooses the body's rule for a step, and sets mean to the mean velocity that it is likely to have.
//
// The midpoint rule keeps the energy of a vibration that is too quick for the step, which then turns back in every
// step for ever. A body that does so is stepped by implicit Euler until it stops.
func (b *Body) foresee(mean *direct.Twist, h, weight float64) {
	m := b.Memory
	*mean = b.Velocity
	b.weight[0], b.weight[1] = weight, weight
	if m.Reversals[0] >= 2 {
		b.weight[0] = 1
	} else if !m.Jolted {
		mean.Linear = mean.Linear.AddScaled(m.Acceleration.Linear, h/weight)
	}
	if m.Reversals[1] >= 2 {
		b.weight[1] = 1
	} else if !m.Jolted {
		mean.Angular = mean.Angular.AddScaled(m.Acceleration.Angular, h/weight)
	}
	b.keepLocked(mean)
}

// change returns the change of velocity over a step with the given mean. That of the spin is in axes that turn with the body.
func (b *Body) change(mean *direct.Twist) (linear, angular geom.Vec3) {
	return mean.Linear.Sub(b.Velocity.Linear).Scale(b.weight[0]), mean.Angular.Sub(b.Velocity.Angular).Scale(b.weight[1])
}

// balance enters the body's equations of motion for a step with the given mean velocity, at which its frame is aimed.
func (b *Body) balance(s *direct.System, i int32, mean *direct.Twist, h float64, axes *Axes) {
	linear, angular := b.change(mean)
	var gained geom.Vec3
	var halfway geom.Mat3
	inertia := &b.inertia
	if !b.tumbles {
		gained = apply(inertia, angular)
	} else {
		gained = b.Turn(apply(inertia, b.Velocity.Angular.Add(angular))).Sub(apply(inertia, b.Velocity.Angular))
		if !b.Isotropic {
			x, y, z := b.HalfTurn()
			rotateInertia(&halfway, inertia, x, y, z)
			inertia = &halfway
		}
		if axes.Turning {
			gained = gained.AddScaled(axes.torque(inertia, mean.Angular), -h)
		}
	}
	b.addMass(s, i, float64(b.Mass*b.weight[0]), inertia, b.weight[1])
	s.SetResidual(i, b.Acceleration.Scale(h).Sub(linear).Scale(b.Mass), gained.Neg())
}

// advance takes the body through a step with the given mean velocity, and returns the square of its change of velocity, by mass.
func (b *Body) advance(mean *direct.Twist, h float64) float64 {
	b.keepLocked(mean)
	linear, angular := b.change(mean)
	size, v := b.energyOf(linear, angular), &b.Velocity
	v.Linear, v.Angular = v.Linear.Add(linear), v.Angular.Add(angular)
	b.Aim(mean.Linear, mean.Angular, h)
	if b.tumbles {
		// What turns with the body, as the pull toward an axle does, is taken to go on doing so.
		v.Angular, linear, angular = b.Turn(v.Angular), b.Turn(linear), b.Turn(angular)
	}
	b.move(mean, h)

	m := b.Memory
	count := func(reversals *uint8, now, before geom.Vec3) {
		if now.Dot(before) < 0 {
			*reversals = min(*reversals+1, 2)
		} else {
			*reversals = 0
		}
	}
	count(&m.Reversals[0], linear, m.Acceleration.Linear)
	count(&m.Reversals[1], angular, m.Acceleration.Angular)
	m.Acceleration.Linear, m.Acceleration.Angular, m.Weight, m.Jolted = linear.Scale(1/h), angular.Scale(1/h), b.weight[0], false
	return size
}

// move makes the move that the frame is aimed at: that of a mean velocity over a time h.
func (b *Body) move(mean *direct.Twist, h float64) {
	b.Moved.Linear, b.Moved.Angular = b.Moved.Linear.AddScaled(mean.Linear, h), b.Moved.Angular.AddScaled(mean.Angular, h)
	if b.jointed {
		b.Move()
		b.orient()
	}
}

// holdBack keeps a jointed body's spin to [FastestSpin], and reports whether it was past that by more than rounding.
func (b *Body) holdBack() bool {
	square := b.Velocity.Angular.LenSq()
	if !b.jointed || square <= FastestSpin*FastestSpin {
		return false
	}
	b.Velocity.Angular = b.Velocity.Angular.Unit().Scale(FastestSpin)
	return square > (1+1e-6)*FastestSpin*FastestSpin
}

// Axes says how the bubble's axes turn.
type Axes struct {
	Turning      bool
	Spin, SpinUp geom.Vec3 // in rad/s and rad/s²
}

// torque returns what seems to act on a body with the given inertia and spin, because the axes turn.
func (a *Axes) torque(inertia *geom.Mat3, spin geom.Vec3) geom.Vec3 {
	carried := apply(inertia, a.Spin)
	gyroscopic := a.Spin.Cross(apply(inertia, spin).Add(carried)).Add(spin.Cross(carried))
	return apply(inertia, spin.Cross(a.Spin).Sub(a.SpinUp)).Sub(gyroscopic)
}
