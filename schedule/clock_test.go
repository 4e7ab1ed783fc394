package schedule

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
)

func allClocks() []Clock {
	return []Clock{
		Fixed{Dt: 1.0 / 240},
		Fixed{Dt: 0.02, MaxFrame: 0.05},
		SemiFixed{MaxDt: 1.0 / 52, MaxSubsteps: 4},
		SemiFixed{MaxDt: 0.01, MaxSubsteps: 3, MaxFrame: 0.08, Stretch: true},
		Variable{MaxDt: 0.05},
		Locked{Dt: 0.01, Count: 3},
	}
}

func TestClocksCutFramesAsDocumented(t *testing.T) {
	semi := SemiFixed{MaxDt: 0.025, MaxSubsteps: 4}
	for _, c := range []struct {
		clock          Clock
		elapsed, carry float64
		want           Plan
	}{
		{semi, 0.05, 0, Plan{2, 0.025, 0, 0}},
		{semi, 0.06, 0, Plan{3, 0.02, 0, 0}},
		{semi, 0.07, 0.005, Plan{3, 0.025, 0, 0}},
		{semi, 2, 0, Plan{4, 0.025, 0, 1.9}},
		{semi, 0, 0, Plan{}},
		{SemiFixed{MaxDt: 0.025, MaxSubsteps: 4, Stretch: true}, 2, 0, Plan{4, 0.5, 0, 0}},
		{SemiFixed{MaxDt: 0.025, MaxSubsteps: 4, MaxFrame: 1, Stretch: true}, 3, 0, Plan{4, 0.25, 0, 2}},
		{Fixed{Dt: 1.0 / 60}, 3600, 0, Plan{15, 1.0 / 60, 0, 3599.75}},
		{Fixed{Dt: 0.02}, 0.05, 0, Plan{2, 0.02, 0.01, 0}},
		{Fixed{Dt: 0.02}, 0.005, 0.01, Plan{0, 0.02, 0.015, 0}},
		{Fixed{Dt: 0.02}, 0.04, 0.05, Plan{4, 0.02, 0.01, 0}},
		{Fixed{Dt: 0.125}, 0.125, 3000, Plan{3, 0.125, 0, 2999.75}},
		{Fixed{Dt: 1}, 1, 0, Plan{1, 1, 0, 0}},
		{Variable{MaxDt: 0.1}, 0.03, 0, Plan{1, 0.03, 0, 0}},
		{Variable{MaxDt: 0.1}, 0.5, 0, Plan{1, 0.1, 0, 0.4}},
		{Locked{Dt: 0.01}, 0.5, 0, Plan{1, 0.01, 0, 0.49}},
		{Locked{Dt: 0.01, Count: 3}, 0.01, 0.002, Plan{3, 0.01, 0.002, -0.02}},
	} {
		got := c.clock.Plan(c.elapsed, c.carry)
		require.Equal(t, c.want.Count, got.Count, "%+v", c)
		require.InDeltaSlice(t, []float64{c.want.Dt, c.want.Carry, c.want.Dropped},
			[]float64{got.Dt, got.Carry, got.Dropped}, 1e-15, "%+v", c)
	}
	require.InDelta(t, 40, semi.TargetFPS(), 1e-12)
	require.InDelta(t, 10, semi.LimitFPS(), 1e-12)
}

func TestPlansAccountForAllTheTime(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, clock := range allClocks() {
		var p Plan
		for range 5000 {
			elapsed, carry := math.Pow(10, 6*r.Float64()-5), p.Carry
			p = clock.Plan(elapsed, carry)
			require.InDelta(t, elapsed+carry, float64(p.Count)*p.Dt+p.Carry+p.Dropped, 1e-14)
			require.True(t, p.Carry >= 0 && p.Carry < p.Dt, "%+v planned %+v", clock, p)
		}
	}
}

func TestAMillionFramesHaveFourSubstepsEach(t *testing.T) {
	clock, p := newScheduler(t, nil).Clock(), Plan{}
	for frame := range 1_000_000 {
		p = clock.Plan(1.0/60, p.Carry)
		if p.Count != 4 {
			t.Fatalf("frame %d: %+v", frame, p)
		}
	}
	require.Zero(t, p.Carry)
}

func TestWholeMultiplesNeverGainOrLoseASubstep(t *testing.T) {
	for _, fps := range []float64{10, 12, 24, 30, 50, 60, 72, 144, 1000} {
		for count := 1; count <= 40; count++ {
			dt := 1 / (fps * float64(count))
			require.Equal(t, count, SemiFixed{MaxDt: dt, MaxSubsteps: 99}.Plan(1/fps, 0).Count)
			for _, carry := range []float64{0, dt / 3, math.Nextafter(dt, 0)} {
				require.Equal(t, Plan{Count: count, Dt: dt, Carry: carry}, Fixed{Dt: dt}.Plan(1/fps, carry))
			}
		}
	}
}

func TestEverySecondHas240SubstepsAtAnyRate(t *testing.T) {
	for _, fps := range []int{7, 15, 59, 75, 144, 165, 241, 1000, 10007} {
		var p Plan
		for second := range 100 {
			count := 0
			for range fps {
				p = Fixed{Dt: 1.0 / 240}.Plan(1/float64(fps), p.Carry)
				count += p.Count
			}
			require.Equal(t, 240, count, "second %d at %d fps", second, fps)
		}
	}
}

func TestALongStallLeavesNoDebt(t *testing.T) {
	for _, stall := range []float64{3600, 1e300} {
		s := newScheduler(t, Fixed{Dt: 1.0 / 60})
		require.NoError(t, s.Step(stall))
		require.Equal(t, Stats{15, 1.0 / 60, stall - 0.25, stall - 0.25, false}, s.Stats())
		require.Equal(t, 0.25, s.timeline.FrameDt)
		require.NoError(t, s.Step(1.0/60))
		require.Equal(t, Stats{1, 1.0 / 60, 0, stall - 0.25, false}, s.Stats())
	}
}

func TestBadClocksAreRefusedByName(t *testing.T) {
	for want, clocks := range map[string][]Clock{
		"Fixed.Dt":              {Fixed{}, &Fixed{Dt: -1}, Fixed{Dt: math.NaN()}, Fixed{Dt: math.Inf(1)}},
		"Fixed.MaxFrame":        {Fixed{Dt: 1, MaxFrame: -1}, Fixed{Dt: 1, MaxFrame: math.NaN()}},
		"SemiFixed.MaxDt":       {&SemiFixed{MaxSubsteps: 1}},
		"SemiFixed.MaxSubsteps": {SemiFixed{MaxDt: 1}},
		"SemiFixed.MaxFrame":    {SemiFixed{MaxDt: 1, MaxSubsteps: 1, MaxFrame: -1}},
		"Variable.MaxDt":        {Variable{}, &Variable{MaxDt: math.NaN()}},
		"Locked.Dt":             {Locked{}},
		"Locked.Count":          {&Locked{Dt: 1, Count: -1}},
		"nil *schedule.Fixed":   {(*Fixed)(nil)},
	} {
		for _, clock := range clocks {
			_, err := New(ecs.NewStore(), clock)
			require.ErrorContains(t, err, want)
			s := newScheduler(t, nil)
			require.ErrorContains(t, s.SetClock(clock), want)
			require.Equal(t, Fixed{Dt: 1.0 / 240}, s.Clock())
		}
	}
}

func TestAClockGivenByPointerIsReadEveryFrame(t *testing.T) {
	clock := &Fixed{Dt: 0.01}
	s := newScheduler(t, clock)
	require.NoError(t, s.Advance(2))
	clock.Dt = 0.5
	require.NoError(t, s.Advance(2))
	require.Equal(t, 1.02, s.Time())
	clock.Dt = 0
	require.ErrorContains(t, s.Step(1), "Fixed.Dt")
}

// constant is a clock that always gives the same plan.
type constant Plan

func (c constant) Plan(_, _ float64) Plan { return Plan(c) }

func TestACustomClockIsHeldToTheContract(t *testing.T) {
	for want, plans := range map[string][]constant{
		"Count must":  {{Count: -1, Dt: -1}},
		"Dt must":     {{Count: 1, Dropped: 1}, {Count: 1, Dt: math.NaN()}, {Count: 1, Dt: math.Inf(1)}},
		"Carry must":  {{Count: 1, Dt: 2, Carry: -1}, {Carry: math.NaN()}},
		"must equal ": {{Count: 1, Dt: 0.5}, {Dropped: math.NaN()}, {Carry: math.Inf(1)}},
	} {
		for _, plan := range plans {
			s := newScheduler(t, plan)
			require.ErrorContains(t, s.Step(1), want)
			require.Zero(t, *s.timeline)
		}
	}
	s := newScheduler(t, constant{Count: 2, Dt: 0.25, Carry: 0.125, Dropped: 0.375})
	require.NoError(t, s.Step(1))
	require.Equal(t, 0.5, s.Time())
	require.Equal(t, 0.625, s.timeline.FrameDt)
}

func TestStableStepIsWhereASpringBlowsUp(t *testing.T) {
	const omega = 10
	for _, zeta := range []float64{0, 0.3, 1, 50} {
		swing := func(dt float64) float64 {
			x, v := 1.0, 0.0
			for range 5000 {
				v -= dt * (omega*omega*x + 2*zeta*omega*v)
				x += dt * v
			}
			return math.Abs(x)
		}
		require.Less(t, swing(0.99*StableStep(omega, zeta)), 10.0)
		require.False(t, swing(1.01*StableStep(omega, zeta)) < 1e6)
	}
}
