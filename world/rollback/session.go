package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/hosting"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/internal/plain"
)

// A Session is one peer's side of a match. It belongs to the goroutine that has its world.
type Session[I any] struct {
	world    *world.World
	host     *hosting.Controls
	timeline *schedule.Timeline
	config   Config[I]
	codec    *plain.Codec[I]
	seed     uint32 // of the packets' checksums

	frame uint64 // frames simulated
	right uint64 // how many of those, from the start, are not known to depend on a wrong guess
	final uint64 // how many, from the start, depend on no guess
	first uint64 // the world's substeps before frame 0

	inputs  inputs[I]
	moments []moment // a ring, for the frames that rest on guesses
	checks  checks
	peers   []peer // by player
	stats   Stats
	busy    bool
	err     error // what ended the match
}

// moment is the state before a frame.
type moment struct {
	snapshot *world.Snapshot
	bookmark hosting.Bookmark
}

// Stats counts what a session has had to do.
type Stats struct {
	Rollbacks   int
	Resimulated int // frames, in all of them
	Deepest     int // frames, in any one
	Stalls      int // calls of Advance that had to wait for a peer
}

// New begins a match at frame 0. Every peer's world must have the same hash, and a Fixed or Locked clock.
func New[I any](w *world.World, cfg Config[I]) (*Session[I], error) {
	cfg, err := cfg.resolved()
	if err != nil {
		return nil, err
	}
	codec, err := plain.New[I]()
	if err != nil {
		return nil, err
	}
	if err := w.Advance(0); err != nil {
		return nil, err
	}
	s := &Session[I]{
		world: w, host: ecs.Resource[hosting.Controls](w), timeline: ecs.Resource[schedule.Timeline](w),
		config: cfg, codec: codec, seed: seedOf(&cfg, codec),
		inputs: newInputs(&cfg), moments: make([]moment, cfg.Window), peers: make([]peer, cfg.Players),
	}
	s.first = s.timeline.Step
	s.checks = newChecks(cfg.CheckEvery, s.inputs.behind+s.inputs.ahead, w.Hash())
	return s, nil
}

// Frame returns the number of frames that have been simulated.
func (s *Session[I]) Frame() uint64 { return s.frame }

// Confirmed returns how many of the simulated frames, as of the last Advance or Reconcile, depend on
// no guessed input. When it equals [Session.Frame], every peer has the same world at this frame.
func (s *Session[I]) Confirmed() uint64 { return s.final }

// Stats returns the counts so far.
func (s *Session[I]) Stats() Stats { return s.stats }

// Advance reconciles, and then runs a new frame, with local as this player's input for
// Config.Delay frames later. If a peer is a whole Window behind it waits instead: it
// reports false, and has not taken the input.
//
// Errors of single entities come back as they do from the world, from guessed frames too,
// and the match goes on. Any other, such as a [DesyncError], is returned from then on.
func (s *Session[I]) Advance(local I) (advanced bool, err error) {
	err = s.enter()
	if err != nil {
		return false, err
	}
	defer s.leave()
	err = s.reconcile()
	if s.err != nil {
		return false, s.err
	}
	if s.frame >= s.awaited()+uint64(s.config.Window) {
		s.stats.Stalls++
		return false, err
	}
	s.inputs.set(s.config.Local, s.frame+uint64(s.config.Delay), local)
	err = errors.Join(err, s.simulate(s.frame, true))
	if s.err != nil {
		return false, s.err
	}
	s.frame++
	s.right++
	s.confirm()
	return true, errors.Join(err, s.err)
}

// Reconcile simulates again from the first guess that has proved wrong, if there is
// one, back to the present. Its errors are those of [Session.Advance].
func (s *Session[I]) Reconcile() error {
	if err := s.enter(); err != nil {
		return err
	}
	defer s.leave()
	err := s.reconcile()
	return cmp.Or(s.err, err)
}

func (s *Session[I]) enter() error {
	if s.busy || s.timeline.Running || s.world.Iterating() {
		return errors.New("fulcrum: a session cannot step inside a hook, a query's loop or its own callbacks; call it between frames")
	}
	if s.err == nil && s.timeline.Step != s.stepOf(s.frame) {
		s.err = errors.New("fulcrum: the world is not where its session left it; after a panic, or a Step or Restore of your own, begin a new session")
	}
	s.busy = s.err == nil
	return s.err
}

func (s *Session[I]) leave() { s.busy = false }

func (s *Session[I]) stepOf(frame uint64) uint64 { return s.first + frame*uint64(s.config.Substeps) }

// awaited returns the first frame for which another player's input is missing.
func (s *Session[I]) awaited() uint64 {
	first := s.frame
	for player, next := range s.inputs.next {
		if player != s.config.Local {
			first = min(first, next)
		}
	}
	return first
}

func (s *Session[I]) momentOf(frame uint64) *moment { return &s.moments[frame%uint64(len(s.moments))] }

func (s *Session[I]) reconcile() (err error) {
	if from := s.right; from < s.frame {
		m := s.momentOf(from)
		s.err = s.world.Restore(m.snapshot)
		if s.err != nil {
			return s.err
		}
		err = s.resimulate(from)
		if s.err != nil {
			return s.err
		}
		depth := int(s.frame - from)
		s.right = s.frame
		s.stats.Rollbacks++
		s.stats.Resimulated += depth
		s.stats.Deepest = max(s.stats.Deepest, depth)
	}
	s.confirm()
	return err
}

// resimulate runs the frames again from one that has just been restored.
func (s *Session[I]) resimulate(from uint64) (err error) {
	s.host.BeginResimulation(s.momentOf(from).bookmark)
	defer s.host.EndResimulation()
	for frame := from; frame < s.frame && s.err == nil; frame++ {
		err = errors.Join(err, s.simulate(frame, frame > from))
	}
	return err
}

// simulate runs one frame. A rollback can only go back to a frame with guessed input, so no other
// needs a snapshot; nor does the one that has just been restored.
func (s *Session[I]) simulate(frame uint64, unsaved bool) error {
	m := s.momentOf(frame)
	if s.inputs.guess(frame, s.config.Predict) {
		m.bookmark = s.host.Bookmark(s.config.Window * s.config.Substeps)
		if unsaved {
			m.snapshot = s.world.Snapshot(m.snapshot)
		}
	}
	s.config.Apply(frame, s.inputs.of(frame))
	err := s.world.Advance(s.config.Substeps)
	if s.timeline.Step != s.stepOf(frame+1) {
		s.err = fmt.Errorf("fulcrum: frame %d of the session did not run: %w", frame, cmp.Or(err, errors.New("the world was stepped by something else")))
	} else if s.checks.due(frame + 1) {
		s.checks.set(frame+1, s.world.Hash())
	}
	return err
}

// confirm moves final past the frames that no input can change.
func (s *Session[I]) confirm() {
	for limit := min(s.right, slices.Min(s.inputs.next)); s.final < limit; s.final++ {
		if s.config.Final != nil {
			s.config.Final(s.final, s.inputs.of(s.final))
		}
	}
	s.compareHashes()
}
