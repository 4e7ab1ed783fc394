package dynamics

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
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
			s.kick(b)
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
		s.kick(b)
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
func (s *Stepper) kick(b *Body) {
	b.previous, b.jumped = b.Pose, false
	if b.Kind != Dynamic {
		return
	}
	gain, lag := s.Field.Fall(b.Centre(), b.Velocity, b.GravityScale, s.dt)
	share, supported := 1/float64(s.passes), b.reaction != (geom.Vec3{})
	b.spread, b.lag = gain.Scale(share), lag.AddScaled(gain, float64(0.5*share)-0.5)
	if b.isPushed = b.Force != (geom.Vec3{}) || b.Torque != (geom.Vec3{}); b.isPushed || b.extra != 0 {
		push, pushLag, acts := b.Force.Scale(b.InvMass*s.dt), geom.Vec3{}, b.Force != (geom.Vec3{})
		b.Spin = b.Spin.AddScaled(applySym(&b.answer.Angular, b.Torque), s.dt)
		if b.extra != 0 {
			x := &s.extras.All[b.extra]
			if change, changeLag, ok := s.terms(b, x, gain); ok {
				push, pushLag, acts = change, changeLag, true
			}
			z := float64(x.Damping.Angular * s.dt)
			b.Spin = b.Spin.Scale(1 / (1 + z + float64(0.5*z*z)))
		}
		switch {
		case !acts:
		case supported:
			b.Velocity, b.lag = b.Velocity.Add(push), geom.Vec3{}
		default:
			b.Velocity, b.spread, b.lag = b.Velocity.Add(push).Add(gain), geom.Vec3{}, pushLag.Add(lag.AddScaled(gain, -0.5))
		}
		s.lock(b)
		b.Force, b.Torque, b.Capped = geom.Vec3{}, geom.Vec3{}, geom.Vec3{}
	}
	b.reaction = geom.Vec3{}
}

// terms returns what a body's force, spring and friction add to its velocity
// besides its fall, by the rule of point masses, and the lag that goes with it.
// It reports false if the body has only a force.
func (s *Stepper) terms(b *Body, x *Extras, fall geom.Vec3) (change, lag geom.Vec3, ok bool) {
	var (
		spring   [1]components.Spring
		friction [1]components.Friction
		capped   [1]components.FrictionForce
	)
	if s.options.Springs {
		spring[0] = x.Spring
	}
	if s.options.Friction {
		friction[0], capped[0] = x.Friction, components.FrictionForce(b.Capped)
	}
	friction[0].Viscous += x.Damping.Linear / b.InvMass
	if spring[0] == (components.Spring{}) && friction[0] == (components.Friction{}) && capped[0] == (components.FrictionForce{}) {
		return change, lag, false
	}
	spring[0].Anchor = spring[0].Anchor.Sub(b.Pose.Position).Sub(b.Arm)

	// Friction must see the motion that is left once the floor has pushed back, so
	// last substep's reaction stands in for this one's, less any impact in it.
	step := kernels.Substep{Dt: s.dt, Ground: kernels.Vec(s.ground.velocity)}
	if size := b.reaction.Len(); size > 0 {
		most := fall.Len() + float64(b.Force.Len()*b.InvMass*s.dt)
		fall, step.Pushed = fall.AddScaled(b.reaction, min(1, most/size)), 1
	}
	step.Gravity = kernels.Vec(fall.Scale(1 / s.dt))

	var position [1]components.Position
	var trail [1]kernels.Trail
	velocity := [1]components.Velocity{components.Velocity(b.Velocity)}
	kernels.Move(&kernels.Particles{
		Position: position[:], Velocity: velocity[:], Trail: trail[:],
		Body: []components.Body{{Mass: 1 / b.InvMass}}, Force: []components.Force{components.Force(b.Force)},
		Spring: spring[:], Friction: friction[:], FrictionForce: capped[:],
	}, &step)
	end := velocity[0].Vec()
	return end.Sub(b.Velocity).Sub(fall), end.AddScaled(position[0].Vec(), -1/s.dt), true
}

// lock takes away the motion that a body's locks forbid.
func (s *Scene) lock(b *Body) {
	locks := s.locks(b)
	if locks == (components.Locks{}) {
		return
	}
	linear := free(locks.Linear)
	b.Velocity = s.ground.velocity.Add(b.Velocity.Sub(s.ground.velocity).Mul(linear))
	b.spread, b.lag, b.Spin = b.spread.Mul(linear), b.lag.Mul(linear), b.Spin.Mul(free(locks.Angular))
}

// DropForces forgets the forces on every body, for a substep that the scene sits out.
func (s *Scene) DropForces() {
	for _, slot := range s.awake {
		b := &s.Bodies[slot]
		b.Force, b.Torque, b.Capped = geom.Vec3{}, geom.Vec3{}, geom.Vec3{}
	}
}
