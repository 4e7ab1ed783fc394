package body

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/tumble"
)

// Properties are a body's traits, and the sizes and mass properties that follow from them. Bodies that are alike
// share one record, which halves their memory and keeps it in the cache.
type Properties struct {
	Traits
	InvMass      float64
	Margin       float64 // within which it makes speculative contacts
	Inner, Outer float64 // the radii of the largest ball inside it, and of the least about its origin that holds it
	layout.MassProperties
	IsIsotropic                   bool // its inertia is the same about every axis
	Solid                         collide.Solid
	LocalInvInertia, LocalInertia geom.Mat3 // in its own axes
	LocalCentre                   geom.Vec3 // of mass, in its own axes
	lopsided                      float64   // 1, unless it is given moments of inertia that no real body has
	Tumbling                      tumble.Shape
}

// noProperties are those of a body with zero traits.
var noProperties = Properties{Margin: largestMargin}

// measure derives a body's properties from its traits. solid is its shape made ready.
func measure(t *Traits, solid collide.Solid) Properties {
	p := Properties{Traits: *t, Solid: solid, Margin: largestMargin, lopsided: 1}
	if p.Shape != nil {
		p.Inner, p.Outer = p.Solid.Inner(), p.Solid.Outer()
	}
	if p.Kind == Dynamic {
		var mass float64
		mass, p.LocalCentre, p.LocalInertia = MassOf(t)
		p.InvMass = 1 / mass
		p.LocalInvInertia, _ = p.LocalInertia.Inverse()
		if p.Shape != nil {
			p.Margin = min(largestMargin, max(marginShare*p.Inner, min(thinMargin, thinShare*p.Outer)))
		}
	}
	p.CCDThreshold = deflectionShare * p.Inner
	if p.Kind != Dynamic || p.Shape == nil || p.Sensor {
		p.CCDThreshold = math.MaxFloat32
	}
	x, y, z := p.LocalInertia.X.X, p.LocalInertia.Y.Y, p.LocalInertia.Z.Z
	p.IsIsotropic = p.LocalInertia == geom.Diagonal(geom.Vec3{X: x, Y: x, Z: x})
	if !p.IsIsotropic {
		p.Tumbling = tumble.ShapeOf(p.LocalInertia, p.LocalInvInertia)
	}
	p.LeastMoment = min(x, y, z)
	if m := t.Inertia; m != (geom.Vec3{}) {
		p.lopsided = max(1, math.Abs(m.Y-m.Z)/m.X, math.Abs(m.Z-m.X)/m.Y, math.Abs(m.X-m.Y)/m.Z)
	} else if p.LeastMoment > 0 {
		// Rounding does the same to a needle that is millions of times as long as it is thick.
		p.lopsided = max(1, 1e-12*max(x, y, z)/p.LeastMoment)
	}
	p.Moments = geom.Vec3{X: x, Y: y, Z: z}
	p.Inverses = geom.Vec3{X: p.LocalInvInertia.X.X, Y: p.LocalInvInertia.Y.Y, Z: p.LocalInvInertia.Z.Z}
	p.Euler = geom.Vec3{X: y - z, Y: z - x, Z: x - y}.Mul(p.Inverses)
	return p
}

// MassOf returns the mass, centre of mass and inertia that traits give a dynamic body.
func MassOf(t *Traits) (mass float64, centre geom.Vec3, inertia geom.Mat3) {
	var own shape.MassProperties
	if t.Shape != nil {
		own = shape.MassOf(t.Shape)
	}
	switch mass = t.Mass; {
	case mass > 0:
	case t.Shape == nil:
		mass = 1
	case t.Density > 0:
		mass = float64(own.Volume * t.Density)
	default:
		mass = float64(own.Volume * defaultDensity)
	}
	centre, inertia = own.Center, own.Inertia.Scale(mass)
	if t.HasBalance {
		centre = t.Balance
	}
	if t.Inertia != (geom.Vec3{}) {
		inertia = geom.Diagonal(t.Inertia)
	}
	return mass, centre, inertia
}

// CanTurn reports whether a torque has any effect on the body. One without a shape or moments of inertia cannot turn.
func (p *Properties) CanTurn() bool { return p.LocalInvInertia.X.X > 0 }

// integratorKind returns which kernel can integrate a body.
func (b Body) integratorKind(locks components.Locks) layout.IntegratorKind {
	switch {
	case !b.IsDynamic || locks != (components.Locks{}) || b.LocalCentre != (geom.Vec3{}):
	case b.IsIsotropic:
		return layout.IsotropicIntegrator
	case b.LocalInertia == geom.Diagonal(b.Moments) && b.Inverses.X > 0 && b.lopsided == 1:
		return layout.TumblingIntegrator
	}
	return layout.GeneralIntegrator
}

// setFlags brings the flags in a body's Motion into line with its properties.
func (b Body) setFlags() {
	b.IsRound = b.Shape != nil && b.Solid.IsBall() && b.LocalCentre == (geom.Vec3{})
	b.IsDynamic = b.Kind == Dynamic
	b.IsSimple = b.IsDynamic && b.ExtrasAt == 0 && b.GravityScale == 1
	b.IsSimpleBall = b.IsSimple && b.IsIsotropic && b.LocalCentre == (geom.Vec3{})
	b.Reach = 0
	if !b.IsRound {
		b.Reach = float32(1.001 * (b.Outer + float64(2*b.LocalCentre.Len())))
	}
}
