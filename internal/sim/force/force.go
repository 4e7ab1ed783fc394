// Package force begins a rigid body's substep: it works out how the body falls, and applies its forces, its spring, friction and damping.
//
// A force that depends on position pumps energy into a spring if it is held over several passes, so forces enter
// once a substep, as a kick. Gravity is spread over the passes, which keeps a resting body's load even; but a body
// that hangs on a force must get both together, or it would creep. So would one that friction holds still
// against a kick, which is therefore spread too. The arithmetic is in kernels/gen/kick.go.
package force

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
	"github.com/fulcrum/fulcrum/internal/sim/decay"
	"github.com/fulcrum/fulcrum/internal/sim/fluid"
	"github.com/fulcrum/fulcrum/internal/sim/island"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
)

// The Stage applies forces.
type Stage struct {
	Pass *pass.Pass

	Bodies   *body.Store
	Islands  *island.Set
	Contacts *contact.Store
	Fluids   *fluid.Stage
}

// Scratch is where one worker sorts bodies by their kernels.
type Scratch struct {
	lists [kernels.KickWithTerms - kernels.Kick + 1][pass.BodyGrain + 16]body.Slot // with room for a kernel to read ahead
}

// ShowKernels tells the kernels how the substep stands.
func (s *Stage) ShowKernels(v *kernels.Scene) {
	p, k := s.Pass, &v.Kick
	k.Dt, k.Passes, k.PerPass, k.ReactionScale = p.Dt, float64(p.Count), 1/float64(p.Count), 1
	if p.LastDt > 0 {
		k.ReactionScale = p.Dt / p.LastDt
	}
	k.Slowest, k.SlowestSpin, k.Unresolved = decay.SlowestOver(s.Bodies.Ground.Velocity), decay.Slowest, decay.Unresolved(p.Dt)
	k.Gravity, k.Origin, k.Springs, k.Friction = kernels.Vec(p.Field.Gravity), kernels.Vec(p.Field.Origin), 0, 0
	if p.Springs {
		k.Springs = 1
	}
	if p.Friction {
		k.Friction = 1
	}
}

// Kick begins the substep of up to [pass.BodyGrain] bodies, each of which has its own record of forces or is not dynamic. It writes only to them.
func (s *Stage) Kick(slots []body.Slot, v *kernels.Scene, runner *kernels.Rigid, w *Scratch) {
	var counts [len(w.lists)]int
	bodies, isUsual := s.Bodies, s.Pass.Field.IsUniform() && s.Pass.Count == 1 && !s.Islands.Halved
	for _, slot := range slots {
		m := &bodies.Motions[slot]
		if !m.IsDynamic {
			m.Previous, m.MayHaveForce, m.GravityOnly, m.Supported, bodies.Details[slot].Teleported = m.Pose, false, false, false, false
			continue
		}
		stage := kernels.Kick
		switch {
		case !m.IsSimple && s.hasTerms(slot):
			stage = kernels.KickWithTerms
			s.prepare(slot)
			s.predictSupport(slot, v.Kick.ReactionScale)
		case !isUsual || s.Fluids.Holds(slot) || !m.IsSimple && bodies.PropertiesOf(m).Steered:
			stage = kernels.KickPrepared
			s.prepare(slot)
		case !m.IsSimple && bodies.PropertiesOf(m).Damping != components.Damping{} || bodies.ForcesOn(m).MayHaveTorque:
			stage = kernels.KickDamped
		}
		list := stage - kernels.Kick
		w.lists[list][counts[list]] = slot
		counts[list]++
	}
	for i, n := range counts {
		runner.Run(kernels.Kick+kernels.RigidStage(i), v, w.lists[i][:n])
	}
}

// hasTerms reports whether a spring or friction acts on a body. It drops a FrictionForce if that system is off.
func (s *Stage) hasTerms(slot body.Slot) bool {
	if s.Bodies.Details[slot].ExtrasAt == 0 {
		return false
	}
	b := s.Bodies.At(slot)
	x := s.Bodies.ExtrasOf(b)
	if !s.Pass.Friction {
		b.Capped = geom.Vec3{}
	}
	return s.Pass.Springs && x.HasSpring || s.Pass.Friction && (x.Friction != components.Friction{} || b.Capped != geom.Vec3{})
}

// prepare writes into a body's record how it falls in the whole substep, and whether its kick may be spread.
func (s *Stage) prepare(slot body.Slot) {
	b, p := s.Bodies.At(slot), s.Pass
	b.Gain, b.Lag = p.Field.Fall(b.Centre(), b.Velocity, b.GravityScale, p.Dt)
	if b.Steered {
		b.Gain, b.Lag = geom.Vec3{}, geom.Vec3{}
	}
	if borne := s.Fluids.Borne(slot); borne != (geom.Vec3{}) {
		b.Gain, b.Lag = b.Gain.AddScaled(borne, -p.Dt), b.Lag.AddScaled(borne, -0.5*p.Dt)
	}
	b.MayBeHeld = p.Count > 1 || s.Islands.Halved && b.IsConstrained && s.Islands.Of(slot).Halvings > 0
}

// predictSupport writes the velocity that constraints will give a body in this substep, since friction must see only the
// motion that is left once the floor has pushed back. Last substep's reaction stands in for this one's, less any impact in it.
func (s *Stage) predictSupport(slot body.Slot, reactionScale float64) {
	b, p := s.Bodies.At(slot), s.Pass
	x, support := s.Bodies.ExtrasOf(b), b.Reaction.Scale(reactionScale)
	isDry := p.Friction && x.Friction.Dry != 0
	if !isDry && support == (geom.Vec3{}) {
		b.Support = support
		return
	}
	var pull geom.Vec3
	if spring := &x.Spring; p.Springs && spring.Stiffness != 0 {
		stretch := spring.Anchor.Sub(b.Pose.Position).Sub(b.Arm)
		if spring.RestLength != 0 {
			stretch = stretch.AddScaled(stretch.Unit(), -spring.RestLength)
		}
		pull = stretch.Scale(min(spring.Stiffness*b.InvMass*p.Dt, 1/p.Dt))
	}
	push := b.Force.Scale(b.InvMass * p.Dt)
	// A stiff spring would excuse almost any impact, so it counts only as far as the reaction is against it.
	if square, most := support.LenSq(), b.Gain.Len()+push.Len()+max(-pull.Dot(support.Unit()), 0); square > most*most {
		support = support.Scale(most / math.Sqrt(square))
	}
	if !isDry {
		b.Support = support
		return
	}
	// Dry friction that once took a share of the weight would keep it, and have that
	// much less to hold with. So whatever still presses on a surface is left to the surface.
	load, contacts := b.Gain.Add(push).Add(pull), s.Contacts
	for pair, other := range contacts.ByBody.At(slot) {
		if s.Bodies.Links[other].InvMass != 0 {
			continue
		}
		for id := range contacts.Of(pair) {
			batch, lane := s.Islands.Graph.Lane(id)
			normal := kernels.Get(&batch.Contact().Normal, lane).Unit()
			if contacts.Pairs.All[pair].B == slot {
				normal = normal.Neg()
			}
			if pressing := load.Add(support).Dot(normal); pressing > 0 && contacts.All[id].Touching {
				support = support.AddScaled(normal, -pressing)
			}
		}
	}
	b.Support = support
}
