package space

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
)

// everyKind returns one path of each kind that has a centre, all about a metre and a second in scale.
func everyKind(center Path) []Path {
	arm, spin, tilt := vec(1, 2, -0.5), vec(0.3, 1, 0.2), geom.AxisAngle(vec(1, 1, 0), 0.7)
	return []Path{
		Orbit{Center: center, GM: 9, Epoch: 1, Position: arm, Velocity: vec(1, -1, 1)},
		Orbit{Center: center, GM: 1, Epoch: 1, Position: arm.Scale(4), Velocity: vec(-1, -2, 1)},
		Surface{Center: center, Position: arm, Spin: spin, Rotation: tilt, Epoch: 1},
		Circle{Center: center, Position: arm, Spin: spin, Epoch: 1},
		SpinUp{Center: center, Position: arm, Axis: spin, Spin: -1, SpinRate: 0.2, Rotation: tilt, Epoch: 1},
		Oscillation{Center: center, Amplitude: arm, Period: 5, Phase: 0.4, Epoch: 1},
	}
}

func TestRatesAreTheDerivativesOfTheMotion(t *testing.T) {
	const h = 1.0 / (1 << 14)
	falling := Drift{Position: At(vec(5e4*lightYear, 0, 0)), Velocity: vec(1, 2, 3), Acceleration: vec(0, -1, 0)}
	for _, center := range append(everyKind(falling), nil) {
		for _, p := range append(everyKind(center), falling) {
			for time := -8.0; time < 8; time += 0.375 {
				before, s, after := p.At(time-h), p.At(time), p.At(time+h)
				requireNear(t, s.Velocity, after.Position.Sub(before.Position).Scale(0.5/h), 1e-6, p, time)
				requireNear(t, s.Acceleration, after.Velocity.Sub(before.Velocity).Scale(0.5/h), 1e-6, p, time)
				requireNear(t, s.Spin, after.Rotation.Mul(before.Rotation.Inverse()).RotationVector().Scale(0.5/h), 1e-6, p, time)
				requireNear(t, s.SpinRate, after.Spin.Sub(before.Spin).Scale(0.5/h), 1e-6, p, time)
			}
		}
	}
}

func TestPathsStartFromTheirFields(t *testing.T) {
	paths := everyKind(nil)
	surface := paths[2].(Surface)
	for _, p := range paths[2:5] {
		require.Equal(t, surface.Position, place(p.At(1)))
	}
	require.Equal(t, surface.Rotation, paths[2].At(1).Rotation)
	require.Equal(t, surface.Rotation, paths[4].At(1).Rotation)
	requireNear(t, vec(0, 0, -1), Surface{Rotation: geom.Quat{Y: 0.7, W: 0.7}}.At(0).Rotation.Rotate(vec(1, 0, 0)), 1e-15)
	requireNear(t, surface.Spin.Unit().Neg(), paths[4].At(1).Spin, 1e-15)
	requireNear(t, surface.Position.Scale(math.Sin(0.4+math.Pi/2)), place(paths[5].At(1+5e9+1.25)), 1e-15)
}

func TestRelativeMotionIsTheSameAnywhere(t *testing.T) {
	star := Drift{Position: At(vec(3, -4, 0).Scale(1e4 * lightYear)), Velocity: vec(2.2e5, 0, 1e4)}
	moons := func(center Path) []Path {
		return append(everyKind(center), Orbit{Center: center, GM: 9.7e11, Position: vec(1.96e7, 0, 0), Velocity: vec(0, 5, 222)})
	}
	for _, sun := range []Path{nil, star} {
		planet := Orbit{Center: sun, GM: sunGM, Position: vec(pluto, 0, 0), Velocity: vec(500, 0, -4700)}
		for i, moon := range moons(planet) {
			forSamples(100, func(r *rand.Rand) {
				time := anySize(r, -3, 9)
				want := moons(nil)[i].At(time)
				requireNear(t, place(want), moon.At(time).Position.Sub(planet.At(time).Position), 1e-6, moon, time)
			})
		}
	}
}

func TestTheEquatorTurnsEastAndKeepsTime(t *testing.T) {
	ground := Surface{Position: vec(earthRadius, 0, 0), Spin: vec(0, earthSpin, 0)}
	s := ground.At(math.Pi / 2 / earthSpin)
	requireNear(t, vec(0, 0, -earthRadius), place(s), 1e-8)
	requireNear(t, vec(-465.1, 0, 0), s.Velocity, 0.01)
	requireNear(t, vec(0, 0, 0.0339), s.Acceleration, 1e-4)
	requireNear(t, vec(0, 0, -1), s.Rotation.Rotate(vec(1, 0, 0)), 1e-15)

	// Three centuries on, a short step still moves it by exactly its velocity.
	const late, step = 1e10, 1.0 / 256
	for time := late; time < late+1; time += step {
		requireNear(t, ground.At(time).Velocity.Scale(2*step), ground.At(time+step).Position.Sub(ground.At(time-step).Position), 2e-8)
	}
}

type ownPath struct {
	Drift
	err error
}

func (p ownPath) Validate() error { return p.err }

func TestValidateNamesTheBadField(t *testing.T) {
	nan, x := math.NaN(), vec(1, 0, 0)
	loop := &Circle{}
	loop.Center = Surface{Center: loop}
	for want, p := range map[string]Path{
		"Drift.Position":     Drift{Position: At(vec(1e30, 0, 0))},
		"Drift.Velocity":     &Drift{Velocity: vec(0, nan, 0)},
		"Orbit.GM is 0":      Orbit{Position: x},
		"Orbit.GM is -1":     &Orbit{GM: -1, Position: x},
		"away from the":      Orbit{GM: 1},
		"Orbit.Epoch":        Orbit{GM: 1, Position: x, Epoch: math.Inf(1)},
		"Surface.Rotation":   Surface{Rotation: geom.Quat{W: nan}},
		"Circle.Position":    Circle{Position: x.Scale(Range)},
		"SpinUp.Axis":        SpinUp{Spin: 1},
		"Oscillation.Period": Oscillation{Amplitude: x},
		"Center at depth 2":  Surface{Center: Circle{Center: Orbit{}}},
		"its own Center":     loop,
		"nil *space.Orbit":   Surface{Center: (*Orbit)(nil)},
		"off the rails":      Circle{Center: ownPath{err: errors.New("off the rails")}},
	} {
		require.ErrorContains(t, Validate(p), want)
	}
	for _, p := range append(everyKind(ownPath{}), nil, Drift{}, Surface{}) {
		require.NoError(t, Validate(p))
	}
}

func TestATimeThatIsNotFiniteGivesAnInvalidState(t *testing.T) {
	for _, p := range append(everyKind(nil), Drift{Velocity: vec(1, 0, 0)}) {
		require.True(t, p.At(1e9).Valid())
		for _, time := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			require.False(t, p.At(time).Valid(), "%+v at %v", p, time)
		}
	}
}

func TestPathsAllocateNothing(t *testing.T) {
	for _, p := range everyKind(Drift{Velocity: vec(1, 2, 3)}) {
		require.Zero(t, testing.AllocsPerRun(10, func() { _, _ = p.At(1234), Validate(p) }), "%T", p)
	}
}

// The other tests say that these states are right; this one demands the same bits of every platform.
func TestPathsHaveTheSameBitsEverywhere(t *testing.T) {
	hash := fnv.New64a()
	for _, p := range everyKind(Drift{Velocity: vec(3e4, 0.1, 0), Acceleration: vec(0, 0, 0.3)}) {
		forSamples(200, func(r *rand.Rand) {
			require.NoError(t, binary.Write(hash, binary.LittleEndian, p.At(randomVec(r, anySize(r, -2, 8)).X)))
		})
	}
	require.Equal(t, uint64(0x7def211a1ee1ade1), hash.Sum64())
}

func BenchmarkAt(b *testing.B) {
	for _, p := range append(everyKind(nil), Drift{Velocity: vec(1, 2, 3)}) {
		for _, time := range []float64{1.01, 1000} {
			b.Run(fmt.Sprintf("%T/%v", p, time), func(b *testing.B) {
				for b.Loop() {
					p.At(time)
				}
			})
		}
	}
}
