package world

import (
	"fmt"
	"io"

	"github.com/fulcrum/fulcrum/internal/bridge"
	"github.com/fulcrum/fulcrum/internal/state"
	"github.com/fulcrum/fulcrum/world/internal/replace"
)

// Save writes the whole state, in a form that every platform and every later release reads (see docs/saving.md).
//
// It returns an error, having written nothing, inside a hook or a query's loop, or if the state
// holds a function, a channel or a type that has not been given a name with ecs.Register.
func (w *World) Save(out io.Writer) (err error) {
	if err := w.betweenFrames("Save"); err != nil {
		return err
	}
	e, view := bridge.Of(w), &w.keeping.view
	c := e.Files.Catalogue()
	e.Files.Saving(func() {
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
//
// The file may come from anyone. One that does not hold together is refused, even if its checksums are right.
func (w *World) Load(in io.Reader) error {
	if err := w.betweenFrames("Load"); err != nil {
		return err
	}
	e, k := bridge.Of(w), &w.keeping
	loaded, err := state.Decode(in, e.Files.Catalogue())
	if err == nil {
		err = e.Files.Verify(&loaded.Image)
	}
	if err != nil {
		return fmt.Errorf("fulcrum: Load: %w", err)
	}
	k.copier.Catalogue.Store.View(&k.view)
	loaded.Complete(&k.copier, &k.view)
	w.restore(&loaded.Image)
	e.Files.Loaded()
	k.dropped = loaded.Dropped
	return nil
}

// SaveFile is [World.Save] to a file. It writes beside the path, flushes to the disk and renames, so an error
// leaves the old file as it was. On Unix the rename is atomic: even if the power fails, the path holds the old
// file or the whole new one. Go does not promise that elsewhere.
//
// It follows symbolic links, and writes straight into a pipe or a device. A file keeps its permissions and,
// on Unix, its owner and group, or else is refused. A new one can be read only by its owner.
func (w *World) SaveFile(path string) error {
	var unsaved error
	err := replace.File(path, func(out io.Writer) error {
		unsaved = w.Save(out)
		return unsaved
	})
	if err == nil || unsaved != nil {
		return unsaved
	}
	return fmt.Errorf("fulcrum: cannot write %s: %w", path, err)
}
