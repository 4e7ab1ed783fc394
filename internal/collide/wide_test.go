package collide

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

func TestAWideBoxOnRoughGroundFindsThePeak(t *testing.T) {
	for seed, c := range []struct{ roughness, sunk float64 }{{0.002, 0.001}, {0.02, 0.005}, {0.02, 0.2}, {0.2, 0.05}} {
		d, peak := roll(uint64(seed)), math.Inf(-1)
		ground := place(terrain(40, 0.1, func(_, _ float64) float64 {
			height := float64(float32(c.roughness * d.Float64()))
			peak = max(peak, height)
			return height
		}), vec{}, geom.Quat{W: 1})
		slab := place(shape.Box{Half: v3(9, 0.5, 9)}, v3(0, peak+0.5-c.sunk, 0), geom.Quat{W: 1})
		var s Scratch
		found, _ := contacts(t, &s, ground, slab, approach(slab, vec{}))
		require.LessOrEqual(t, deepest(found), s.flush-c.sunk)
		require.Greater(t, found[0].Normal.Y, 0.9)
	}
}

// Every facet is tried against every plane, so the planes must stay few however many triangles a shape lies on.
func TestABallInABowlThatFitsItMakesFewPlanes(t *testing.T) {
	const radius, sunk = 2.0, 0.01
	bowl := place(terrain(60, 0.02, func(x, z float64) float64 { return -math.Sqrt(radius*radius - x*x - z*z) }), vec{}, geom.Quat{W: 1})
	ball := place(shape.Sphere{Radius: radius}, v3(0, -sunk, 0), geom.Quat{W: 1})
	var s Scratch
	found, _ := contacts(t, &s, bowl, ball, approach(ball, vec{}))
	require.Len(t, s.onMesh.planes, mostPlanes)
	require.InDelta(t, -sunk, deepest(found), 2*s.flush)
}
