package world

import (
	"slices"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
)

// OnFrame has f called with the result of every Step and Advance, and of every frame
// of Run, once that frame is over. Unlike a hook, f may take or restore a snapshot,
// and may step the world; such a step calls nobody. Calling cancel stops the calls.
func (w *World) OnFrame(f func(error)) (cancel func()) {
	w.listeners = append(slices.Clip(w.listeners), &f)
	return func() {
		w.listeners = slices.DeleteFunc(slices.Clone(w.listeners), func(g *func(error)) bool { return g == &f })
	}
}

// ended tells the listeners of a frame's result, and returns it. A call that was
// refused for being inside a hook or a query's loop has ended nothing.
func (w *World) ended(err error) error {
	if len(w.listeners) == 0 || w.telling || w.Iterating() || ecs.Resource[schedule.Timeline](w).Running {
		return err
	}
	w.telling = true
	defer func() { w.telling = false }()
	for _, f := range w.listeners {
		(*f)(err)
	}
	return err
}

// heard returns pacing with the listeners called before its own AfterFrame, and a stop once the world is closed.
func (w *World) heard(pacing schedule.Pacing) schedule.Pacing {
	after := pacing.AfterFrame
	pacing.AfterFrame = func(err error) error {
		err = w.ended(err)
		if after != nil {
			err = after(err)
		}
		if err == nil && w.closed {
			return errClosed
		}
		return err
	}
	return pacing
}
