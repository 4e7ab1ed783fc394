package threaded

import (
	"sync"
	"time"
)

// screen is the buffer that hands frames from the runner to the game. Four are enough: the one being
// written, the two newest and the one being drawn. The lock is held only to move pointers.
type screen struct {
	mu           sync.Mutex
	older, newer *frame // posted and not yet taken
	spare        []*frame

	shown View // the game's alone
}

// blank returns a frame that nobody is reading. It is never the last one posted.
func (s *screen) blank() *frame {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := len(s.spare) - 1
	if last < 0 {
		return new(frame)
	}
	f := s.spare[last]
	s.spare = s.spare[:last]
	return f
}

func (s *screen) post(f *frame) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recycle(s.older)
	s.older, s.newer = s.newer, f
}

func (s *screen) recycle(f *frame) {
	if f != nil {
		s.spare = append(s.spare, f)
	}
}

// take shows the newest frame whose time has come; at first, the oldest there is.
func (s *screen) take(now time.Time) *frame {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, posted := range [...]**frame{&s.older, &s.newer} {
		if f := *posted; f != nil && (s.shown.frame == nil || !now.Before(f.shownFrom)) {
			s.recycle(s.shown.frame)
			s.shown.frame, *posted = f, nil
		}
	}
	return s.shown.frame
}

func (s *screen) view(now time.Time) *View {
	f := s.take(now)
	if f == nil {
		panic("fulcrum: View on a runner that has not started; call Start first")
	}
	share := 1.0
	if f.period > 0 {
		share = min(max(now.Sub(f.shownFrom).Seconds()/f.period, 0), 1)
	}
	s.shown = View{Time: f.began + float64(share*(f.ended-f.began)), Step: f.step, Dropped: f.dropped, frame: f, share: share}
	return &s.shown
}
