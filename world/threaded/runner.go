package threaded

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/replay"
)

// Config is how a [Runner] steps. The zero Config is valid. Its functions are called
// on the runner's goroutine, between frames, and may use the world.
type Config[I any] struct {
	Substeps   int     // in each frame; 0: as many as come nearest to 1/60 s
	MaxBacklog float64 // seconds of lateness that are made up for; more are dropped. 0: 0.25

	// Filters narrow the entities that a [View] holds, which are otherwise all with a Position.
	// Each is copied every frame, so leave out scenery that never moves.
	Filters []ecs.Filter
	// Jump is the metres that an entity may move in a frame beyond what its velocity explains. Farther is
	// a teleport, and is not interpolated. 0: 0.5.
	Jump float64

	// Taken is called for each input, with the substep that receives it.
	Taken func(step uint64, input I)
	// Recorder, if not nil, is given the inputs and the frames. It must be the same
	// world's. Close it after the runner.
	Recorder *replay.Recorder[I]
	// AfterFrame is given each frame's result, and the runner stops if it returns an
	// error. Nil: it stops at the first error.
	AfterFrame func(error) error
}

// A Runner owns a world from [Runner.Start] until [Runner.Close]. I is the game's
// input, which reaches hooks as an event: read it with ecs.NewReader.
//
// Its methods are safe from any goroutine, but for View. It follows the world's pause and time scale.
type Runner[I any] struct {
	world   *world.World
	config  Config[I]
	seconds float64 // simulated, of a frame
	camera  camera
	screen  screen
	relays  []relay

	mu      sync.Mutex // held only to add to queue or to swap it
	queue   []request[I]
	started bool
	ended   bool

	stop, done chan struct{}
	stopping   sync.Once
	err        error // set before done is closed
}

// request is a call of Do, or else an input.
type request[I any] struct {
	do    func(*world.World)
	input I
}

// New returns a runner that has not started. The world needs a Fixed or Locked clock, whose substep must then stay the same.
func New[I any](w *world.World, cfg Config[I]) (*Runner[I], error) {
	var dt float64
	switch clock := w.Clock().(type) {
	case schedule.Fixed:
		dt = clock.Dt
	case schedule.Locked:
		dt = clock.Dt
	default:
		return nil, fmt.Errorf("fulcrum: a runner needs a Fixed or Locked clock, not %T; change the world's", clock)
	}
	cfg.Substeps = cmp.Or(cfg.Substeps, int(min(max(math.Round(1.0/60/dt), 1), math.MaxInt32)))
	cfg.MaxBacklog, cfg.Jump = cmp.Or(cfg.MaxBacklog, 0.25), cmp.Or(cfg.Jump, 0.5)
	switch {
	case cfg.Substeps < 0:
		return nil, fmt.Errorf("fulcrum: Config.Substeps is %d but must be positive, or 0 for 1/60 s", cfg.Substeps)
	case !(cfg.MaxBacklog > 0):
		return nil, fmt.Errorf("fulcrum: Config.MaxBacklog is %v but must be positive, or 0 for 0.25 s", cfg.MaxBacklog)
	case !(cfg.Jump > 0):
		return nil, fmt.Errorf("fulcrum: Config.Jump is %v but must be positive, or 0 for 0.5 m", cfg.Jump)
	case cfg.Recorder != nil && cfg.Recorder.World() != w:
		return nil, errors.New("fulcrum: Config.Recorder records another world; give replay.Record this one")
	}
	return &Runner[I]{
		world: w, config: cfg, seconds: float64(cfg.Substeps) * dt, camera: newCamera(w, cfg.Jump, cfg.Filters),
		stop: make(chan struct{}), done: make(chan struct{}),
	}, nil
}

// Start begins stepping. From then on only hooks and [Runner.Do] may touch the world.
// It panics if the runner has been started or closed.
func (r *Runner[I]) Start() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requireNew("Start")
	r.started = true
	now := time.Now()
	r.publish(now, 0, 0)
	go r.run(now)
}

func (r *Runner[I]) requireNew(call string) {
	if r.started || r.ended {
		panic("fulcrum: " + call + " on a runner that has been started or closed; call it on a new one")
	}
}

// Send queues an input, to be emitted before the next frame's first substep. Inputs keep their order,
// and none is dropped. It reports false if the runner has stopped.
func (r *Runner[I]) Send(input I) bool { return r.request(request[I]{input: input}) }

// Do queues f, to be called on the runner's goroutine before the next frame, in order with the inputs,
// even while the world is paused. What f changes is not recorded. Do reports false if the runner has
// stopped; and f is not called if an error stops the runner first.
func (r *Runner[I]) Do(f func(*world.World)) bool {
	if f == nil {
		panic("fulcrum: Do with a nil function; pass the one to call")
	}
	return r.request(request[I]{do: f})
}

func (r *Runner[I]) request(q request[I]) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.ended {
		r.queue = append(r.queue, q)
	}
	return !r.ended
}

// Done is closed once the runner has stopped, by Close or for an error.
func (r *Runner[I]) Done() <-chan struct{} { return r.done }

// Close waits for the frame under way, serves the calls of Send and Do that are
// waiting, and stops. The world is then the caller's again, and still has to be closed.
//
// It returns the error that stopped the runner earlier, if any; a panic on the runner's
// goroutine is one. It may be called again, but not from that goroutine.
func (r *Runner[I]) Close() error {
	r.stopping.Do(func() {
		r.end()
		close(r.stop)
		if !r.started {
			r.serve(nil)
			r.finish()
		}
	})
	<-r.done
	return r.err
}

func (r *Runner[I]) end() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended = true
}

// finish closes the runner's event readers, for which events would otherwise pile up.
func (r *Runner[I]) finish() {
	for _, relay := range r.relays {
		relay.pass()
		relay.close()
	}
	close(r.done)
}

// View returns the world as it should be drawn now. Each frame is drawn during the
// period after the one that computes it, so the motion is even at any rate of drawing.
//
// Only one goroutine may call View, and the result is valid until its next call.
// It still works after Close. It panics before Start.
func (r *Runner[I]) View() *View { return r.screen.view(time.Now()) }
