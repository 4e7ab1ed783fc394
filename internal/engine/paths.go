package engine

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

// StateAt returns the motion of a path's origin. If a game's path panics in the middle of the engine's
// work, the panic is kept for later, and the state is that of a stand-in; if there is none, it is not valid.
func (e *Engine) StateAt(path space.Path, time float64) (s space.State) {
	if e.Panics.Holding() {
		defer func() {
			if value := recover(); value != nil {
				e.Panics.Keep(value)
				s = e.standInAt(path, time)
			}
		}()
	}
	return stateAt(path, time)
}

func (e *Engine) standInAt(path space.Path, time float64) space.State {
	if standIn, ok := e.standIns.replace(path); ok {
		return stateAt(standIn, time)
	}
	e.standIns.missing.Add(1)
	nowhere := geom.Vec3{X: math.NaN()}
	return space.State{Position: space.At(nowhere), Velocity: nowhere, Rotation: geom.Quat{W: 1}}
}

// Answered calls read, and reports whether every path that it asked gave a state or had a stand-in.
func (e *Engine) Answered(read func()) bool {
	before := e.standIns.missing.Load()
	read()
	return e.standIns.missing.Load() == before
}

// followPath returns the state of a path at a time, and says if that is not one that is wanted.
func (e *Engine) followPath(p *problem, path space.Path, time float64, wanted func(space.State) bool) (s space.State) {
	answered := e.Answered(func() { s = e.StateAt(path, time) })
	p.say(!answered, "Path", panicked)
	p.say(!wanted(s), "Path", offCourse)
	return s
}

// validatePath is space.Validate, which may call a method of the game's. A panic there is kept for later, and finds no fault.
func (e *Engine) validatePath(path space.Path) error {
	if e.Panics.Holding() {
		defer func() {
			if value := recover(); value != nil {
				e.Panics.Keep(value)
			}
		}()
	}
	return space.Validate(path)
}

// stateAt takes no path to be at rest at the absolute origin.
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

const (
	offCourse = "gives a state that is NaN, past space.Range, or with a rate of more than 1e24"
	panicked  = "has panicked"
)

// isOnCourse reports whether axes in that state can be stepped in without overflow.
func isOnCourse(s space.State) bool {
	return s.Valid() && s.Velocity.LenSq()+s.Acceleration.LenSq()+s.Spin.LenSq()+s.SpinRate.LenSq() <= largest*largest
}
