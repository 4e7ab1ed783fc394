// Package seesaw steps seesaws: planks with one degree of freedom, which turn by a rule of their own and bear any load.
package seesaw

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/pool"
)

// A Seesaw is a body that turns about one axis on a base. Its inverse inertia is its Sensitivity.
type Seesaw struct {
	components.Seesaw
	Slot, Base body.Slot

	neutral geom.Pose // in the axes of its base

	// For the pass under way.
	axis    geom.Vec3 // in the bubble's axes
	free    float64   // its speed if nothing pushed it and it had no limits
	lag     float64   // by which its mean speed over the pass then falls short of that
	yield   float64   // Sensitivity, less what the spring and the friction take back within the pass
	touched bool      // a contact has pushed it
}

func (p *Seesaw) limits() (low, high float64) {
	if p.Min == 0 && p.Max == 0 {
		return math.Inf(-1), math.Inf(1)
	}
	return p.Min, p.Max
}

// isStopped reports whether a torque would only press the plank against a limit.
func (p *Seesaw) isStopped(torque float64) bool {
	low, high := p.limits()
	return torque < 0 && p.Angle <= low || torque > 0 && p.Angle >= high
}

// InverseInertia returns the plank's, in the bubble's axes. It is zero for an angular impulse that would only press it against a limit.
func (p *Seesaw) InverseInertia(impulse geom.Vec3) layout.Sym[float64] {
	if p.isStopped(impulse.Dot(p.axis)) {
		return layout.Sym[float64]{}
	}
	m := geom.Outer(p.axis, p.axis).Scale(p.yield)
	return layout.Sym[float64]{XX: m.X.X, XY: m.X.Y, XZ: m.X.Z, YY: m.Y.Y, YZ: m.Y.Z, ZZ: m.Z.Z}
}

// A Store holds the seesaws of a scene. A vacant element has the ground's slot.
type Store struct {
	bodies *body.Store `state:"scratch"`
	pool.Pool[Seesaw]
}

// Link tells the store where the rest of its scene is.
func (s *Store) Link(bodies *body.Store) { s.bodies = bodies }

// Of returns the seesaw of a body, or nil.
func (s *Store) Of(slot body.Slot) *Seesaw {
	if i := s.bodies.Details[slot].SeesawAt; i != 0 {
		return &s.All[i]
	}
	return nil
}

// Set makes a body of kind [body.Seesaw] a seesaw, or changes it. The body's position is taken as the neutral one if it has been
// moved, its rotation if it has been turned, and both if it is new. Set reports whether the body must now be put at [Store.PoseOf].
func (s *Store) Set(slot, base body.Slot, settings components.Seesaw, moved, turned bool) bool {
	b := s.bodies.At(slot)
	if b.SeesawAt == 0 {
		b.SeesawAt, moved, turned = s.Add(Seesaw{}), true, true
	}
	p := s.Of(slot)
	remounted := p.Base != base
	here := b.Pose
	if !turned {
		here.Rotation = here.Rotation.Mul(geom.AxisAngle(p.Axis, -p.Angle))
	}
	here = s.bodies.Motions[base].Pose.Relative(here)
	if moved || remounted {
		p.neutral.Position = here.Position
	}
	if turned || remounted {
		p.neutral.Rotation = here.Rotation
	}
	tilted := settings.Angle != p.Angle || settings.Axis != p.Axis
	p.Seesaw, p.Slot, p.Base = settings, slot, base
	low, high := p.limits()
	p.Angle = min(max(p.Angle, low), high)
	return moved || turned || tilted || p.Angle != settings.Angle
}

// Unset undoes [Store.Set], if a body is a seesaw.
func (s *Store) Unset(slot body.Slot) {
	if d := &s.bodies.Details[slot]; d.SeesawAt != 0 {
		s.Remove(d.SeesawAt)
		d.SeesawAt = 0
	}
}

// PoseOf returns where a seesaw's base and angle put it.
func (s *Store) PoseOf(p *Seesaw) geom.Pose {
	pose := s.bodies.Motions[p.Base].Pose.Mul(p.neutral)
	pose.Rotation = pose.Rotation.Mul(geom.AxisAngle(p.Axis, p.Angle)).Unit()
	return pose
}

// MoveAnchors moves the pivots that are fixed to the ground.
func (s *Store) MoveAnchors(by geom.Vec3) {
	for i := range s.All {
		if p := &s.All[i]; p.Base == body.Ground {
			p.neutral.Position = p.neutral.Position.Add(by)
		}
	}
}
