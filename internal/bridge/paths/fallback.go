package paths

import (
	"maps"
	"reflect"
	"unsafe"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

// identity is the two words of an interface, which its copies share. A path need not be comparable.
type identity [2]unsafe.Pointer

func identify(path space.Path) identity { return *(*identity)(unsafe.Pointer(&path)) }

// deadReckoning is the path that goes on from a state with steady accelerations.
type deadReckoning struct {
	state space.State
	time  float64
	round uint64 // the last in which its path was in use
}

// At implements [space.Path].
func (r deadReckoning) At(time float64) space.State {
	s, since := r.state, time-r.time
	half := float64(0.5 * since)
	s.Position = s.Position.Add(s.Velocity.AddScaled(s.Acceleration, half).Scale(since))
	s.Rotation = geom.FromRotationVector(s.Spin.AddScaled(s.SpinRate, half).Scale(since)).Mul(s.Rotation)
	s.Velocity, s.Spin = s.Velocity.AddScaled(s.Acceleration, since), s.Spin.AddScaled(s.SpinRate, since)
	return s
}

// BeginRound starts a round of calls to [Evaluator.Record], one for each path that is in use.
func (v *Evaluator) BeginRound() { v.round++ }

// EndRound drops the fallbacks of the paths that were not recorded in this round.
func (v *Evaluator) EndRound() {
	maps.DeleteFunc(v.fallbacks, func(_ identity, r deadReckoning) bool { return r.round != v.round })
}

// Record keeps the state at a time of the game's own part of a path, to fall back on if that later panics.
func (v *Evaluator) Record(path space.Path, time float64) {
	own := gamesOwn(path)
	if own == nil {
		return
	}
	if r, known := v.fallbacks[identify(own)]; known && r.round == v.round {
		return
	}
	if state := v.StateAt(own, time); state.Valid() {
		v.fallbacks[identify(own)] = deadReckoning{state, time, v.round}
	}
}

// withFallback returns path with a fallback for the game's own part of it, or false if there is none.
func (v *Evaluator) withFallback(path space.Path) (space.Path, bool) {
	centre, field, builtIn := centreOf(path)
	if !builtIn {
		r, known := v.fallbacks[identify(path)]
		return r, known
	}
	if centre == nil {
		return nil, false
	}
	centre, known := v.withFallback(centre)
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
