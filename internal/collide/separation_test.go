package collide

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

// A slab of some width between two shapes, and a point on each that are that far apart, prove a
// distance. An overlap is proved by there being no better axis.
func TestSeparationIsTheDistanceOrTheLeastOverlap(t *testing.T) {
	eachPair(t, triangle, func(t *testing.T, d dice, floor, mover kind) {
		var s Scratch
		for i := range 100 * *depth {
			a, b := d.body(floor, 0.5), d.body(mover, 2.5)
			if i%2 == 0 {
				b = approachTo(&s.separator, a, b, []float64{0, 1e-3, -1e-3, -0.02}[d.IntN(4)])
			}
			la, lb := &a.lumps()[0], &b.lumps()[0]
			found := s.separate(&a.pieces()[0], &b.pieces()[0], math.Inf(1))
			tolerance := 1e-6
			if (floor == declared || mover == declared) && found.gap < -0.05 {
				tolerance = 2e-3 // deep in a round shape many ways out are nearly as short
			}
			require.InDelta(t, 1, found.normal.Len(), 1e-12, "case %d", i)
			require.InDelta(t, gapAlong(la, lb, found.normal), found.gap, 1e-7, "case %d", i)
			require.InDelta(t, found.gap, d.bestGap(la, lb, found.normal), tolerance, "case %d", i)
			require.InDelta(t, 0, la.distance(found.onA), 100*tolerance, "case %d: gap %g", i, found.gap)
			require.InDelta(t, 0, lb.distance(found.onB), 100*tolerance, "case %d: gap %g", i, found.gap)
			require.InDelta(t, 0, found.onA.AddScaled(found.normal, found.gap).Sub(found.onB).Len(), 1e-7, "case %d", i)
		}
	})
}
