// Package force begins a rigid body's substep: it works out how the body falls, and applies its forces, its spring, friction and damping.
//
// A force that depends on position pumps energy into a spring if it is held over several passes, so forces enter
// once a substep, as a kick. Gravity is spread over the passes, which keeps a resting body's load even; but a body
// that hangs on a force must get both together, or it would creep.
package force

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
	"github.com/fulcrum/fulcrum/internal/sim/decay"
	"github.com/fulcrum/fulcrum/internal/sim/island"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/sim/sleep"
)

// The Stage applies forces.
type Stage struct {
	Pass *pass.Pass

	Bodies   *body.Store
	Islands  *island.Set
	Contacts *contact.Store
	Sleep    *sleep.State
}

// Kick begins the substep of a body that has its own record of forces, or is not dynamic. It writes only to that body.
func (s *Stage) Kick(slot body.Slot) {
	b, p := s.Bodies.At(slot), s.Pass
	supported := b.Supported
	b.Previous.Position, b.Previous.Rotation = b.Pose.Position, b.Pose.Rotation
	b.Teleported, b.MayHaveForce, b.GravityOnly, b.Supported = false, false, false, false
	if b.Kind != body.Dynamic {
		return
	}
	gain, lag := p.Field.Fall(b.Centre(), b.Velocity, b.GravityScale, p.Dt)
	b.Gain, b.Lag = p.Share(gain, lag)
	pushed, x := b.Force != (geom.Vec3{}) || b.Torque != (geom.Vec3{}), s.Bodies.ExtrasOf(b)
	if pushed && !b.Upheld {
		s.Sleep.ResetTimer(b.Motion)
	}
	b.Kicked = pushed || x.HasSpring
	b.Pushed = b.Force != (geom.Vec3{}) || b.GravityScale != 1
	if !pushed && b.ExtrasAt == 0 {
		b.Reaction = geom.Vec3{}
		return
	}

	if p.LastDt > 0 && p.LastDt != p.Dt {
		b.Reaction = b.Reaction.Scale(p.Dt / p.LastDt) // it stands in for this substep's
	}
	start := b.Velocity
	push, acts := b.Force.Scale(b.InvMass*p.Dt), b.Force != (geom.Vec3{})
	if pushed {
		b.Spin = b.Spin.AddScaled(b.AngularResponse(b.Torque), p.Dt)
	}
	if b.ExtrasAt != 0 && s.applyTerms(slot, x, gain, lag) {
		acts, b.Pushed = false, true
	}
	if z := float64(x.Damping.Angular * p.Dt); z > 0 {
		b.Spin = decay.CutEach(b.Spin.Scale(1/(1+z+float64(0.5*z*z))), decay.Slowest)
	}
	switch {
	case !acts:
	case supported:
		b.Velocity, b.Lag = b.Velocity.Add(push), geom.Vec3{}
	default:
		b.Velocity, b.Gain, b.Lag = b.Velocity.Add(push).Add(gain), geom.Vec3{}, lag.AddScaled(gain, -0.5)
	}
	if supported && (p.Count > 1 || b.IsConstrained && s.Islands.Of(slot).Halvings > 0) {
		s.spreadIfHeld(b, start)
	}
	if x.Locks != (components.Locks{}) {
		lock(b, x.Locks, s.Bodies.Ground.Velocity)
	}
	b.Force, b.Torque, b.Capped, b.Reaction = geom.Vec3{}, geom.Vec3{}, geom.Vec3{}, geom.Vec3{}
}

// lock takes away the motion over the ground that a body's locks forbid.
func lock(b body.Body, locks components.Locks, ground geom.Vec3) {
	linear := body.Free(locks.Linear)
	b.Velocity = ground.Add(b.Velocity.Sub(ground).Mul(linear))
	b.Gain, b.Lag, b.Late, b.Spin = b.Gain.Mul(linear), b.Lag.Mul(linear), b.Late.Mul(linear), b.Spin.Mul(body.Free(locks.Angular))
}

// spreadIfHeld spreads a body's kick over the passes if its constraints have been holding it still against that kick. All at once it
// would overcome the static friction of one pass, and the body would creep. A body that does not move has no spring to pump.
func (s *Stage) spreadIfHeld(b body.Body, start geom.Vec3) {
	const still = 0.01 // of the kick
	passes := float64(s.Pass.Count)
	kick := b.Velocity.Add(b.Late).Sub(start)
	left := kick.AddScaled(b.Gain, passes).Add(b.Reaction)
	if left.LenSq()+start.Sub(s.Bodies.Ground.Velocity).LenSq() < still*still*kick.LenSq() {
		b.Velocity, b.Late, b.Gain = start, geom.Vec3{}, b.Gain.AddScaled(kick, 1/passes)
	}
}
