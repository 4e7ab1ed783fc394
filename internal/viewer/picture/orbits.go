package picture

import (
	"math"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge/gravity"
	"github.com/fulcrum/fulcrum/internal/viewer/wire"
)

const mostOrbits = 200

// takeMap takes the planets and the orbits, in the absolute axes, about the planet that dominates the view.
func (l *Lens) takeMap() {
	eng, s := l.engine, l.shot
	here := l.eye.Bubble
	if !s.follow.IsZero() {
		here = s.follow
	}
	at := eng.Frames.Absolute(here).Position
	centre := l.sky.Dominant(at, ecs.Entity{})
	eye := centre.State.Position.Add(l.view.Target.Vec3())
	s.pane.Radius = wire.Number(max(at.Sub(centre.State.Position).Len(), centre.Radius))
	s.survey = false

	for i := range l.sky {
		p := &l.sky[i]
		pose := geom.Pose{Position: p.State.Position.Sub(eye), Rotation: p.State.Rotation}
		s.solids = append(s.solids, solid{entity: p.Entity, pose: pose, role: planet})
		if p.Radius > 0 {
			s.planet(pose, p.Radius)
		}
		if i > 0 {
			l.takeOrbit(p.State, l.sky[:i].Dominant(p.State.Position, ecs.Entity{}), eye)
		}
	}
	plot := func(e ecs.Entity) geom.Vec3 {
		state := eng.Frames.Absolute(e)
		l.takeOrbit(state, l.sky.Dominant(state.Position, ecs.Entity{}), eye)
		s.solids = append(s.solids, solid{entity: e, pose: geom.Pose{Position: state.Position.Sub(eye)}, role: particle})
		return state.Position.Sub(eye)
	}
	for _, a := range l.Actors {
		if e := a.Entity.Entity; eng.Store.Alive(e) && !eng.Attractor.Has(e) {
			s.label(a.Name, plot(e), e)
		}
	}
	if len(l.Actors) == 0 || l.view.Layers.Bubbles {
		l.visit(l.bubbles, mostOrbits, "bubbles", func(e ecs.Entity) { s.label("bubble "+e.String(), plot(e), e) })
	}
	l.visit(l.railed, mostOrbits, "entities on rails", func(e ecs.Entity) { plot(e) })
}

// takeOrbit draws the path that something would take if it fell freely from now on.
func (l *Lens) takeOrbit(state space.State, about *gravity.Planet, eye space.Coord) {
	focus := about.State.Position.Sub(eye)
	conic(state.Position.Sub(about.State.Position), state.Velocity.Sub(about.State.Velocity), about.GM, func(a, b geom.Vec3) {
		l.shot.line(focus.Add(a), focus.Add(b), orbitLine)
	})
}

// conic calls chord along the orbit through r at velocity v. It leaves out what is over 50 times as far as r.
func conic(r, v geom.Vec3, gm float64, chord func(a, b geom.Vec3)) {
	const chords, reach = 160, 50
	h := r.Cross(v)
	p, toPeriapsis := h.LenSq()/gm, v.Cross(h).Scale(1/gm).Sub(r.Unit())
	e, x := toPeriapsis.Len(), toPeriapsis.Unit()
	if !(p > 0) {
		return
	}
	if e < 1e-9 {
		x = r.Unit()
	}
	// Even steps in the eccentric anomaly suit the thin ellipse of a rocket's first seconds too.
	y, a := h.Unit().Cross(x), p/math.Abs(1-float64(e*e))
	b, span := math.Sqrt(a*p), math.Pi
	switch far := float64(reach*r.Len()) / a; {
	case e > 1:
		cosh := (far + 1) / e
		span = geom.Asinh(math.Sqrt(float64(cosh*cosh) - 1))
	case 1+e > far:
		span = geom.Acos((1 - far) / e)
	}
	var last geom.Vec3
	for i := range chords + 1 {
		anomaly := float64(span * (float64(2*i)/chords - 1))
		sin, cos := geom.Sincos(anomaly)
		along := cos - e
		if e > 1 {
			sin, along = geom.Sinh(anomaly), e-geom.Cosh(anomaly)
		}
		next := x.Scale(float64(a*along)).AddScaled(y, float64(b*sin))
		if i > 0 {
			chord(last, next)
		}
		last = next
	}
}
