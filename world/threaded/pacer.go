package threaded

import "time"

// pacer says when frames are due. It counts in seconds from the start, since whole
// nanoseconds would drift, and from when a frame was due, since every sleep overruns.
type pacer struct {
	start   time.Time
	elapsed float64 // when the next frame is due
	dropped float64 // simulated seconds
}

// longest is the most real seconds that a frame lasts, however small the time scale.
// Requests wait for the next frame, and one of them may be to speed up again.
const longest = 10

func (p *pacer) due() time.Time { return p.start.Add(time.Duration(p.elapsed * float64(time.Second))) }

// next plans a turn of the loop, for frames of that many simulated seconds. It returns
// the real seconds that this turn's frame lasts, or 0 if the turn has no frame.
func (p *pacer) next(now time.Time, frame, scale, backlog float64) (period float64) {
	if late := now.Sub(p.due()).Seconds(); late > backlog {
		p.elapsed += late
		p.dropped += float64(late * scale)
	}
	if scale == 0 {
		p.elapsed += min(frame, longest)
		return 0
	}
	period = min(frame/scale, longest)
	p.elapsed += period
	return period
}
