package collide

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

// These tests cut flat rectangles into triangles in many ways. What a query says must be what plain
// geometry says of the uncut rectangles.

// A cutting makes a mesh of rectangles.
type cutting struct {
	dice
	cell     float64 // the longest side of a piece
	isUneven bool    // pieces are of all sizes, and meet at T-junctions
	jitter   float64 // how far each triangle's own copy of a corner strays
	single   bool    // coordinates are float32

	vertices  []vec
	triangles [][3]int
}

func (d dice) cutting(size float64) *cutting {
	return &cutting{
		dice: d, cell: size * 0.2 * math.Pow(15, d.Float64()), isUneven: d.IntN(2) == 0,
		jitter: size * 2e-6 * float64(d.IntN(2)), single: d.IntN(2) == 0,
	}
}

func (c *cutting) String() string {
	return fmt.Sprintf("cell %.3g, uneven %t, jitter %.2g, float32 %t", c.cell, c.isUneven, c.jitter, c.single)
}

// add cuts up the rectangle with a corner and two sides. Its triangles are wound either way.
func (c *cutting) add(corner, u, v vec) {
	if u.Len() < v.Len() {
		u, v = v, u
	}
	if u.Len() > c.cell {
		part := u.Scale(0.5)
		if c.isUneven {
			part = u.Scale(c.in(0.25, 0.75))
		}
		c.add(corner, part, v)
		c.add(corner.Add(part), u.Sub(part), v)
		return
	}
	q, first := [4]vec{corner, corner.Add(u), corner.Add(u).Add(v), corner.Add(v)}, c.IntN(2)
	for _, k := range []int{first, first + 2} {
		n, turn := len(c.vertices), c.IntN(2)
		c.triangles = append(c.triangles, [3]int{n, n + 1 + turn, n + 2 - turn})
		for i := range 3 {
			p := q[(k+i)%4].Add(c.point(c.jitter))
			if c.single {
				p = v3(float64(float32(p.X)), float64(float32(p.Y)), float64(float32(p.Z)))
			}
			c.vertices = append(c.vertices, p)
		}
	}
}

// addAt is add for a rectangle that is given in the axes of a pose, and in units of size.
func (c *cutting) addAt(pose geom.Pose, size float64, corner, u, v vec) {
	c.add(pose.Apply(corner.Scale(size)), pose.Rotation.Rotate(u.Scale(size)), pose.Rotation.Rotate(v.Scale(size)))
}

func (c *cutting) mesh() *shape.Mesh { return must(shape.NewMesh(c.vertices, c.triangles)) }

// sized returns a convex shape, or a compound of them, that is about size long.
func (d dice) sized(k kind, size float64) shape.Shape { return resized(d.shape(k), size) }

func resized(s shape.Shape, k float64) shape.Shape {
	switch s := s.(type) {
	case shape.Sphere:
		return shape.Sphere{Radius: k * s.Radius}
	case shape.Capsule:
		return shape.Capsule{Radius: k * s.Radius, HalfHeight: k * s.HalfHeight}
	case shape.Cylinder:
		return shape.Cylinder{Radius: k * s.Radius, HalfHeight: k * s.HalfHeight}
	case shape.Cone:
		return shape.Cone{Radius: k * s.Radius, HalfHeight: k * s.HalfHeight}
	case shape.TaperedCapsule:
		return shape.TaperedCapsule{BottomRadius: k * s.BottomRadius, TopRadius: k * s.TopRadius, HalfHeight: k * s.HalfHeight}
	case shape.Box:
		return shape.Box{Half: s.Half.Scale(k)}
	case *shape.Compound:
		var parts []shape.Part
		for p := range s.Parts() {
			parts = append(parts, shape.Part{Shape: resized(p.Shape, k), Pose: geom.Pose{Position: p.Pose.Position.Scale(k), Rotation: p.Pose.Rotation}})
		}
		return must(shape.NewCompound(parts...))
	}
	var points []vec
	for _, p := range lumpsOf(s, geom.Pose{})[0].points {
		points = append(points, p.Scale(k))
	}
	return must(shape.NewHull(points))
}

// reachAlong returns how far a body reaches along a unit vector, from a point.
func (b *body) reachAlong(d, from vec) float64 {
	most := math.Inf(-1)
	for _, l := range b.lumps() {
		most = math.Max(most, l.extent(d)-from.Dot(d))
	}
	return most
}

var probeKinds = []kind{ball, capsule, declared, box, hull, compound}

// A plain is a flat surface ten sizes wide, which is level in the axes of its frame.
type plain struct {
	*body
	frame geom.Pose
	size  float64
	about string
}

func (d dice) plain() plain {
	size := math.Pow(10, d.in(-3, 3))
	at := geom.Pose{Position: d.point(50 * size), Rotation: d.rotation()}
	if d.IntN(4) == 0 {
		cells, x, z := 4+d.IntN(50), d.in(-0.5, 0.5)*float64(d.IntN(2)), d.in(-0.5, 0.5)*float64(d.IntN(2))
		field := terrain(cells, 10*size/float64(cells), func(px, pz float64) float64 { return x*px + z*pz })
		frame := at.Mul(geom.Pose{Rotation: geom.RotationBetween(up, v3(-x, 1, -z).Unit())})
		return plain{place(field, at.Position, at.Rotation), frame, size, fmt.Sprintf("a field of %d cells, size %.3g", cells, size)}
	}
	c, slope := d.cutting(size), geom.Pose{Position: d.point(20 * size), Rotation: d.rotation()}
	c.addAt(slope, size, v3(-5, 0, -5), vec{X: 10}, vec{Z: 10})
	return plain{place(c.mesh(), at.Position, at.Rotation), at.Mul(slope), size, fmt.Sprintf("%v, size %.3g", c, size)}
}

// eachOnAPlain runs test on bodies that just touch the top of a plain, near its middle.
// room is how far one may sink while up is still the shortest way out for each of its parts.
func eachOnAPlain(t *testing.T, test func(d dice, p plain, b *body, normal vec, room float64, about string)) {
	t.Parallel()
	d := roll(*seed)
	for i := range 24 * *depth {
		p := d.plain()
		normal := p.frame.Rotation.Rotate(up)
		for j := range 2 * len(probeKinds) {
			k := probeKinds[j/2]
			b := place(d.sized(k, p.size), p.frame.Apply(v3(d.in(-0.5, 0.5), 0, d.in(-0.5, 0.5)).Scale(p.size)), p.frame.Rotation.Mul(d.rotation()))
			b = b.moved(normal.Scale(b.reachAlong(normal.Neg(), p.frame.Position)))
			room := math.Inf(1)
			for _, l := range b.lumps() {
				room = math.Min(room, 0.49*(l.extent(normal)+l.extent(normal.Neg())))
			}
			test(d, p, b, normal, room, fmt.Sprintf("case %d.%d: %T on %s", i, j, b.shape, p.about))
		}
	}
}

// The corners of a plain are wrong by a few millionths of a size, which tilts its small triangles by up to this much.
const plainTilt = 2e-3

func TestAShapeInAFlatSurfaceIsToldToRise(t *testing.T) {
	var s Queries
	eachOnAPlain(t, func(d dice, p plain, b *body, normal vec, room float64, about string) {
		for _, sunk := range []float64{-0.05 * p.size, 0, 1e-3 * p.size, d.in(0, room), room} {
			there := &b.moved(normal.Scale(-sunk)).Placed
			gaps := s.Gaps(nil, &p.Placed, there, 0.1*p.size)
			require.NotEmpty(t, gaps, about)
			require.InDelta(t, -sunk, gaps[0].Distance, 2e-4*p.size, about)
			for _, g := range gaps {
				require.InDelta(t, 0, g.Point.Sub(p.frame.Position).Dot(normal), 1e-4*p.size, about)
				if g.Distance <= max(gaps[0].Distance, 0) {
					require.InDelta(t, 0, g.Normal.Sub(normal).Len(), plainTilt, "%s, sunk %g", about, sunk/p.size)
				}
			}
			require.Equal(t, sunk >= 0, s.IsWithin(&p.Placed, there, 1e-4*p.size), about)
		}
	})
}

func TestASettledShapeIsCastFreelyAlongAFlatSurface(t *testing.T) {
	var s Queries
	eachOnAPlain(t, func(d dice, p plain, b *body, normal vec, room float64, about string) {
		for _, sunk := range []float64{0, 1e-6 * p.size, 1e-3 * p.size, d.in(0, room)} {
			there := &b.moved(normal.Scale(-sunk)).Placed
			along := d.direction().Reject(normal).Unit().Scale(2 * p.size)
			for _, away := range []vec{along, along.AddScaled(normal, d.in(0, 0.1)*p.size)} {
				hit, ok := s.ShapeCast(there, &p.Placed, away)
				require.False(t, ok, "%s, sunk %g: %v, not %v", about, sunk/p.size, hit, normal)
			}
			hit, ok := s.ShapeCast(there, &p.Placed, along.AddScaled(normal, -0.1*p.size))
			require.True(t, ok, about)
			require.InDelta(t, 0, hit.Fraction, 2e-3, about)
			require.InDelta(t, 0, hit.Normal.Sub(normal).Len(), plainTilt, "%s, sunk %g", about, sunk/p.size)
		}
	})
}

func TestAShapeCastOnToAFlatSurfaceMeetsItsPlane(t *testing.T) {
	var s Queries
	eachOnAPlain(t, func(d dice, p plain, b *body, normal vec, _ float64, about string) {
		for _, height := range []float64{0.01 * p.size, p.size} {
			way := d.direction().Reject(normal).Scale(p.size*float64(d.IntN(2))).AddScaled(normal, -height)
			hit, ok := s.ShapeCast(&b.moved(way.Neg()).Placed, &p.Placed, way.Scale(2))
			require.True(t, ok, about)
			require.InDelta(t, 0.5, hit.Fraction, 2e-5*p.size/height, about)
			require.InDelta(t, 0, hit.Normal.Sub(normal).Len(), plainTilt, about)
			require.InDelta(t, 0, distanceTo(b.lumps(), hit.Point), 2e-5*p.size*p.size/height, about)
		}
	})
}

func TestAGrazingCastDoesNotSlipThroughSmallTriangles(t *testing.T) {
	var s Queries
	floor := place(terrain(200, 0.02, flat), vec{}, upright)
	hit, ok := s.ShapeCast(&place(cube(0.2), v3(-1.5, 0.199, 0), upright).Placed, &floor.Placed, v3(3, -3e-4*3, 0))
	require.True(t, ok)
	require.Less(t, hit.Fraction*9e-4, 5e-4, "it is hardly deeper than it began")
	require.Equal(t, up, hit.Normal)
}

func TestACapsuleHalfwayThroughAGridIsToldToRise(t *testing.T) {
	var s Queries
	d := roll(*seed)
	c := &cutting{dice: d, cell: 0.3}
	c.add(v3(-4, 0, -4), vec{X: 8}, vec{Z: 8})
	pole := place(shape.Capsule{Radius: 0.1, HalfHeight: 0.9}, vec{}, upright)
	for _, grid := range []shape.Shape{c.mesh(), terrain(16, 0.5, flat)} {
		gaps := s.Gaps(nil, &place(grid, vec{}, upright).Placed, &pole.Placed, 0)
		require.Len(t, gaps, 1)
		require.Equal(t, up, gaps[0].Normal)
		require.InDelta(t, -1, gaps[0].Distance, 1e-12)
	}
}

func TestASettledShapeCastAtARampMeetsItsFace(t *testing.T) {
	t.Parallel()
	var s Queries
	d := roll(*seed)
	for i := range 100 * *depth {
		size, frame := math.Pow(10, d.in(-3, 3)), geom.Pose{Rotation: d.rotation()}
		sin, cos := math.Sincos([]float64{d.in(0.05, 1.5), math.Pi / 2}[d.IntN(2)])
		c := d.cutting(size)
		c.addAt(frame, size, v3(0, 0, -2), vec{X: -4}, vec{Z: 4})
		c.addAt(frame, size, v3(0, 0, -2), v3(3*cos, 3*sin, 0), vec{Z: 4})
		floor, ramp := frame.Rotation.Rotate(up), frame.Rotation.Rotate(v3(-sin, cos, 0))
		b := place(d.sized(kind(i%5), size), frame.Apply(vec{X: -2 * size}), frame.Rotation.Mul(d.rotation()))
		sunk := 1e-3 * size * float64(d.IntN(2))
		b = b.moved(floor.Scale(b.reachAlong(floor.Neg(), vec{}) - sunk))
		way, about := frame.Rotation.Rotate(v3(4, 0, d.in(-0.5, 0.5)).Scale(size)), fmt.Sprintf("case %d: %T on %v", i, b.shape, c)

		hit, ok := s.ShapeCast(&b.Placed, &place(c.mesh(), vec{}, upright).Placed, way)
		require.True(t, ok, about)
		require.InDelta(t, 0, hit.Normal.Sub(ramp).Len(), plainTilt, about)
		require.InDelta(t, 0, b.moved(way.Scale(hit.Fraction)).reachAlong(ramp.Neg(), vec{}), 2*sunk+1e-4*size, about)
	}
}

// The true edges of a surface must keep their sideways exits, and not be given the depth of a face.
func TestAShapeAtTheEdgeOfACutSurfaceLeavesAsItWouldTheWhole(t *testing.T) {
	t.Parallel()
	var s Queries
	d := roll(*seed)
	for i := range 200 * *depth {
		c, half := d.cutting(1), v3(d.in(0.5, 1.5), d.in(0.5, 1.5), d.in(0.5, 1.5))
		x, y, z := vec{X: 2 * half.X}, vec{Y: 2 * half.Y}, vec{Z: 2 * half.Z}
		c.add(half.Neg(), x, z)
		whole := place(shape.Box{Half: v3(half.X, 1e-9, half.Z)}, vec{Y: -half.Y}, upright)
		if i%2 == 0 {
			whole = place(shape.Box{Half: half}, vec{}, upright)
			c.add(half.Neg(), x, y)
			c.add(half.Neg(), y, z)
			c.add(half, x.Neg(), y.Neg())
			c.add(half, y.Neg(), z.Neg())
			c.add(half, z.Neg(), x.Neg())
		}
		b := approachTo(&s.separator, whole, d.body(kind(i%5), 0).moved(d.direction().Scale(2)), 0)
		b = b.moved(whole.Pose.Position.Sub(b.Pose.Position).Unit().Scale(d.in(0.001, 0.12)))
		want, about := gapBetween(&s.separator, whole, b), fmt.Sprintf("case %d: %T on %v", i, b.shape, c)
		if want > -1e-4 {
			continue
		}
		gaps := s.Gaps(nil, &place(c.mesh(), vec{}, upright).Placed, &b.Placed, 0)
		require.NotEmpty(t, gaps, about)
		require.InDelta(t, want, gaps[0].Distance, 1e-4-0.25*want, about)
		require.Greater(t, gapBetween(&s.separator, whole, b.moved(gaps[0].Normal.Scale(-gaps[0].Distance))), -5e-3, about)
	}
}

func TestAShapeOnARampOverStairsIsOnlyAsDeepAsItHasSunk(t *testing.T) {
	t.Parallel()
	var s Queries
	d := roll(*seed)
	for i := range 150 * *depth {
		size, slope := math.Pow(10, d.in(-2, 2)), d.in(0.15, 1.4)
		c, at := d.cutting(size), geom.Pose{Position: d.point(20 * size), Rotation: d.rotation()}
		c.cell *= 4
		normal, rise := v3(0, math.Cos(slope), math.Sin(slope)), v3(0, math.Sin(slope), -math.Cos(slope))
		// The noses of the stairs are level with the ramp, as nearly as a modeller put them.
		pitch, proud := d.in(0.5, 2), math.Pow(10, d.in(-6, -2))*d.in(-1, 1)
		c.addAt(at, size, rise.Scale(-3).Sub(vec{X: 3}), vec{X: 6}, rise.Scale(6))
		for k := -2.0; k <= 2; k++ {
			nose := rise.Scale(k*pitch).AddScaled(normal, proud).AddScaled(vec{X: 1}, -3)
			c.addAt(at, size, nose, vec{X: 6}, vec{Z: pitch * rise.Z})
			c.addAt(at, size, nose, vec{X: 6}, vec{Y: -pitch * rise.Y})
		}
		stairs, up := place(c.mesh(), vec{}, upright), at.Rotation.Rotate(normal)
		for _, k := range probeKinds[:5] {
			lying := at.Rotation.Mul(geom.RotationBetween(vec{Y: 1}, normal)).Mul(geom.FromRotationVector(vec{Y: d.in(0, 6)}.Add(d.point(math.Pow(10, d.in(-4, 0))))))
			b := place(d.sized(k, size), at.Apply(d.point(0.3*size)), lying)
			sunk := size * math.Pow(10, d.in(-4, -2))
			b = b.moved(up.Scale(b.reachAlong(up.Neg(), at.Position) - sunk))
			gaps := s.Gaps(nil, &stairs.Placed, &b.Placed, 0)
			about := fmt.Sprintf("case %d: %T, size %.3g, slope %.2f, proud by %.2g, on %v", i, b.shape, size, slope, proud, c)
			require.NotEmpty(t, gaps, about)
			require.Greater(t, gaps[0].Distance, -3*(sunk+max(proud, 0)*size), about)
		}
	}
}

func TestTheWayOutOfOneTriangleIsTheShortest(t *testing.T) {
	t.Parallel()
	var s Queries
	d := roll(*seed)
	for i := range 1000 * *depth {
		a, b := d.body(triangle, 0.3), d.body(kind(i%5), 1)
		want, about := gapBetween(&s.separator, a, b), fmt.Sprintf("case %d: %T", i, b.shape)
		gaps := s.Gaps(nil, &a.Placed, &b.Placed, 0.2)
		require.Equal(t, want <= 0.2, len(gaps) == 1, about)
		require.Equal(t, want <= 0.2, s.IsWithin(&a.Placed, &b.Placed, 0.2), about)
		for _, g := range gaps {
			require.InDelta(t, want, g.Distance, 1e-3, about)
			require.InDelta(t, g.Distance, gapAlong(&a.lumps()[0], &b.lumps()[0], g.Normal), 1e-5, about)
			require.InDelta(t, 0, distanceTo(a.lumps(), g.Point), 1e-6, about)
			require.InDelta(t, 0, distanceTo(b.lumps(), g.Point.AddScaled(g.Normal, g.Distance)), 2e-3, about)
		}
	}
}

func TestPlanesOnRoughGroundHideEveryTriangleAndAreNotFarTooDeep(t *testing.T) {
	t.Parallel()
	var s Queries
	d, tooDeep := roll(*seed), 0
	for i := range 150 * *depth {
		cell, rough := d.in(0.25, 0.6), d.in(0, 0.3)
		ground := place(terrain(10, cell, func(x, z float64) float64 { return 0.2*math.Sin(2*x+z) + cell*rough*d.Float64() }), vec{}, upright)
		b := d.body(kind(i%5), 0.2).moved(vec{Y: 3})
		hit, _ := s.ShapeCast(&b.Placed, &ground.Placed, vec{Y: -4})
		sunk := d.in(0.001, 0.1)
		b = b.moved(vec{Y: -4*hit.Fraction - sunk})
		about, own := fmt.Sprintf("case %d: %T", i, b.shape), b.lumps()[0]

		gaps := s.Gaps(nil, &ground.Placed, &b.Placed, 0.05)
		require.NotEmpty(t, gaps, about)
		require.LessOrEqual(t, gaps[0].Distance, gapBetween(&s.separator, ground, b)+1e-4, about)
		require.Greater(t, gaps[0].Distance, -2*sunk, "%s: rising by %g would free it", about, sunk)
		if gaps[0].Distance < -1.3*sunk {
			tooDeep++
		}
		for _, g := range gaps {
			require.InDelta(t, g.Distance, -own.extent(g.Normal.Neg())-g.Point.Dot(g.Normal), 1e-5, about)
		}
		probe := b.pieces()[0]
		for j, triangle := range ground.pieces() {
			hidden := s.separate(&triangle, &probe, 0.05).gap > 0.05
			for _, g := range gaps {
				hidden = hidden || triangle.tri.top(g.Normal) <= g.Point.Dot(g.Normal)+1e-4
			}
			require.True(t, hidden, "%s, triangle %d", about, j)
		}
	}
	require.LessOrEqual(t, tooDeep, *depth)
}
