package cliffs

import (
	"math/rand/v2"
	"testing"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
)

var inPlane = c.Locks{Linear: c.Axes{Z: true}, Angular: c.Axes{X: true, Y: true}}

// spring returns the choice of a weak spring on each body, whose anchor is a metre above it.
func spring(name string, restLength float64, more ...any) choice {
	return choice{name: name, with: func(at geom.Vec3, _ *rand.Rand) []any {
		return append([]any{c.Spring{Anchor: at.Add(geom.Vec3{Y: 1}), Stiffness: 30, Damping: 0.1, RestLength: restLength}}, more...)
	}}
}

// onAnyBody are the components that act on point masses and on colliders.
func onAnyBody() []choice {
	return []choice{
		having("Damping", c.Damping{Linear: 0.05, Angular: 0.05}),
		having("GravityScale", c.GravityScale(0.5)),
		having("Locks", inPlane),
		having("Friction", c.Friction{Dry: 0.01, Viscous: 0.1, Quadratic: 0.01}),
		having("FrictionForce", c.FrictionForce{}),
		spring("Spring", 0),
		spring("RestLength", 0.5),
	}
}

func BenchmarkPointMasses(b *testing.B) { points.try(b, onAnyBody()...) }

func BenchmarkColliders(b *testing.B) {
	offCentre, bouncy := c.CenterOfMass{Y: -0.002}, c.Material{Friction: 0.6, Restitution: 0.5}
	choices := append(onAnyBody(),
		having("Upright", c.Locks{Angular: c.Axes{X: true, Y: true, Z: true}}),
		having("OneAxisLocked", c.Locks{Angular: c.Axes{Y: true}}),
		having("Level", c.Locks{Linear: c.Axes{Y: true}}),
		having("CenterOfMass", offCentre),
		having("Inertia", c.Inertia{X: 1, Y: 1.5, Z: 2}),
		having("Restitution", bouncy),
		having("Rolling", c.Material{Friction: 0.6, Rolling: 0.001}),
		having("Combined", inPlane, offCentre, bouncy),
		having("SurfaceVelocity", c.SurfaceVelocity{X: 1e-3}),
		having("Screened", c.Screened{}),
		having("Tags", c.NoSleep{}, c.Upheld{}, c.Density(500), c.Layers{Member: 3, Mask: c.AllLayers}),
	)
	for _, k := range []crowd{resting, assorted, rolling, flying} {
		k.try(b, choices...)
	}
}

// BenchmarkPlainLoop sets springs that have a rest length, as "on", beside the same springs in a plain loop.
func BenchmarkPlainLoop(b *testing.B) {
	for _, each := range []choice{spring("RestLength", 0.5), spring("WithFriction", 0.5, c.Friction{Dry: 0.01, Viscous: 0.1, Quadratic: 0.01})} {
		b.Run(each.name, func(b *testing.B) {
			w := points.build(b, each)
			compare(b, newPlainLoop(w), w)
		})
	}
}
