package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/internal/scenes"
	"github.com/fulcrum/fulcrum/schedule"
)

func TestARecordedRunReplaysOnOtherWorkers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.replay")
	for _, run := range []string{
		"spring --naive --fps 15", "pile --count 20 --seed 3 --jitter 0.5", "bullets --clock fixed:100",
		"seesaw --clock semifixed:70:3", "chain --clock variable", "hockey --clock locked:120:3",
	} {
		succeed(t, "run "+run+" --for 0.5 --workers 1 --record", path)
		require.Contains(t, succeed(t, "replay --workers 2", path), "the same in all", run)
	}
}

func TestReplaySaysWhatIsWrong(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.replay")
	fails := func(want string) {
		t.Helper()
		status, _, stderr := demo("replay", path)
		require.Equal(t, exitFailed, status)
		require.Contains(t, stderr, want)
	}
	fails("run.replay")

	scene, _ := scenes.Find("spring")
	in, err := scene.Build(scenes.Options{})
	require.NoError(t, err)
	defer in.Close()
	in.Add(schedule.System{Name: "bug", Substep: func(t *schedule.Tick) {
		if t.Step == 17 {
			t.Spawn()
		}
	}})
	step, end, err := startRecording(in, path)
	require.NoError(t, err)
	require.NoError(t, step(0.1))
	require.NoError(t, end())
	fails("first differs from the recording in substep 17")

	require.NoError(t, os.Truncate(path, 200))
	fails("cut short")

	level := write(t, "v -50 0 -50\nv 0 0 50\nv 50 0 -50\nf 1 2 3\n")
	succeed(t, "run marbles --count 4 --for 0.1 --stage", level, "--record", path)
	fails("--stage")
	succeed(t, "replay --stage", level, path)
}
