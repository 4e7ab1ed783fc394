package geometry

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
)

// logUniform returns a number from lo to hi, each order of magnitude as likely as another.
func logUniform(r *rand.Rand, lo, hi float64) float64 { return lo * math.Pow(hi/lo, r.Float64()) }

// twins is a height field, and a mesh of the same triangles.
type twins struct {
	field   *HeightField
	mesh    *Mesh
	inMesh  map[int32]int32 // the mesh's number for each of the field's triangles
	spacing float64
}

// eachTwins tries fields of 1 to 6,000 cells of 0.1 mm to 10 km, level to jagged, up to a million cells above zero, with and without holes.
func eachTwins(t *testing.T, test func(t *testing.T, r *rand.Rand, w twins)) {
	for seed := range 40 {
		r := seeded(seed)
		g := Grid{1 + int(logUniform(r, 1, 80)), 1 + int(logUniform(r, 1, 80)), logUniform(r, 1e-4, 1e4)}
		if seed%10 == 0 {
			g.Columns, g.Rows = 2, 900
		}
		level, relief := float64(seed%3-1)*logUniform(r, 1, 1e6), float64(min(seed%7, 1))*logUniform(r, 1e-3, 30)
		heights := cloud(g.Columns*g.Rows, func(i int) geom.Vec3 {
			return vec(0, g.Spacing*(level+relief*(math.Sin(float64(i%g.Columns)/7+float64(i/g.Columns)/11)+r.Float64()/5)), 0)
		})
		f, err := NewHeightField(g, func(x, z int) float64 { return heights[z*g.Columns+x].Y })
		require.NoError(t, err)
		if seed%2 == 1 {
			f, err = f.WithHoles(func(x, z, _ int) bool { return x+z > 0 && (r.IntN(9) == 0 || x > 20 && z < 17) })
			require.NoError(t, err)
		}
		w := twins{field: f, inMesh: map[int32]int32{}, spacing: g.Spacing}
		var points []geom.Vec3
		for i := range f.Surface().All {
			p := f.Surface().Points(i)
			w.inMesh[i], points = int32(len(points)/3), append(points, p[:]...)
		}
		w.mesh = soup(t, points...)
		test(t, r, w)
		require.False(t, t.Failed(), "seed %d", seed)
	}
}

// point returns a vertex, the middle of an edge, or a point up to 100 cells from either.
func (w twins) point(r *rand.Rand) geom.Vec3 {
	p := w.mesh.Points(r.Int32N(int32(w.mesh.Len())))
	return p[r.IntN(3)].Lerp(p[0], float64(r.IntN(2))/2).Add(w.step(r))
}

// step returns a vector of up to 100 cells that is often square to an axis, and sometimes zero.
func (w twins) step(r *rand.Rand) geom.Vec3 {
	return inCube(r).Mul(vec(float64(min(r.IntN(3), 1)), float64(min(r.IntN(3), 1)), float64(min(r.IntN(3), 1)))).Scale(w.spacing * logUniform(r, 0.01, 100))
}

func TestHeightFieldHasTheTrianglesBordersAndBoundsOfItsMesh(t *testing.T) {
	eachTwins(t, func(t *testing.T, _ *rand.Rand, w twins) {
		assert.Equal(t, w.mesh.extent, w.field.extent)
		s, offset := w.field.Surface(), vec(1, 2, 3)
		for i, j := range w.inMesh {
			var got, want [3]geom.Vec3
			normal, wantNormal := s.Load(&got, i, offset), w.mesh.Surface().Load(&want, j, offset)
			ok := got == want && normal == s.Normal(i) && normal.Sub(wantNormal).Len() < 1e-12
			for k, v := range s.Corners(i) {
				ok = ok && s.IsBorder(i, k) == w.mesh.IsBorder(j, k) && s.Vertex(v) == w.mesh.Points(j)[k]
			}
			if !ok {
				t.Fatalf("triangle %d is %v, and in the mesh %v", i, got, want)
			}
		}
	})
}

// touching returns the triangles of m whose bounds touch a box, with no near miss.
func touching(m *Mesh, lo, hi geom.Vec3) []int32 {
	return slices.DeleteFunc(m.Overlap(lo, hi, nil), func(i int32) bool {
		p := m.Points(i)
		from, to := p[0].Min(p[1]).Min(p[2]).Max(lo), p[0].Max(p[1]).Max(p[2]).Min(hi)
		return from.X > to.X || from.Y > to.Y || from.Z > to.Z
	})
}

func TestHeightFieldOverlapsWhatItsMeshDoes(t *testing.T) {
	eachTwins(t, func(t *testing.T, r *rand.Rand, w twins) {
		for range 100 {
			a := w.point(r)
			b := a.Add(w.step(r))
			got, want := w.field.Surface().Overlap(a.Min(b), a.Max(b), nil), touching(w.mesh, a.Min(b), a.Max(b))
			for k, i := range got {
				got[k] = w.inMesh[i]
			}
			slices.Sort(got)
			slices.Sort(want)
			require.True(t, slices.Equal(want, got), "from %v to %v: %v, want %v", a, b, got, want)
		}
	})
}

func TestRaysHitAHeightFieldWhereTheyHitItsMesh(t *testing.T) {
	hits := 0
	eachTwins(t, func(t *testing.T, r *rand.Rand, w twins) {
		for range 500 {
			direction, limit := w.step(r), [...]float64{1, 3, math.Inf(1)}[r.IntN(3)]
			origin := w.point(r).Sub(direction)
			got, _, hit := w.field.Surface().Raycast(origin, direction, limit)
			want, _, wantHit := w.mesh.Raycast(origin, direction, limit)
			if hit != wantHit || math.Abs(got-want) > 1e-9*want {
				t.Fatalf("from %v along %v: %v at %g, want %v at %g", origin, direction, hit, got, wantHit, want)
			}
			if hit {
				hits++
			}
		}
	})
	assert.Greater(t, hits, 3000)
}

func TestCastOverAHeightFieldOffersOnceEachTriangleThatItMeets(t *testing.T) {
	eachTwins(t, func(t *testing.T, r *rand.Rand, w twins) {
		for range 30 {
			origin, direction, half := w.point(r), w.step(r), w.step(r).Abs().Scale(0.1)
			offered := make([]int, w.mesh.Len())
			w.field.Surface().Cast(origin, direction, half, 1, func(i int32, limit float64) float64 {
				j, known := w.inMesh[i]
				require.True(t, known)
				offered[j]++
				return limit
			})
			require.LessOrEqual(t, slices.Max(offered), 1)
			for step := range 17 {
				centre := origin.AddScaled(direction, float64(step)/16)
				for _, j := range touching(w.mesh, centre.Sub(half), centre.Add(half)) {
					if offered[j] == 0 {
						t.Fatalf("from %v along %v with %v: triangle %d is missed", origin, direction, half, j)
					}
				}
			}
		}
	})
}

func TestNearestCornerOfAHeightFieldIsThatOfItsMesh(t *testing.T) {
	eachTwins(t, func(t *testing.T, r *rand.Rand, w twins) {
		for range 40 {
			point, within := w.point(r), [...]float64{w.step(r).Len(), math.Inf(1)}[r.IntN(2)]
			least := func(s Surface) float64 {
				found := within
				s.Nearest(point, within, func(i int32, _ float64) float64 {
					found = min(found, s.Points(i)[0].Sub(point).Len())
					return found
				})
				return found
			}
			require.Equal(t, least(w.mesh.Surface()), least(w.field.Surface()))
		}
	})
}

func TestUnpackedHeightFieldIsTheSameToTheBit(t *testing.T) {
	eachTwins(t, func(t *testing.T, _ *rand.Rand, w twins) {
		again, err := w.field.Pack().Unpack()
		require.NoError(t, err)
		assert.Equal(t, w.field, again)
	})
}

func TestUnpackRefusesWhatIsNoHeightField(t *testing.T) {
	for want, spoil := range map[string]func(*PackedField){
		"at least 2 rows":        func(p *PackedField) { p.Columns = -3 },
		"split them":             func(p *PackedField) { p.Rows = math.MaxInt },
		"spacing is NaN":         func(p *PackedField) { p.Spacing = math.NaN() },
		"must be within":         func(p *PackedField) { p.Spacing = MaxSize },
		"must be finite":         func(p *PackedField) { p.Base = math.Inf(1) },
		"do not fit 9000 × 5":    func(p *PackedField) { p.Rows = 9000 },
		"and 1 of holes":         func(p *PackedField) { p.Holes = "x" },
		"a height is NaN":        func(p *PackedField) { p.Samples = "\xff\xff\xff\xff\xff\xff" + p.Samples[6:] },
		"no triangle is left":    func(p *PackedField) { p.Holes = "\xff\xff\xff\xff" },
		"149 bytes of heights a": func(p *PackedField) { p.Samples = p.Samples[1:] },
	} {
		p := hillField(t, 4).Pack()
		spoil(&p)
		_, err := p.Unpack()
		assert.ErrorContains(t, err, want)
	}
}

func TestHeightsKeepTheirDetailFarFromZero(t *testing.T) {
	for seed := range 200 {
		r := seeded(seed)
		level, relief := float64(seed%3-1)*logUniform(r, 1e-3, 1e11), logUniform(r, 1e-4, 1e4)
		heights := cloud(9, func(int) geom.Vec3 { return vec(0, level+relief*r.Float64(), 0) })
		if seed%2 == 0 {
			heights = mapped(heights, toFloat32)
		}
		f, err := NewHeightField(Grid{3, 3, 1}, func(x, z int) float64 { return heights[3*z+x].Y })
		require.NoError(t, err)
		for i, h := range heights {
			require.InDelta(t, h.Y, f.sample(i), float64(seed%2)*min(1e-11*math.Abs(h.Y), 2e-11*relief), "seed %d", seed)
		}
	}
}

// hillField has the shape of [hills], centred.
func hillField(t testing.TB, n int) *HeightField {
	f, err := NewHeightField(Grid{n + 1, n + 1, 1}, func(x, z int) float64 { return 3 * math.Sin(float64(x)/5) * math.Cos(float64(z)/7) })
	require.NoError(t, err)
	return f
}

func TestHeightFieldWithHolesTakesUnderEightBytesASample(t *testing.T) {
	for _, g := range []Grid{{257, 257, 1}, {2, 30000, 1}, {30000, 2, 1}} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		f, err := NewHeightField(g, func(x, z int) float64 { return float64(x ^ z) })
		require.NoError(t, err)
		f.remove(func(x, z, _ int) bool { return x == z })
		runtime.ReadMemStats(&after)
		assert.Less(t, float64(after.TotalAlloc-before.TotalAlloc)/float64(g.Columns*g.Rows), 8.0, g)
	}
}

func TestHeightFieldSearchesPruneStopAndAllocateNothing(t *testing.T) {
	s, found, from, visits := hillField(t, 200).Surface(), make([]int32, 0, 2048), vec(20.3, 9, 20.6), 0
	stop := func(int32, float64) float64 {
		visits++
		return -1
	}
	s.Cast(from, vec(0, -1, 0), vec(9, 9, 9), 100, stop)
	s.Nearest(from, 100, stop)
	assert.Equal(t, 2, visits)
	s.Nearest(from, math.Inf(1), func(i int32, limit float64) float64 {
		visits++
		return min(limit, s.Points(i)[0].Sub(from).Len())
	})
	assert.Less(t, visits, 200)

	assert.Zero(t, testing.AllocsPerRun(10, func() {
		found = s.Overlap(vec(5, -9, 5), vec(18, 9, 18), found[:0])
		s.Raycast(from, vec(1, -0.1, 0), 100)
		s.Nearest(from, 100, func(i int32, limit float64) float64 { return stop(i, limit) })
		s.Cast(from, vec(0, -1, 0), vec(1, 1, 1), 100, func(i int32, limit float64) float64 { return stop(i, limit) })
	}))
}

func TestHeightFieldSearchesThatAreNotFiniteFindNothing(t *testing.T) {
	s := hillField(t, 20).Surface()
	never := func(int32, float64) float64 { panic("a triangle is offered") }
	for _, x := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		for _, bad := range []geom.Vec3{vec(x, 0, 0), vec(0, x, 0), vec(0, 0, x)} {
			s.Cast(bad, vec(0, 1, 0), geom.Vec3{}, 10, never)
			s.Cast(vec(1, 9, 1), bad, geom.Vec3{}, 10, never)
			s.Nearest(bad, 10, never)
			assert.Empty(t, s.Overlap(bad, bad, nil))
		}
	}
	everywhere := vec(math.Inf(1), math.Inf(1), math.Inf(1))
	assert.Len(t, s.Overlap(everywhere.Neg(), everywhere, nil), 2*20*20)
}

// BenchmarkSurface does the same work on 512 × 512 cells of hills as a height field and as a mesh.
func BenchmarkSurface(b *testing.B) {
	const n = 512
	field, r := hillField(b, n), seeded(1)
	mesh, err := NewMesh(grid(n, func(x, z float64) geom.Vec3 { return field.point(int(x), int(z)) }))
	require.NoError(b, err)
	ground := cloud(10000, func(int) geom.Vec3 { return field.point(r.IntN(n), r.IntN(n)).Add(inCube(r).Mul(vec(1, 0, 1))) })
	directions := cloud(len(ground), func(int) geom.Vec3 { return onSphere(r) })
	var found []int32
	var triangle [3]geom.Vec3
	for _, work := range []struct {
		name string
		do   func(s Surface, i int)
	}{
		{"gather", func(s Surface, i int) {
			found = s.Overlap(ground[i].Sub(vec(1, 0, 1)), ground[i].Add(vec(1, 2, 1)), found[:0])
			for _, k := range found {
				s.Load(&triangle, k, ground[i])
			}
		}},
		{"down", func(s Surface, i int) { s.Raycast(ground[i].Add(vec(0, 2, 0)), vec(0, -1, 0), 100) }},
		{"ray", func(s Surface, i int) { s.Raycast(ground[i].Add(vec(0, 2, 0)), directions[i], 500) }},
		{"grazing", func(s Surface, i int) {
			s.Raycast(ground[i].Add(vec(0, 5, 0)), directions[i].Mul(vec(1, 0.05, 1)), 500)
		}},
	} {
		for k, s := range []Surface{field.Surface(), mesh.Surface()} {
			b.Run(work.name+[...]string{"/field", "/mesh"}[k], func(b *testing.B) {
				for i := 0; b.Loop(); i = (i + 1) % len(ground) {
					work.do(s, i)
				}
			})
		}
	}
}
