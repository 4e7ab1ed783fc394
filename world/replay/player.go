package replay

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/internal/plain"
)

// MismatchError says where a world first differs from its recording.
type MismatchError struct {
	// Step is the substeps finished when the difference was seen, and Agreed those
	// finished at the last hash that was the same. With a hash after every substep,
	// the one that differs is number Agreed, as Tick.Step counts in its Substep hooks.
	Step, Agreed uint64
	Want, Got    uint64 // the hashes; both 0 if it is the number of substeps that differs
	AtStart      bool   // the world was not set up as the recorded one was
}

// Error names the substep.
func (e *MismatchError) Error() string {
	detail := fmt.Sprintf("the hash is %016x, and the recording has %016x", e.Got, e.Want)
	if e.Want == e.Got {
		detail = "a frame has another number of substeps; use the recorded clock"
	}
	switch {
	case e.AtStart:
		return "fulcrum: the world differs from the recording before its first substep; set it up the same way, in the same release: " + detail
	case e.Step == e.Agreed:
		return fmt.Sprintf("fulcrum: the world differs from the recording before substep %d: %s", e.Step, detail)
	case e.Step == e.Agreed+1:
		return fmt.Sprintf("fulcrum: the world first differs from the recording in substep %d: %s", e.Agreed, detail)
	}
	return fmt.Sprintf("fulcrum: the world first differs from the recording in one of substeps %d to %d: %s", e.Agreed, e.Step-1, detail)
}

// Progress is how much of a recording has been played and found the same.
type Progress struct {
	Frames, Inputs int
	Step, Hash     uint64 // the last hash that agreed, and the substeps finished by then
}

// A Player reads a recording as it plays it, in bounded memory.
type Player[I any] struct {
	decoder  *decoder
	codec    *plain.Codec[I]
	world    *world.World
	scale    float64
	progress Progress
	err      error // io.EOF at the end
}

// Open reads a recording's header. It returns an error unless I has the fields that the recorded input had.
func Open[I any](in io.Reader) (*Player[I], error) {
	codec, err := plain.New[I]()
	if err != nil {
		return nil, err
	}
	d, err := newDecoder(in)
	if err != nil {
		return nil, err
	}
	if d.layout != codec.Layout() || d.inputSize != uint64(codec.Size()) {
		return nil, fmt.Errorf("fulcrum: the recording's inputs are %.200q, not %q; open it with the type that it was made with", d.layout, codec.Layout())
	}
	return &Player[I]{decoder: d, codec: codec, scale: 1}, nil
}

// Label returns [Config.Label].
func (p *Player[I]) Label() string { return p.decoder.label }

// Progress returns how far the recording has been played.
func (p *Player[I]) Progress() Progress { return p.progress }

// Verify plays the whole recording on a world, and returns nil if every hash is the same.
// Its errors are those of [Player.Attach] and [Player.Next].
func (p *Player[I]) Verify(w *world.World) error {
	err := p.Attach(w)
	for more := err == nil; more; {
		more, err = p.Next()
	}
	return err
}

// Attach chooses the world to play on, which must be as the recorded one was when
// recording began: otherwise the error is a [MismatchError]. The player sets its pause
// and time scale, and adds the system [Name] until it stops.
func (p *Player[I]) Attach(w *world.World) error {
	if p.world != nil {
		return errors.New("fulcrum: a player plays once; Open the recording again")
	}
	if err := vacant(w); err != nil {
		return err
	}
	step := w.Steps()
	if hash := w.Hash(); hash != p.decoder.hash {
		return &MismatchError{Step: step, Agreed: step, Want: p.decoder.hash, Got: hash, AtStart: true}
	}
	p.world, p.progress = w, Progress{Step: step, Hash: p.decoder.hash}
	w.Add(schedule.System{Name: Name, PostSubstep: func(t *schedule.Tick) {
		if p.err == nil && t.Step%p.decoder.every == 0 {
			p.err = p.checkSubstep()
		}
	}})
	return nil
}

// Next plays one frame, with the inputs before it, and reports whether there was one.
// At the end it returns false and no error. It stops with a [MismatchError] after the
// frame that differs, or with [ErrTruncated] or another error where the file is bad.
// Errors of single entities do not stop it, any more than they did the recorded run.
func (p *Player[I]) Next() (bool, error) {
	if p.world == nil {
		return false, errors.New("fulcrum: the player has no world; call Attach first")
	}
	if p.err != nil {
		return false, p.failure()
	}
	for frames := p.progress.Frames; p.err == nil && p.progress.Frames == frames; {
		err := p.playRecord()
		if p.err == nil {
			p.err = err
		}
	}
	if p.err != nil {
		_ = p.world.Remove(Name) // the game may have removed it
	}
	return p.err == nil, p.failure()
}

func (p *Player[I]) failure() error {
	if p.err == io.EOF { //nolint:errorlint // the end is never wrapped
		return nil
	}
	return p.err
}

func (p *Player[I]) playRecord() error {
	r, err := p.decoder.next()
	if err != nil {
		return err
	}
	switch r.kind {
	case inputRecord:
		if r.number != p.world.Steps() {
			return p.mismatch(0, 0)
		}
		ecs.Emit(p.world, p.codec.Decode(r.input))
		p.progress.Inputs++
	case scaleRecord:
		p.scale = r.float()
	case stepRecord:
		if substepsOf(p.world, float64(r.float()*p.scale)) > maxSubsteps {
			return p.mismatch(0, 0)
		}
		p.world.SetPaused(false)
		if err := p.world.SetTimeScale(p.scale); err != nil {
			return err
		}
		return p.played(p.world.Step(r.float()))
	case advanceRecord:
		return p.played(p.world.Advance(int(r.number)))
	case hashRecord:
		return p.mismatch(0, 0)
	case endRecord:
		return cmp.Or(p.compare(r.number), io.EOF)
	}
	return nil
}

// played counts a frame, if it ran.
func (p *Player[I]) played(err error) error {
	if err != nil {
		if _, ran := errors.AsType[*schedule.EntityError](err); !ran {
			return err
		}
	}
	if p.err == nil {
		p.progress.Frames++
	}
	return nil
}

func (p *Player[I]) checkSubstep() error {
	switch r, err := p.decoder.next(); {
	case err != nil:
		return err
	case r.kind != hashRecord:
		return p.mismatch(0, 0)
	default:
		return p.compare(r.number)
	}
}

func (p *Player[I]) compare(want uint64) error {
	if got := p.world.Hash(); got != want {
		return p.mismatch(want, got)
	}
	p.progress.Step, p.progress.Hash = p.world.Steps(), want
	return nil
}

func (p *Player[I]) mismatch(want, got uint64) error {
	return &MismatchError{Step: p.world.Steps(), Agreed: p.progress.Step, Want: want, Got: got}
}
