// Package passivity takes back kinetic energy that an island's contacts have added in a pass.
//
// Solved exactly, contacts only take energy away. But the solver starts from the impulses of the pass before, and a few
// sweeps cannot undo all of one that no longer belongs: that of an impact which is over, or one side of a vice
// whose other side has slipped off. The energy is a parabola in a factor common to all the island's impulses, so the
// factor that adds none is had directly. Scaling them together keeps momentum, and keeps each within its cone of friction.
//
// Only their effect on the velocities is scaled. The next pass starts from the whole impulses, since they also hold
// the weight of a stack, which would otherwise sag each time.
package passivity

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// tolerance is the share of an island's kinetic energy that rounding may seem to add.
const tolerance = 1e-4

// A Balance is twice the kinetic energy of some bodies, before + 2·linear·k + square·k², if their impulses are scaled by k.
// lifted is twice the potential energy that they have gained beyond what the fall in their velocities accounts for.
// allowed is twice the energy that they may gain.
type Balance struct{ before, linear, square, lifted, allowed float64 }

// AddMotion counts in a body's velocity before the impulses, and the change that they made.
func (b *Balance) AddMotion(mass float64, velocity, change geom.Vec3) {
	b.add(velocity, change, velocity.Scale(mass), change.Scale(mass))
}

// AddSpin is [Balance.AddMotion] for its spin, in the axes that the inertia is in.
func (b *Balance) AddSpin(inertia *geom.Mat3, spin, change geom.Vec3) {
	b.add(spin, change, inertia.Apply(spin), inertia.Apply(change))
}

// AddMove counts in how far a body has really gone, as a mean velocity. Its velocity before the impulses held a
// fall, as if it were to make that fall. If it is pushed out of an overlap instead, it rises.
func (b *Balance) AddMove(mass float64, velocity, fall, mean geom.Vec3) {
	if fall.Dot(mean) < -fall.LenSq() { // any slower, it is only settling
		b.lifted += float64(2 * mass * fall.Dot(velocity.AddScaled(fall, -0.5).Sub(mean)))
	}
}

// Allow lets the bodies gain as much energy as a mass would have at a velocity.
func (b *Balance) Allow(mass float64, velocity geom.Vec3) {
	b.allowed += float64(mass * velocity.LenSq())
}

// Add counts in the bodies of another balance.
func (b *Balance) Add(other *Balance) {
	b.before, b.linear, b.square, b.lifted = b.before+other.before, b.linear+other.linear, b.square+other.square, b.lifted+other.lifted
	b.allowed += other.allowed
}

func (b *Balance) add(velocity, change, momentum, impulse geom.Vec3) {
	b.before += velocity.Dot(momentum)
	b.linear += velocity.Dot(impulse)
	b.square += change.Dot(impulse)
}

// Factor returns 1 if the impulses have added no energy, and otherwise the greatest factor that adds none, or else the one that adds least.
func (b *Balance) Factor() float64 {
	lifted := max(b.lifted, 0) - b.allowed
	if !(b.linear+b.linear+b.square+lifted > tolerance*b.before && b.square > 0) {
		return 1
	}
	spare := math.Sqrt(max(float64(b.linear*b.linear)-float64(b.square*lifted), 0))
	return min(max((spare-b.linear)/b.square, 0), 1)
}

// ScaleChange scales what has been added to a velocity since it was before.
func ScaleChange(now, before *layout.Twist, k float32) {
	for i := range 3 {
		now.Linear[i] = before.Linear[i] + float32((now.Linear[i]-before.Linear[i])*k)
		now.Angular[i] = before.Angular[i] + float32((now.Angular[i]-before.Angular[i])*k)
	}
}
