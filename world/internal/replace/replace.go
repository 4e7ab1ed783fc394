// Package replace gives a file new contents without putting the old ones at risk.
package replace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// File makes path hold what write writes. It writes a file beside the one that path leads to, flushes it to the
// disk, and renames it. A pipe or a device has no contents to keep, and is written to directly.
func File(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return stream(path, write)
	default:
		// Renaming asks only the folder's permission, and would replace a file that is read-only.
		if err := stream(path, func(io.Writer) error { return nil }); err != nil {
			return err
		}
	}
	path, err = follow(path)
	if err != nil {
		return err
	}
	return swap(path, old, write)
}

// stream writes to something that exists, and does not truncate it.
func stream(path string, write func(io.Writer) error) error {
	f, err := openExisting(path)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}

// follow returns the end of a chain of symbolic links, which need not exist.
// It cleans no path, since ".." after a link to a folder does not undo that link.
func follow(path string) (string, error) {
	const mostLinks = 255
	for range mostLinks {
		info, err := os.Lstat(path)
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil // whatever is wrong with it, writing will report
		}
		target, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(target) {
			folder, _ := filepath.Split(path)
			target = folder + target
		}
		path = target
	}
	return "", errors.New("too many symbolic links")
}

// swap puts a new file in the place of old, which is nil if there is none.
func swap(path string, old fs.FileInfo, write func(io.Writer) error) (err error) {
	folder, _ := filepath.Split(path)
	folder += "."
	f, err := os.CreateTemp(folder, ".fulcrum-*")
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = f.Close()
			_ = os.Remove(f.Name())
		}
	}()
	if err := write(f); err != nil {
		return err
	}
	if old != nil {
		if err := copyOwner(f, old); err != nil {
			return err
		}
		copyAttributes(f, path)
		_ = f.Chmod(old.Mode()) // not every file system has permissions
	}
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return err
	}
	if err := os.Rename(f.Name(), path); err != nil {
		return err
	}
	// This makes the new name last, where a folder can be flushed.
	if dir, err := os.Open(folder); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
	return nil
}
