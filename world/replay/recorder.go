package replay

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/internal/plain"
)

// Name is the name of the system that hashes a world while it is recorded or played.
const Name = "replay"

// Config varies a recording. The zero Config is valid.
type Config struct {
	// Label is the game's note of how to set the world up again: a level, a seed, a build. At most 64 KiB.
	Label string
	// Every is the substeps from one hash to the next. More costs less, and finds a
	// difference less exactly. 0: 1.
	Every int
}

// A Recorder steps a world, and writes down what it was given. I is the game's input:
// numbers and booleans, in any arrays and structs. It reaches hooks as an event.
//
// The pause and the time scale are recorded. Any other change from outside the hooks is
// not, and the recording will fail to verify from there.
type Recorder[I any] struct {
	world    *world.World
	timeline *schedule.Timeline
	codec    *plain.Codec[I]
	encoder  encoder
	scale    float64 // the last one recorded
	frame    uint64  // the world's count after the last frame recorded
	closed   bool
}

// Record begins a recording, and adds the system [Name]. Add the game's own systems first.
func Record[I any](w *world.World, out io.Writer, cfg Config) (*Recorder[I], error) {
	codec, err := plain.New[I]()
	switch {
	case err != nil:
		return nil, err
	case cfg.Every < 0:
		return nil, fmt.Errorf("fulcrum: Config.Every is %d but must be positive, or 0 for every substep", cfg.Every)
	case len(cfg.Label) > maxText:
		return nil, fmt.Errorf("fulcrum: Config.Label has %d bytes but may have %d; name the level instead of holding it", len(cfg.Label), maxText)
	}
	if err := vacant(w); err != nil {
		return nil, err
	}
	r := &Recorder[I]{world: w, timeline: ecs.Resource[schedule.Timeline](w), codec: codec, scale: 1}
	r.frame = r.timeline.Frame
	every := uint64(cmp.Or(cfg.Every, 1))
	r.encoder = newEncoder(out, header{cfg.Label, codec.Layout(), uint64(codec.Size()), every, r.timeline.Step, w.Hash()})
	if r.encoder.err != nil {
		return nil, r.encoder.err
	}
	w.Add(schedule.System{Name: Name, PostSubstep: func(t *schedule.Tick) {
		if t.Step%every == 0 {
			r.encoder.add(hashRecord, w.Hash())
		}
	}})
	return r, nil
}

// vacant returns an error unless a world can begin to be recorded or played.
func vacant(w *world.World) error {
	switch {
	case ecs.Resource[schedule.Timeline](w).Running:
		return errors.New("fulcrum: a recording cannot begin inside a hook; call this between frames")
	case slices.Contains(w.Systems(), Name):
		return errors.New("fulcrum: the world is being recorded or played already; finish that first")
	}
	return nil
}

// World returns the world that is being recorded.
func (r *Recorder[I]) World() *world.World { return r.world }

// Emit emits an input, stamped with the next substep. It panics inside a hook, whose
// events will come again by themselves, and after Close.
func (r *Recorder[I]) Emit(input I) {
	if r.closed || r.timeline.Running {
		panic("fulcrum: Recorder.Emit inside a hook or after Close; call ecs.Emit there")
	}
	r.encoder.add(inputRecord, r.timeline.Step)
	r.encoder.block = r.codec.Append(r.encoder.block, &input)
	r.spill()
	ecs.Emit(r.world, input)
}

// Step is the world's Step, for up to 65,536 substeps. If the recording cannot be
// written the frame still runs, and from then on the error says so.
func (r *Recorder[I]) Step(elapsed float64) error {
	scale := r.world.TimeScale()
	if r.world.Paused() {
		scale = 0
	}
	if err := r.ready(substepsOf(r.world, float64(elapsed*scale))); err != nil {
		return err
	}
	if scale != r.scale {
		r.scale = scale
		r.encoder.add(scaleRecord, math.Float64bits(scale))
	}
	mark := len(r.encoder.block)
	r.encoder.add(stepRecord, math.Float64bits(elapsed))
	return r.finish(mark, r.world.Step(elapsed))
}

// substepsOf returns how many substeps a frame would have, if its time is valid.
func substepsOf(w *world.World, scaled float64) int {
	if !(scaled > 0 && scaled <= math.MaxFloat64) {
		return 0
	}
	return w.Clock().Plan(scaled, ecs.Resource[schedule.Timeline](w).Carry).Count
}

// Advance is the world's Advance. Its limit and errors are those of [Recorder.Step].
func (r *Recorder[I]) Advance(substeps int) error {
	if err := r.ready(substeps); err != nil {
		return err
	}
	mark := len(r.encoder.block)
	r.encoder.add(advanceRecord, uint64(substeps))
	return r.finish(mark, r.world.Advance(substeps))
}

func (r *Recorder[I]) ready(substeps int) error {
	switch {
	case r.closed:
		return errors.New("fulcrum: the recorder has been closed; step the world itself")
	case r.timeline.Running:
		return errors.New("fulcrum: a recorder cannot step inside a hook; call it between frames")
	case substeps > maxSubsteps:
		return fmt.Errorf("fulcrum: a recorded frame has %d substeps but may have %d; cut it into several", substeps, maxSubsteps)
	case r.timeline.Frame != r.frame:
		return errors.New("fulcrum: the world was stepped or restored behind its recorder; Close the recorder, and begin another")
	}
	return nil
}

// finish removes the record of a frame that did not run. A frame that panicked never gets here, so its
// record stays for Close to write.
func (r *Recorder[I]) finish(mark int, err error) error {
	if r.timeline.Frame == r.frame {
		r.encoder.block = r.encoder.block[:mark]
	}
	r.frame = r.timeline.Frame
	r.spill()
	if r.encoder.err != nil {
		return errors.Join(err, r.encoder.err)
	}
	return err
}

func (r *Recorder[I]) spill() {
	if len(r.encoder.block) >= fullBlock {
		r.encoder.flush()
	}
}

// Flush writes out all that has been recorded, which otherwise happens every 16 KiB. Call it between frames.
func (r *Recorder[I]) Flush() error {
	if r.timeline.Running {
		return errors.New("fulcrum: Recorder.Flush inside a hook; call it between frames")
	}
	r.encoder.flush()
	return r.encoder.err
}

// Close ends the recording, and removes its system. It does not close the writer. Call
// it between frames; if it is deferred, the recording holds even a frame that panicked.
func (r *Recorder[I]) Close() error {
	if !r.closed && !r.timeline.Running {
		r.closed = true
		_ = r.world.Remove(Name) // the game may have removed it
		r.encoder.add(endRecord, r.world.Hash())
	}
	return r.Flush()
}
