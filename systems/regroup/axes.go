package regroup

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge/gravity"
	"github.com/fulcrum/fulcrum/internal/bridge/paths"
)

// changeAxes replaces an orbiting bubble that has come low by one that turns with the planet, and the other way round.
func (s *system) changeAxes(g *group) {
	e := s.engine
	leader := s.leaderOf(g)
	if s.made.Has(g.entity) && leader != g.Focus { // its focus has gone
		e.Bubble.Get(g.entity).Focus = leader
	}
	state := e.Frames.AbsoluteCentre(leader)
	planet := s.attractors.Dominant(state.Position, e.Bubbles.Find(g.entity).Dominant)
	if g.pinned || planet == nil || planet.Ceiling == 0 {
		return
	}
	height := state.Position.Sub(planet.State.Position).Len() - planet.Radius
	if _, orbits := paths.As[space.Orbit](g.Path); orbits && height < planet.Ceiling {
		place := planet.State.Local(state).Position
		upright := geom.RotationBetween(geom.Vec3{Y: 1}, place.Sub(space.Coord{}).Unit())
		path := space.Offset{Base: planet.Path, Motion: space.Drift{Position: place}, Rotation: upright}
		s.replace(g, s.spawn(g, path, leader), components.BubbleDescended)
	} else if height > climbing*planet.Ceiling && g.turnsWith(planet) {
		if orbit, ok := planet.Orbit(state); ok {
			s.replace(g, s.spawn(g, orbit, leader), components.BubbleAscended)
		}
	}
}

// turnsWith reports whether the group's path is one on a planet's surface, and has that planet's spin.
func (g *group) turnsWith(planet *gravity.Planet) bool {
	_, isSurface := paths.As[space.Surface](g.Path)
	_, isOffset := paths.As[space.Offset](g.Path)
	return (isSurface || isOffset) && g.origin.Spin.Sub(planet.State.Spin).Len() <= sameSpin*planet.State.Spin.Len()
}
