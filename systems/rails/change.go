package rails

import (
	"errors"
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge/paths"
	"github.com/fulcrum/fulcrum/internal/sim/body"
)

var errOutOfRange = errors.New("its Rails.Path gives a state that is NaN, infinite or past space.Range; it stays on rails until it is given another")

// revive takes an entity off the rails, into a bubble. It reports false if a panic in a path has put that off.
func (s *system) revive(entity, bubble ecs.Entity) bool {
	if !s.engine.Mover.Unstow(entity, bubble) {
		return false
	}
	s.events.Emit(components.Railed{Entity: entity, Bubble: bubble, Time: s.Time})
	s.coasts.Set(entity, components.Coasts{})
	return true
}

// derail revives the entities whose Rails the game has removed, each in the nearest bubble. They stay live.
func (s *system) derail() {
	e := s.engine
	s.entities = s.entities[:0]
	for _, t := range s.derailed.Tables() {
		s.entities = append(s.entities, t.Entities()...)
	}
	for _, entity := range s.entities {
		var at space.Coord
		known := e.Paths.Answered(func() { at = e.Frames.Absolute(entity).Position })
		nearest, least := e.Bubbles.Root().Entity, math.Inf(1)
		for _, t := range s.bubbles.Tables() {
			for _, bubble := range t.Entities() {
				if d := at.Sub(e.Frames.Origin(bubble).Position).LenSq(); d < least {
					nearest, least = bubble, d
				}
			}
		}
		if known && s.revive(entity, nearest) {
			s.coasts.Remove(entity)
		}
	}
}

// coast puts on rails each body that may go there and is far from every bubble.
func (s *system) coast() {
	e := s.engine
	s.entities = s.entities[:0]
	for _, t := range s.coasting.Tables() {
		if t.Len() == 0 {
			continue
		}
		var limits components.Bubble
		if b := e.Bubble.Peek(e.Bubbles.Home(t.Entities()[0])); b != nil {
			limits = *b
		}
		bodies, within := e.Body.PeekColumn(t), leaving*limits.Reach
		for i, p := range e.Position.PeekColumn(t) {
			if entity := t.Entities()[i]; p.Vec().LenSq() >= within*within && !bodies[i].Kinematic && entity != limits.Focus {
				if _, gap := s.nearest(e.Frames.Absolute(entity).Position, leaving); gap > 0 {
					s.entities = append(s.entities, entity)
				}
			}
		}
	}
	if len(s.entities) == 0 {
		return
	}
	clear(s.connected)
	for conn := range e.Connections {
		s.connected[conn.A], s.connected[conn.B] = true, true
	}
	for _, entity := range s.entities {
		if !s.connected[entity] {
			s.park(entity)
		}
	}
	e.Mirror.Stow()
}

// park gives a body the rails that continue its motion.
func (s *system) park(entity ecs.Entity) {
	e := s.engine
	state, bubble := e.Frames.AbsoluteCentre(entity), e.Bubbles.Home(entity)
	var path space.Path
	if s.rests(entity) {
		centre := e.PoseOf(entity).Apply(e.CentreOf(entity))
		path, state.Spin = paths.Moved(e.Bubbles.PathOf(bubble), centre, e.Bubbles.Of(entity).Scene.Bodies.Ground.Velocity, s.Time), e.Frames.Origin(bubble).Spin
	} else {
		path = s.freeFall(entity, state)
	}
	own := e.Paths.StateAt(path, s.Time).Local(state)
	if r := e.Rotation.Get(entity); r != nil {
		*r = components.Rotation(own.Rotation)
	}
	if w := e.Spin.Get(entity); w != nil {
		*w = components.Spin(own.Spin)
	}
	e.Rails.Set(entity, components.Rails{Path: path})
	s.events.Emit(components.Railed{Entity: entity, Bubble: bubble, On: true, Time: s.Time})
}

// freeFall returns the path that gravity gives a body whose centre of mass is now in the given state.
func (s *system) freeFall(entity ecs.Entity, state space.State) space.Path {
	e := s.engine
	scale := 1.0
	if g := e.GravityScale.Peek(entity); g != nil {
		scale = float64(*g)
	}
	if about := s.attractors.Dominant(state.Position, ecs.Entity{}); about != nil && scale > 0 {
		if orbit, ok := about.Orbit(state); ok {
			orbit.GM *= scale
			return orbit
		}
	}
	return space.Drift{Position: state.Position, Velocity: state.Velocity, Acceleration: e.Gravity.Uniform().Scale(scale), Epoch: s.Time}
}

// rests reports whether a body is asleep, or touches something static.
func (s *system) rests(entity ecs.Entity) bool {
	e := s.engine
	proxy := e.Proxy.Peek(entity)
	if !e.Bubbles.BodyOf(entity, proxy).Exists() {
		return false
	}
	scene := e.Bubbles.All()[proxy.Bubble].Scene
	for touch := range scene.Contacts.Touches(proxy.Slot) {
		if scene.Body(touch.Other).Kind == body.Static {
			return true
		}
	}
	return e.Asleep.Has(entity)
}
