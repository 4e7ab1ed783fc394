package space

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
)

const (
	lightYear = 9460730472580800.0
	pluto     = 5.9e12
)

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func randomVec(r *rand.Rand, size float64) geom.Vec3 {
	return vec(r.Float64()-0.5, r.Float64()-0.5, r.Float64()-0.5).Scale(2 * size)
}

// anySize draws from 10ˡᵒ to 10ʰⁱ, every exponent alike.
func anySize(r *rand.Rand, lo, hi float64) float64 {
	return geom.Pow(10, lo+float64((hi-lo)*r.Float64()))
}

func forSamples(n int, f func(*rand.Rand)) {
	r := rand.New(rand.NewPCG(1, 2))
	for range n {
		f(r)
	}
}

func requireNear(t *testing.T, want, got geom.Vec3, within float64, about ...any) {
	t.Helper()
	if off := got.Sub(want).Len(); !(off <= within) {
		t.Fatalf("want %v, got %v: off by %.3g, over %.3g\n%+v", want, got, off, within, about)
	}
}

func ratio(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }

func exactly(c Coord, axis int) *big.Rat {
	x := new(big.Rat).SetInt64(c.Cell[axis])
	return x.Add(x.Mul(x, ratio(CellSize)), ratio(c.Offset.MGL()[axis]))
}

func gap(a, b *big.Rat) float64 {
	d, _ := new(big.Rat).Sub(a, b).Float64()
	return d
}

func TestAddAgreesWithRationalArithmetic(t *testing.T) {
	forSamples(1000, func(r *rand.Rand) {
		from := At(randomVec(r, 1e5*lightYear)).Add(randomVec(r, 1e4))
		step := randomVec(r, anySize(r, -9, 21))
		to := from.Add(step)
		require.True(t, to.Valid())
		for axis := range 3 {
			want := exactly(from, axis)
			require.InDelta(t, 0, gap(exactly(to, axis), want.Add(want, ratio(step.MGL()[axis]))), 1e-12)
			require.LessOrEqual(t, math.Abs(to.Offset.MGL()[axis]), CellSize/2)
		}
	})
}

func TestSubOfNearPointsIsExact(t *testing.T) {
	forSamples(1000, func(r *rand.Rand) {
		a := At(randomVec(r, 1e5*lightYear)).Add(vec(CellSize/2, 0, 7)).Add(randomVec(r, 1e-3))
		b := a.Add(randomVec(r, anySize(r, -9, 2)))
		for axis := range 3 {
			require.Equal(t, gap(exactly(b, axis), exactly(a, axis)), b.Sub(a).MGL()[axis])
		}
	})
}

func TestAtLosesNothing(t *testing.T) {
	forSamples(1000, func(r *rand.Rand) {
		v := randomVec(r, anySize(r, -30, 21))
		require.Equal(t, v, At(v).Sub(Coord{}))
	})
}

func TestEqualPlacesAreEqualValues(t *testing.T) {
	for _, x := range []float64{0, 0.25, CellSize / 2, -CellSize / 2, 1.5 * CellSize, -2.5 * CellSize, 1e9} {
		want := At(vec(x, x, x))
		require.Equal(t, want, At(vec(x-1, x+1e6, 0)).Add(vec(1, -1e6, x)))
		loose := Coord{Cell: [3]int64{-3, 0, 1}, Offset: vec(x+3*CellSize, x, x-CellSize)}
		require.Equal(t, want, loose.Add(geom.Vec3{}))
		require.Zero(t, loose.Sub(want))
	}
	minusZero := vec(0, 0, 0).Neg()
	require.False(t, math.Signbit(Coord{Offset: minusZero}.Add(minusZero).Offset.X))
}

func TestPastTheRangeStopsAtTheEdge(t *testing.T) {
	for _, x := range []float64{Range, -Range, 1e30, -math.MaxFloat64, math.Inf(1), math.Inf(-1)} {
		c := At(vec(x, 1, 2))
		require.False(t, c.Valid())
		require.Equal(t, vec(math.Copysign(Range, x), 1, 2), c.Sub(Coord{}))
		require.Equal(t, c, c.Add(vec(-x/2, 0, 0)))
	}
	require.False(t, At(vec(0, math.NaN(), 0)).Add(vec(0, 1e6, 0)).Valid())
	require.False(t, Coord{Offset: vec(0, 0, 1e30)}.Valid())

	high, low := Coord{Cell: [3]int64{math.MaxInt64}}, Coord{Cell: [3]int64{math.MinInt64}}
	require.False(t, high.Valid() || low.Valid())
	require.Equal(t, 2*Range, high.Add(vec(1e9, 0, 0)).Sub(low).X)
	require.Equal(t, At(vec(0.75*Range, 0, 0)), At(vec(-0.75*Range, 0, 0)).Add(vec(1.5*Range, 0, 0)))
}

func TestDriftKeepsItsDigitsOverLongTimes(t *testing.T) {
	forSamples(300, func(r *rand.Rand) {
		d := Drift{Position: At(randomVec(r, 5e4*lightYear)), Velocity: randomVec(r, 3e5), Epoch: r.Float64()}
		if r.IntN(2) == 0 {
			d.Acceleration = randomVec(r, 10)
		}
		time := anySize(r, -3, 10)
		s := d.At(time)
		span := new(big.Rat).Sub(ratio(time), ratio(d.Epoch))
		for axis := range 3 {
			want := ratio(d.Acceleration.MGL()[axis] / 2)
			want.Mul(want, span).Add(want, ratio(d.Velocity.MGL()[axis]))
			want.Mul(want, span).Add(want, exactly(d.Position, axis))
			require.InDelta(t, 0, gap(exactly(s.Position, axis), want), 1e-9)
		}
		requireNear(t, d.Velocity.Add(d.Acceleration.Scale(time-d.Epoch)), s.Velocity, 0)
	})
}
