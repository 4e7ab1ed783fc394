package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/tumble"
)

// build is a body's traits and all that follows from them. Bodies that are alike share one,
// which halves their memory and keeps it in the cache.
type build struct {
	Traits
	InvMass, margin, inner, outer float64
	layout.Heft
	isIsotropic         bool
	Solid               collide.Solid
	invInertia, inertia geom.Mat3 // in its own axes
	centre              geom.Vec3 // of mass, in its own axes
	lopsided            float64   // 1, unless it is given moments of inertia that no real body has
	tumbling            tumble.Shape
}

// measure derives a body's sizes and mass from its traits. solid is its shape made ready.
func measure(t *Traits, solid collide.Solid) build {
	b := build{Traits: *t, Solid: solid, margin: largestMargin, lopsided: 1}
	if b.Shape != nil {
		b.inner, b.outer = b.Solid.Inner(), b.Solid.Outer()
	}
	if b.Kind == Dynamic {
		var mass float64
		mass, b.centre, b.inertia = MassOf(t)
		b.InvMass = 1 / mass
		b.invInertia, _ = b.inertia.Inverse()
		if b.Shape != nil {
			b.margin = min(largestMargin, max(marginShare*b.inner, min(thinMargin, thinShare*b.outer)))
		}
	}
	if b.Surprise = surpriseShare * b.inner; b.Kind != Dynamic || b.Shape == nil || b.Sensor {
		b.Surprise = math.MaxFloat32
	}
	i := b.inertia.X.X
	b.isIsotropic = b.inertia == geom.Diagonal(geom.Vec3{X: i, Y: i, Z: i})
	if !b.isIsotropic {
		b.tumbling = tumble.ShapeOf(b.inertia, b.invInertia)
	}
	b.LeastMoment = min(i, b.inertia.Y.Y, b.inertia.Z.Z)
	if m := t.Inertia; m != (geom.Vec3{}) {
		b.lopsided = max(1, math.Abs(m.Y-m.Z)/m.X, math.Abs(m.Z-m.X)/m.Y, math.Abs(m.X-m.Y)/m.Z)
	} else if b.LeastMoment > 0 {
		// Rounding does the same to a needle that is millions of times as long as it is thick.
		b.lopsided = max(1, 1e-12*max(i, b.inertia.Y.Y, b.inertia.Z.Z)/b.LeastMoment)
	}
	b.Moments = geom.Vec3{X: i, Y: b.inertia.Y.Y, Z: b.inertia.Z.Z}
	b.Inverses = geom.Vec3{X: b.invInertia.X.X, Y: b.invInertia.Y.Y, Z: b.invInertia.Z.Z}
	b.Euler = geom.Vec3{X: b.Moments.Y - b.Moments.Z, Y: b.Moments.Z - i, Z: i - b.Moments.Y}.Mul(b.Inverses)
	return b
}

func (b Body) gait(locks components.Locks) layout.Gait {
	switch {
	case !b.IsDynamic || locks != (components.Locks{}) || b.centre != (geom.Vec3{}):
	case b.isIsotropic:
		return layout.EvenGait
	case b.inertia == geom.Diagonal(b.Moments) && b.Inverses.X > 0 && b.lopsided == 1:
		return layout.TumblingGait
	}
	return layout.OddGait
}

// takeUp brings the rest of a body into line with its build.
func (b Body) takeUp(x *Extras) {
	b.IsRound = b.Shape != nil && b.Solid.IsBall() && b.centre == (geom.Vec3{})
	b.IsDynamic = b.Kind == Dynamic
	b.IsSimple = b.IsDynamic && b.extra == 0 && b.GravityScale == 1
	b.IsEven = b.IsSimple && b.isIsotropic && b.centre == (geom.Vec3{})
	if b.Reach = float32(1.001 * (b.outer + float64(2*b.centre.Len()))); b.IsRound {
		b.Reach = 0
	}
	b.orient(x.Locks)
}
