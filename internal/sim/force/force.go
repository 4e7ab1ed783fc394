// Package force begins a rigid body's substep: it works out how the body falls, and applies its forces, its spring, friction and damping.
//
// A force that depends on position pumps energy into a spring if it is held over several passes, so forces enter
// once a substep, as a kick. Gravity is spread over the passes, which keeps a resting body's load even; but a body
// that hangs on a force must get both together, or it would creep. The arithmetic is in kernels/gen/kick.go.
package force

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
	"github.com/fulcrum/fulcrum/internal/sim/decay"
	"github.com/fulcrum/fulcrum/internal/sim/island"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
)

// The Stage applies forces.
type Stage struct {
	Pass *pass.Pass

	Bodies   *body.Store
	Islands  *island.Set
	Contacts *contact.Store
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
	k.Springs, k.Friction = 0, 0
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
	p, uniform := s.Pass, s.Pass.Field.IsUniform()
	usualGain, usualLag := p.Field.Fall(geom.Vec3{}, geom.Vec3{}, 1, p.Dt)
	for _, slot := range slots {
		b := s.Bodies.At(slot)
		if !b.IsDynamic {
			b.Previous, b.Teleported, b.MayHaveForce, b.GravityOnly, b.Supported = b.Pose, false, false, false, false
			continue
		}
		b.Gain, b.Lag, b.Pushed = usualGain, usualLag, false
		b.MayBeHeld = p.Count > 1 || b.IsConstrained && s.Islands.Of(slot).Halvings > 0
		stage := kernels.Kick
		if !b.IsSimple || !uniform {
			stage = s.prepare(slot, b, v.Kick.ReactionScale)
		}
		list := stage - kernels.Kick
		w.lists[list][counts[list]] = slot
		counts[list]++
	}
	for i, n := range counts {
		runner.Run(kernels.Kick+kernels.RigidStage(i), v, w.lists[i][:n])
	}
}

// prepare works out the fall of a dynamic body that is not like the rest, and returns the kernel that has a term for all that acts on it.
func (s *Stage) prepare(slot body.Slot, b body.Body, reactionScale float64) kernels.RigidStage {
	p := s.Pass
	if b.GravityScale != 1 || !p.Field.IsUniform() {
		b.Gain, b.Lag = p.Field.Fall(b.Centre(), b.Velocity, b.GravityScale, p.Dt)
		b.Pushed = b.GravityScale != 1
	}
	if b.ExtrasAt != 0 {
		x := s.Bodies.ExtrasOf(b)
		if p.Springs && x.Spring != (components.Spring{}) || p.Friction && (x.Friction != components.Friction{} || b.Capped != geom.Vec3{}) {
			b.Support = s.predictSupport(slot, b, x, reactionScale)
			return kernels.KickWithTerms
		}
		b.Capped = geom.Vec3{}
	}
	if b.Damping != (components.Damping{}) {
		return kernels.KickDamped
	}
	return kernels.Kick
}

// predictSupport returns the velocity that constraints will give a body in this substep, since friction must see only the
// motion that is left once the floor has pushed back. Last substep's reaction stands in for this one's, less any impact in it.
func (s *Stage) predictSupport(slot body.Slot, b body.Body, x *body.Extras, reactionScale float64) geom.Vec3 {
	p, support := s.Pass, b.Reaction.Scale(reactionScale)
	isDry := p.Friction && x.Friction.Dry != 0
	if !isDry && support == (geom.Vec3{}) {
		return support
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
	if square, most := support.LenSq(), b.Gain.Len()+push.Len()+pull.Len(); square > most*most {
		support = support.Scale(most / math.Sqrt(square))
	}
	if !isDry {
		return support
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
	return support
}
