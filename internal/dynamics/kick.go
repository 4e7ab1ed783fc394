package dynamics

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
)

// accelerate gives every awake body the velocity that it would end the pass
// with if it touched nothing, and a new box if it is about to outrun its own.
func (s *Stepper) accelerate() {
	outputs := s.each(len(s.awake), bodyGrain, (*Stepper).accelerateSome)
	woken := len(s.awake)
	for i := range outputs {
		s.Wild = append(s.Wild, outputs[i].wild...)
		for _, slot := range outputs[i].items {
			if s.Bodies[slot].outran {
				s.putBox(slot)
			}
			if s.Bodies[slot].Kind != Dynamic {
				s.wakeRiders(slot)
			}
		}
	}
	s.catchUp(woken)
}

func (s *Stepper) accelerateSome(_ *scratch, out *output, lo, hi int) {
	for _, slot := range s.awake[lo:hi] {
		b := &s.Bodies[slot]
		if s.passDone == 0 {
			s.kick(slot)
		}
		b.Velocity = b.Velocity.Add(b.spread)
		if b.isWild() {
			s.tame(slot)
			out.wild = append(out.wild, slot)
		}
		if s.keepBoxAhead(b); b.outran || b.Kind != Dynamic && s.isMoving(b) {
			out.items = append(out.items, slot)
		}
	}
}

// catchUp accelerates the bodies, from an index of the awake list on, that woke during this pass.
func (s *Stepper) catchUp(from int) {
	for _, slot := range s.awake[from:] {
		b := &s.Bodies[slot]
		s.kick(slot)
		b.Velocity = b.Velocity.Add(b.spread)
	}
}

func (s *Scene) isMoving(b *Body) bool {
	return b.Velocity != s.ground.velocity || b.Spin != (geom.Vec3{})
}

// kick begins a body's substep.
//
// A force that depends on position pumps energy into a spring if it is held over
// several passes, so forces enter here, at once. Gravity is spread over the passes,
// which keeps a resting body's load even; but a body that hangs on a force must
// get both together, or it would creep.
func (s *Stepper) kick(slot Slot) {
	b := &s.Bodies[slot]
	b.previous, b.jumped = b.Pose, false
	if b.Kind != Dynamic {
		return
	}
	gain, lag := s.Field.Fall(b.Centre(), b.Velocity, b.GravityScale, s.dt)
	share, supported := 1/float64(s.passes), b.reaction != (geom.Vec3{})
	b.spread, b.lag = gain.Scale(share), lag.AddScaled(gain, float64(0.5*share)-0.5)
	if b.isPushed = b.Force != (geom.Vec3{}) || b.Torque != (geom.Vec3{}); b.isPushed || b.extra != 0 {
		if s.lastDt > 0 {
			b.reaction = b.reaction.Scale(s.dt / s.lastDt) // it stands in for this substep's
		}
		start := b.Velocity
		push, acts := b.Force.Scale(b.InvMass*s.dt), b.Force != (geom.Vec3{})
		b.Spin = b.Spin.AddScaled(applySym(&b.answer.Angular, b.Torque), s.dt)
		if b.extra != 0 {
			x := &s.extras.All[b.extra]
			acts = !s.applyTerms(slot, x, gain, lag) && acts
			z := float64(x.Damping.Angular * s.dt)
			b.Spin = b.Spin.Scale(1 / (1 + z + float64(0.5*z*z)))
		}
		switch {
		case !acts:
		case supported:
			b.Velocity, b.lag = b.Velocity.Add(push), geom.Vec3{}
		default:
			b.Velocity, b.spread, b.lag = b.Velocity.Add(push).Add(gain), geom.Vec3{}, lag.AddScaled(gain, -0.5)
		}
		if supported && s.passes > 1 {
			s.leanIfHeld(b, start)
		}
		s.lock(b)
		b.Force, b.Torque, b.Capped = geom.Vec3{}, geom.Vec3{}, geom.Vec3{}
	}
	b.reaction = geom.Vec3{}
}

// lock takes away the motion that a body's locks forbid.
func (s *Scene) lock(b *Body) {
	locks := s.locks(b)
	if locks == (components.Locks{}) {
		return
	}
	linear := free(locks.Linear)
	b.Velocity = s.ground.velocity.Add(b.Velocity.Sub(s.ground.velocity).Mul(linear))
	b.spread, b.lag, b.late, b.Spin = b.spread.Mul(linear), b.lag.Mul(linear), b.late.Mul(linear), b.Spin.Mul(free(locks.Angular))
}

// SitOut stands for a substep in which the scene is not stepped: no body has moved, and its forces are forgotten.
func (s *Scene) SitOut() {
	s.ground.previous, s.drift.previous, s.groundShift = s.ground.origin, s.drift.origin, geom.Vec3{}
	for _, slot := range s.awake {
		b := &s.Bodies[slot]
		b.previous, b.Force, b.Torque, b.Capped = b.Pose, geom.Vec3{}, geom.Vec3{}, geom.Vec3{}
	}
}
