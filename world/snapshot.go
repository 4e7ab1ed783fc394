package world

import (
	"errors"
	"fmt"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge"
	"github.com/fulcrum/fulcrum/internal/bridge/persist"
	"github.com/fulcrum/fulcrum/internal/state"
	"github.com/fulcrum/fulcrum/schedule"
)

// A Snapshot is the whole state of a world between two frames: entities, components, resources, unread
// events, the clock, and all that physics remembers. It shares with the world only what never changes.
type Snapshot struct {
	of    *state.Catalogue // nil until it is complete
	image state.Image
}

// keeping is the working memory of snapshots, hashes and saves.
type keeping struct {
	copier  state.Copier
	hasher  state.Hasher
	view    state.Image
	dropped []state.Dropped // by the last load
}

func (w *World) initKeeping() {
	c := persist.Catalogue(w)
	state.Handle[*World](c)
	w.keeping.copier.Catalogue, w.keeping.hasher.Catalogue = c, c
}

// betweenFrames returns an error if the world is in the middle of something.
func (w *World) betweenFrames(method string) error {
	switch {
	case ecs.Resource[schedule.Timeline](w).Running:
		return fmt.Errorf("fulcrum: %s inside a hook; call it between frames", method)
	case w.Iterating():
		return fmt.Errorf("fulcrum: %s inside a query's loop or an observer; call it after the loop", method)
	}
	return nil
}

// Snapshot copies the world into reuse, or into a new snapshot if that is nil, and returns it. Reusing one skips the
// statics that have not changed, and allocates nothing except for the slices, maps and pointers in a game's own types.
//
// It panics inside a hook or a query's loop, and, naming the field, if the state holds
// something that cannot be copied, such as a function or a channel (see docs/saving.md).
func (w *World) Snapshot(reuse *Snapshot) *Snapshot {
	if err := w.betweenFrames("Snapshot"); err != nil {
		panic(err.Error())
	}
	if reuse == nil {
		reuse = new(Snapshot)
	}
	reuse.of = nil
	w.keeping.copier.Capture(&reuse.image)
	reuse.of = w.keeping.copier.Catalogue
	return reuse
}

// Restore puts the world back as it was at a snapshot, which can be restored again. Queries, readers and
// pointers to resources stay valid; pointers to components do not. No observer is called.
//
// It returns an error, and changes nothing, inside a hook or a query's loop, or if the snapshot is not of this world.
func (w *World) Restore(s *Snapshot) error {
	switch err := w.betweenFrames("Restore"); {
	case err != nil:
		return err
	case s == nil || s.of == nil:
		return errors.New("fulcrum: Restore was given an empty snapshot; take one with World.Snapshot")
	case s.of != w.keeping.copier.Catalogue:
		return errors.New("fulcrum: Restore was given a snapshot of another world; use Save and Load to go between worlds")
	}
	w.restore(&s.image)
	return nil
}

func (w *World) restore(im *state.Image) {
	c := &w.keeping.copier
	c.Catalogue.Store.Restore(im, c)
	bridge.Of(w).Restored()
}

// Hash returns a digest of the state, which is the same on every machine. Call it between frames or in a hook.
//
// It leaves out the frame count and the clock's remainder, so a client that calls Step agrees with a server
// that calls Advance. It finds accidents, not cheats, and may change from one release to the next.
func (w *World) Hash() uint64 {
	k := &w.keeping
	k.hasher.Catalogue.Store.View(&k.view)
	return k.hasher.Image(&k.view)
}
