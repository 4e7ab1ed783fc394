package geom

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// A domain draws arguments, with the same bits on every platform.
type domain func(*rand.Rand) float64

func evenly(lo, hi float64) domain {
	return func(r *rand.Rand) float64 { return mulAdd(r.Float64(), hi-lo, lo) }
}

// sized draws from 2ˡᵒ to 2ʰⁱ, every exponent alike.
func sized(lo, hi int) domain {
	return func(r *rand.Rand) float64 { return math.Ldexp(evenly(1, 2)(r), lo+r.IntN(hi-lo)) }
}

func signed(d domain) domain {
	return func(r *rand.Rand) float64 { return math.Copysign(d(r), evenly(-1, 1)(r)) }
}

func around(x float64, d domain) domain { return func(r *rand.Rand) float64 { return x + d(r) } }

func either(ds ...domain) domain {
	return func(r *rand.Rand) float64 { return ds[r.IntN(len(ds))](r) }
}

type function struct {
	name       string
	ours, math func(float64) float64
	truth      func(x float64) *big.Float
	domain     domain
	lastPlaces float64
}

func functions() []function {
	pi, one := widePi(), wide(1)
	sin := func(x float64) *big.Float { s, _ := wideSincos(x, pi); return s }
	cos := func(x float64) *big.Float { _, c := wideSincos(x, pi); return c }
	sinh := func(x float64) *big.Float { return quo(sub(wideExp(wide(x)), wideExp(wide(-x))), wide(2)) }
	cosh := func(x float64) *big.Float { return quo(add(wideExp(wide(x)), wideExp(wide(-x))), wide(2)) }
	leg := func(x float64) *big.Float { return root(sub(one, mul(wide(x), wide(x)))) }
	withSign := func(x float64, f *big.Float) *big.Float { return mul(f, wide(math.Copysign(1, x))) }

	quarters := func(r *rand.Rand) float64 { return float64(r.IntN(1<<21)) * (math.Pi / 2) }
	angles := signed(either(evenly(0, 7), sized(-40, 25), sized(20, 1024), quarters))
	sines := signed(either(evenly(0, 1), sized(-40, 0), around(-1, sized(-53, 0))))
	powers := signed(either(evenly(0, 2), evenly(0, 45), evenly(700, 750), sized(-40, 9)))
	reals := signed(either(evenly(0, 3), sized(-40, 60), sized(0, 1024)))
	return []function{
		{"Sin", Sin, math.Sin, sin, angles, 1},
		{"Cos", Cos, math.Cos, cos, angles, 1},
		{"Tan", Tan, math.Tan, func(x float64) *big.Float { return quo(wideSincos(x, pi)) }, angles, 3},
		{"Asin", Asin, math.Asin, func(x float64) *big.Float { return wideAngle(wide(x), leg(x), pi) }, sines, 3},
		{"Acos", Acos, math.Acos, func(x float64) *big.Float { return wideAngle(leg(x), wide(x), pi) }, sines, 3},
		{"Atan", Atan, math.Atan, func(x float64) *big.Float { return wideAngle(wide(x), one, pi) }, reals, 2},
		{"Exp", Exp, math.Exp, func(x float64) *big.Float { return wideExp(wide(x)) }, powers, 1},
		{"Expm1", Expm1, math.Expm1, func(x float64) *big.Float { return wideExpm1(wide(x)) }, powers, 1.5},
		{"Sinh", Sinh, math.Sinh, sinh, powers, 3},
		{"Cosh", Cosh, math.Cosh, cosh, powers, 2},
		{"Tanh", Tanh, math.Tanh, func(x float64) *big.Float { return quo(sinh(x), cosh(x)) }, powers, 3},
		{
			"Log", Log, math.Log, func(x float64) *big.Float { return wideLn(wide(x)) },
			either(evenly(0, 3), sized(-1074, 1024), around(1, signed(sized(-40, -1)))), 1,
		},
		{
			"Log1p", Log1p, math.Log1p, func(x float64) *big.Float { return wideLn(add(one, wide(x))) },
			either(sines, sized(-40, 1024)), 1,
		},
		{"Asinh", Asinh, math.Asinh, func(x float64) *big.Float {
			return withSign(x, wideLn(add(wide(math.Abs(x)), root(add(one, mul(wide(x), wide(x)))))))
		}, reals, 2},
		{"Cbrt", Cbrt, math.Cbrt, func(x float64) *big.Float {
			return withSign(x, wideExp(quo(wideLn(wide(math.Abs(x))), wide(3))))
		}, either(reals, sized(-1074, 0)), 0.501},
	}
}

const samples = 1000

func TestFunctionsAreRightToTheLastPlaces(t *testing.T) {
	for _, f := range functions() {
		r := rand.New(rand.NewPCG(1, 2))
		for range samples {
			x := f.domain(r)
			require.LessOrEqual(t, lastPlaces(f.ours(x), f.truth(x)), f.lastPlaces, "%s(%v)", f.name, x)
		}
	}
}

func TestAtan2IsRightInEveryQuadrant(t *testing.T) {
	pi, r := widePi(), rand.New(rand.NewPCG(3, 4))
	side := signed(either(evenly(0, 1), sized(-30, 30)))
	for range samples {
		y, x := side(r), side(r)
		require.LessOrEqual(t, lastPlaces(Atan2(y, x), wideAngle(wide(y), wide(x), pi)), 2.0, "Atan2(%v, %v)", y, x)
	}
}

func TestPowIsRightUpToOverflow(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	base := either(evenly(0.5, 2), sized(-1074, 1024), around(1, signed(sized(-40, -1))))
	for range samples {
		x := base(r)
		y := evenly(-750, 750)(r) / Log(x)
		require.LessOrEqual(t, lastPlaces(Pow(x, y), wideExp(mul(wide(y), wideLn(wide(x))))), 2.0, "Pow(%v, %v)", x, y)
	}
}

func TestWholePowersAndRootsAreExact(t *testing.T) {
	for x := -300.0; x <= 300; x++ {
		require.Equal(t, x, Cbrt(x*x*x))
		for y, want := 1.0, x; y < 60 && math.Abs(want) < 1<<53; y, want = y+1, want*x {
			require.Equal(t, want, Pow(x, y), "Pow(%v, %v)", x, y)
		}
	}
	for y := -1074; y < 1024; y++ {
		require.Equal(t, math.Ldexp(1, y), Pow(2, float64(y)))
	}
}

func TestReductionSurvivesTheWorstCancellation(t *testing.T) {
	pi := widePi()
	// The first is within 2⁻⁶⁰ of a multiple of π/2.
	for _, x := range []float64{6381956970095103 * 0x1p797, 29 * math.Pi / 2, math.Pi, 1e22, math.MaxFloat64} {
		sin, cos := wideSincos(x, pi)
		require.Less(t, lastPlaces(Sin(x), sin), 1.0, x)
		require.Less(t, lastPlaces(Cos(x), cos), 1.0, x)
	}
}

func TestTableHoldsTwoOverPi(t *testing.T) {
	ratio := quo(wide(2), widePi())
	want, _ := ratio.SetMantExp(ratio, 1216).Int(nil)
	require.Equal(t, want.FillBytes(make([]byte, 160)), []byte(twoOverPi))
}

func TestSincosIsSinAndCos(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range samples {
		x := signed(sized(-10, 60))(r)
		sin, cos := Sincos(x)
		require.Equal(t, [2]float64{Sin(x), Cos(x)}, [2]float64{sin, cos})
	}
}

func TestSpecialValuesMatchPackageMath(t *testing.T) {
	specials := []float64{math.NaN()}
	for _, x := range []float64{0, 1e-300, 0.5, 1, 2, 2.5, 3, 1e300, math.Inf(1)} {
		specials = append(specials, x, -x)
	}
	agree := func(want, got float64, call ...any) {
		t.Helper()
		switch {
		case math.IsNaN(want):
			require.True(t, math.IsNaN(got), "%v = %v", call, got)
		case want == 0 || math.IsInf(want, 0):
			require.Equal(t, math.Float64bits(want), math.Float64bits(got), "%v = %v", call, got)
		default:
			require.InEpsilon(t, want, got, 1e-13, "%v", call)
		}
	}
	all := functions()
	for _, x := range specials {
		for _, f := range all {
			agree(f.math(x), f.ours(x), f.name, x)
		}
		for _, y := range specials {
			agree(math.Pow(x, y), Pow(x, y), "Pow", x, y)
			// Package math loses the sign of y when y/x underflows.
			agree(math.Copysign(math.Atan2(y, x), y), Atan2(y, x), "Atan2", y, x)
		}
	}
}

func BenchmarkElementary(b *testing.B) {
	for _, f := range functions() {
		for i, call := range []func(float64) float64{f.ours, f.math} {
			b.Run(f.name+[]string{"/geom", "/math"}[i], func(b *testing.B) {
				for b.Loop() {
					call(0.9)
				}
			})
		}
	}
}
