package simtest

import (
	"bytes"

	"github.com/fulcrum/fulcrum/internal/bridge"
	"github.com/fulcrum/fulcrum/world"
)

// SaveOfOtherRelease returns a save of w as from a release whose solver is laid out
// differently. Loading it rebuilds the solver from the components. It panics if Save fails.
func SaveOfOtherRelease(w *world.World) *bytes.Reader {
	c := bridge.Of(w).Files.Catalogue()
	c.Revision++
	defer func() { c.Revision-- }()
	var save bytes.Buffer
	if err := w.Save(&save); err != nil {
		panic(err)
	}
	return bytes.NewReader(save.Bytes())
}
