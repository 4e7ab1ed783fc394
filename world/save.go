package world

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/fulcrum/fulcrum/internal/engine"
	"github.com/fulcrum/fulcrum/internal/state"
)

// Save writes the whole state, in a form that every platform and every later release reads (see docs/saving.md).
//
// It returns an error, having written nothing, inside a hook or a query's loop, or if the state
// holds a function, a channel or a type that has not been given a name with ecs.Register.
func (w *World) Save(out io.Writer) (err error) {
	if err := w.betweenFrames("Save"); err != nil {
		return err
	}
	e, view := engine.Of(w), &w.keeping.view
	c := e.FileCatalogue()
	e.Saving(func() {
		c.Store.View(view)
		err = state.Encode(out, c, view)
	})
	if err != nil {
		return fmt.Errorf("fulcrum: Save: %w", err)
	}
	return nil
}

// Load replaces the state with a saved one, as [World.Restore] does with a snapshot. The world must have the same
// Config, systems and registered types as the one that was saved; it then goes on to the bit as that one would have.
// Load reads no further than the end of the save. On any error the world is as it was.
func (w *World) Load(in io.Reader) error {
	if err := w.betweenFrames("Load"); err != nil {
		return err
	}
	e, k := engine.Of(w), &w.keeping
	loaded, err := state.Decode(in, e.FileCatalogue())
	if err == nil {
		err = e.CheckLoaded(&loaded.Image)
	}
	if err != nil {
		return fmt.Errorf("fulcrum: Load: %w", err)
	}
	k.copier.Catalogue.Store.View(&k.view)
	loaded.Complete(&k.copier, &k.view)
	w.restore(&loaded.Image)
	e.Loaded()
	k.dropped = loaded.Dropped
	return nil
}

// SaveFile is [World.Save] to a file, which is replaced atomically: whatever fails, and even if the power
// does, the path holds the old file or the whole new one. A new file can be read only by its owner.
func (w *World) SaveFile(path string) error { return writeAtomically(path, w.Save) }

// writeAtomically writes a file beside path, flushes it to the disk, and renames it.
func writeAtomically(path string, write func(io.Writer) error) (err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	f, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return fmt.Errorf("fulcrum: cannot write %s: %w", path, err)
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
	if err := replace(path, f); err != nil {
		return fmt.Errorf("fulcrum: cannot write %s: %w", path, err)
	}
	return nil
}

func replace(path string, f *os.File) error {
	if old, err := os.Stat(path); err == nil {
		_ = f.Chmod(old.Mode().Perm()) // not every file system has permissions
	}
	if err := f.Sync(); err != nil {
		return err
	}
	if err := f.Close(); err != nil {
		return err
	}
	if err := os.Rename(f.Name(), path); err != nil {
		return err
	}
	// This makes the new name last, where a directory can be flushed.
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
	return nil
}
