package workers

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

// A waiting worker polls for about a microsecond, offers its thread to other
// goroutines, and after some 100 µs of that parks. The spin outlasts the serial
// stretches between the bursts of a substep; parking and waking cost 5 to 50 µs.
const (
	pollsPerYield    = 512
	yieldsBeforePark = 128
)

// share is a range of unclaimed tasks. Its next task and its end are one word,
// so a claim is right for whichever burst is current when it lands, even if the
// worker set out during an earlier one.
type share struct{ word atomic.Uint64 }

func (s *share) set(next, end int) { s.word.Store(uint64(end)<<32 | uint64(next)) }

// remaining is negative if several workers raced for the last task.
func remaining(word uint64) int64 { return int64(word>>32) - int64(uint32(word)) }

func (s *share) claim() (task int, ok bool) {
	if remaining(s.word.Load()) <= 0 {
		return 0, false
	}
	word := s.word.Add(1) - 1
	return int(uint32(word)), remaining(word) > 0
}

type worker struct {
	share share
	_     padding

	claimed int64 // tasks not yet taken off Pool.unfinished
	_       padding

	parked atomic.Bool // whoever clears it for the worker must send it one alarm
	alarm  chan struct{}
	_      padding
}

// await returns once ready holds. Whoever makes it hold must then call wake.
func (w *worker) await(ready func() bool, resting *atomic.Bool) {
	for {
		for range yieldsBeforePark {
			for range pollsPerYield {
				if ready() {
					return
				}
			}
			if resting.Load() {
				break
			}
			runtime.Gosched()
		}
		w.parked.Store(true)
		if ready() && w.parked.CompareAndSwap(true, false) {
			return
		}
		<-w.alarm
	}
}

func (w *worker) wake() {
	if w.parked.Load() && w.parked.CompareAndSwap(true, false) {
		w.alarm <- struct{}{}
	}
}

func (p *Pool) start() {
	p.started = true
	for k := range p.workers {
		p.workers[k].alarm = make(chan struct{}, 1)
	}
	p.exited.Add(len(p.workers) - 1)
	for k := 1; k < len(p.workers); k++ {
		go p.serve(k)
	}
}

// serve is the life of worker k's goroutine.
func (p *Pool) serve(k int) {
	w := &p.workers[k]
	defer func() {
		if w.claimed == 0 {
			p.exited.Done()
			return
		}
		// Nothing can stop a Goexit, so a fresh goroutine takes over after any failure.
		p.failure.CompareAndSwap(nil, &Panic{Value: recover(), Worker: k, Stack: debug.Stack()})
		p.abandon(w)
		go p.serve(k)
	}()
	for {
		seen := p.burst.Load()
		if p.state.Load() == closed {
			return
		}
		p.drain(k)
		w.await(func() bool { return p.burst.Load() != seen }, &p.resting)
	}
}

// drain runs tasks as worker k until none is left to claim.
func (p *Pool) drain(k int) {
	w := &p.workers[k]
	sharers := int(p.sharers.Load())
	for i := range sharers {
		share := &p.workers[(k+i)%sharers].share
		for task, ok := share.claim(); ok; task, ok = share.claim() {
			w.claimed++
			p.task(k, task)
		}
		p.report(w)
	}
}

// report counts w's claims as finished.
func (p *Pool) report(w *worker) {
	claimed := w.claimed
	if claimed == 0 {
		return
	}
	w.claimed = 0
	if p.unfinished.Add(-claimed) == 0 {
		p.workers[0].wake()
	}
}

// abandon writes off the task that w failed in, and all that nobody has claimed.
func (p *Pool) abandon(w *worker) {
	for k := range p.workers {
		w.claimed += max(0, remaining(p.workers[k].share.word.Swap(0)))
	}
	p.report(w)
}

// Panic is what [Pool.Run] panics with when a task fails on another goroutine.
// A panic on the caller's own goroutine passes through unchanged.
type Panic struct {
	Value  any // nil after runtime.Goexit
	Worker int
	Stack  []byte // the worker's, at the failure
}

// Error returns the value followed by the worker's stack.
func (p *Panic) Error() string {
	value := p.Value
	if value == nil {
		value = "a task called runtime.Goexit"
	}
	return fmt.Sprintf("%v\n\non worker %d, %s", value, p.Worker, p.Stack)
}

// Unwrap returns the value if it is an error.
func (p *Panic) Unwrap() error {
	err, _ := p.Value.(error)
	return err
}
