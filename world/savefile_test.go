//go:build linux || darwin

package world_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/world"
)

// inEmptyFolder returns a world to save, and makes a new folder the current one.
func inEmptyFolder(t *testing.T) *world.World {
	t.Chdir(t.TempDir())
	return sim.New(t, world.Config{})
}

func requireFile(t *testing.T, path string, want []byte) {
	t.Helper()
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func requireType(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	info, err := os.Lstat(path)
	require.NoError(t, err)
	require.Equal(t, want, info.Mode().Type(), path)
}

func TestSaveFileWritesWhereLinksLead(t *testing.T) {
	w := inEmptyFolder(t)
	require.NoError(t, os.MkdirAll("deep/down", 0o700))
	absolute, err := filepath.Abs("c")
	require.NoError(t, err)
	links := map[string]string{
		"toA": "a", "first": "deep/second", "deep/second": "b", "toC": absolute,
		"short": "deep/down", "deep/down/up": "../d", "loop": "loop", "lost": "missing/e",
	}
	for link, target := range links {
		require.NoError(t, os.Symlink(target, link))
	}
	for path, file := range map[string]string{"toA": "a", "first": "deep/b", "toC": "c", "short/up": "deep/d", "short/../f": "deep/f"} {
		for range 2 { // the link dangles, and then does not
			w.Spawn()
			require.NoError(t, w.SaveFile(path))
			requireFile(t, file, saved(t, w))
		}
	}
	assert.ErrorIs(t, w.SaveFile("loop"), syscall.ELOOP)
	assert.ErrorIs(t, w.SaveFile("lost"), fs.ErrNotExist)
	assert.ErrorIs(t, w.SaveFile("deep"), syscall.EISDIR)
	for link := range links {
		requireType(t, link, fs.ModeSymlink)
	}
}

func TestSaveFileTakesAnyNameThatTheSystemDoes(t *testing.T) {
	w := inEmptyFolder(t)
	for _, name := range []string{"*", strings.Repeat("n", 250), strings.Repeat("n", 255), strings.Repeat("é", 127)} {
		require.NoError(t, w.SaveFile(name))
		requireFile(t, name, saved(t, w))
	}
	assert.ErrorIs(t, w.SaveFile(strings.Repeat("n", 300)), syscall.ENAMETOOLONG)
	assert.Error(t, w.SaveFile(""))
	left, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, left, 4)
}

func TestSaveFileWritesIntoAPipe(t *testing.T) {
	w := inEmptyFolder(t)
	w.SpawnBatch(3000, sim.At(1, 2, 3)) // more than a pipe holds
	require.NoError(t, unix.Mkfifo("pipe", 0o600))
	require.ErrorContains(t, w.SaveFile("pipe"), "nothing reads from it")
	requireType(t, "pipe", fs.ModeNamedPipe)

	read := make(chan []byte)
	go func() {
		got, _ := os.ReadFile("pipe")
		read <- got
	}()
	require.NoError(t, w.SaveFile("pipe"))
	assert.Equal(t, saved(t, w), <-read)
	requireType(t, "pipe", fs.ModeNamedPipe)
}

func TestSaveFileKeepsTheOwnerAndTheGroup(t *testing.T) {
	w := inEmptyFolder(t)
	require.NoError(t, os.WriteFile("slot", nil, 0o600))
	if os.Chown("slot", 1234, 5678) != nil {
		t.Skip("only root can give a file away")
	}
	require.NoError(t, w.SaveFile("slot"))
	var info unix.Stat_t
	require.NoError(t, unix.Stat("slot", &info))
	assert.Equal(t, []uint32{1234, 5678}, []uint32{info.Uid, info.Gid})
	requireFile(t, "slot", saved(t, w))
}

func TestSaveFileKeepsExtendedAttributes(t *testing.T) {
	w := inEmptyFolder(t)
	require.NoError(t, os.WriteFile("slot", nil, 0o600))
	if unix.Setxattr("slot", "user.label", []byte("red"), 0) != nil {
		t.Skip("the file system has none")
	}
	require.NoError(t, w.SaveFile("slot"))
	value := make([]byte, 3)
	_, err := unix.Getxattr("slot", "user.label", value)
	require.NoError(t, err)
	assert.Equal(t, "red", string(value))
}

func TestSaveFileLeavesAReadOnlyFile(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write to any file")
	}
	w := inEmptyFolder(t)
	require.NoError(t, os.WriteFile("slot", []byte("old"), 0o400))
	assert.ErrorIs(t, w.SaveFile("slot"), fs.ErrPermission)
	requireFile(t, "slot", []byte("old"))
}
