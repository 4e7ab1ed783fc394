package world

import (
	"context"
	"log/slog"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
)

// Step runs one frame, given the seconds since the last. Step(0) does nothing.
//
// Bad data on an entity doesn't stop it: the entity is set aside, and errors.As
// finds a *schedule.EntityError that names it. Any other error means that nothing ran.
func (w *World) Step(elapsed float64) error {
	if w.closed {
		return errClosed
	}
	return w.ended(w.scheduler.Step(elapsed))
}

// Advance runs one frame of exactly that many substeps. It needs a Fixed or Locked clock.
func (w *World) Advance(substeps int) error {
	if w.closed {
		return errClosed
	}
	return w.ended(w.scheduler.Advance(substeps))
}

// Run steps the world in real time until ctx is done or a frame fails; see [schedule.Scheduler.Run].
func (w *World) Run(ctx context.Context, pacing schedule.Pacing) error {
	if w.closed {
		return errClosed
	}
	return w.scheduler.Run(ctx, w.heard(pacing))
}

// Time returns the simulated seconds so far.
func (w *World) Time() float64 { return w.scheduler.Time() }

// Steps returns the substeps finished so far, which is the number of the next one to [ecs.EmitAt].
func (w *World) Steps() uint64 { return ecs.Resource[schedule.Timeline](w).Step }

// Clock returns the clock that cuts frames into substeps.
func (w *World) Clock() schedule.Clock { return w.scheduler.Clock() }

// SetClock changes the clock from the next frame on, or returns an error if it is not valid.
func (w *World) SetClock(clock schedule.Clock) error { return w.scheduler.SetClock(clock) }

// SetPaused stops or restarts time. A paused frame runs only PrePhysics and PostPhysics.
func (w *World) SetPaused(paused bool) { w.scheduler.SetPaused(paused) }

// Paused reports whether time is stopped.
func (w *World) Paused() bool { return w.scheduler.Paused() }

// SetTimeScale sets the simulated seconds that pass for each second given to Step.
func (w *World) SetTimeScale(scale float64) error { return w.scheduler.SetTimeScale(scale) }

// TimeScale returns the time scale.
func (w *World) TimeScale() float64 { return w.scheduler.TimeScale() }

// Stats returns the last frame's substeps, and the time that has been dropped.
func (w *World) Stats() schedule.Stats { return w.scheduler.Stats() }

// SetProfiling starts or stops timing every hook.
func (w *World) SetProfiling(on bool) { w.scheduler.SetProfiling(on) }

// Profiling reports whether hooks are being timed.
func (w *World) Profiling() bool { return w.scheduler.Profiling() }

// Profile returns the time taken by each system and phase; see [schedule.Scheduler.Profile].
func (w *World) Profile() []schedule.Timing { return w.scheduler.Profile() }

// SetTrace logs every call of a hook to logger. Nil stops it.
func (w *World) SetTrace(logger *slog.Logger) { w.scheduler.SetTrace(logger) }
