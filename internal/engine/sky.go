package engine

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

// A Sky is all the attractors at one moment, the heaviest first.
type Sky []Planet

// Overstay is how far out, as a share of its radius, a sphere of influence keeps what it has.
const Overstay = 1.01

// SkyAt returns the attractors at a time, in the memory of an earlier result.
func (e *Engine) SkyAt(reuse Sky, time float64) Sky {
	sky := reuse[:0]
	for _, t := range e.stepping.attractors.Tables() {
		for i, a := range e.Attractor.PeekColumn(t) {
			if state := e.StateAt(a.Path, time); a.GM > 0 && state.Valid() {
				sky = append(sky, Planet{a, t.Entities()[i], state, time})
			}
		}
	}
	slices.SortStableFunc(sky, func(a, b Planet) int { return cmp.Compare(b.GM, a.GM) })
	for i := range sky {
		switch p := &sky[i]; {
		case i == 0:
			p.Influence = math.Inf(1)
		case p.Influence == 0:
			// Laplace's radius is for a light body. Of two equals, each gets up to halfway.
			parent := sky[:i].Dominant(p.State.Position, ecs.Entity{})
			p.Influence = float64(p.State.Position.Sub(parent.State.Position).Len() * min(geom.Pow(p.GM/parent.GM, 0.4), 0.5))
		}
	}
	return sky
}

// Dominant returns the lightest attractor whose sphere of influence holds a place, or
// nil if there is none at all. The sphere of the one that dominated it before counts as a little larger.
func (s Sky) Dominant(at space.Coord, before ecs.Entity) *Planet {
	for i := len(s) - 1; i >= 0; i-- {
		p := &s[i]
		radius := p.Influence
		if p.Entity == before {
			radius *= Overstay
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
func (e *Engine) CentreOfOrbit(o space.Orbit, time float64) Planet {
	return Planet{Attractor: components.Attractor{GM: o.GM, Path: o.Center}, State: e.StateAt(o.Center, time), Time: time}
}
