// Package paths evaluates the space.Path of a bubble, an attractor or an entity on rails.
//
// A path may be a game's own code, and so may panic in the middle of the engine's work. An [Evaluator] then
// keeps the panic for later, and goes on by dead reckoning from the last state that the path gave.
package paths

import (
	"math"
	"sync/atomic"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge/validate"
	"github.com/fulcrum/fulcrum/internal/hosting"
)

// An Evaluator evaluates paths. StateAt may be called in a parallel loop.
type Evaluator struct {
	panics    *hosting.Panics
	fallbacks map[identity]deadReckoning
	round     uint64
	missing   atomic.Uint64 // how often a path has panicked and had no fallback
}

// New returns an evaluator that hands panics to the given keeper.
func New(panics *hosting.Panics) *Evaluator {
	return &Evaluator{panics: panics, fallbacks: map[identity]deadReckoning{}}
}

// StateAt returns the motion of a path's origin. If a game's path panics in the middle of the engine's
// work, the panic is kept for later, and the state is that of a fallback; if there is none, it is not valid.
func (v *Evaluator) StateAt(path space.Path, time float64) (s space.State) {
	if v.panics.Holding() {
		defer func() {
			if value := recover(); value != nil {
				v.panics.Keep(value)
				s = v.fallbackAt(path, time)
			}
		}()
	}
	return stateAt(path, time)
}

func (v *Evaluator) fallbackAt(path space.Path, time float64) space.State {
	if fallback, ok := v.withFallback(path); ok {
		return stateAt(fallback, time)
	}
	v.missing.Add(1)
	nowhere := geom.Vec3{X: math.NaN()}
	return space.State{Position: space.At(nowhere), Velocity: nowhere, Rotation: geom.Quat{W: 1}}
}

// Answered calls read, and reports whether every path that it asked gave a state or had a fallback.
func (v *Evaluator) Answered(read func()) bool {
	before := v.missing.Load()
	read()
	return v.missing.Load() == before
}

// Follow returns the state of a path at a time, and records a problem if it has panicked or the state is not wanted.
func (v *Evaluator) Follow(p *validate.Problem, path space.Path, time float64, wanted func(space.State) bool) (s space.State) {
	answered := v.Answered(func() { s = v.StateAt(path, time) })
	p.Reject(!answered, "Path", validate.Panicked)
	p.Reject(!wanted(s), "Path", OutOfRange)
	return s
}

// Validate is space.Validate, which may call a method of the game's. A panic there is kept for later, and the path passes.
func (v *Evaluator) Validate(path space.Path) error {
	if v.panics.Holding() {
		defer func() {
			if value := recover(); value != nil {
				v.panics.Keep(value)
			}
		}()
	}
	return space.Validate(path)
}

// stateAt is path.At, except that a nil path is at rest at the absolute origin and a zero rotation is no rotation.
func stateAt(path space.Path, time float64) space.State {
	if path == nil {
		return space.State{Rotation: geom.Quat{W: 1}}
	}
	s := path.At(time)
	if s.Rotation == (geom.Quat{}) {
		s.Rotation.W = 1
	}
	return s
}

// As returns the path as a T, whether it was given as one or as a pointer to one.
func As[T space.Path](path space.Path) (T, bool) {
	if p, ok := any(path).(*T); ok && p != nil {
		return *p, true
	}
	value, ok := path.(T)
	return value, ok
}

// Moved returns the path of an origin that keeps the axes of the old one and, at
// the given time and in those axes, is shift from it and faster by boost. However
// often a path is moved, it is never wrapped more than once.
func Moved(path space.Path, shift, boost geom.Vec3, time float64) space.Path {
	if drift, ok := As[space.Drift](path); ok || path == nil {
		return movedDrift(drift, shift, boost, time)
	}
	offset, ok := As[space.Offset](path)
	if !ok {
		offset = space.Offset{Base: path}
	}
	axes := offset.Rotation.Unit()
	offset.Motion = movedDrift(offset.Motion, axes.Rotate(shift), axes.Rotate(boost), time)
	return offset
}

func movedDrift(d space.Drift, shift, boost geom.Vec3, time float64) space.Drift {
	now := d.At(time)
	return space.Drift{Position: now.Position.Add(shift), Velocity: now.Velocity.Add(boost), Acceleration: d.Acceleration, Epoch: time}
}

// OutOfRange is what is said of a path whose state fails [InRange].
const OutOfRange = "gives a state that is NaN, past space.Range, or with a rate of more than 1e24"

// InRange reports whether a reference frame in that state can be simulated without overflow.
func InRange(s space.State) bool {
	return s.Valid() && s.Velocity.LenSq()+s.Acceleration.LenSq()+s.Spin.LenSq()+s.SpinRate.LenSq() <= validate.MaxScalar*validate.MaxScalar
}
