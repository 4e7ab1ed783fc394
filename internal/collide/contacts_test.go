package collide

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

func TestManifoldsLieOnTheShapesAndHoldTheDeepestPoint(t *testing.T) {
	eachPair(t, compound, func(t *testing.T, d dice, floor, mover kind) {
		var s Scratch
		for i := range 40 * *depth {
			a, b := d.body(floor, 0.5), d.body(mover, 2)
			m := approach(b, vec{})
			b = approachTo(&s.separator, a, b, d.in(-3*m.Margin, 3*m.Margin))
			gap := gapBetween(&s.separator, a, b)
			found, clearance := contacts(t, &s, a, b, m)
			if len(found) == 0 {
				require.LessOrEqual(t, clearance, max(gap, 0)+1e-7, "case %d", i)
				require.True(t, gap >= m.Margin || clearance == 0 && gap >= -m.Slop, "case %d: gap %g is left out", i, gap)
				continue
			}
			if a.Solid.IsSurface() && gap < -m.Slop {
				// A triangle pushes along its own normal, which need not be the shortest way out.
				require.Less(t, deepest(found), gap/2+m.Slop, "case %d", i)
				continue
			}
			if clearance > 0 {
				require.InDelta(t, gap, deepest(found), m.Slop, "case %d", i)
			}
			require.LessOrEqual(t, deepest(found), max(gap, clearance-m.Slop)+m.Slop+4*max(gap, 0), "case %d", i)
			la, lb := a.lumps(), b.lumps()
			for _, f := range found {
				for _, p := range f.Points[:f.Count] {
					onA, onB := a.Pose.Position.Add(p.OnA), b.Pose.Position.Add(p.OnB)
					require.Less(t, p.Gap, m.Margin+m.Slop, "case %d", i)
					require.InDelta(t, p.Gap, onB.Sub(onA).Dot(f.Normal), m.Slop, "case %d", i)
					if clearance > 0 { // else a ledge may have been carried on beyond its edge
						aside := math.Acos(agreeCos) * b.Solid.Outer() // by taking a face's normal for one that agrees with it
						require.Less(t, max(distanceTo(la, onA), distanceTo(lb, onB)), m.Slop+aside, "case %d", i)
					}
				}
			}
		}
	})
}

func TestClearanceOfConvexShapesApartIsNearlyTheirDistance(t *testing.T) {
	eachPair(t, hull, func(t *testing.T, d dice, floor, mover kind) {
		var s Scratch
		for range 30 * *depth {
			a, b := d.body(floor, 0.5), d.body(mover, 2)
			b = approachTo(&s.separator, a, b, d.in(0.1, 1))
			gap := gapBetween(&s.separator, a, b)
			found, clearance := contacts(t, &s, a, b, &Approach{Margin: 0.02, Slop: 0.002, Horizon: 2})
			require.Empty(t, found)
			require.LessOrEqual(t, clearance, gap+1e-7)
			require.Greater(t, clearance, min(0.02, gap/2))
			if floor != box || mover != box {
				require.Greater(t, clearance, min(fairShare*gap, 2-1e-6))
			}
		}
	})
}

func TestSwappingTheShapesMirrorsTheContacts(t *testing.T) {
	eachPair(t, compound, func(t *testing.T, d dice, floor, mover kind) {
		var s Scratch
		for i := range 20 * *depth {
			a, b := d.body(floor, 0.5), d.body(mover, 2)
			b = approachTo(&s.separator, a, b, d.in(-0.02, 0.05))
			m := approach(b, d.point([]float64{0.005, 1}[i%2]))
			m.TurnA, m.TurnB = d.point(0.002), d.point(0.002)
			if a.Solid.Outer() == b.Solid.Outer() {
				m.FixedA = true // nothing else tells which is the floor
			}
			found, clearance := contacts(t, &s, a, b, m)
			m.Shift, m.TurnA, m.TurnB, m.FixedA, m.FixedB = m.Shift.Neg(), m.TurnB, m.TurnA, m.FixedB, m.FixedA
			mirrored, mirroredClearance := contacts(t, &s, b, a, m)
			require.InDelta(t, clearance, mirroredClearance, 1e-12)
			require.Len(t, mirrored, len(found))
			for j, f := range found {
				require.InDelta(t, 0, f.Normal.Add(mirrored[j].Normal).Len(), 1e-9, "case %d", i)
				require.InDelta(t, deepest(found[j:j+1]), deepest(mirrored[j:j+1]), m.Slop/10, "case %d", i)
				if f.Count == 1 {
					require.InDelta(t, 0, f.Points[0].OnA.Sub(mirrored[j].Points[0].OnB).Len(), m.Slop, "case %d", i)
				}
			}
		}
	})
}

func TestAnswersAreTheSameAnEarthRadiusAway(t *testing.T) {
	far := v3(6371e3, -6371e3, 6371e3)
	snap := func(b *body) *body { // to what can be told apart out there
		c := *b
		c.Pose.Position = b.Pose.Position.Add(far).Sub(far)
		return &c
	}
	eachPair(t, compound, func(t *testing.T, d dice, floor, mover kind) {
		var s Scratch
		var q Queries
		for range 10 * *depth {
			a, b := snap(d.body(floor, 0.5)), snap(d.body(mover, 2))
			m := approach(b, d.point(1))
			near, _ := contacts(t, &s, a, b, m)
			away, _ := contacts(t, &s, a.moved(far), b.moved(far), m)
			require.Equal(t, near, away)
			hit, _ := q.ShapeCast(&b.Placed, &a.Placed, m.Shift)
			farHit, _ := q.ShapeCast(&b.moved(far).Placed, &a.moved(far).Placed, m.Shift)
			require.Equal(t, hit.Fraction, farHit.Fraction)
			require.Equal(t, hit.Normal, farHit.Normal)
		}
	})
}

// sitter is a shape as it rests on level ground at y = 0.
type sitter struct {
	name     string
	shape    shape.Shape
	rotation geom.Quat
	points   int
}

func sitters(size float64) []sitter {
	spike := must(shape.NewHull([]vec{v3(0, -size, 0), v3(size/2, size, 0), v3(-size/3, size, size/2), v3(-size/3, size, -size/2)}))
	return []sitter{
		{"ball", shape.Sphere{Radius: size}, upright, 1},
		{"standing capsule", shape.Capsule{Radius: size / 2, HalfHeight: size}, upright, 1},
		{"lying capsule", shape.Capsule{Radius: size / 2, HalfHeight: size}, lying, 2},
		{"standing cylinder", shape.Cylinder{Radius: size, HalfHeight: size}, upright, 4},
		{"lying cylinder", shape.Cylinder{Radius: size, HalfHeight: size}, lying, 2},
		{"cylinder on its rim", shape.Cylinder{Radius: size, HalfHeight: size}, geom.AxisAngle(vec{X: 1}, 0.5), 1},
		{"standing cone", shape.Cone{Radius: size, HalfHeight: size}, upright, 4},
		{"lying cone", shape.Cone{Radius: size, HalfHeight: size}, geom.AxisAngle(vec{X: 1}, math.Pi/2+math.Atan(0.5)), 2},
		{"cone on its apex", shape.Cone{Radius: size, HalfHeight: size}, geom.AxisAngle(vec{X: 1}, math.Pi), 1},
		{"lying tapered capsule", shape.TaperedCapsule{BottomRadius: size, TopRadius: size / 2, HalfHeight: size}, geom.AxisAngle(vec{X: 1}, math.Acos(-0.25)), 2},
		{"cube", cube(size), upright, 4},
		{"plank", shape.Box{Half: v3(2*size, size/4, size)}, upright, 4},
		{"cube on its edge", cube(size), geom.AxisAngle(vec{Z: 1}, 0.6), 2},
		{"prism", prism(7, size, size/2), upright, 4},
		{"spike", spike, upright, 1},
	}
}

// at returns the sitter turned by yaw, and sunk by a share of its slop.
func (c sitter) at(x, z, yaw, sunk float64) *body {
	b := place(c.shape, vec{}, geom.AxisAngle(up, yaw).Mul(c.rotation))
	return b.moved(v3(x, b.lumps()[0].extent(up.Neg())-sunk*approach(b, vec{}).Slop, z))
}

func TestShapesAtRestHaveFullPatches(t *testing.T) {
	floors := map[string]*body{
		"box":            place(shape.Box{Half: v3(5, 1, 5)}, v3(0, -1, 0), upright),
		"10,000 km box":  place(cube(5e6), v3(3e6, -5e6, -1e6), geom.AxisAngle(up, 0.3)),
		"hull":           place(prism(5, 5, 1), v3(0, -1, 0), upright),
		"cylinder":       place(shape.Cylinder{Radius: 5, HalfHeight: 1}, v3(0, -1, 0), upright),
		"mesh":           place(terrain(20, 0.3, flat), vec{}, upright),
		"10,000 km mesh": place(quads(level(-4e6, 6e6, 0, -5e6, 5e6)), vec{}, upright),
	}
	var s Scratch
	for name, floor := range floors {
		for _, size := range []float64{0.008, 0.5} {
			for _, c := range sitters(size) {
				for _, sunk := range []float64{-1, 0, 0.5, 10} {
					b := c.at(0.1, 0.2, 0.4, sunk)
					m := approach(b, vec{})
					found, _ := contacts(t, &s, floor, b, m)
					require.Len(t, found, 1, "%s on %s, sunk %g", c.name, name, sunk)
					assert.InDelta(t, 0, found[0].Normal.Sub(up).Len(), 1e-6, "%s on %s, sunk %g", c.name, name, sunk)
					assert.InDelta(t, -sunk*m.Slop, deepest(found), 1e-8, "%s on %s, sunk %g", c.name, name, sunk)
					if c.points == 4 || name != "mesh" && sunk < 1 || c.name == "ball" {
						assert.Equal(t, c.points, found[0].Count, "%s on %s, sunk %g", c.name, name, sunk)
					}
				}
			}
		}
	}
}

func TestStackedShapesKeepTheirPointsUnderRounding(t *testing.T) {
	var s Scratch
	d := roll(*seed)
	for _, solid := range []shape.Shape{cube(0.5), shape.Cylinder{Radius: 0.5, HalfHeight: 0.5}, prism(6, 0.5, 0.5)} {
		below := place(solid, vec{}, upright)
		var first Manifold
		for i := range 100 {
			b := place(solid, v3(0, 0.9995, 0).Add(d.point(1e-6)), geom.FromRotationVector(d.point(1e-6)))
			found, _ := contacts(t, &s, below, b, approach(b, vec{}))
			require.Len(t, found, 1)
			require.Equal(t, 4, found[0].Count)
			if i == 0 {
				first = found[0]
			}
			for _, p := range found[0].Points {
				nearest := math.Inf(1)
				for _, q := range first.Points {
					nearest = min(nearest, p.OnB.Sub(q.OnB).Len())
				}
				require.Less(t, nearest, 1e-3, "%T, case %d", solid, i)
				require.Greater(t, p.OnB.Reject(up).Len(), 0.499)
			}
		}
	}
}

func TestCylinderIsTrulyRound(t *testing.T) {
	var s Scratch
	wheel := shape.Cylinder{Radius: 0.4, HalfHeight: 0.1}
	for _, floor := range []*body{place(cube(5), v3(0, -5, 0), upright), place(terrain(10, 0.25, flat), vec{}, upright)} {
		for angle := 0.0; angle < 2; angle += 0.013 {
			b := place(wheel, v3(-0.4*angle, 0.3995, 0), geom.AxisAngle(vec{Z: 1}, angle).Mul(lying))
			found, _ := contacts(t, &s, floor, b, approach(b, vec{}))
			require.Len(t, found, 1)
			require.Equal(t, 2, found[0].Count)
			for _, p := range found[0].Points[:2] {
				require.InDelta(t, 0, p.OnB.Abs().Sub(v3(0, 0.4, 0.1)).Len(), 1e-8)
				require.InDelta(t, -0.0005, p.Gap, 1e-9)
			}
		}
	}

	table := place(shape.Cylinder{Radius: 3, HalfHeight: 0.1}, v3(0, -0.1, 0), upright)
	for angle := 0.0; angle < 1; angle += 0.05 {
		crate := place(cube(0.05), v3(2.9*math.Cos(angle), 0.0499, 2.9*math.Sin(angle)), upright)
		m := approach(crate, vec{})
		m.FixedA = true
		found, _ := contacts(t, &s, table, crate, m)
		require.Len(t, found, 1)
		require.Equal(t, 4, found[0].Count, "a crate near the rim of a turntable")
	}
}

func TestLinesSideBySideTouchAtBothEnds(t *testing.T) {
	rod, log := shape.Capsule{Radius: 0.2, HalfHeight: 1}, shape.Cylinder{Radius: 0.2, HalfHeight: 1}
	floors := []*body{
		place(rod, v3(0, -0.2, 0), lying),
		place(log, v3(0, -0.2, 0), lying),
		place(cube(1), v3(0, -math.Sqrt2, 0), geom.AxisAngle(vec{Z: 1}, math.Pi/4)),
		place(quads(strip(-1, -1, 0, 0), strip(0, 0, 1, -1)), v3(0, 0, -4), upright),
	}
	var s Scratch
	for i, floor := range floors {
		for _, mover := range []shape.Shape{rod, log} {
			b := place(mover, v3(0, 0.199, 0.5), lying)
			found, _ := contacts(t, &s, floor, b, approach(b, vec{}))
			require.Len(t, found, 1, "%T on floor %d", mover, i)
			require.Equal(t, 2, found[0].Count, "%T on floor %d", mover, i)
			assert.InDelta(t, 0, found[0].Normal.Sub(up).Len(), 1e-4)
			assert.InDelta(t, 1.5, found[0].Points[0].OnB.Sub(found[0].Points[1].OnB).Len(), 1e-3)
		}
	}
}

func TestRoundSidesThatCrossCannotRockIntoEachOther(t *testing.T) {
	const tilt = 0.06
	var s Scratch
	d := roll(31)
	for i := range 400 {
		size := math.Pow(10, d.in(-1, 0.3))
		log := func() (shape.Shape, float64) {
			radius, half := size*d.in(0.2, 0.4), size*d.in(0.5, 2)
			return []shape.Shape{shape.Cylinder{Radius: radius, HalfHeight: half}, shape.Capsule{Radius: radius, HalfHeight: half}}[d.IntN(2)], radius
		}
		under, lower := log()
		over, upper := log()
		a := place(under, v3(0, -lower, size*d.in(-0.3, 0.3)), lying)
		b := place(over, v3(0, upper, 0), geom.AxisAngle(up, d.in(-1, 1)*d.in(0, 0.8)).Mul(lying))
		m := approach(b, vec{})
		m.Tilt, m.Keep, m.Horizon = tilt, 0.2*size, 0.2*size
		found, _ := contacts(t, &s, a, b, m)
		require.Len(t, found, 1, "case %d", i)
		for _, angle := range []float64{-tilt, tilt} {
			turn, lift := geom.AxisAngle(vec{X: 1}, angle), math.Inf(-1)
			for _, p := range found[0].Points[:found[0].Count] { // as high as the solver would hold it
				lift = max(lift, -p.Gap-turn.Rotate(p.OnB).Sub(p.OnB).Dot(up))
			}
			rocked := place(over, b.Pose.Position.AddScaled(up, lift), turn.Mul(b.Pose.Rotation))
			require.Greater(t, gapBetween(&s.separator, a, rocked), -0.012*size, "case %d", i)
		}
	}
}

func TestTableStandsOnItsLegsAndNotOnItsLowSkirt(t *testing.T) {
	parts := []shape.Part{{Shape: shape.Box{Half: v3(2, 0.5, 2)}, Pose: geom.Pose{Position: v3(0, 0.505, 0)}}}
	for _, at := range []vec{v3(1, 0.3, 1), v3(-1, 0.3, 1), v3(1, 0.3, -1), v3(-1, 0.3, -1)} {
		parts = append(parts, shape.Part{Shape: shape.Sphere{Radius: 0.3}, Pose: geom.Pose{Position: at}})
	}
	b := place(must(shape.NewCompound(parts...)), vec{}, upright)
	found, clearance := contacts(t, new(Scratch), place(cube(5), v3(0, -5, 0), upright), b, approach(b, vec{}))
	require.Len(t, found, 1)
	require.Equal(t, 4, found[0].Count)
	for _, p := range found[0].Points {
		assert.InDelta(t, 0, p.Gap, 1e-12)
	}
	assert.LessOrEqual(t, clearance, 0.005)
}

func TestTrianglePushesAShapeToTheSideOfItsCentre(t *testing.T) {
	var s Scratch
	d := roll(*seed)
	for _, floor := range []*body{place(terrain(1, 20, flat), vec{}, upright), place(terrain(16, 0.3, flat), vec{}, upright)} {
		for i := range 100 * *depth {
			b := place(d.convex(kind(i%5)), d.point(0.3), d.rotation())
			height := b.Pose.Apply(b.Solid.Cores(nil)[0].Centre).Y
			found, _ := contacts(t, &s, floor, b, approach(b, vec{}))
			if len(found) > 0 || math.Abs(height) < b.Solid.Inner() {
				require.Len(t, found, 1, "case %d", i)
				require.InDelta(t, math.Copysign(1, height), found[0].Normal.Y, 1e-9, "case %d", i)
			}
		}
	}
}

func TestCoincidentShapesArePushedApart(t *testing.T) {
	eachPair(t, compound, func(t *testing.T, d dice, floor, mover kind) {
		var s Scratch
		for i := range 10 * *depth {
			a, b := place(d.shape(floor), vec{}, upright), place(d.shape(mover), vec{}, d.rotation())
			if floor == mover && i%2 == 0 {
				b = a
			}
			found, _ := contacts(t, &s, a, b, approach(b, d.point(float64(i%3))))
			if floor <= hull {
				require.Len(t, found, 1)
				require.Less(t, deepest(found), -b.Solid.Inner())
			}
		}
	})
}

func TestExtremeInputsGiveNoNaN(t *testing.T) {
	sizes := []float64{1e-9, 1e-4, 1, 1e7, 1e12}
	d := roll(*seed)
	size := func() float64 { return sizes[d.IntN(len(sizes))] }
	needle := must(shape.NewMesh([]vec{{}, {X: 1}, {X: 2, Y: 1e-7}, {Z: 1}}, [][3]int{{0, 1, 2}, {0, 1, 3}, {0, 1, 3}}))
	pick := func() *body {
		all := []shape.Shape{
			shape.Sphere{Radius: size()}, shape.Capsule{Radius: size(), HalfHeight: size()}, shape.Box{Half: v3(size(), size(), size())},
			shape.Cylinder{Radius: size(), HalfHeight: size()}, d.convex(hull), needle,
			shape.Cone{Radius: size(), HalfHeight: size()},
			shape.TaperedCapsule{BottomRadius: size(), TopRadius: size(), HalfHeight: size()},
		}
		b := place(all[d.IntN(len(all))], []vec{{}, {X: 1}, {Y: size()}, d.point(size())}[d.IntN(4)], d.rotation())
		if d.IntN(12) == 0 {
			*b.Solid = Ball(0)
		}
		return b
	}
	var s Scratch
	var q Queries
	for i := range 2000 * *depth {
		a, b := pick(), pick()
		m := approach(b, []vec{{}, {X: size()}, d.point(size())}[d.IntN(3)])
		m.TurnA, m.TurnB = d.point(float64(d.IntN(2))), d.point(float64(100*d.IntN(2)))
		contacts(t, &s, a, b, m)
		hit, _ := q.ShapeCast(&b.Placed, &a.Placed, m.Shift)
		ray, _ := q.Raycast(&a.Placed, b.Pose.Position, m.Shift)
		closest, _ := q.Closest(&a.Placed, b.Pose.Position, math.Inf(1))
		q.Overlap(&a.Placed, &b.Placed)
		require.True(t, hit.Point.Add(hit.Normal).Add(ray.Point).Add(ray.Normal).Add(closest).IsFinite(), "case %d", i)
	}
}

func TestSurfacesHaveNoContactsWithEachOther(t *testing.T) {
	d := roll(*seed)
	a := d.body(mesh, 0)
	b := place(must(shape.NewCompound(shape.Part{Shape: d.shape(mesh)}, shape.Part{Shape: cube(1)})), vec{}, lying)
	m := &Approach{Margin: 0.02, Slop: 0.002, Horizon: 1}
	var s Scratch
	found, _ := contacts(t, &s, a, b, m)
	assert.Empty(t, found)
	found, _ = contacts(t, &s, b, d.body(compound, 0), m)
	assert.NotEmpty(t, found)
}

func TestNothingIsAllocatedOnceWarm(t *testing.T) {
	d := roll(*seed)
	var bodies []*body
	for k := range compound + 1 {
		bodies = append(bodies, d.body(k, 1), d.body(k, 2))
	}
	var s Scratch
	var q Queries
	slow, fast := approach(bodies[0], vec{}), approach(bodies[0], v3(1, -1, 0))
	fast.TurnB = v3(0.1, 0, 0)
	cores := make([]Core, 0, 3)
	all := func() {
		for _, a := range bodies {
			a.Solid.Bounds(lying)
			a.Solid.Cores(cores)
			for _, b := range bodies {
				s.Contacts(&a.Placed, &b.Placed, slow)
				s.Contacts(&a.Placed, &b.Placed, fast)
				q.ShapeCast(&a.Placed, &b.Placed, fast.Shift)
				q.Raycast(&a.Placed, b.Pose.Position, fast.Shift)
				q.Overlap(&a.Placed, &b.Placed)
				q.Closest(&a.Placed, b.Pose.Position, 1)
			}
		}
	}
	all()
	assert.Zero(t, testing.AllocsPerRun(2, all))
}
