package dynamics

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// defaultDensity is that of water.
const defaultDensity = 1000

// MassOf returns the mass, centre and inertia that traits and extras give a dynamic body.
func MassOf(t *Traits, x *Extras) (mass float64, centre geom.Vec3, inertia geom.Mat3) {
	var own shape.MassProperties
	if t.Shape != nil {
		own = shape.MassOf(t.Shape)
	}
	switch mass = t.Mass; {
	case mass > 0:
	case t.Shape == nil:
		mass = 1
	case x.Density > 0:
		mass = float64(own.Volume * x.Density)
	default:
		mass = float64(own.Volume * defaultDensity)
	}
	centre, inertia = own.Centre, own.Inertia.Scale(mass)
	if x.HasCentre {
		centre = x.Centre
	}
	if x.Inertia != (geom.Vec3{}) {
		inertia = geom.Diagonal(x.Inertia)
	}
	return mass, centre, inertia
}

// Answer returns the change in velocity and spin that an impulse gives a dynamic
// body, at an offset from its origin.
func Answer(t *Traits, x *Extras, rotation geom.Quat, impulse, offset geom.Vec3) (velocity, spin geom.Vec3) {
	mass, centre, inertia := MassOf(t, x)
	inverse := lockedInverse(inertia.Rotated(rotation), free(x.Locks.Angular))
	return impulse.Mul(free(x.Locks.Linear)).Scale(1 / mass), inverse.Apply(offset.Sub(rotation.Rotate(centre)).Cross(impulse))
}

// measure derives a body's sizes and mass from its traits.
func (b *Body) measure(x *Extras) {
	b.InvMass, b.centre, b.inertia, b.invInertia = 0, geom.Vec3{}, geom.Mat3{}, geom.Mat3{}
	b.inner, b.outer, b.margin = 0, 0, largestMargin
	if b.Shape != nil {
		b.inner, b.outer = b.Solid.Inner(), b.Solid.Outer()
	}
	if b.Kind == Dynamic {
		var mass float64
		mass, b.centre, b.inertia = MassOf(&b.Traits, x)
		b.InvMass = 1 / mass
		b.invInertia, _ = b.inertia.Inverse()
		if b.Shape != nil {
			b.margin = min(largestMargin, marginShare*b.inner)
		}
	}
	b.isRound = b.Shape != nil && b.Solid.IsBall() && b.centre == (geom.Vec3{})
	i := b.inertia.X.X
	b.isIsotropic = b.inertia == geom.Diagonal(geom.Vec3{X: i, Y: i, Z: i})
	b.orient(x.Locks)
}

// slop is the overlap that counts as merely touching, for a given margin.
func slop(margin float64) float64 { return min(largestSlop, float64(slopShare*margin)) }

func (s *Scene) locks(b *Body) components.Locks {
	if b.extra == 0 {
		return components.Locks{}
	}
	return s.extras.All[b.extra].Locks
}

// free returns 1 on each axis that is not locked and 0 on the others.
func free(locked components.Axes) geom.Vec3 {
	one := func(locked bool) float64 {
		if locked {
			return 0
		}
		return 1
	}
	return geom.Vec3{X: one(locked.X), Y: one(locked.Y), Z: one(locked.Z)}
}

// orient brings what depends on the rotation up to date.
func (b *Body) orient(locks components.Locks) { b.orientUnder(locks, 0) }

// orientUnder is orient for a body whose joints need it to have some least
// moment of inertia; see [Stepper.tension].
func (b *Body) orientUnder(locks components.Locks, least float64) {
	b.Arm = geom.Vec3{}
	if b.centre != (geom.Vec3{}) {
		b.Arm = b.Pose.Rotation.Rotate(b.centre)
	}
	inverse, inertia := b.invInertia, b.inertia
	if lack := least - min(inertia.X.X, inertia.Y.Y, inertia.Z.Z); lack > 0 && inverse.X.X > 0 {
		inertia = inertia.Add(geom.Diagonal(geom.Vec3{X: lack, Y: lack, Z: lack}))
		inverse, _ = inertia.Inverse()
	}
	switch {
	case locks.Angular != (components.Axes{}) && inverse.X.X > 0:
		inverse = lockedInverse(inertia.Rotated(b.Pose.Rotation), free(locks.Angular))
	case !b.isIsotropic:
		inverse = inverse.Rotated(b.Pose.Rotation)
	}
	linear := free(locks.Linear).Scale(b.InvMass)
	b.answer = layout.Mass[float32]{
		Linear: layout.Vec[float32]{X: float32(linear.X), Y: float32(linear.Y), Z: float32(linear.Z)},
		Angular: layout.Sym[float32]{
			XX: float32(inverse.X.X), XY: float32(inverse.Y.X), XZ: float32(inverse.Z.X),
			YY: float32(inverse.Y.Y), YZ: float32(inverse.Z.Y), ZZ: float32(inverse.Z.Z),
		},
	}
}

// lockedInverse inverts the part of an inertia tensor that lies on the free axes.
func lockedInverse(inertia geom.Mat3, free geom.Vec3) geom.Mat3 {
	keep := geom.Diagonal(free)
	filler := geom.Diagonal(geom.Vec3{X: 1, Y: 1, Z: 1}.Sub(free))
	inverse, _ := keep.Mul(inertia).Mul(keep).Add(filler).Inverse()
	return keep.Mul(inverse).Mul(keep)
}
