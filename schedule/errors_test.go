package schedule

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/workers"
)

func TestEntityErrorsSayWhoWhatAndWhen(t *testing.T) {
	e, cause := ecs.EntityFromBits(2<<32|41), errors.New("Force.Y is NaN")
	for want, err := range map[string]*EntityError{
		`fulcrum: entity 41v2: Force.Y is NaN after system "wings" in substep 1203; mend it`: {e, "wings", Substep, 1203, cause, "mend it"},
		`fulcrum: entity 41v2: Force.Y is NaN in PrePhysics, before substep 8`:               {e, "", PrePhysics, 8, cause, ""},
		`fulcrum: Force.Y is NaN in substep 0`:                                               {Phase: Physics, Err: cause},
	} {
		require.EqualError(t, err, want)
		require.ErrorIs(t, err, cause)
	}
}

func TestFailLetsTheFrameFinish(t *testing.T) {
	s := newScheduler(t, nil)
	a, b, cause := s.store.Spawn(), s.store.Spawn(), errors.New("bad")
	own := &EntityError{Entity: a, Err: cause, Advice: "the engine's own words"}
	s.Add(System{Name: "wings", Substep: func(t *Tick) {
		t.Fail(b, nil)
		if t.Step == 1 {
			t.Fail(b, cause)
		}
	}})
	s.Observe(Observer{
		AfterHook: func(t *Tick, _ string, _ Phase) {
			if t.Step == 1 {
				t.Fail(a, cause)
			}
		},
		EndFrame: func(t *Tick) {
			if t.Frame == 0 {
				t.Fail(b, own)
			}
		},
	})
	err := s.Advance(4)
	require.EqualValues(t, 4, s.timeline.Step)
	var first *EntityError
	require.ErrorAs(t, err, &first)
	require.Equal(t, EntityError{Entity: b, System: "wings", Phase: Substep, Step: 1, Err: cause}, *first)
	require.Equal(t, []error{first, &EntityError{Entity: a, Phase: Substep, Step: 1, Err: cause}, own},
		err.(interface{ Unwrap() []error }).Unwrap())
	require.NoError(t, s.Advance(4))
}

func TestFailuresFromAParallelLoopComeInOrder(t *testing.T) {
	s, pool := newScheduler(t, nil), workers.New(4)
	defer pool.Close()
	s.host.UseRunner(pool)
	entities, heights := s.store.SpawnBatch(10000, height(0)), ecs.NewQuery1[height](s.store)
	s.Add(System{Name: "check", Substep: func(t *Tick) {
		heights.Parallel(func(e ecs.Entity, _ *height) { t.Fail(e, errors.ErrUnsupported) })
	}})
	err := s.Advance(2)
	for i, each := range err.(interface{ Unwrap() []error }).Unwrap() {
		var failure *EntityError
		require.True(t, errors.As(each, &failure) && failure.Entity == entities[i%10000] && failure.Step == uint64(i/10000))
	}
	require.Equal(t, "and 19997 more", strings.Split(err.Error(), "\n")[3])
}

func TestFramesDoNotNest(t *testing.T) {
	s, _ := falling(t)
	refused := func(where string) {
		require.ErrorContains(t, s.Step(1), "Step inside a "+where)
		require.ErrorContains(t, s.Advance(1), "Advance inside a "+where)
		require.ErrorContains(t, s.Run(t.Context(), Pacing{}), "Run inside a "+where)
	}
	s.Add(everyPhase("nest", func(*Tick) { refused("hook") }))
	require.NoError(t, s.Advance(1))
	ecs.NewQuery1[height](s.store).Each(func(ecs.Entity, *height) { refused("query's loop") })
	require.EqualValues(t, 1, s.timeline.Step)

	_, err := New(s.store, nil)
	require.ErrorContains(t, err, "already has a scheduler")
}

func TestAHookThatDiesLeavesTheSchedulerUsable(t *testing.T) {
	boom := errors.New("boom")
	for _, c := range []struct {
		die  func()
		want string
	}{
		{func() { panic(boom) }, `fulcrum: system "fragile" panicked in PostSubstep, at step 1: boom`},
		{runtime.Goexit, "<nil>"},
	} {
		s, _ := falling(t)
		var spawned ecs.Entity
		s.Add(System{Name: "fragile", PostSubstep: Each1(ecs.NewQuery1[height](s.store), func(t *Tick, _ ecs.Entity, _ *height) {
			if t.Frame == 0 {
				spawned = t.Spawn(speed(3))
				c.die()
			}
		})})
		caught := make(chan any)
		go func() {
			defer func() { caught <- recover() }()
			_ = s.Advance(4)
		}()
		value := <-caught
		require.Equal(t, c.want, fmt.Sprint(value))
		if err, ok := value.(error); ok {
			require.ErrorIs(t, err, boom)
		}
		require.False(t, s.timeline.Running)
		require.Equal(t, speed(3), *ecs.Get[speed](s.store, spawned))
		require.NoError(t, s.Advance(4))
		require.EqualValues(t, 5, s.timeline.Step)
	}
}
