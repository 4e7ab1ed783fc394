package scenes

import (
	"bytes"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/internal/simtest"
)

var saves = flag.String("saves", "", "the `folder` in which TestWriteSaves leaves, and TestContinueSaves finds, a save of each scene")

// writeSaves saves every scene part of the way through, beside a record of how it went on.
func writeSaves(t *testing.T, folder string) {
	eachScene(t, func(t *testing.T, s Scene) {
		tr := newTrial(t, s)
		tr.run(t, 150)
		require.NoError(t, tr.SaveFile(filepath.Join(folder, s.Name+".save")))
		require.NoError(t, os.WriteFile(filepath.Join(folder, s.Name+".txt"), []byte(strings.Join(tr.run(t, 500), "\n")), 0o600))
	})
}

func TestWriteSaves(t *testing.T) {
	if *saves == "" {
		t.Skip("it needs -saves")
	}
	writeSaves(t, *saves)
}

func TestContinueSaves(t *testing.T) {
	if *saves == "" {
		t.Skip("it needs -saves")
	}
	eachScene(t, func(t *testing.T, s Scene) {
		save, err := os.ReadFile(filepath.Join(*saves, s.Name+".save"))
		require.NoError(t, err)
		want, err := os.ReadFile(filepath.Join(*saves, s.Name+".txt"))
		require.NoError(t, err)

		tr := newTrial(t, s)
		require.NoError(t, tr.Load(bytes.NewReader(save)))
		tr.requireRayHitsMarker(t)
		requireSameRecord(t, strings.Split(string(want), "\n"), tr.run(t, 500))
	})
}

func TestEverySceneRunsTheSameFromASaveInANewProcess(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("it cannot start a process")
	}
	folder := t.TempDir()
	require.True(t, t.Run("write", func(t *testing.T) { writeSaves(t, folder) }))
	self, err := os.Executable()
	require.NoError(t, err)
	out, err := exec.Command(self, "-test.run=^TestContinueSaves$", "-test.v", "-saves="+folder).CombinedOutput()
	require.NoError(t, err, string(out))
	require.Equal(t, len(All()), strings.Count(string(out), "--- PASS: TestContinueSaves/"))
}

// This is also what a release with another solver does with an old save.
func TestEverySceneGoesOnAlikeWhereverItIsRebuilt(t *testing.T) {
	eachScene(t, func(t *testing.T, s Scene) {
		old, fresh := newTrial(t, s), newTrial(t, s)
		old.run(t, 150)
		save, err := io.ReadAll(simtest.SaveOfOtherRelease(old.World))
		require.NoError(t, err)
		old.run(t, 20)
		for _, tr := range []*trial{old, fresh} {
			require.NoError(t, tr.Load(bytes.NewReader(save)))
			tr.requireRayHitsMarker(t)
		}
		requireSameRecord(t, old.run(t, 60), fresh.run(t, 60))
	})
}
