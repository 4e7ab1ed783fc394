package schedule

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
)

func newScheduler(t testing.TB, clock Clock) *Scheduler {
	t.Helper()
	s, err := New(ecs.NewStore(), clock)
	require.NoError(t, err)
	return s
}

// everyPhase returns a system that calls f from all of its hooks.
func everyPhase(name string, f func(*Tick)) System {
	return System{Name: name, PrePhysics: f, Substep: f, Physics: f, PostSubstep: f, PostPhysics: f}
}

// logTicks adds a system that notes every tick.
func logTicks(s *Scheduler) *[]string {
	log := new([]string)
	s.Add(everyPhase("log", func(t *Tick) {
		*log = append(*log, fmt.Sprintf("%v dt %v time %v frame %d step %d, %d of %d",
			ecs.Resource[Timeline](t).Phase, t.Dt, t.Time, t.Frame, t.Step, t.Index, t.Count))
		*t = Tick{} // must mislead nobody
	}))
	return log
}

// anyRate returns sources of frame times: steady ones, and seeded ones of 1 to 100 ms.
func anyRate() (sources []func() float64) {
	for _, fps := range []float64{15, 20, 30, 60, 144, 1000} {
		sources = append(sources, func() float64 { return 1 / fps })
	}
	r := rand.New(rand.NewPCG(3, 4))
	return append(sources, func() float64 { return 0.001 + 0.099*r.Float64() })
}

func TestAFrameRunsItsPhasesInOrder(t *testing.T) {
	s := newScheduler(t, Fixed{Dt: 0.5, MaxFrame: 2})
	log := logTicks(s)
	require.NoError(t, s.Step(0.25))
	require.NoError(t, s.Step(1))
	require.Equal(t, []string{
		"PrePhysics dt 0.25 time 0 frame 0 step 0, 0 of 0",
		"PostPhysics dt 0.25 time 0 frame 0 step 0, 0 of 0",
		"PrePhysics dt 1 time 0 frame 1 step 0, 0 of 2",
		"Substep dt 0.5 time 0 frame 1 step 0, 0 of 2",
		"Physics dt 0.5 time 0 frame 1 step 0, 0 of 2",
		"PostSubstep dt 0.5 time 0.5 frame 1 step 1, 0 of 2",
		"Substep dt 0.5 time 0.5 frame 1 step 1, 1 of 2",
		"Physics dt 0.5 time 0.5 frame 1 step 1, 1 of 2",
		"PostSubstep dt 0.5 time 1 frame 1 step 2, 1 of 2",
		"PostPhysics dt 1 time 1 frame 1 step 2, 2 of 2",
	}, *log)
}

func TestTimelineDescribesTheFrameBeforeItsFirstHook(t *testing.T) {
	s := newScheduler(t, Fixed{Dt: 0.5, MaxFrame: 1.125})
	require.NoError(t, s.Step(0.25))
	var seen Timeline
	s.Observe(Observer{BeginFrame: func(t *Tick) { seen = *ecs.Resource[Timeline](t) }})
	require.NoError(t, s.Step(3))
	require.Equal(t, Timeline{
		Dt: 0.5, CarryIn: 0.25, FrameDt: 1.125, Carry: 0.375, Frame: 1, Count: 2, Running: true, Interpolated: true,
	}, seen)
	require.False(t, s.timeline.Running)
}

func TestFrameTimeIsWhatTheSubstepsAndTheRemainderCover(t *testing.T) {
	r, clocks := rand.New(rand.NewPCG(5, 6)), allClocks()
	s := newScheduler(t, nil)
	var passed float64
	for range 3000 {
		require.NoError(t, s.SetClock(clocks[r.IntN(len(clocks))]))
		elapsed := 0.3 * r.Float64()
		require.NoError(t, s.Step(elapsed))
		passed += elapsed
		line := s.timeline
		require.InDelta(t, elapsed-s.Stats().Dropped, line.FrameDt, 1e-15)
		require.InDelta(t, line.CarryIn+line.FrameDt, float64(line.Count)*line.Dt+line.Carry, 1e-15)
	}
	require.InDelta(t, passed, s.Time()+s.timeline.Carry+s.Stats().TotalDropped, 1e-9)
}

func TestObserversStandAtTheSeams(t *testing.T) {
	s := newScheduler(t, Fixed{Dt: 0.25})
	var log string
	note := func(word string) func(*Tick) { return func(*Tick) { log += word + " " } }
	s.Add(System{Name: "a", PrePhysics: note("pre"), Physics: note("physics"), PostPhysics: note("post")})
	s.Observe(Observer{})
	s.Observe(Observer{
		BeginFrame: note("{"), BeforeSubsteps: note("["), AfterSubsteps: note("]"), EndFrame: note("}"),
		AfterHook: func(_ *Tick, system string, phase Phase) { log += fmt.Sprintf("%s.%v ", system, phase) },
	})
	require.NoError(t, s.Step(0.125))
	require.NoError(t, s.Step(0.125))
	require.Equal(t, "{ pre a.PrePhysics [ ] post a.PostPhysics } "+
		"{ pre a.PrePhysics [ physics a.Physics ] post a.PostPhysics } ", log)
}

func TestTimeAtAStepHasTheSameBitsAtAnyRate(t *testing.T) {
	const dt float64 = 1.0 / 240
	for _, next := range anyRate() {
		s := newScheduler(t, nil)
		s.Add(everyPhase("check", func(tick *Tick) {
			if want := float64(tick.Step) * dt; tick.Time != want {
				t.Fatalf("step %d is at %v, not %v", tick.Step, tick.Time, want)
			}
		}))
		for s.Time() < 10 {
			require.NoError(t, s.Step(next()))
			require.NoError(t, s.Advance(int(s.timeline.Frame%2)))
		}
	}
}

func TestDrawnTimeRunsEvenlyOneSubstepLate(t *testing.T) {
	for _, next := range anyRate() {
		s := newScheduler(t, nil)
		for passed := 0.0; passed < 1; {
			elapsed := next()
			passed += elapsed
			require.NoError(t, s.Step(elapsed))
			require.InDelta(t, passed-1.0/240, s.Time()-s.timeline.Lag(), 1e-12)
		}
		require.NoError(t, s.Advance(1))
		require.Zero(t, s.timeline.Lag())
	}
	for _, clock := range allClocks()[2:] {
		s := newScheduler(t, clock)
		require.NoError(t, s.Step(0.013))
		require.Zero(t, s.timeline.Lag())
	}
}

func TestNoTimeOrBadTimeChangesNothing(t *testing.T) {
	for _, clock := range allClocks() {
		s := newScheduler(t, clock)
		require.NoError(t, s.Step(0.013))
		log, before, stats := logTicks(s), *s.timeline, s.Stats()
		for _, paused := range []bool{false, true} {
			s.SetPaused(paused)
			require.NoError(t, s.Step(0))
			for _, bad := range []float64{-1e-9, math.NaN(), math.Inf(1), math.Inf(-1)} {
				require.ErrorContains(t, s.Step(bad), "elapsed time")
				require.ErrorContains(t, s.SetTimeScale(bad), "time scale")
			}
			require.ErrorContains(t, s.Advance(-1), "number of substeps")
		}
		require.Empty(t, *log)
		require.Equal(t, before, *s.timeline)
		require.Equal(t, stats, s.Stats())
		require.Equal(t, 1.0, s.TimeScale())
	}
}

func TestAPauseRunsOnlyTheFrameHooks(t *testing.T) {
	for _, clock := range allClocks() {
		for _, byScale := range []bool{false, true} {
			s := newScheduler(t, clock)
			require.NoError(t, s.Step(0.013))
			before := *s.timeline
			var seen []float64
			s.Add(everyPhase("dt", func(t *Tick) { seen = append(seen, t.Dt) }))
			s.SetPaused(!byScale)
			if byScale {
				require.NoError(t, s.SetTimeScale(0))
			}
			require.NoError(t, s.Step(5))
			require.Equal(t, !byScale, s.Paused())
			require.Equal(t, []float64{0, 0}, seen)
			require.Equal(t, before.Time, s.Time())
			require.Equal(t, before.Lag(), s.timeline.Lag())
			require.Zero(t, s.Stats().Dropped)
		}
	}
}

func TestTimeScaleChangesTheCountNotTheSubstep(t *testing.T) {
	s := newScheduler(t, nil)
	for scale, want := range map[float64]int{0.25: 1, 3: 12} {
		require.NoError(t, s.SetTimeScale(scale))
		require.NoError(t, s.Step(1.0/60))
		require.Equal(t, Stats{Substeps: want, Dt: 1.0 / 240}, s.Stats())
	}
}

func TestAdvanceTakesExactlyItsSubsteps(t *testing.T) {
	s := newScheduler(t, Fixed{Dt: 0.125})
	require.NoError(t, s.Step(0.0625))
	s.SetPaused(true)
	require.NoError(t, s.Advance(0))
	require.NoError(t, s.Advance(100))
	require.Equal(t, Timeline{
		Time: 12.5, Dt: 0.125, Carry: 0.0625, CarryIn: 0.0625, FrameDt: 12.5,
		Frame: 2, Step: 100, Index: 100, Count: 100, Phase: PostPhysics,
	}, *s.timeline)

	require.NoError(t, s.SetClock(Locked{Dt: 1, Count: 5}))
	require.NoError(t, s.Advance(2))
	require.Equal(t, 14.5, s.Time())
	require.NoError(t, s.SetClock(Variable{MaxDt: 1}))
	require.ErrorContains(t, s.Advance(1), "needs a Fixed or Locked clock")
}

func TestTheTimelineIsAllOfTheState(t *testing.T) {
	s := newScheduler(t, SemiFixed{MaxDt: 0.01, MaxSubsteps: 9})
	log := logTicks(s)
	play := func() []string {
		*log = nil
		for _, elapsed := range []float64{0.033, 0.033, 0.071} {
			require.NoError(t, s.Step(elapsed))
		}
		return *log
	}
	play()
	saved := *ecs.Resource[Timeline](s.store)
	first := play()
	ecs.SetResource(s.store, saved)
	require.Equal(t, first, play())
}

func TestExactlyOneSubstepSeesAnEvent(t *testing.T) {
	type jump struct{ due uint64 }
	for _, next := range anyRate() {
		s := newScheduler(t, nil)
		jumps, seen, sent := ecs.NewReader[jump](s.store, "jumps"), 0, 0
		s.Add(System{Name: "jump", Substep: func(tick *Tick) {
			for j := range jumps.Read() {
				require.Equal(t, j.due, tick.Step)
				seen++
			}
		}})
		for ; s.Time() < 0.5; sent += 2 {
			step := s.timeline.Step
			ecs.Emit(s.store, jump{step})
			ecs.EmitAt(s.store, step+7, jump{step + 7})
			require.NoError(t, s.Step(next()))
		}
		require.NoError(t, s.Advance(8))
		require.Equal(t, sent, seen)
	}
}

type (
	height float64
	speed  float64
)

// falling returns a scheduler with ten entities and one hook that moves them.
func falling(t testing.TB) (*Scheduler, ecs.Entity) {
	s := newScheduler(t, nil)
	entities := s.store.SpawnBatch(10, height(0), speed(-2))
	s.Add(System{Name: "fall", Substep: Each2(ecs.NewQuery2[height, speed](s.store),
		func(t *Tick, _ ecs.Entity, h *height, v *speed) { *h += height(float64(*v) * t.Dt) })})
	return s, entities[9]
}

func TestEachLimitsAHookToAQuery(t *testing.T) {
	s, moving := falling(t)
	still := s.store.Spawn(height(1))
	require.NoError(t, s.Advance(240))
	require.InDelta(t, -2, float64(*ecs.Get[height](s.store, moving)), 1e-12)
	require.Equal(t, height(1), *ecs.Get[height](s.store, still))
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	s, _ := falling(t)
	s.Observe(Observer{BeginFrame: func(*Tick) {}, AfterHook: func(*Tick, string, Phase) {}})
	for _, clock := range append(allClocks(), &Fixed{Dt: 0.001}) {
		require.NoError(t, s.SetClock(clock))
		for _, profiling := range []bool{false, true} {
			s.SetProfiling(profiling)
			require.Zero(t, testing.AllocsPerRun(100, func() {
				_, _, _ = s.SetEnabled("fall", false), s.SetEnabled("fall", true), s.Step(0.017)
			}))
		}
	}
}

func BenchmarkFrameOfFourSubsteps(b *testing.B) {
	s, _ := falling(b)
	for b.Loop() {
		_ = s.Step(1.0 / 60)
	}
}
