package threaded

import (
	"fmt"
	"runtime/debug"
	"time"

	"github.com/fulcrum/fulcrum/ecs"
)

func (r *Runner[I]) run(start time.Time) {
	defer func() {
		if value := recover(); value != nil {
			cause, ok := value.(error)
			if !ok {
				cause = fmt.Errorf("%v", value)
			}
			r.err = fmt.Errorf("fulcrum: the runner stopped at a panic: %w\n%s", cause, debug.Stack())
		}
		r.end()
		r.finish()
	}()
	r.err = r.loop(start)
}

// loop computes each frame during the period before it is drawn, so that the time
// that this takes never shows.
func (r *Runner[I]) loop(start time.Time) error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	var requests []request[I]
	pace := pacer{start: start}
	for {
		select {
		case <-r.stop:
			r.serve(requests)
			return nil
		case <-timer.C:
		}
		requests = r.serve(requests)

		scale := r.world.TimeScale()
		if r.world.Paused() {
			scale = 0
		}
		period := pace.next(time.Now(), r.seconds, scale, r.config.MaxBacklog)
		var err error
		if period > 0 {
			err = r.advance()
		}
		r.publish(pace.due(), period, pace.dropped)
		if err != nil {
			return err
		}
		timer.Reset(time.Until(pace.due()))
	}
}

// serve swaps the queue for an empty one, carries its requests out, and returns it emptied.
func (r *Runner[I]) serve(empty []request[I]) []request[I] {
	r.mu.Lock()
	requests := r.queue
	r.queue = empty
	r.mu.Unlock()
	for _, q := range requests {
		if q.do != nil {
			q.do(r.world)
			continue
		}
		if r.config.Taken != nil {
			r.config.Taken(r.world.Steps(), q.input)
		}
		if r.config.Recorder != nil {
			r.config.Recorder.Emit(q.input)
		} else {
			ecs.Emit(r.world, q.input)
		}
	}
	clear(requests)
	return requests[:0]
}

func (r *Runner[I]) advance() (err error) {
	if r.config.Recorder != nil {
		err = r.config.Recorder.Advance(r.config.Substeps)
	} else {
		err = r.world.Advance(r.config.Substeps)
	}
	if r.config.AfterFrame != nil {
		return r.config.AfterFrame(err)
	}
	return err
}

// publish passes on the world's events, and its poses to be drawn over a period from a moment.
func (r *Runner[I]) publish(from time.Time, period, dropped float64) {
	f := r.screen.blank()
	r.camera.capture(f)
	f.shownFrom, f.period, f.dropped = from, period, dropped
	r.screen.post(f)
	for _, relay := range r.relays {
		relay.pass()
	}
}
