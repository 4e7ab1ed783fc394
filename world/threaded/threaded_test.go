package threaded_test

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/internal/arena"
	"github.com/fulcrum/fulcrum/world/replay"
	"github.com/fulcrum/fulcrum/world/threaded"
)

// The tests run in synctest bubbles, where the clock is made up and a goroutine that is left over is a failure.

type (
	config = threaded.Config[arena.Input]
	runner = threaded.Runner[arena.Input]
)

const frame = time.Second / 60

func newRunner(t *testing.T, w *world.World, cfg config) *runner {
	r, err := threaded.New(w, cfg)
	require.NoError(t, err)
	t.Cleanup(func() { _ = r.Close() })
	return r
}

func empty(t *testing.T) *world.World { return sim.New(t, world.Config{Workers: 1}) }

func eachFrame(w *world.World, f func(*schedule.Tick)) {
	w.Add(schedule.System{Name: "each frame", PostPhysics: f})
}

func TestARunEndsOnItsSoloHashWithTheSameEventsAndReplays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, solo := arena.New(t, 3), arena.New(t, 3)
		var file bytes.Buffer
		recorder, err := replay.Record[arena.Input](w, &file, replay.Config{})
		require.NoError(t, err)
		taken := make([][]arena.Input, 3)
		r := newRunner(t, w, config{Recorder: recorder, Taken: func(step uint64, input arena.Input) {
			taken[input.Player] = append(taken[input.Player], input)
			ecs.EmitAt(solo, step, input)
		}})
		contacts, soloContacts := threaded.Listen[components.Contact](r), ecs.Watch[components.Contact](solo)
		r.Start()

		var players sync.WaitGroup
		for player := range taken {
			players.Go(func() {
				for _, input := range arena.Script(player, 200) {
					r.Send(input)
					time.Sleep(frame / time.Duration(player+1))
				}
			})
		}
		var heard []components.Contact
		for range 400 {
			time.Sleep(frame / 2)
			for _, pose := range r.View().All() {
				require.True(t, pose.Position.IsFinite())
			}
			for contact := range contacts.Read() {
				heard = append(heard, contact)
				break
			}
		}
		players.Wait()
		time.Sleep(2 * frame)
		require.NoError(t, errors.Join(r.Close(), recorder.Close()))

		for player, inputs := range taken {
			require.Equal(t, arena.Script(player, 200), inputs)
		}
		require.NoError(t, solo.Advance(int(w.Steps())))
		require.Equal(t, solo.Hash(), w.Hash())
		require.NotEmpty(t, heard)
		require.Equal(t, slices.Collect(soloContacts.Read()), slices.AppendSeq(heard, contacts.Read()))
		require.False(t, ecs.NewSender[components.Contact](w).Listened())

		p, err := replay.Open[arena.Input](&file)
		require.NoError(t, err)
		require.NoError(t, p.Verify(arena.New(t, 3)))
		require.Equal(t, w.Hash(), p.Progress().Hash)
	})
}

func TestMotionIsEvenWhateverEachFrameCosts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := empty(t)
		ball := w.Spawn(components.Body{}, sim.Ball(1), components.Velocity{X: 100}, components.Spin{Y: 1})
		random := rand.New(rand.NewPCG(6, 5))
		eachFrame(w, func(*schedule.Tick) { time.Sleep(time.Duration(random.Int64N(int64(frame)))) })
		r, began := newRunner(t, w, config{}), time.Now()
		r.Start()
		for range 300 {
			time.Sleep(time.Second / 144)
			view, want := r.View(), max(time.Since(began).Seconds()-1.0/60, 0)
			pose, ok := view.Pose(ball)
			require.True(t, ok)
			require.InDelta(t, want, view.Time, 1e-8)
			require.InDelta(t, 100*want, pose.Position.X, 1e-4)
			require.InDelta(t, want, pose.Rotation.RotationVector().Y, 1e-4)
		}
	})
}

func TestTheGameDoesNotWaitForAStepAndLostTimeIsCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, stuck := empty(t), make(chan struct{})
		eachFrame(w, func(*schedule.Tick) { <-stuck })
		r := newRunner(t, w, config{})
		events := threaded.Listen[arena.Input](r)
		r.Start()
		time.Sleep(3 * time.Second)
		for range 10_000 {
			require.True(t, r.Send(arena.Input{}))
		}
		require.Zero(t, r.View().Time)
		require.Empty(t, slices.Collect(events.Read()))

		close(stuck)
		time.Sleep(time.Second)
		require.Len(t, slices.Collect(events.Read()), 10_000)
		require.InDelta(t, 3, r.View().Dropped, 0.02)
		require.InDelta(t, 1, r.View().Time, 0.02)
	})
}

func TestAShortStallIsMadeUpFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRunner(t, empty(t), config{})
		r.Do(func(*world.World) { time.Sleep(200 * time.Millisecond) })
		r.Start()
		time.Sleep(time.Second)
		require.InDelta(t, 1-1.0/60, r.View().Time, 1e-6)
		require.Zero(t, r.View().Dropped)
	})
}

func TestPauseAndTimeScaleAreFollowed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRunner(t, empty(t), config{})
		r.Start()
		for _, scale := range []float64{2, 0, 0.25} {
			r.Do(func(w *world.World) {
				w.SetPaused(scale == 0)
				_ = w.SetTimeScale(max(scale, 0.1))
			})
			time.Sleep(time.Second)
			before := r.View().Time
			time.Sleep(time.Second)
			require.InDelta(t, scale, r.View().Time-before, 1e-6)
		}
	})
}

func TestRebasesAndTransfersDrawNoStreak(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := empty(t)
		ship, probe := w.Spawn(components.Body{}, components.Velocity{X: 300}), w.Spawn(components.Body{}, components.Velocity{X: 200})
		post := w.Spawn(sim.Ball(1))
		ecs.Set(w, physics.Root(w), components.Bubble{Focus: ship, MaxDistance: 20})
		other := w.Spawn(components.Bubble{Path: space.Drift{Position: space.At(geom.Vec3{Y: 70}), Velocity: geom.Vec3{X: 50}}})
		eachFrame(w, func(t *schedule.Tick) {
			if t.Frame == 20 {
				t.Fail(probe, physics.Transfer(t, probe, other))
				ecs.Get[components.Bubble](t, physics.Root(t)).MaxSpeed = 10
			}
		})
		r := newRunner(t, w, config{})
		rebases := threaded.Listen[components.Rebased](r)
		r.Start()
		for range 100 {
			time.Sleep(time.Second / 144)
			view := r.View()
			for e, speed := range map[ecs.Entity]float64{ship: 300, probe: 200, post: 0} {
				pose, _ := view.Pose(e)
				origin, ok := view.Origin(view.Bubble(e))
				require.True(t, ok)
				require.InDelta(t, 0, origin.Position.Add(pose.Position).Sub(space.At(geom.Vec3{X: speed * view.Time})).Len(), 1e-6)
			}
		}
		require.Equal(t, other, r.View().Bubble(probe))
		require.Greater(t, len(slices.Collect(rebases.Read())), 3)
	})
}

func TestTeleportsAndNewcomersDrawNoStreak(t *testing.T) {
	type (
		health float64
		marked struct{}
		hidden struct{}
	)
	synctest.Test(t, func(t *testing.T) {
		w := empty(t)
		jumper, doomed := w.Spawn(components.Body{}, health(7), marked{}), w.Spawn(sim.At(-5, 0, 0))
		w.Spawn(sim.At(1, 0, 0), hidden{})
		eachFrame(w, func(t *schedule.Tick) {
			if t.Frame == 3 {
				ecs.Set(t, jumper, sim.At(5, 0, 0))
				t.Despawn(doomed)
				t.Spawn(sim.At(-4.9, 0, 0))
			}
		})
		r := newRunner(t, w, config{Filters: []ecs.Filter{ecs.Without[hidden]()}})
		healths, marks := threaded.Mirror[health](r), threaded.Mirror[marked](r)
		r.Start()
		seen := map[float64]bool{}
		for range 100 {
			time.Sleep(time.Millisecond)
			view := r.View()
			require.Equal(t, 2, view.Len())
			for e, pose := range view.All() {
				seen[pose.Position.X] = true
				left, has := healths.Get(view, e)
				_, isMarked := marks.Get(view, e)
				require.Equal(t, []bool{e == jumper, e == jumper, e == jumper}, []bool{has, left == 7, isMarked})
			}
		}
		require.Equal(t, map[float64]bool{0: true, 5: true, -5: true, -4.9: true}, seen)
		_, ok := r.View().Pose(doomed)
		require.False(t, ok)
	})
}

func TestAnErrorOrAPanicStopsTheRunnerAndComesBackFromClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		faulty, crashing, lenient := empty(t), empty(t), empty(t)
		faulty.Spawn(components.Body{Mass: -1})
		lenient.Spawn(components.Body{Mass: -1})
		eachFrame(crashing, func(*schedule.Tick) { panic("crash") })
		for w, want := range map[*world.World]any{faulty: new(*schedule.EntityError), crashing: new(*schedule.PanicError)} {
			r := newRunner(t, w, config{})
			r.Start()
			<-r.Done()
			require.False(t, r.Send(arena.Input{}))
			require.ErrorAs(t, r.Close(), want)
		}
		r := newRunner(t, lenient, config{AfterFrame: func(error) error { return nil }})
		r.Start()
		time.Sleep(time.Second)
		require.NoError(t, r.Close())
		require.Greater(t, lenient.Time(), 0.9)
	})
}

func TestCloseServesWhatIsWaiting(t *testing.T) {
	for _, started := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			r, called := newRunner(t, empty(t), config{}), false
			if started {
				r.Start()
				synctest.Wait()
			}
			require.True(t, r.Do(func(*world.World) { called = true }))
			require.NoError(t, errors.Join(r.Close(), r.Close()))
			require.True(t, called)
			require.False(t, r.Do(func(*world.World) {}))
			require.Panics(t, r.Start)
			require.Panics(t, func() { threaded.Listen[int](r) })
		})
	}
}

func TestABadConfigIsRefusedByName(t *testing.T) {
	w := empty(t)
	for want, cfg := range map[string]config{"Substeps": {Substeps: -1}, "MaxBacklog": {MaxBacklog: math.NaN()}, "Jump": {Jump: -1}} {
		_, err := threaded.New(w, cfg)
		require.ErrorContains(t, err, "Config."+want)
	}
	require.NoError(t, w.SetClock(schedule.Variable{MaxDt: 1}))
	_, err := threaded.New(w, config{})
	require.ErrorContains(t, err, "Fixed or Locked")
}

func TestSteadyRunningAllocatesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRunner(t, arena.New(t, 2), config{})
		inputs, bodies := threaded.Listen[arena.Input](r), threaded.Mirror[components.Body](r)
		r.Start()
		var heard, drawn int
		round := func() {
			r.Send(arena.Input{})
			time.Sleep(frame)
			view := r.View()
			for e := range view.All() {
				if _, ok := bodies.Get(view, e); ok {
					drawn++
				}
			}
			for range inputs.Read() {
				heard++
			}
		}
		for range 100 {
			round()
		}
		require.Zero(t, testing.AllocsPerRun(99, round))
		require.Equal(t, 3*200, drawn)
		require.InDelta(t, 200, heard, 1)
	})
}
