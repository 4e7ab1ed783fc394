package geometry

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
)

// eachScatter runs a test on triangles of mixed sizes, scattered within 10 m of centre.
func eachScatter(t *testing.T, test func(t *testing.T, r *rand.Rand, m *Mesh, centre geom.Vec3)) {
	for seed, count := range []int{1, 2, 5, 17, 400, 700} {
		t.Run(fmt.Sprint(count), func(t *testing.T) {
			r, centre := seeded(seed), vec(1e7*float64(seed%2), 0, 0)
			var points []geom.Vec3
			for range count {
				at, size := centre.AddScaled(inCube(r), 10), 8*math.Pow(r.Float64(), 3)+0.01
				points = append(points, cloud(3, func(int) geom.Vec3 { return at.AddScaled(inCube(r), size) })...)
			}
			m := soup(t, points...)
			for range 150 {
				test(t, r, m, centre)
			}
		})
	}
}

func boundsOf(m *Mesh, i int32) (lo, hi geom.Vec3) {
	p := m.Points(i)
	return p[0].Min(p[1]).Min(p[2]), p[0].Max(p[1]).Max(p[2])
}

// leastOf returns the least measure of any triangle, and the least of those that a traversal offers.
func leastOf(m *Mesh, limit float64, measure func(int32) float64, traverse func(visit func(int32, float64) float64)) (want, got float64) {
	want, got = limit, limit
	for i := range int32(m.Len()) {
		want = min(want, measure(i))
	}
	traverse(func(i int32, limit float64) float64 {
		got = min(limit, measure(i))
		return got
	})
	return want, got
}

func TestOverlapAgreesWithBruteForce(t *testing.T) {
	eachScatter(t, func(t *testing.T, r *rand.Rand, m *Mesh, centre geom.Vec3) {
		lo := centre.AddScaled(inCube(r), 10)
		if r.IntN(2) == 0 {
			_, lo = boundsOf(m, r.Int32N(int32(m.Len()))) // only just touching
		}
		hi := lo.Add(inCube(r).Abs().Scale(5))
		want := []int32{-1}
		for i := range int32(m.Len()) {
			if l, h := boundsOf(m, i); l.Min(hi) == l && h.Max(lo) == h {
				want = append(want, i)
			}
		}
		got := m.Overlap(lo, hi, []int32{-1})
		slices.Sort(got)
		require.Equal(t, want, got)
	})
}

func TestRaycastAgreesWithBruteForce(t *testing.T) {
	eachScatter(t, func(t *testing.T, r *rand.Rand, m *Mesh, centre geom.Vec3) {
		origin, direction, limit := centre.AddScaled(inCube(r), 12), inCube(r), 40*r.Float64()
		want, wantTriangle := limit, int32(-1)
		for i := range int32(m.Len()) {
			p, n := m.Points(i), m.Normal(i)
			s := p[0].Sub(origin).Dot(n) / direction.Dot(n)
			inside := s >= 0 && s < want
			for k := range 3 {
				inside = inside && p[(k+1)%3].Sub(p[k]).Cross(origin.Sub(p[k]).AddScaled(direction, s)).Dot(n) >= 0
			}
			if inside {
				want, wantTriangle = s, i
			}
		}
		s, triangle, hit := m.Raycast(origin, direction, limit)
		require.Equal(t, wantTriangle, triangle)
		if hit {
			require.InDelta(t, want, s, 1e-9)
		}
	})
}

func TestSweptBoxMeetsTheSameBoundsAsBruteForce(t *testing.T) {
	eachScatter(t, func(t *testing.T, r *rand.Rand, m *Mesh, centre geom.Vec3) {
		origin, half := centre.AddScaled(inCube(r), 12), inCube(r).Abs()
		direction := inCube(r).Mul(vec(float64(r.IntN(3)), float64(r.IntN(3)), float64(r.IntN(3))))
		limit := [...]float64{0, 10, math.Inf(1)}[r.IntN(3)]
		want, got := leastOf(m, math.Inf(1), func(i int32) float64 {
			lo, hi := boundsOf(m, i)
			rate := vec(1/direction.X, 1/direction.Y, 1/direction.Z)
			a, b := lo.Sub(origin).Sub(half).Mul(rate), hi.Sub(origin).Add(half).Mul(rate)
			in, out := a.Min(b), a.Max(b)
			if s := max(0, in.X, in.Y, in.Z); s <= min(limit, out.X, out.Y, out.Z) {
				return s
			}
			return math.Inf(1)
		}, func(visit func(int32, float64) float64) { m.BVH().Cast(origin, direction, half, limit, visit) })
		require.Equal(t, min(want, limit), min(got, limit))
	})
}

func TestNearestAgreesWithBruteForce(t *testing.T) {
	eachScatter(t, func(t *testing.T, r *rand.Rand, m *Mesh, centre geom.Vec3) {
		p, limit := centre.AddScaled(inCube(r), 20), [...]float64{3, math.Inf(1)}[r.IntN(2)]
		want, got := leastOf(m, limit, func(i int32) float64 {
			lo, hi := boundsOf(m, i)
			return p.Max(lo).Min(hi).Sub(p).Len()
		}, func(visit func(int32, float64) float64) { m.BVH().Nearest(p, limit, visit) })
		require.Equal(t, want, got)
	})
}

func hills(t testing.TB, n int) *Mesh {
	m, err := NewMesh(grid(n, func(x, z float64) geom.Vec3 { return vec(x, 3*math.Sin(x/5)*math.Cos(z/7), z) }))
	require.NoError(t, err)
	return m
}

func TestTraversalsPruneStopAndAllocateNothing(t *testing.T) {
	m, found, from := hills(t, 50), make([]int32, 0, 256), vec(20.3, 9, 20.6)
	visits := 0
	nearest := func(i int32, limit float64) float64 {
		visits++
		return min(limit, m.Points(i)[0].Sub(from).Len())
	}
	stop := func(int32, float64) float64 {
		visits++
		return -1
	}
	m.BVH().Cast(from, vec(0, -1, 0), vec(9, 9, 9), 100, stop)
	m.BVH().Nearest(from, 100, stop)
	assert.Equal(t, 2, visits)
	m.BVH().Nearest(from, 100, nearest)
	assert.Less(t, visits, m.Len()/20)

	assert.Zero(t, testing.AllocsPerRun(10, func() {
		found = m.Overlap(vec(5, -9, 5), vec(8, 9, 8), found[:0])
		m.Raycast(from, vec(1, -1, 0), 100)
		m.BVH().Nearest(from, 100, func(i int32, limit float64) float64 { return nearest(i, limit) })
		m.BVH().Cast(from, vec(0, -1, 0), vec(1, 1, 1), 100, func(i int32, limit float64) float64 { return stop(i, limit) })
	}))
}

func TestQueriesThatAreNotFiniteEnd(t *testing.T) {
	m := hills(t, 5)
	for _, x := range []float64{math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1)} {
		bad := vec(x, x, x)
		_, _, fromBad := m.Raycast(bad, vec(0, 1, 0), 10)
		_, _, alongBad := m.Raycast(vec(1, 9, 1), bad, 10)
		assert.False(t, fromBad || alongBad)
		assert.Empty(t, m.Overlap(bad, bad, nil))
	}
	everywhere := vec(math.Inf(1), math.Inf(1), math.Inf(1))
	assert.Len(t, m.Overlap(everywhere.Neg(), everywhere, nil), m.Len())
}

func TestTreeStaysShallowOnDegenerateInput(t *testing.T) {
	for name, size := range map[string]func(i int32) (from, to float64){
		"identical":  func(int32) (float64, float64) { return 0, 1 },
		"concentric": func(i int32) (float64, float64) { return -float64(i), float64(i) },
		"halving":    func(i int32) (float64, float64) { return math.Ldexp(1, 39-int(i%140)), math.Ldexp(1, 39-int(i%140)) },
	} {
		items := make([]int32, 5000)
		for i := range items {
			items[i] = int32(i)
		}
		all := vec(1e12, 1e12, 1e12)
		tree := newBVH(items, all.Neg(), all, 1, func(i int32) (lo, hi geom.Vec3) {
			from, to := size(i)
			return vec(from, from, from), vec(to, to, to)
		})
		depth := make([]int, len(tree.nodes))
		for i, n := range tree.nodes {
			for _, child := range n.child {
				if child > 0 {
					depth[child] = depth[i] + 1
				}
			}
		}
		assert.LessOrEqual(t, slices.Max(depth), sahDepth+7, name) // 4⁷ > 5,000
		assert.Len(t, tree.Overlap(all.Neg(), all, nil), len(items), name)
	}
}

func BenchmarkNewMesh(b *testing.B) {
	vertices, triangles := grid(500, func(x, z float64) geom.Vec3 { return vec(x, math.Sin(x*z), z) })
	b.ReportAllocs()
	for b.Loop() {
		_, err := NewMesh(vertices, triangles)
		require.NoError(b, err)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(triangles)), "ns/triangle")
}

func BenchmarkRaycast(b *testing.B) {
	m, r := hills(b, 70), seeded(1)
	origins := cloud(10000, func(int) geom.Vec3 { return inCube(r).Mul(vec(35, 3, 35)).Add(vec(35, 3, 35)) })
	directions := cloud(len(origins), func(int) geom.Vec3 { return onSphere(r) })
	for i := 0; b.Loop(); i = (i + 1) % len(origins) {
		m.Raycast(origins[i], directions[i], 100)
	}
}

func TestWalkIsTheSameWithAndWithoutAssembly(t *testing.T) {
	r := seeded(7)
	m, err := NewMesh(grid(30, func(x, z float64) geom.Vec3 { return vec(x, float64(r.IntN(3)), z) }))
	require.NoError(t, err)
	whole := func() geom.Vec3 { return vec(float64(r.IntN(9)-4), float64(r.IntN(3)-1), -float64(r.IntN(9)-4)) }
	leaves := 0
	for i := range 3000 {
		origin, direction, limit := vec(15, 1, 15).Add(whole()), whole(), [...]float64{0, 1, 5, math.MaxFloat64}[i%4]
		if i%3 == 0 {
			origin, direction = origin.Add(inCube(r)), direction.Add(inCube(r))
		}
		var plain walk
		plain.start(m.BVH(), origin, direction, vec(0.5, 0.5, 0.5).Scale(float64(r.IntN(2))))
		for fast := plain; plain.top > 0; limit *= 0.99 {
			if want, got := plain.nextGo(m.tree.nodes, limit), fast.nextFastest(m.tree.nodes, limit); want != got || plain.top != fast.top {
				t.Fatalf("walk %d: leaf %d with %d waiting, want %d with %d", i, got, fast.top, want, plain.top)
			}
			leaves++
		}
	}
	assert.Greater(t, leaves, 10_000)
}

func TestRaysAndOverlapsAreTheSameWithAndWithoutAssembly(t *testing.T) {
	r := seeded(8)
	m, err := NewMesh(grid(30, func(x, z float64) geom.Vec3 { return vec(x, float64(r.IntN(3)), z) }))
	require.NoError(t, err)
	whole := func() geom.Vec3 { return vec(float64(r.IntN(9)-4), float64(r.IntN(3)-1), -float64(r.IntN(9)-4)) }
	hits := 0
	for i := range 5000 {
		origin, direction, limit := vec(15, 1, 15).Add(whole()), whole(), [...]float64{0, 1, 5, math.MaxFloat64}[i%4]
		if i%3 == 0 || direction == (geom.Vec3{}) { // the others go through vertices and along edges
			origin, direction = origin.Add(inCube(r)), direction.Add(inCube(r))
		}
		var line ray
		line.slabs.set(m.BVH(), origin, direction, geom.Vec3{})
		line.aim(origin, direction)
		want, wantTriangle := m.castGo(&line, limit)
		got, triangle := m.castFastest(&line, limit)
		require.Equal(t, [2]uint64{math.Float64bits(want), uint64(wantTriangle)}, [2]uint64{math.Float64bits(got), uint64(triangle)})
		if triangle >= 0 {
			hits++
		}
		size := float32(i % 12)
		box := [2][3]float32{{float32(direction.X), float32(direction.Y), float32(direction.Z)}, {size, size, size}}
		require.Equal(t, m.tree.overlapGo(&box, nil), m.tree.overlapFastest(&box, nil))
	}
	assert.Greater(t, hits, 2000)
}

func TestCastThatIsNotFiniteMeetsNothing(t *testing.T) {
	m := soup(t, vec(0, 0, 0), vec(1, 0, 0), vec(0, 1, 0))
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		for i := range 3 {
			v := [3]geom.Vec3{vec(0.2, 0.2, 1), vec(0, 0, -1), {}}
			v[i].X = bad
			m.BVH().Cast(v[0], v[1], v[2], math.Inf(1), func(int32, float64) float64 {
				t.Errorf("%v met something", v)
				return -1
			})
		}
	}
}
