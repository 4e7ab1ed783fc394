// Package workers spreads short bursts of work over a world's threads.
//
// The solver asks for hundreds of bursts a frame, each a few microseconds long,
// so waking a goroutine for every one would cost more than it saves. The
// workers therefore spin for a moment between bursts, and park between frames.
//
//   - Make a pool: [New]. Free it: [Pool.Close].
//   - Run a burst: [Pool.Run]. A failure on another goroutine arrives as a [Panic].
//   - End a frame: [Pool.Rest].
package workers

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"
)

// The states of a Pool.
const (
	idle = iota
	busy
	closed
)

// padding keeps words that different cores write on different cache lines.
// Some processors fetch 64-byte lines in pairs.
type padding [128]byte

// Pool is a fixed number of workers, of which the caller of [Pool.Run] is the first.
type Pool struct {
	workers []worker
	started bool
	exited  sync.WaitGroup
	failure atomic.Pointer[Panic]
	state   atomic.Int32
	_       padding

	// The caller writes these once a burst, and the others watch them.
	burst   atomic.Uint64 // counts bursts, and Close
	sharers atomic.Int32  // how many workers have a share of this burst
	resting atomic.Bool
	task    func(worker, task int) // read only by a worker that holds a claim
	_       padding

	unfinished atomic.Int64
	_          padding
}

// New returns a pool of size workers, or of GOMAXPROCS if size is not positive.
// No goroutine starts until the first Run that can use one.
func New(size int) *Pool {
	if size <= 0 {
		size = runtime.GOMAXPROCS(0)
	}
	return &Pool{workers: make([]worker, size)}
}

// Size returns the number of workers, the caller included.
func (p *Pool) Size() int { return len(p.workers) }

// Run calls f once for each task from 0 to tasks−1, and returns when all have
// finished. The calls that share a worker, from 0 to Size()−1, never overlap,
// so worker can index scratch space. Worker k starts on the k-th contiguous
// share of the tasks, to find its data still in its cache, and then helps with
// the other shares. Which worker gets a task must not affect the result, and
// tasks must not wait for each other.
//
// The tasks run in order on the calling goroutine, as worker 0, if there is
// only one task or one worker, if the pool is closed, or if it is in the middle
// of another parallel Run. So a nested Run passes 0 whichever worker calls it,
// and its scratch space must belong to the outer task. A Run of a single task
// does not occupy the pool: a Run inside that task has every worker.
//
// Run allocates nothing, but f escapes: keep the closure instead of making a
// new one for each call.
//
// If a task panics, the tasks not yet begun may be skipped, and Run panics once
// the others have finished. The pool stays usable.
func (p *Pool) Run(tasks int, f func(worker, task int)) {
	if tasks <= 1 || tasks > math.MaxInt32 || len(p.workers) == 1 || !p.state.CompareAndSwap(idle, busy) {
		for task := range tasks {
			f(0, task)
		}
		return
	}
	if !p.started {
		p.start()
	}
	p.publish(tasks, f)
	p.takePart()
}

// publish deals out the shares and alerts their workers.
func (p *Pool) publish(tasks int, f func(worker, task int)) {
	sharers := min(tasks, len(p.workers))
	p.task = f
	p.unfinished.Store(int64(tasks))
	if int(p.sharers.Load()) != sharers {
		p.sharers.Store(int32(sharers))
	}
	if p.resting.Load() {
		p.resting.Store(false)
	}
	each, extra := tasks/sharers, tasks%sharers
	for k := range sharers {
		p.workers[k].share.set(k*each+min(k, extra), (k+1)*each+min(k+1, extra))
	}
	p.burst.Add(1)
	for k := 1; k < sharers; k++ {
		p.workers[k].wake()
	}
}

// takePart is worker 0's side of a burst. It ends the burst however its own
// tasks end, so that no task is still running when the caller carries on.
func (p *Pool) takePart() {
	defer func() {
		caller := &p.workers[0]
		failed := caller.claimed > 0
		if failed {
			p.abandon(caller)
		}
		caller.await(func() bool { return p.unfinished.Load() == 0 }, &p.resting)
		failure := p.failure.Load()
		if failure != nil {
			p.failure.Store(nil)
		}
		p.state.Store(idle)
		if failure != nil && !failed {
			panic(failure)
		}
	}()
	p.drain(0)
}

// Rest parks the workers now, instead of after their spin. The next Run wakes them.
func (p *Pool) Rest() {
	if !p.resting.Load() {
		p.resting.Store(true)
	}
}

// Close stops the pool's goroutines and waits for them. Closing again does
// nothing. It panics if a parallel Run is under way.
func (p *Pool) Close() {
	if p.state.CompareAndSwap(idle, closed) {
		p.burst.Add(1)
		for k := range p.workers {
			p.workers[k].wake()
		}
	} else if p.state.Load() != closed {
		panic("fulcrum: Close during a parallel loop; close the world after Step returns")
	}
	p.exited.Wait()
}
