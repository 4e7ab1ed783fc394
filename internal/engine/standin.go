package engine

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

// standIns lets the engine finish its work when a game's own Path panics, by dead reckoning from
// the last state that it gave. It covers the paths of bubbles and attractors, and those built on them.
type standIns struct {
	byPath  map[pathIdentity]reckoning
	round   uint64
	missing atomic.Uint64 // how often a path has panicked and had no stand-in
}

// pathIdentity is the two words of an interface, which its copies share. A path need not be comparable.
type pathIdentity [2]unsafe.Pointer

func identify(path space.Path) pathIdentity { return *(*pathIdentity)(unsafe.Pointer(&path)) }

// reckoning is the path that goes on from a state with steady accelerations.
type reckoning struct {
	state space.State
	time  float64
	round uint64 // the last in which its path was in use
}

// At implements [space.Path].
func (r reckoning) At(time float64) space.State {
	s, since := r.state, time-r.time
	half := float64(0.5 * since)
	s.Position = s.Position.Add(s.Velocity.AddScaled(s.Acceleration, half).Scale(since))
	s.Rotation = geom.FromRotationVector(s.Spin.AddScaled(s.SpinRate, half).Scale(since)).Mul(s.Rotation)
	s.Velocity, s.Spin = s.Velocity.AddScaled(s.Acceleration, since), s.Spin.AddScaled(s.SpinRate, since)
	return s
}

// renewStandIns notes the state at a time of every game's path that a bubble or an attractor rests on.
func (e *Engine) renewStandIns(time float64) {
	s := &e.standIns
	s.round++
	for i := range e.Bubbles {
		e.renewStandIn(e.Bubbles[i].Path, time)
	}
	for _, t := range e.stepping.attractors.Tables() {
		for _, a := range e.Attractor.PeekColumn(t) {
			e.renewStandIn(a.Path, time)
		}
	}
	for path, r := range s.byPath {
		if r.round != s.round {
			delete(s.byPath, path)
		}
	}
}

func (e *Engine) renewStandIn(path space.Path, time float64) {
	s, own := &e.standIns, gamesOwn(path)
	if own == nil {
		return
	}
	if r, known := s.byPath[identify(own)]; known && r.round == s.round {
		return
	}
	if state := e.StateAt(own, time); state.Valid() {
		s.byPath[identify(own)] = reckoning{state, time, s.round}
	}
}

// replace returns path with a stand-in for the game's own part of it, or false if there is none.
func (s *standIns) replace(path space.Path) (space.Path, bool) {
	centre, field, builtIn := centreOf(path)
	if !builtIn {
		r, known := s.byPath[identify(path)]
		return r, known
	}
	if centre == nil {
		return nil, false
	}
	centre, known := s.replace(centre)
	if !known {
		return nil, false
	}
	original := reflect.Indirect(reflect.ValueOf(path))
	copied := reflect.New(original.Type())
	copied.Elem().Set(original)
	copied.Elem().FieldByName(field).Set(reflect.ValueOf(centre))
	return copied.Interface().(space.Path), true
}

// gamesOwn returns the game's own path that path is, or is built on; nil if it is built in throughout.
func gamesOwn(path space.Path) space.Path {
	for path != nil {
		centre, _, builtIn := centreOf(path)
		if !builtIn {
			break
		}
		path = centre
	}
	return path
}

// centreOf returns the path that one of package space's is relative to, and the name of that field.
func centreOf(path space.Path) (centre space.Path, field string, builtIn bool) {
	if _, ok := As[space.Drift](path); ok {
		return nil, "", true
	}
	if p, ok := As[space.Orbit](path); ok {
		return p.Center, "Center", true
	}
	if p, ok := As[space.Surface](path); ok {
		return p.Center, "Center", true
	}
	if p, ok := As[space.Offset](path); ok {
		return p.Base, "Base", true
	}
	if p, ok := As[space.Circle](path); ok {
		return p.Center, "Center", true
	}
	if p, ok := As[space.SpinUp](path); ok {
		return p.Center, "Center", true
	}
	p, ok := As[space.Oscillation](path)
	return p.Center, "Center", ok
}
