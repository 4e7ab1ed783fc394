package replay_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/internal/arena"
	"github.com/fulcrum/fulcrum/world/replay"
)

type recorder = replay.Recorder[arena.Input]

func record(t *testing.T, w *world.World, o replay.Config, play func(*recorder)) []byte {
	var file bytes.Buffer
	r, err := replay.Record[arena.Input](w, &file, o)
	require.NoError(t, err)
	play(r)
	require.NoError(t, r.Close())
	return file.Bytes()
}

// scripted plays frames of four substeps.
func scripted(t *testing.T, frames int) func(*recorder) {
	return func(r *recorder) {
		for _, input := range arena.Script(0, frames) {
			r.Emit(input)
			require.NoError(t, r.Advance(4))
		}
	}
}

func verify(file []byte, w *world.World) (replay.Progress, error) {
	p, err := replay.Open[arena.Input](bytes.NewReader(file))
	if err != nil {
		return replay.Progress{}, err
	}
	err = p.Verify(w)
	return p.Progress(), err
}

func TestARunReplaysUnderEveryClockWithPausesAndSlowMotion(t *testing.T) {
	for name, clock := range sim.Clocks() {
		t.Run(name, func(t *testing.T) {
			original, again := arena.New(t, 1), arena.New(t, 1)
			require.NoError(t, errors.Join(original.SetClock(clock), again.SetClock(clock)))
			random := rand.New(rand.NewPCG(6, 4))
			file := record(t, original, replay.Config{}, func(r *recorder) {
				for frame, input := range arena.Script(0, 300) {
					original.SetPaused(frame/10 == 7)
					require.NoError(t, original.SetTimeScale(1/float64(1+frame/100)))
					r.Emit(input)
					require.NoError(t, r.Step(0.001+0.03*random.Float64()))
					require.NoError(t, r.Step(0))
					require.Error(t, r.Step(math.NaN()))
				}
			})
			progress, err := verify(file, again)
			require.NoError(t, err)
			step := original.Steps()
			require.Equal(t, replay.Progress{Frames: 300, Inputs: 300, Step: step, Hash: original.Hash()}, progress)
			require.NotContains(t, slices.Concat(original.Systems(), again.Systems()), replay.Name)
		})
	}
}

func TestVerificationNamesTheFirstSubstepThatDiffers(t *testing.T) {
	for every, want := range map[int]string{1: "in substep 137:", 10: "one of substeps 130 to 139", 1000: "one of substeps 0 to 199"} {
		file := record(t, arena.New(t, 1), replay.Config{Every: every}, scripted(t, 50))
		w := arena.New(t, 1)
		pushed := ecs.NewQuery1[components.Force](w, ecs.With[components.Emitter]())
		w.Add(schedule.System{Name: "bug", Substep: schedule.Each1(pushed, func(t *schedule.Tick, _ ecs.Entity, f *components.Force) {
			if t.Step == 137 {
				f.X += 0.001
			}
		})})
		_, err := verify(file, w)
		require.ErrorAs(t, err, new(*replay.MismatchError))
		require.ErrorContains(t, err, want)
	}
}

func TestAnotherWorldClockOrInputIsRefused(t *testing.T) {
	file := record(t, arena.New(t, 1), replay.Config{Label: "level 3"}, func(r *recorder) { require.NoError(t, r.Step(0.1)) })
	p, err := replay.Open[arena.Input](bytes.NewReader(file))
	require.NoError(t, err)
	require.Equal(t, "level 3", p.Label())
	require.ErrorContains(t, p.Verify(arena.New(t, 2)), "before its first substep")

	for _, count := range []int{23, 25} {
		w := arena.New(t, 1)
		require.NoError(t, w.SetClock(schedule.Locked{Dt: sim.Dt, Count: count}))
		_, err = verify(file, w)
		require.ErrorContains(t, err, "another number of substeps")
	}
	_, err = replay.Open[[4]byte](bytes.NewReader(file))
	require.ErrorContains(t, err, "Fire bool")
}

func TestEveryCutAndEveryFlippedBitIsFound(t *testing.T) {
	w := sim.New(t, world.Config{Workers: 1}) // no frame of a damaged block is played, so one serves for all
	file := record(t, sim.New(t, world.Config{Workers: 1}), replay.Config{}, scripted(t, 2))
	for i := range file {
		_, err := verify(file[:i], w)
		require.ErrorIs(t, err, replay.ErrTruncated)

		flipped := slices.Clone(file)
		flipped[i] ^= 1 << (i % 8)
		progress, err := verify(flipped, w)
		require.Error(t, err)
		require.NotErrorAs(t, err, new(*replay.MismatchError), "damage is not blamed on the world")
		require.Zero(t, progress.Frames)
	}
}

func TestARecordingThatWasNeverClosedPlaysAsFarAsItGoes(t *testing.T) {
	var file bytes.Buffer
	r, err := replay.Record[arena.Input](arena.New(t, 1), &file, replay.Config{})
	require.NoError(t, err)
	scripted(t, 20)(r)
	require.NoError(t, r.Flush())
	progress, err := verify(file.Bytes(), arena.New(t, 1))
	require.ErrorIs(t, err, replay.ErrTruncated)
	require.Equal(t, 20, progress.Frames)
}

func TestAPanicAndAnEntityErrorComeAgainInTheReplay(t *testing.T) {
	crashing := func() *world.World {
		w := arena.New(t, 1)
		w.Spawn(components.Body{Mass: -1})
		sim.EachSubstep(w, func(t *schedule.Tick) {
			if t.Step == 6 {
				panic("crash")
			}
		})
		return w
	}
	file := record(t, crashing(), replay.Config{}, func(r *recorder) {
		require.ErrorAs(t, r.Advance(4), new(*schedule.EntityError))
		require.Panics(t, func() { _ = r.Advance(4) })
	})
	require.Panics(t, func() { _, _ = verify(file, crashing()) })
}

type fullDisk struct{ room int }

func (d *fullDisk) Write(p []byte) (int, error) {
	d.room -= len(p)
	if d.room < 0 {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func TestAFullDiskIsReportedAndTheGameGoesOn(t *testing.T) {
	w := sim.New(t, world.Config{})
	_, err := replay.Record[arena.Input](w, &fullDisk{}, replay.Config{})
	require.ErrorIs(t, err, io.ErrShortWrite)
	r, err := replay.Record[arena.Input](w, &fullDisk{1000}, replay.Config{})
	require.NoError(t, err)
	require.ErrorIs(t, r.Advance(2400), io.ErrShortWrite)
	require.InDelta(t, 10, w.Time(), 1e-9)
	require.ErrorIs(t, r.Close(), io.ErrShortWrite)
}

func TestMisuseIsNamed(t *testing.T) {
	w := arena.New(t, 1)
	_, err := replay.Record[string](w, io.Discard, replay.Config{})
	require.ErrorContains(t, err, "of kind string")
	r, err := replay.Record[arena.Input](w, io.Discard, replay.Config{})
	require.NoError(t, err)
	_, err = replay.Record[arena.Input](w, io.Discard, replay.Config{})
	require.ErrorContains(t, err, "already")
	require.ErrorContains(t, r.Advance(1<<16+1), "cut it into several")
	require.NoError(t, w.Advance(1))
	require.ErrorContains(t, r.Advance(1), "behind its recorder")
	require.NoError(t, r.Close())
	require.ErrorContains(t, r.Step(1), "closed")
}

func TestSteadyRecordingAndPlayingAllocateNothing(t *testing.T) {
	const frames, inputs = 20, 100 // enough to fill a block in each run
	file := bytes.NewBuffer(make([]byte, 0, 1<<20))
	r, err := replay.Record[arena.Input](sim.New(t, world.Config{Workers: 1}), file, replay.Config{})
	require.NoError(t, err)
	require.Zero(t, testing.AllocsPerRun(3, func() {
		for range frames {
			for range inputs {
				r.Emit(arena.Input{})
			}
			_ = r.Step(1.0 / 60)
		}
	}))
	require.NoError(t, r.Close())

	p, err := replay.Open[arena.Input](file)
	require.NoError(t, err)
	require.NoError(t, p.Attach(sim.New(t, world.Config{Workers: 1})))
	require.Zero(t, testing.AllocsPerRun(3, func() {
		for range frames {
			_, _ = p.Next()
		}
	}))
	require.Equal(t, 4*frames, p.Progress().Frames)
}
