package engine

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

// StateAt returns the motion of a path's origin. No path is at rest at the absolute origin.
func StateAt(path space.Path, time float64) space.State {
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

const offCourse = "gives a state that is NaN, past space.Range, or with a rate of more than 1e24"

// isOnCourse reports whether axes in that state can be stepped in without overflow.
func isOnCourse(s space.State) bool {
	return s.Valid() && s.Velocity.LenSq()+s.Acceleration.LenSq()+s.Spin.LenSq()+s.SpinRate.LenSq() <= largest*largest
}
