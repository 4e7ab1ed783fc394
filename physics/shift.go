package physics

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge"
	"github.com/fulcrum/fulcrum/internal/bridge/origin"
	"github.com/fulcrum/fulcrum/internal/bridge/relocate"
)

// OnRebase registers a component that holds positions or velocities. On each
// rebase, shift is called with the T of every entity in that bubble, and should
// subtract Shift from the positions and Boost from the velocities. It must touch
// nothing else, and what it does is not stamped as a write. Call OnRebase once for
// each type, when the world is set up, and [OnTransfer] with it. It panics if shift is nil.
//
// If shift panics, every other component is still shifted, and Step panics once the frame is finished.
func OnRebase[T any](h ecs.Host, shift func(*T, components.Rebased)) {
	if shift == nil {
		panic("fulcrum: OnRebase was given nil; pass the function that shifts the component")
	}
	eng := bridge.Of(h)
	origin.ShiftColumn(eng.Shifter, func(rows []T, r components.Rebased) {
		for i := range rows {
			eng.Panics.Guard(func() { shift(&rows[i], r) })
		}
	})
}

// OnTransfer is [OnRebase] for a change of bubble, in which the axes may turn as
// well. convert is called with the T of each entity that moves, and should pass
// its fields through the methods of components.Transferred. If it panics, the transfer is finished first.
func OnTransfer[T any](h ecs.Host, convert func(*T, components.Transferred)) {
	if convert == nil {
		panic("fulcrum: OnTransfer was given nil; pass the function that converts the component")
	}
	eng := bridge.Of(h)
	relocate.Convert(eng.Mover, func(value *T, t components.Transferred) {
		eng.Panics.Guard(func() { convert(value, t) })
	})
}

// OnRebaseEvent is [OnRebase] for the events of type T that a reader has yet to read.
// bubble tells which bubble an event's places are in. It panics if either function is nil.
func OnRebaseEvent[T any](h ecs.Host, bubble func(*T) ecs.Entity, shift func(*T, components.Rebased)) {
	if bubble == nil || shift == nil {
		panic("fulcrum: OnRebaseEvent was given nil; pass the functions that place and shift the event")
	}
	origin.ShiftEvents(bridge.Of(h).Shifter, bubble, shift)
}
