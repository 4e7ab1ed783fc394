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
	earthGM     = 3.986004418e14
	earthRadius = 6378137
	earthSpin   = 7.292115e-5
	sunGM       = 1.32712440018e20
)

func place(s State) geom.Vec3 { return s.Position.Sub(Coord{}) }

// unit is the length of the seeded orbits, large enough that a Coord rounds nothing away.
const unit = 1 << 24

// randomElements draws every kind of conic, with a periapsis of one unit.
func randomElements(r *rand.Rand) Elements {
	kinds := []float64{0, 1e-9, r.Float64(), 0.99, 1 - 1e-9, 1, 1 + 1e-9, 1 + r.Float64(), 10 * r.Float64(), 10}
	e := Elements{Periapsis: unit, Eccentricity: kinds[r.IntN(len(kinds))]}
	angles := randomVec(r, math.Pi)
	e.Inclination, e.Node, e.Argument = math.Abs(angles.X), angles.Y, angles.Z
	e.Anomaly = randomVec(r, 0.95).X * geom.Acos(-1/max(e.Eccentricity, 1))
	return e
}

// orbitOf has a GM that makes the natural unit of time one second.
func orbitOf(t *testing.T, e Elements) Orbit {
	t.Helper()
	o, err := e.Orbit(nil, unit*unit*unit, 0)
	require.NoError(t, err)
	return o
}

// integrate is the classical Runge-Kutta method, in steps of 1/500 of the local time scale.
func integrate(o Orbit, time float64) (x, v geom.Vec3) {
	pull := func(x geom.Vec3) geom.Vec3 { return x.Unit().Scale(-o.GM / x.LenSq()) }
	for x, v = o.Position, o.Velocity; time != 0; {
		h := math.Copysign(min(math.Abs(time), 0.002*x.Len()/math.Sqrt(v.LenSq()+o.GM/x.Len())), time)
		a1 := pull(x)
		v2, a2 := v.AddScaled(a1, h/2), pull(x.AddScaled(v, h/2))
		v3, a3 := v.AddScaled(a2, h/2), pull(x.AddScaled(v2, h/2))
		v4, a4 := v.AddScaled(a3, h), pull(x.AddScaled(v3, h))
		x = x.AddScaled(v.Add(v4).AddScaled(v2.Add(v3), 2), h/6)
		v = v.AddScaled(a1.Add(a4).AddScaled(a2.Add(a3), 2), h/6)
		time -= h
	}
	return x, v
}

func TestOrbitsMatchPublishedExamples(t *testing.T) {
	vallado := Orbit{GM: earthGM, Position: vec(1131340, -2282343, 6672423), Velocity: vec(-5643.05, 4303.33, 2428.79)}
	requireNear(t, vec(-4219752.7, 4363029.2, -3958766.6), place(vallado.At(2400)), 1)

	hyperbola := Orbit{GM: 1, Epoch: 5, Position: vec(1.5679, 0, 0), Velocity: vec(0, 1.1638, 0)}
	requireNear(t, vec(-4.8259941, 7.3013686, 0), place(hyperbola.At(5+13.386)), 1e-5)
}

func TestOrbitsAgreeWithNumericalIntegration(t *testing.T) {
	forSamples(300, func(r *rand.Rand) {
		e := randomElements(r)
		o, time := orbitOf(t, e), randomVec(r, anySize(r, -2, 1.7)).X
		if e.Eccentricity > 0.98 {
			time *= 100
		}
		x, v := integrate(o, time)
		s := o.At(time)
		requireNear(t, x, place(s), 1e-9*x.Len(), e, time)
		requireNear(t, v, s.Velocity, 1e-9*v.Len(), e, time)
	})
}

func TestForwardThenBackReturnsToTheStart(t *testing.T) {
	forSamples(20000, func(r *rand.Rand) {
		e := randomElements(r)
		o, time := orbitOf(t, e), randomVec(r, anySize(r, -6, 7)).X
		there := o.At(time)
		back := Orbit{GM: o.GM, Epoch: time, Position: place(there), Velocity: there.Velocity}.At(0)
		// Rounding the far state changes the energy a little, and that error grows with the time.
		within := 1e-12 * (o.Position.Len() + math.Abs(time)*o.Velocity.Len())
		requireNear(t, o.Position, place(back), within, e, time)
	})
}

func TestExtremeOrbitsKeepTheirTimeEnergyAndMomentum(t *testing.T) {
	forSamples(50000, func(r *rand.Rand) {
		o := Orbit{GM: anySize(r, -3, 25), Position: randomVec(r, anySize(r, 6, 13))}
		escape := math.Sqrt(2 * o.GM / o.Position.Len())
		heading := o.Position.Unit().Scale(randomVec(r, 1).X).Add(randomVec(r, anySize(r, -18, 4))).Unit()
		o.Velocity = heading.Scale(escape * []float64{0, 1, anySize(r, -8, 4), 1 + randomVec(r, anySize(r, -16, 0)).X}[r.IntN(4)])
		time := randomVec(r, anySize(r, -12, 4)).X * o.Position.Len() / max(escape, o.Velocity.Len())

		s := o.At(time)
		x, v := place(s), s.Velocity
		// Any point of the conic has the right energy, so check the time too.
		half := o.At(time / 2)
		twoLegs := Orbit{GM: o.GM, Position: place(half), Velocity: half.Velocity}.At(time / 2)
		requireNear(t, x, place(twoLegs), 1e-9*(x.Len()+o.Position.Len()+math.Abs(time)*v.Len()), o, time)

		depth, depth0 := o.GM/x.Len(), o.GM/o.Position.Len()
		energy, energy0 := v.LenSq()/2-depth, o.Velocity.LenSq()/2-depth0
		if !(math.Abs(energy-energy0) <= 1e-13*(depth+depth0+v.LenSq())) {
			t.Fatalf("%+v at %v: energy %v, not %v", o, time, energy, energy0)
		}
		requireNear(t, o.Position.Cross(o.Velocity), x.Cross(v), 1e-13*(x.Len()*v.Len()+o.Position.Len()*escape+o.Position.Len()*o.Velocity.Len()), o, time)
	})
}

func TestTheSolverConvergesInAFewTries(t *testing.T) {
	forSamples(50000, func(r *rand.Rand) {
		c, time := orbitOf(t, randomElements(r)).conic(), anySize(r, -30, 30)
		if c.r > 4*unit { // At counts these from the periapsis
			c.r, c.eta = unit*float64(r.IntN(2)), 0
		}
		if c.beta > 0 && time > c.period()/2 {
			time = r.Float64() * c.period() / 2
		}
		g, tries := c.search(time)
		if tries > 6 || !(math.Abs(c.time(g)-time) <= 1e-13*time) {
			t.Fatalf("%+v at %v: %v after %d tries", c, time, c.time(g), tries)
		}
	})
}

func TestAStraightFallBouncesOffTheCentre(t *testing.T) {
	// From rest at 2a, the fall is a cycloid: r = a·(1 + cos θ) at t = √(a³/GM)·(θ + sin θ).
	o := Orbit{GM: 1, Position: vec(0, 1.2, 1.6)}
	for theta := -20.0; theta < 20; theta += 0.1 {
		requireNear(t, o.Position.Scale((1+math.Cos(theta))/2), place(o.At(theta+math.Sin(theta))), 1e-12, theta)
	}
	for time := math.Pi - 1e-14; time < math.Pi+1e-14; time = math.Nextafter(time, 4) {
		require.True(t, o.At(time).Valid())
		require.Less(t, place(o.At(time)).Len(), 1e-8)
	}
	// At the speed of escape, r^(3/2) grows evenly.
	o = Orbit{GM: 2, Position: vec(1, 0, 0), Velocity: vec(2, 0, 0)}
	requireNear(t, vec(100, 0, 0), place(o.At(333)), 1e-12)
}

func TestABillionRevolutionsKeepTheirPhase(t *testing.T) {
	// One radian a second, so the true place is the cosine and sine of the time.
	o := Orbit{GM: unit * unit * unit, Position: vec(unit, 0, 0), Velocity: vec(0, unit, 0)}
	for _, time := range []float64{1e3, -1e7, 6.3e9, 1e15} {
		sin, cos := geom.Sincos(time)
		requireNear(t, vec(cos, sin, 0).Scale(unit), place(o.At(time)), 1e-7, time)
	}
	require.InEpsilon(t, unit, place(o.At(1e200)).Len(), 1e-14)

	// An ellipse is back at its start after whole periods, found in wide arithmetic.
	o = Orbit{GM: earthGM, Position: vec(7e6, 0, 0), Velocity: vec(1000, 8000, 0)}
	n := func(x float64) *big.Float { return big.NewFloat(x).SetPrec(200) }
	beta := n(0).Sub(n(0).Quo(n(2*earthGM), n(7e6)), n(o.Velocity.LenSq()))
	wait, _ := n(0).SetString("6.2831853071795864769252867665590057683943e9")
	wait.Mul(wait, n(earthGM)).Quo(wait, beta).Quo(wait, n(0).Sqrt(beta))
	hi, _ := wait.Float64()
	lo, _ := wait.Sub(wait, n(hi)).Float64()
	o.Epoch = -lo
	requireNear(t, o.Position, place(o.At(hi)), 1e-7)
	require.InEpsilon(t, hi/1e9, o.Period(), 1e-14)
}

func TestAnOrbitAtPlutoIsSmoothNearItsEpoch(t *testing.T) {
	for _, v := range []geom.Vec3{vec(100, 4700, -30), vec(-4000, 10, 0)} {
		o := Orbit{GM: sunGM, Epoch: 1e6, Position: vec(pluto, 1e11, -3e10), Velocity: v}
		start := o.At(o.Epoch)
		require.Equal(t, At(o.Position), start.Position)
		require.Equal(t, v, start.Velocity)
		for dt := -2.0; dt < 2; dt += 1.0 / 64 {
			want := v.Scale(dt).AddScaled(o.Position.Unit(), -sunGM/o.Position.LenSq()*dt*dt/2)
			requireNear(t, want, o.At(o.Epoch+dt).Position.Sub(start.Position), 1e-9)
		}
	}
}

func TestAnImpossibleOrbitCoasts(t *testing.T) {
	for _, o := range []Orbit{{Position: vec(1, 0, 0)}, {GM: -1, Position: vec(1, 0, 0)}, {GM: math.NaN()}, {GM: 1}} {
		o.Velocity = vec(0, 2, 0)
		require.Error(t, Validate(o))
		require.Equal(t, Drift{Position: At(o.Position), Velocity: o.Velocity}.At(3), o.At(3))
		require.True(t, math.IsInf(o.Period(), 1))
	}
}

func TestElementsRoundTrip(t *testing.T) {
	forSamples(3000, func(r *rand.Rand) {
		e := randomElements(r)
		flat := r.IntN(4) == 0
		if flat {
			e.Inclination = math.Pi * float64(r.IntN(2))
		}
		o := orbitOf(t, e)
		got, err := o.Elements()
		require.NoError(t, err)
		again := orbitOf(t, got)
		requireNear(t, o.Position, again.Position, 1e-12*o.Position.Len(), e)
		requireNear(t, o.Velocity, again.Velocity, 1e-12*o.Velocity.Len(), e)
		requireNear(t, vec(1, e.Eccentricity, e.Inclination), vec(got.Periapsis/unit, got.Eccentricity, got.Inclination), 1e-12, e)
		if !flat && e.Eccentricity > 0.01 {
			requireNear(t, vec(e.Node, e.Argument, e.Anomaly), vec(got.Node, got.Argument, got.Anomaly), 1e-10, e)
		}
	})
}

func TestElementsHaveNorthAlongY(t *testing.T) {
	for e, want := range map[Elements][2]geom.Vec3{
		{}:                         {vec(1, 0, 0), vec(0, 0, -1)},
		{Inclination: math.Pi / 2}: {vec(1, 0, 0), vec(0, 1, 0)},
		{Inclination: math.Pi / 2, Node: math.Pi / 2}:                      {vec(0, 0, -1), vec(0, 1, 0)},
		{Inclination: math.Pi / 2, Argument: math.Pi / 2, Eccentricity: 3}: {vec(0, 1, 0), vec(-2, 0, 0)},
	} {
		e.Periapsis = 1
		o, err := e.Orbit(nil, 1, 0)
		require.NoError(t, err)
		requireNear(t, want[0], o.Position, 1e-15, e)
		requireNear(t, want[1], o.Velocity, 1e-15, e)
	}
}

func TestImpossibleElementsAreRefused(t *testing.T) {
	for want, e := range map[string]Elements{
		"Periapsis":    {},
		"Eccentricity": {Periapsis: 1, Eccentricity: -0.1},
		"Node":         {Periapsis: 1, Node: math.NaN()},
		"asymptotes":   {Periapsis: 1, Eccentricity: 2, Anomaly: 2.1},
		"GM":           {Periapsis: 1},
	} {
		_, err := e.Orbit(nil, 0, 0)
		require.ErrorContains(t, err, want)
	}
	_, err := Orbit{GM: 1, Position: vec(1, 2, 3), Velocity: vec(2, 4, 6)}.Elements()
	require.ErrorContains(t, err, "straight line")
}

func TestTrueAnomalyInvertsKeplersEquation(t *testing.T) {
	forSamples(1000, func(r *rand.Rand) {
		x, e := randomVec(r, 3).X, r.Float64()
		require.InDelta(t, 2*math.Atan(math.Sqrt((1+e)/(1-e))*math.Tan(x/2)), TrueAnomaly(x-e*math.Sin(x)+4*math.Pi, e), 1e-11)
		require.InDelta(t, 2*math.Atan(x), TrueAnomaly(x+x*x*x/3, 1), 1e-13)
		e = 1 / e
		require.InDelta(t, 2*math.Atan(math.Sqrt((e+1)/(e-1))*math.Tanh(x/2)), TrueAnomaly(e*math.Sinh(x)-x, e), 1e-11)
	})
}
