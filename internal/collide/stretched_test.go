package collide

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom/shape"
)

// A linear map M takes a solid whose support function is h(n) to one whose support function is h(Mᵀ·n).
func TestStretchedSolidTouchesWhereItsSupportFunctionSays(t *testing.T) {
	var s Scratch
	for i := range 600 * *depth {
		d := roll(*seed<<20 | uint64(i))
		base, by := d.convex(kind(i%3)), d.stretch()
		a, b := d.body(kind(d.IntN(int(hull)+1)), 0.5), place(must(shape.Transformed(base, by)), d.point(2), d.rotation())
		m := approach(b, vec{})
		b = approachTo(&s.separator, a, b, d.in(-m.Margin, m.Margin/2))
		la, lb, back := a.lumps()[0], place(base, vec{}, upright).lumps()[0], b.Pose.Rotation.Mat3().Mul(by).Transpose()
		extent := func(n vec) float64 {
			return b.Pose.Position.Dot(n) + lb.extent(back.Apply(n).Unit())*back.Apply(n).Len()
		}
		gapAlong := func(n vec) float64 { return -extent(n.Neg()) - la.extent(n) }

		found := s.separate(&a.pieces()[0], &b.pieces()[0], math.Inf(1))
		require.InDelta(t, found.gap, gapAlong(found.normal), 1e-5, "case %d", i)
		for step := 1.0; step > 1e-4; step *= 0.9 {
			require.Less(t, gapAlong(found.normal.AddScaled(d.direction(), step).Unit()), found.gap+1e-4, "case %d", i)
		}
		if found.gap > m.Margin {
			continue // it went by
		}
		manifolds, clearance := contacts(t, &s, a, b, m)
		require.True(t, len(manifolds) > 0 || found.gap > -m.Slop, "case %d", i)
		if clearance > 0 && len(manifolds) > 0 {
			require.InDelta(t, found.gap, deepest(manifolds), m.Slop, "case %d", i)
		}

		lo, hi := b.Solid.Bounds(b.Pose.Rotation)
		require.InDelta(t, extent(up), b.Pose.Position.Y+hi.Y, 1e-9, "case %d", i)
		require.InDelta(t, extent(up.Neg()), -b.Pose.Position.Y-lo.Y, 1e-9, "case %d", i)
		n, core := d.direction(), b.Solid.Cores(nil)[0]
		require.LessOrEqual(t, b.Pose.Apply(core.Centre).Dot(n)+core.Radius, extent(n)+1e-9, "case %d", i)
		require.GreaterOrEqual(t, b.Pose.Position.Dot(n)+b.Solid.Outer(), extent(n)-1e-9, "case %d", i)
	}
}
