package schedule

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// Pacing is how [Scheduler.Run] keeps time. The zero Pacing runs at 60 fps.
type Pacing struct {
	// MaxFPS is the frame limiter: Run sleeps so as to go no faster. 0: 60. +Inf: no limit.
	MaxFPS float64

	// MinFPS is the rate below which the game slows down instead of taking longer
	// frames. What a frame has over 1/MinFPS seconds is dropped, and so are the
	// substeps that would take longer than that to compute, though one is always
	// allowed. 0: 10, or a quarter of MaxFPS if that is less.
	MinFPS float64

	// Smoothing is the number of frames whose times are averaged, up to 1,000. It
	// spreads jitter out, and loses no time. 0: 1, which is no smoothing.
	Smoothing int

	// AfterFrame is called between frames with Step's result, and Run stops if it
	// returns an error. Nil: Run stops at the first error from Step.
	AfterFrame func(error) error
}

const maxSmoothing = 1000

// resolved fills in the defaults and checks the rest.
func (p Pacing) resolved() (Pacing, error) {
	p.MaxFPS = cmp.Or(p.MaxFPS, 60)
	p.MinFPS = cmp.Or(p.MinFPS, min(10, p.MaxFPS/4))
	p.Smoothing = cmp.Or(p.Smoothing, 1)
	if err := setting("Pacing.MaxFPS", p.MaxFPS, p.MaxFPS > 0, "positive, or 0 for 60"); err != nil {
		return p, err
	}
	return p, errors.Join(
		setting("Pacing.MinFPS", p.MinFPS, p.MinFPS > 0 && p.MinFPS <= p.MaxFPS && finite(p.MinFPS), "positive and at most MaxFPS"),
		setting("Pacing.Smoothing", float64(p.Smoothing), p.Smoothing > 0 && p.Smoothing <= maxSmoothing, "from 0 to 1000 frames"))
}

// Run calls Step in real time, on the caller's goroutine, until ctx ends or a
// frame fails. It returns ctx.Err() or that frame's error. The time that it
// drops is counted in [Scheduler.Stats].
func (s *Scheduler) Run(ctx context.Context, pacing Pacing) error {
	pacing, err := pacing.resolved()
	if err != nil {
		return err
	}
	if _, err := s.prepare("Run"); err != nil {
		return err
	}
	s.paced, s.substepCost = true, 0
	defer func() { s.paced = false }()

	limiter := newLimiter(pacing.MaxFPS)
	defer limiter.timer.Stop()
	smoother := smoother{times: make([]float64, 0, pacing.Smoothing)}
	longest := 1 / pacing.MinFPS
	for {
		elapsed, err := limiter.wait(ctx)
		if err != nil {
			return err
		}
		kept := min(elapsed, longest)
		smooth := smoother.mean(kept)
		frame := s.affordable(smooth, longest)
		err = s.step(frame, (elapsed-kept)+(smooth-frame))
		if pacing.AfterFrame != nil {
			err = pacing.AfterFrame(err)
		}
		if err != nil {
			return err
		}
	}
}

// affordable shortens a frame to the substeps that can be computed in budget seconds. That prevents the spiral of
// death: when a substep costs more than it covers, each frame would otherwise need more of them than the last.
func (s *Scheduler) affordable(elapsed, budget float64) float64 {
	if s.substepCost == 0 || s.rate() == 0 {
		return elapsed
	}
	most, _ := divide(budget, s.substepCost.Seconds())
	most = max(most, 1)
	if plan := s.clock.Plan(float64(elapsed*s.rate()), s.timeline.Carry); float64(plan.Count) > most && plan.Dt > 0 {
		return min(elapsed, most*plan.Dt/s.rate())
	}
	return elapsed
}

// limiter spaces frames out.
type limiter struct {
	period    time.Duration
	last, due time.Time
	timer     *time.Timer
}

func newLimiter(fps float64) *limiter {
	period, now := time.Duration(min(float64(time.Second)/fps, 1<<62)), time.Now()
	return &limiter{period: period, last: now, due: now.Add(period), timer: time.NewTimer(period)}
}

// wait sleeps until the next frame is due, and returns the seconds since the last.
func (l *limiter) wait(ctx context.Context) (float64, error) {
	if early := time.Until(l.due); early > 0 {
		l.timer.Reset(early)
		select {
		case <-ctx.Done():
		case <-l.timer.C:
		}
	} else {
		l.due = l.due.Add(-early) // a late frame is not made up for with a rush of short ones
	}
	// Counting from when the frame was due keeps the rate, though every sleep overruns.
	now := time.Now()
	elapsed := now.Sub(l.last)
	l.last, l.due = now, l.due.Add(l.period)
	return elapsed.Seconds(), ctx.Err()
}

// smoother is a moving average. Each time is paid out in equal parts over the next frames.
type smoother struct {
	times []float64
	next  int
}

func (s *smoother) mean(latest float64) float64 {
	for len(s.times) < cap(s.times) {
		s.times = append(s.times, latest)
	}
	s.times[s.next] = latest
	s.next = (s.next + 1) % len(s.times)
	var sum float64
	for _, t := range s.times {
		sum += t
	}
	return sum / float64(len(s.times))
}
