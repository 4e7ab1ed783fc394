//go:build unix

package replace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// openExisting opens a file for writing. It waits a little for a pipe's reader, where a plain open would wait for ever.
func openExisting(path string) (*os.File, error) {
	const patience, pause = time.Second, 10 * time.Millisecond
	for range patience / pause {
		f, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0)
		if err == nil {
			return blocking(f)
		}
		if !errors.Is(err, syscall.ENXIO) {
			return nil, err
		}
		time.Sleep(pause)
	}
	return nil, errors.New("it is not a file, and nothing reads from it; start its reader first, or choose another path")
}

// blocking has writes wait for a slow reader. Go does not poll pipes on every system.
func blocking(f *os.File) (*os.File, error) {
	if err := syscall.SetNonblock(int(f.Fd()), false); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// copyOwner gives a new file the owner and the group of an old one.
func copyOwner(f *os.File, old fs.FileInfo) error {
	made, err := f.Stat()
	if err != nil {
		return err
	}
	has, want := made.Sys().(*syscall.Stat_t), old.Sys().(*syscall.Stat_t)
	if has.Uid == want.Uid && has.Gid == want.Gid {
		return nil
	}
	if err := f.Chown(int(want.Uid), int(want.Gid)); err != nil {
		return fmt.Errorf("its owner and group cannot be kept; remove it first, or choose another path: %w", err)
	}
	return nil
}
