package live

import (
	"time"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/hosting"
)

// PollEvery is the time between looks for a picture that was put off, while no frames come.
const PollEvery = 30 * time.Millisecond

// A gate pauses and slows a game that calls Advance. Advance runs its substeps whatever the pause and the time
// scale, and the game counts on that. So the stage keeps the call from returning, as a debugger would.
type gate struct {
	inUse    bool      // the game's last frame came from Advance
	shut     bool      // a browser has paused the game
	once     bool      // it is being let through for one frame
	released time.Time // when the game last got its goroutine back
}

// AfterFrame is all that a game's stage needs: call it from World.OnFrame. It waits only
// while a browser has paused or slowed a game that calls Advance.
func (s *Stage) AfterFrame(err error) {
	if !s.watched && len(s.hub.watchers()) == 0 {
		return
	}
	w := s.lead()
	if ecs.Resource[hosting.Controls](w).Resimulating() { // a rollback is going over the past
		return
	}
	var seconds float64
	if timeline(w).Frame == s.lastFrame { // Step(0), Advance(0) and a call that was refused run no frame
		s.note(err)
	} else {
		s.gate.inUse, seconds = w.Stats().Advanced, timeline(w).FrameDt
		s.Observe(err)
	}
	if s.gate.once && seconds > 0 {
		s.gate.once = false
		s.setPaused(true)
	}
	s.Poll()
	for s.detain(seconds) {
		s.Poll()
	}
	s.lastFrame, s.gate.released = timeline(w).Frame, time.Now()
}

// detain waits a little, and reports true, unless the game may go on from a frame of that many seconds.
func (s *Stage) detain(seconds float64) bool {
	wait := PollEvery
	switch w := s.lead(); {
	case !s.watched || !s.gate.inUse || s.gate.once:
		return false
	case s.gate.shut && w.Paused():
	case s.slowed():
		due := s.gate.released.Add(time.Duration(seconds / w.TimeScale() * float64(time.Second)))
		wait = min(wait, time.Until(due))
		if wait <= 0 {
			return false
		}
	default:
		return false
	}
	select {
	case <-s.hub.Woken():
	case <-time.After(wait):
	}
	return true
}

// slowed reports whether a browser has the gate spacing the game's frames out.
func (s *Stage) slowed() bool {
	scale := s.lead().TimeScale()
	return s.gate.inUse && s.found.scale != nil && scale > 0 && scale < 1
}
