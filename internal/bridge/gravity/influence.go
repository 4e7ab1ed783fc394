package gravity

import (
	"cmp"
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

// A Planet is an attractor at one moment. Its Influence is filled in, and infinite for the heaviest.
type Planet struct {
	components.Attractor
	Entity ecs.Entity
	State  space.State
	Time   float64
}

// Planets is all the attractors at one moment, the heaviest first.
type Planets []Planet

// Hysteresis is how far out, as a multiple of its radius, a sphere of influence keeps what is already in it.
const Hysteresis = 1.01

// PlanetsAt returns the attractors at a time, in the memory of an earlier result.
func (g *Fields) PlanetsAt(reuse Planets, time float64) Planets {
	planets := reuse[:0]
	for _, t := range g.attractors.Tables() {
		for i, a := range g.col.Attractor.PeekColumn(t) {
			if state := g.paths.StateAt(a.Path, time); a.GM > 0 && state.Valid() {
				planets = append(planets, Planet{a, t.Entities()[i], state, time})
			}
		}
	}
	slices.SortStableFunc(planets, func(a, b Planet) int { return cmp.Compare(b.GM, a.GM) })
	for i := range planets {
		switch p := &planets[i]; {
		case i == 0:
			p.Influence = math.Inf(1)
		case p.Influence == 0:
			// Laplace's radius is for a light body. Of two equals, each gets up to halfway.
			parent := planets[:i].Dominant(p.State.Position, ecs.Entity{})
			p.Influence = float64(p.State.Position.Sub(parent.State.Position).Len() * min(geom.Pow(p.GM/parent.GM, 0.4), 0.5))
		}
	}
	return planets
}

// Dominant returns the lightest attractor whose sphere of influence holds a place, or
// nil if there is none at all. The sphere of the one that dominated it before counts as a little larger.
func (s Planets) Dominant(at space.Coord, before ecs.Entity) *Planet {
	for i := len(s) - 1; i >= 0; i-- {
		p := &s[i]
		radius := p.Influence
		if p.Entity == before {
			radius *= Hysteresis
		}
		if i == 0 || at.Sub(p.State.Position).Len() < radius {
			return p
		}
	}
	return nil
}

// Orbit returns the free fall about p of something that is now in the given state.
// It reports false at p's very centre, where there is none.
func (p *Planet) Orbit(s space.State) (space.Orbit, bool) {
	o := space.Orbit{
		Center: p.Path, GM: p.GM, Epoch: p.Time,
		Position: s.Position.Sub(p.State.Position), Velocity: s.Velocity.Sub(p.State.Velocity),
	}
	return o, o.Position.LenSq() > 0
}

// CentreOfOrbit returns what an orbit goes round, whether or not there is an attractor there.
func (g *Fields) CentreOfOrbit(o space.Orbit, time float64) Planet {
	return Planet{Attractor: components.Attractor{GM: o.GM, Path: o.Center}, State: g.paths.StateAt(o.Center, time), Time: time}
}
