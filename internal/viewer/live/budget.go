package live

import "time"

const (
	// Up to smallWorld entities a picture takes microseconds, which no game misses. A larger game pays for
	// its pictures and its snapshots out of these shares of its own frame time, however short that is.
	smallWorld                  = 2000
	pictureShare, snapshotShare = 40, 128 // one part in so many
	// longestGap is the time after which a picture is taken whether or not it has been paid for.
	longestGap = 160 * time.Millisecond
	// Timing the hooks takes some 15 µs a frame, so of frames shorter than shortFrame only one in timedEvery is timed.
	shortFrame, timedEvery = 2 * time.Millisecond, 10
)

// A budget spaces out a job so that it takes, on average, no more than an allowance in each frame.
// Nothing is saved up, so no two costly frames come together.
type budget struct{ credit time.Duration }

func (b *budget) earn(allowance time.Duration) { b.credit = min(b.credit, 0) + allowance }

func (b *budget) open() bool { return b.credit >= 0 }

// spend records what the job has cost. Earlier debt, which is left only if the job could not wait, is dropped.
func (b *budget) spend(cost time.Duration) { b.credit = max(b.credit, 0) - cost }

// thrifty reports whether watching has to keep to a budget.
func (s *Stage) thrifty() bool { return s.director == nil && s.lead().Len() > smallWorld }

// timesNext reports whether the hooks are to be timed in the next frame.
func (s *Stage) timesNext() bool {
	return s.found.profiling || !s.thrifty() || s.profile.work >= shortFrame || s.frames%timedEvery == 0 || s.lead().Paused()
}

// snapshotAllowance returns the time that may go on snapshots after a frame that took so long.
func (s *Stage) snapshotAllowance(work time.Duration) time.Duration {
	switch {
	case s.director != nil:
		return max(work/5, 500*time.Microsecond)
	case s.thrifty():
		return work / snapshotShare
	}
	return max(work/snapshotShare, 15*time.Microsecond)
}

// restAfter returns the time from the start of a picture to the earliest start of the next. It bounds
// their share of the wall clock, however large the world and however many browsers watch.
func (s *Stage) restAfter(cost time.Duration) time.Duration {
	const gameShare, galleryShare, longest = 20, 4, 2 * time.Second
	if s.director != nil {
		return min(galleryShare*cost, longest)
	}
	return min(gameShare*cost, longest)
}
