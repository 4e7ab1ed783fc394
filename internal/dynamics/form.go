package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/collide"
)

// build is a body's traits and all that follows from them. Bodies that are alike share one,
// which halves their memory and keeps it in the cache.
type build struct {
	Traits
	InvMass, margin, inner, outer float64
	leastMoment                   float64
	surprise                      float32 // the change of course in a pass that calls for a sweep
	isIsotropic                   bool
	Solid                         collide.Solid
	invInertia, inertia           geom.Mat3 // in its own axes
	centre                        geom.Vec3 // of mass, in its own axes
	lopsided                      float64   // 1, unless it is given moments of inertia that no real body has
}

// form is a build, and how many bodies have it.
type form struct {
	build
	users int32
}

// forms are the builds of a scene. The first is that of a body with no traits.
type forms struct {
	pool[form]
	// Like bodies are mostly made together, so only the latest builds are looked through.
	recent [16]int32
	next   uint8
}

// exchange gives up one form, and returns the index of another.
func (f *forms) exchange(old int32, wanted build) int32 {
	if old != 0 {
		if f.All[old].users--; f.All[old].users == 0 {
			f.remove(old)
		}
	}
	if wanted.Traits == (Traits{}) {
		return 0
	}
	for _, i := range &f.recent {
		if known := &f.All[i]; known.users > 0 && known.outer == wanted.outer && known.build == wanted {
			known.users++
			return i
		}
	}
	f.next = (f.next + 1) % uint8(len(f.recent))
	f.recent[f.next] = f.add(form{wanted, 1})
	return f.recent[f.next]
}

// measure derives a body's sizes and mass from its traits. solid is its shape made ready.
func measure(t *Traits, x *Extras, solid collide.Solid) build {
	b := build{Traits: *t, Solid: solid, margin: largestMargin, lopsided: 1}
	if b.Shape != nil {
		b.inner, b.outer = b.Solid.Inner(), b.Solid.Outer()
	}
	if b.Kind == Dynamic {
		var mass float64
		mass, b.centre, b.inertia = MassOf(t, x)
		b.InvMass = 1 / mass
		b.invInertia, _ = b.inertia.Inverse()
		if b.Shape != nil {
			b.margin = min(largestMargin, marginShare*b.inner)
		}
	}
	if b.surprise = float32(surpriseShare * b.inner); b.Kind != Dynamic || b.Shape == nil || b.Sensor {
		b.surprise = math.MaxFloat32
	}
	i := b.inertia.X.X
	b.isIsotropic = b.inertia == geom.Diagonal(geom.Vec3{X: i, Y: i, Z: i})
	b.leastMoment = min(i, b.inertia.Y.Y, b.inertia.Z.Z)
	if m := x.Inertia; m != (geom.Vec3{}) {
		b.lopsided = max(1, math.Abs(m.Y-m.Z)/m.X, math.Abs(m.Z-m.X)/m.Y, math.Abs(m.X-m.Y)/m.Z)
	} else if b.leastMoment > 0 {
		// Rounding does the same to a needle that is millions of times as long as it is thick.
		b.lopsided = max(1, 1e-12*max(i, b.inertia.Y.Y, b.inertia.Z.Z)/b.leastMoment)
	}
	return b
}

// takeUp brings the rest of a body into line with its build.
func (b Body) takeUp(x *Extras) {
	b.isRound = b.Shape != nil && b.Solid.IsBall() && b.centre == (geom.Vec3{})
	b.isDynamic = b.Kind == Dynamic
	b.isSimple = b.isDynamic && b.extra == 0 && b.GravityScale == 1
	b.isEven = b.isSimple && b.isIsotropic && b.centre == (geom.Vec3{})
	if b.reach = float32(1.001 * (b.outer + float64(2*b.centre.Len()))); b.isRound {
		b.reach = 0
	}
	b.orient(x.Locks)
}
