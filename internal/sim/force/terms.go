package force

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/decay"
)

// terms are the spring and the friction of one rigid body, as columns of one row for the kernel that steps point masses.
type terms struct {
	spring   [1]components.Spring // its anchor counts from the centre of mass
	friction [1]components.Friction
	capped   [1]components.FrictionForce
}

// applyTerms begins the substep of a body by the rule of point masses, given the gain and the lag of its
// fall. It reports false, and does nothing, if the body has no spring, friction or damping.
func (s *Stage) applyTerms(slot body.Slot, x *body.Extras, gain, lag geom.Vec3) bool {
	b, p, ground := s.Bodies.At(slot), s.Pass, s.Bodies.Ground.Velocity
	if !x.HasSpring && !x.Capped && x.Friction == (components.Friction{}) {
		return s.damp(b, x.Damping.Linear, gain, lag)
	}
	var t terms
	if p.Springs {
		t.spring[0] = x.Spring
	}
	if p.Friction {
		t.friction[0], t.capped[0] = x.Friction, components.FrictionForce(b.Capped)
	}
	t.friction[0].Viscous += x.Damping.Linear / b.InvMass
	if t == (terms{}) {
		return false
	}
	t.spring[0].Anchor = t.spring[0].Anchor.Sub(b.Pose.Position).Sub(b.Arm)

	support := s.predictSupport(slot, &t, gain)
	step := kernels.Substep{Dt: p.Dt, Gravity: kernels.Vec(gain.Add(support).Scale(1 / p.Dt)), Ground: kernels.Vec(ground)}
	step.Slowest = decay.SlowestOver(ground)
	if t.spring[0].Stiffness > 0 {
		step.Slowest += decay.Unresolved(b.Pose.Position, p.Dt)
	}
	if support == (geom.Vec3{}) {
		end, late := t.move(b, &step)
		b.Velocity, b.Gain, b.Lag = end, geom.Vec3{}, late.Add(lag.AddScaled(gain, -0.5))
		return true
	}

	// The solver must see the velocity that the body moves with, so the midpoint rule
	// becomes half a kick now and half after the move. The second half of friction's
	// could turn back a body that a wall has stopped in between, so that comes at once.
	if t.friction[0] != (components.Friction{}) || t.capped[0] != (components.FrictionForce{}) {
		step.Pushed = 1
	}
	end, late := t.move(b, &step)
	if step.Pushed != 0 {
		late = geom.Vec3{}
	}
	// The weight that a spring bears comes with the spring, or the body would hop.
	borne := gain
	if sq := gain.LenSq(); sq > 0 && t.spring[0].Stiffness > 0 {
		borne = gain.Scale(min(max(-support.Dot(gain)/sq, 0), 1))
	}
	b.Velocity, b.Late = end.Sub(support.Add(borne)).Sub(late), late
	b.Gain, b.Lag = borne.Scale(1/float64(p.Count)), geom.Vec3{}
	return true
}

// damp is applyTerms for a body that has only a rate of damping, as most do that have any.
// It is the kernel's rule for viscous friction, with all else left out.
func (s *Stage) damp(b body.Body, rate float64, gain, lag geom.Vec3) bool {
	if rate == 0 {
		return false
	}
	p, ground := s.Pass, s.Bodies.Ground.Velocity
	push := b.Force.Scale(b.InvMass * p.Dt)
	support := lastReaction(b, gain.Len()+push.Len())
	z, before := float64(rate*p.Dt), b.Velocity.Sub(ground)
	kept := 2 / (2 + z)
	share := 1 / (kept + z)
	after := before.Scale(kept).Add(gain).Add(support).Add(push).Scale(share)
	end := decay.CutEach(after, decay.SlowestOver(ground)).Add(ground)
	if support != (geom.Vec3{}) {
		b.Velocity, b.Gain, b.Lag = end.Sub(support.Add(gain)), gain.Scale(1/float64(p.Count)), geom.Vec3{}
		return true
	}
	late := 0.5
	if push != (geom.Vec3{}) {
		late = 0
	} else if z > 1.5 {
		late = min(late, share)
	}
	b.Velocity, b.Gain, b.Lag = end, geom.Vec3{}, lag.AddScaled(gain, -0.5).AddScaled(end.Sub(b.Velocity), late)
	return true
}

// lastReaction returns the velocity that constraints gave a body in the last substep, but no more of it than there is to react to.
func lastReaction(b body.Body, most float64) geom.Vec3 {
	if square := b.Reaction.LenSq(); square > most*most {
		return b.Reaction.Scale(most / math.Sqrt(square))
	}
	return b.Reaction
}

// move returns a body's velocity at the end of the substep, and how much less its mean velocity is.
func (t *terms) move(b body.Body, step *kernels.Substep) (end, lag geom.Vec3) {
	var position [1]components.Position
	var trail [1]kernels.Trail
	velocity := [1]components.Velocity{components.Velocity(b.Velocity)}
	kernels.Move(&kernels.Particles{
		Position: position[:], Velocity: velocity[:], Trail: trail[:],
		Body: []components.Body{{Mass: 1 / b.InvMass}}, Force: []components.Force{components.Force(b.Force)},
		Spring: t.spring[:], Friction: t.friction[:], FrictionForce: t.capped[:],
	}, step)
	end = velocity[0].Vec()
	return end, end.AddScaled(position[0].Vec(), -1/step.Dt)
}

// predictSupport returns the velocity that constraints will give a body in this substep, since friction must see only the
// motion that is left once the floor has pushed back. Last substep's reaction stands in for this one's, less any impact in it.
func (s *Stage) predictSupport(slot body.Slot, t *terms, fall geom.Vec3) geom.Vec3 {
	b, spring, dt := s.Bodies.At(slot), &t.spring[0], s.Pass.Dt
	push := b.Force.Scale(b.InvMass * dt)
	stretch := spring.Anchor.AddScaled(spring.Anchor.Unit(), -spring.RestLength)
	pull := stretch.Scale(min(spring.Stiffness*b.InvMass*dt, 1/dt))
	support := lastReaction(b, fall.Len()+push.Len()+pull.Len())
	if t.friction[0].Dry == 0 {
		return support
	}
	// Dry friction that once took a share of the weight would keep it, and have that
	// much less to hold with. So whatever still presses on a surface is left to the surface.
	for touch := range s.Contacts.Touches(slot) {
		if pressing := fall.Add(push).Add(pull).Add(support).Dot(touch.Normal); pressing > 0 && s.Bodies.At(touch.Other).Kind != body.Dynamic {
			support = support.AddScaled(touch.Normal, -pressing)
		}
	}
	return support
}
