package spring_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// swing measures an oscillation about zero from a given time on.
type swing struct {
	amplitude   float64
	first, last float64 // upward crossings
	crossings   int
}

func watchSwing(w *world.World, from float64, read func() float64) *swing {
	s, before := &swing{}, read()
	sim.EachSubstep(w, func(t *schedule.Tick) {
		x := read()
		if t.Time > from {
			s.amplitude = max(s.amplitude, math.Abs(x))
			if before < 0 && x >= 0 {
				s.last = t.Time - t.Dt*x/(x-before)
				if s.crossings == 0 {
					s.first = s.last
				}
				s.crossings++
			}
		}
		before = x
	})
	return s
}

func (s *swing) period() float64 { return (s.last - s.first) / float64(s.crossings-1) }

// pullFrom makes k = 100 out of a hook's forces.
func pullFrom(w *world.World, phase schedule.Phase, e ecs.Entity) {
	sim.Hook(w, phase, func(t *schedule.Tick) { ecs.Get[components.Force](t, e).X -= 100 * sim.Position(t, e).X })
}

func TestSpringKeepsItsSwingForAMinute(t *testing.T) {
	clocks := []schedule.Clock{nil, schedule.SemiFixed{MaxDt: 1.0 / 52, MaxSubsteps: 4}}
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		t.Parallel()
		for _, clock := range clocks {
			for _, fps := range []float64{15, 30, 52, 60, 144} {
				w := form.World(t, clock)
				built := form.Spawn(w, 1, components.Velocity{X: 10}, components.Spring{Stiffness: 100})
				hooked := form.Spawn(w, 1, components.Velocity{X: 10}, sim.At(0, 0, 5))
				pullFrom(w, schedule.Substep, hooked)
				swings := map[string]*swing{
					"Spring": watchSwing(w, 60, func() float64 { return sim.Position(w, built).X }),
					"hook":   watchSwing(w, 60, func() float64 { return sim.Position(w, hooked).X }),
				}
				sim.Steady(fps).RunUntil(t, w, 63)
				for name, s := range swings {
					assert.InEpsilon(t, 1, s.amplitude, 0.01, "%s, %v at %v fps", name, clock, fps)
					assert.InEpsilon(t, 0.628, s.period(), 0.01, "%s, %v at %v fps", name, clock, fps)
				}
			}
		}
	})
}

func TestTheSameForceFromPrePhysicsBlowsUp(t *testing.T) {
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		w := form.World(t, nil)
		e := form.Spawn(w, 1, components.Velocity{X: 10})
		pullFrom(w, schedule.PrePhysics, e)
		s := watchSwing(w, 0, func() float64 { return sim.Position(w, e).X })
		sim.Steady(30).RunUntil(t, w, 5)
		assert.Greater(t, s.amplitude, 10.0)
	})
}

// peakEnergy follows the greatest energy of 1 kg on a spring, as a share of what it began with.
func peakEnergy(w *world.World, e ecs.Entity) *float64 {
	s, _ := ecs.Peek[components.Spring](w, e)
	energy := func() float64 {
		stretch := sim.Position(w, e).Sub(s.Anchor).Len() - s.RestLength
		return 0.5*sim.Velocity(w, e).LenSq() + 0.5*s.Stiffness*stretch*stretch
	}
	began, peak := energy(), 0.0
	sim.EachSubstep(w, func(*schedule.Tick) { peak = max(peak, energy()/began) })
	return &peak
}

func TestSpringNeverGainsEnergyAtAnyStiffness(t *testing.T) {
	type start struct {
		at, velocity geom.Vec3
		rest         float64
		ripple       float64 // a swing about a rest length keeps its energy only to fourth order
	}
	starts := map[string]start{
		"thrown":               {velocity: geom.Vec3{X: 10}},
		"plucked":              {at: geom.Vec3{X: 1}, velocity: geom.Vec3{Z: 1}},
		"plucked at length":    {at: geom.Vec3{X: 1.5}, rest: 1},
		"whirled":              {at: geom.Vec3{X: 1}, velocity: geom.Vec3{Z: 10}, rest: 1, ripple: 0.01},
		"whirled, squeezed":    {at: geom.Vec3{X: 0.1}, velocity: geom.Vec3{X: -1, Z: 3}, rest: 0.5, ripple: 0.01},
		"thrown at its anchor": {at: geom.Vec3{X: 0.5}, velocity: geom.Vec3{X: -6}, rest: 0.5},
	}
	for _, form := range []sim.Form{sim.PointMass, sim.Free} {
		t.Run(string(form), func(t *testing.T) {
			t.Parallel()
			sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
				w, peaks, ripples := form.World(t, clock), map[string]*float64{}, map[string]float64{}
				for name, s := range starts {
					for _, k := range []float64{10, 300, 3e3, 1e4, 2e5, 1e6, 1e9, 1e12} {
						anchor := geom.Vec3{Y: 100 * float64(len(peaks))}
						ripples[fmt.Sprint(name, " on ", k)] = s.ripple
						peaks[fmt.Sprint(name, " on ", k)] = peakEnergy(w, form.Spawn(w, 1, components.Position(anchor.Add(s.at)),
							components.Velocity(s.velocity), components.Spring{Anchor: anchor, Stiffness: k, RestLength: s.rest}))
					}
				}
				rate.RunUntil(t, w, 1)
				for name, peak := range peaks {
					if !(*peak <= 1+1e-9+ripples[name]) {
						t.Errorf("%s: the energy grew by a factor of %v", name, *peak)
					}
				}
			})
		})
	}
}

func TestSpringOnAFloorNeverGainsEnergy(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		w, peaks := sim.OnIce.World(t, clock), map[float64]*float64{}
		for _, k := range []float64{100, 1e3, 1e4, 5e4, 1e6, 1e12} {
			at := sim.At(0, 0, 5*float64(len(peaks)))
			peaks[k] = peakEnergy(w, sim.OnIce.Spawn(w, 1, at, components.Velocity{X: 10}, components.Spring{Anchor: at.Vec(), Stiffness: k}))
		}
		rate.RunUntil(t, w, 1.5)
		for k, peak := range peaks {
			assert.LessOrEqual(t, *peak, 1.001, "k = %v", k)
		}
	})
}

func TestHungMassSettlesAtItsTrueSag(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		w := sim.New(t, world.Config{Clock: clock, Gravity: geom.Vec3{Y: -sim.G}})
		springs := map[ecs.Entity]components.Spring{}
		for _, form := range []sim.Form{sim.PointMass, sim.Free} {
			for _, s := range []components.Spring{{Stiffness: 1000, Damping: 20}, {Stiffness: 1000, Damping: 20, RestLength: 2}, {Stiffness: 1e9}} {
				s.Anchor = geom.Vec3{X: 2 * float64(len(springs)), Y: s.RestLength}
				springs[form.Spawn(w, 1, s, sim.At(s.Anchor.X, 0, 0))] = s
			}
		}
		rate.RunUntil(t, w, 6)
		for e, s := range springs {
			assert.InEpsilon(t, -sim.G/s.Stiffness, sim.Position(w, e).Y, 1e-4, "%v: %+v", e, s)
			assert.InDelta(t, 0, sim.Velocity(w, e).Len(), 1e-6, "%v: %+v", e, s)
		}
	})
}

func TestDampedSpringFollowsTheClosedForm(t *testing.T) {
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		w := form.World(t, nil)
		e := form.Spawn(w, 2, sim.At(1, 0, 0), components.Spring{Stiffness: 50, Damping: 2})
		sim.Run(t, w, 2)
		decay, omega := 0.5, math.Sqrt(25-0.25)
		assert.InDelta(t, math.Exp(-2*decay)*(math.Cos(2*omega)+decay/omega*math.Sin(2*omega)), sim.Position(w, e).X, 0.004)
	})
}

func TestRestLengthLeavesAWhirlUndamped(t *testing.T) {
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		w := form.World(t, nil)
		// 100 N/m × 0.25 m holds 1 kg on a circle of 1 m at 5 m/s.
		e := form.Spawn(w, 1, sim.At(1, 0, 0), components.Velocity{Z: 5}, components.Spring{Stiffness: 100, Damping: 10, RestLength: 0.75})
		sim.Run(t, w, 10)
		assert.InEpsilon(t, 5, sim.Position(w, e).Cross(sim.Velocity(w, e)).Len(), 0.001)
		assert.InEpsilon(t, 1, sim.Position(w, e).Len(), 0.001)
	})
}

func TestMovingTheAnchorWakesASleeper(t *testing.T) {
	w := sim.OnIce.World(t, nil)
	e := sim.OnIce.Spawn(w, 1, components.Spring{Stiffness: 100, Damping: 20})
	sim.Run(t, w, 1)
	require.True(t, ecs.Has[components.Asleep](w, e))
	ecs.Get[components.Spring](w, e).Anchor.X = 1
	sim.Run(t, w, 2)
	assert.InDelta(t, 1, sim.Position(w, e).X, 0.005)
}
