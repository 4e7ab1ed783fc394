package live

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/fulcrum/fulcrum/world"
)

const (
	// keyframeGap is the least simulated time between keyframes, and mostKeyframes of them reach back 20 s or more.
	keyframeGap   = 0.033
	mostKeyframes = 600
	// historyBytes bounds their memory, reckoned at entityBytes an entity and worldBytes a world.
	historyBytes, entityBytes, worldBytes = 256 << 20, 3 << 10, 128 << 10
)

var errNoHistory = errors.New("this world is too large for the timeline to record")

// history is the snapshots that the timeline scrubs through. They are as close as its allowance of time lets them be.
type history struct {
	frames []keyframe // the oldest first
	budget budget
}

type keyframe struct {
	time      float64
	snapshots []*world.Snapshot // by pane
}

// record is called after each frame in which time passed.
func (h *history) record(panes []Pane, allowance time.Duration) {
	now, size := panes[0].Time(), 0
	for _, p := range panes {
		size += worldBytes + p.Len()*entityBytes
	}
	room := min(historyBytes/size, mostKeyframes)

	// Running on from an earlier keyframe replaces what came after it.
	for len(h.frames) > 0 && (h.frames[len(h.frames)-1].time > now || room < 2) {
		h.frames = slices.Delete(h.frames, len(h.frames)-1, len(h.frames))
	}
	h.budget.earn(allowance)
	if room < 2 || !h.budget.open() || len(h.frames) > 0 && now < h.frames[len(h.frames)-1].time+keyframeGap {
		return
	}
	var reuse []*world.Snapshot
	if extra := len(h.frames) + 1 - room; extra > 0 {
		reuse = h.frames[0].snapshots
		h.frames = slices.Delete(h.frames, 0, extra)
	} else {
		reuse = make([]*world.Snapshot, len(panes))
	}
	began := time.Now()
	for i, p := range panes {
		reuse[i] = p.Snapshot(reuse[i])
	}
	h.frames = append(h.frames, keyframe{now, reuse})
	h.budget.spend(time.Since(began))
}

// span returns the times that can be scrubbed between.
func (h *history) span(now float64) (earliest, latest float64) {
	if len(h.frames) == 0 {
		return now, now
	}
	return min(h.frames[0].time, now), max(h.frames[len(h.frames)-1].time, now)
}

// restore goes to the keyframe that is nearest to a time.
func (h *history) restore(panes []Pane, time float64) error {
	if len(h.frames) == 0 {
		return errNoHistory
	}
	if now := panes[0].Time(); now > h.frames[len(h.frames)-1].time {
		present := keyframe{time: now} // so that there is a way back
		for _, p := range panes {
			present.snapshots = append(present.snapshots, p.Snapshot(nil))
		}
		h.frames = append(h.frames, present)
	}
	nearest := h.frames[0]
	for _, f := range h.frames {
		if math.Abs(f.time-time) < math.Abs(nearest.time-time) {
			nearest = f
		}
	}
	var err error
	for i, p := range panes {
		err = errors.Join(err, p.Restore(nearest.snapshots[i]))
	}
	return err
}
