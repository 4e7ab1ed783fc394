package collide

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom/shape"
)

func TestRayStopsWhereAMarchAlongItDoes(t *testing.T) {
	var s Queries
	d := roll(*seed)
	for i := range 800 * *depth {
		target := d.body(kind(i%8), 0.5)
		lumps := target.lumps()
		origin := d.direction().Scale(4)
		delta := d.point(1.5).Sub(origin)
		if i%5 == 0 {
			origin, delta = d.point(1).Add(v3(0, 4, 0)), vec{Y: -8}
		}
		marched := 0.0
		for gap := 1.0; gap > 1e-7 && marched <= 1; marched += gap / delta.Len() {
			gap = distanceTo(lumps, origin.AddScaled(delta, marched))
		}
		hit, ok := s.Raycast(&target.Placed, origin, delta)
		require.Equal(t, marched <= 1, ok, "case %d", i)
		if ok {
			require.InDelta(t, marched, hit.Fraction, 1e-4, "case %d", i)
			require.InDelta(t, 1e-7, distanceTo(lumps, hit.Point.AddScaled(hit.Normal, 1e-7)), 1e-11, "case %d", i)
			require.Negative(t, hit.Normal.Dot(delta))
		}
	}
}

func TestRayFromInsideMissesAConvexSolid(t *testing.T) {
	var s Queries
	d := roll(*seed)
	for i := range 500 {
		target := d.body(kind(i%5), 0.5)
		origin := d.point(1)
		if _, ok := s.Raycast(&target.Placed, origin, d.point(5)); ok {
			require.Positive(t, distanceTo(target.lumps(), origin))
		}
	}
}

func TestNoRaySlipsThroughASeam(t *testing.T) {
	var s Queries
	d := roll(*seed)
	ground := place(terrain(8, 0.3, flat), v3(1, 2, 3), d.rotation())
	point := Ball(0)
	for range 500 {
		aim := ground.Pose.Apply(v3(0.3*float64(d.IntN(5)-2), 0, 0.15*float64(d.IntN(9)-4)))
		from := Placed{Solid: &point}
		from.Pose.Position = aim.Add(d.direction())
		hit, ok := s.ShapeCast(&from, &ground.Placed, aim.Sub(from.Pose.Position).Scale(2))
		require.True(t, ok)
		require.InDelta(t, 0.5, hit.Fraction, 1e-9)
	}
}

func TestSweepStopsWhereAMarchDoes(t *testing.T) {
	eachPair(t, compound, func(t *testing.T, d dice, floor, mover kind) {
		var s Queries
		for i := range 16 * *depth {
			a, b := d.body(floor, 0.5), d.body(mover, 0).moved(d.direction().Scale(5))
			delta := d.point(2.5).Sub(b.Pose.Position)
			if i%2 == 0 && !a.Solid.IsSurface() {
				a, b, delta = b, a, delta.Neg()
			}
			marched := 0.0
			for gap := 1.0; gap > 1e-6 && marched <= 1; marched += gap / delta.Len() {
				gap = gapBetween(&s.separator, a, b.moved(delta.Scale(marched)))
			}
			hit, ok := s.ShapeCast(&b.Placed, &a.Placed, delta)
			require.Equal(t, marched <= 1, ok, "case %d", i)
			if ok {
				there := b.moved(delta.Scale(hit.Fraction))
				require.InDelta(t, marched, hit.Fraction, 1e-4, "case %d", i)
				require.InDelta(t, 0, distanceTo(a.lumps(), hit.Point), 1e-5, "case %d", i)
				require.InDelta(t, 0, distanceTo(there.lumps(), hit.Point), 1e-5, "case %d", i)
				require.InDelta(t, 1e-4, gapBetween(&s.separator, a, there.moved(hit.Normal.Scale(1e-4))), 2e-6, "case %d", i)
			}
		}
	})
}

func TestSweepFromRestCountsOnlyGoingDeeper(t *testing.T) {
	var s Queries
	all := floors()
	for _, name := range []string{"two triangles", "fine height field", "compound"} {
		floor := &all[name][0].Placed
		for _, c := range sitters(0.3) {
			b := &c.at(0.3, 0.4, 0.5, 0).Placed
			for _, away := range []vec{v3(2, 0, 0), v3(-1, 0, 1.3), v3(0, 1, 0)} {
				_, ok := s.ShapeCast(b, floor, away)
				require.False(t, ok, "%s on %s, along %v", c.name, name, away)
			}
			for _, sunk := range []float64{0, 5} {
				hit, ok := s.ShapeCast(&c.at(0.3, 0.4, 0.5, sunk).Placed, floor, v3(0.1, -1, 0))
				require.True(t, ok, "%s on %s", c.name, name)
				require.Zero(t, hit.Fraction)
			}
		}
	}
}

func TestOverlapAgreesWithTheSignOfTheGap(t *testing.T) {
	var s Queries
	d := roll(*seed)
	for i := range 64 * 15 * *depth {
		a, b := d.body(kind(i%8), 0.5), d.body(kind(i/8%8), 2)
		require.Equal(t, gapBetween(&s.separator, a, b) <= 0, s.Overlap(&a.Placed, &b.Placed), "case %d", i)
	}
}

func TestClosestPointIsAsFarAsTheDistance(t *testing.T) {
	var s Queries
	d := roll(*seed)
	for i := range 800 * *depth {
		target, point := d.body(kind(i%8), 0.5), d.point(3)
		lumps := target.lumps()
		distance := max(distanceTo(lumps, point), 0)
		closest, ok := s.Closest(&target.Placed, point, math.Inf(1))
		require.True(t, ok)
		require.InDelta(t, distance, closest.Sub(point).Len(), 1e-8, "case %d", i)
		require.Less(t, distanceTo(lumps, closest), 1e-7, "case %d", i)
		within := d.in(0, 2)
		_, ok = s.Closest(&target.Placed, point, within)
		require.Equal(t, distance <= within, ok, "case %d", i)
	}
}

func TestSolidIsHeldByItsBoundsAndHoldsItsCores(t *testing.T) {
	d := roll(*seed)
	for i := range 160 {
		k := kind(i % 8)
		b := d.body(k, 0)
		lumps := b.lumps()
		lo, hi := b.Solid.Bounds(b.Pose.Rotation)
		for _, axis := range []vec{{X: 1}, {Y: 1}, {Z: 1}, {X: -1}, {Y: -1}, {Z: -1}} {
			for _, l := range lumps {
				spare := max(lo.Dot(axis), hi.Dot(axis)) - l.extent(axis)
				require.True(t, spare > -1e-9 && (k > hull || spare < 1e-9), "case %d: %g", i, spare)
				require.LessOrEqual(t, l.extent(d.direction()), b.Solid.Outer()+1e-9)
			}
		}
		cores := b.Solid.Cores(nil)
		require.Equal(t, k == triangle || k == mesh, b.Solid.IsSurface())
		require.Equal(t, k == ball, b.Solid.IsBall())
		if b.Solid.IsSurface() {
			require.Empty(t, cores)
			require.Zero(t, b.Solid.Inner())
			continue
		}
		require.Len(t, cores, len(lumps))
		least := math.Inf(1)
		for j, c := range cores {
			require.InDelta(t, -c.Radius, lumps[j].distance(b.Pose.Apply(c.Centre)), 1e-9)
			least = min(least, c.Radius)
		}
		require.Equal(t, least, b.Solid.Inner())
	}
}

func TestPrepareCopiesPointersAndRefusesBadShapes(t *testing.T) {
	for _, same := range [][2]shape.Shape{
		{shape.Sphere{Radius: 1}, &shape.Sphere{Radius: 1}},
		{shape.Sphere{Radius: 1}, shape.Capsule{Radius: 1}},
		{cube(1), &shape.Box{Half: splat(1)}},
		{shape.Capsule{Radius: 1, HalfHeight: 2}, &shape.Capsule{Radius: 1, HalfHeight: 2}},
		{shape.Cylinder{Radius: 1, HalfHeight: 2}, &shape.Cylinder{Radius: 1, HalfHeight: 2}},
	} {
		assert.True(t, must(Prepare(same[0])) == must(Prepare(same[1])), "%T", same[1])
	}
	_, err := Prepare(shape.Sphere{Radius: -1})
	require.ErrorContains(t, err, "Sphere.Radius")
	_, err = Prepare(nil)
	require.Error(t, err)
}
