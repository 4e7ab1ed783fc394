package rollback

import (
	"cmp"
	"errors"
	"fmt"
)

// Config describes a match. All but Local must be the same on every peer. I is one
// player's input for one frame: numbers and booleans, in any arrays and structs.
type Config[I any] struct {
	Players int // from 1 to 255
	Local   int // which of them plays here, from 0

	Substeps   int // in each frame; 0: 4, which is 60 frames a second on the default clock
	Window     int // the most frames that may be run on guessed input, beyond which the session waits; 0: 8
	Delay      int // frames from a local input to its effect. Each shortens rollbacks by a frame
	CheckEvery int // frames from one comparison of the peers' hashes to the next; 0: 30

	// Apply gives a frame's inputs, by player, to the world: it emits them, or writes
	// a resource. It is called before the frame, each time that is simulated. It must
	// be the only thing outside the hooks that changes the world, and must not keep or change the slice.
	Apply func(frame uint64, inputs []I)
	// Predict guesses a player's input from that of the frame before. Nil: it is the same.
	Predict func(last I) I
	// Final, if not nil, is told once of each frame, in order, when no input can change it any more.
	Final func(frame uint64, inputs []I)
}

// resolved checks c, and fills in its defaults.
func (c Config[I]) resolved() (Config[I], error) {
	c.Substeps, c.Window, c.CheckEvery = cmp.Or(c.Substeps, 4), cmp.Or(c.Window, 8), cmp.Or(c.CheckEvery, 30)
	if c.Apply == nil {
		return c, errors.New("fulcrum: Config.Apply is nil; give the function that hands inputs to the world")
	}
	return c, cmp.Or(
		within("Players", c.Players, 1, 255), within("Local", c.Local, 0, c.Players-1), within("Substeps", c.Substeps, 1, 1<<16),
		within("Window", c.Window, 1, 1000), within("Delay", c.Delay, 0, 1000), within("CheckEvery", c.CheckEvery, 1, 1<<30))
}

func within(field string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("fulcrum: Config.%s is %d but must be from %d to %d", field, value, least, most)
	}
	return nil
}
