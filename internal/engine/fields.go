package engine

import (
	"fmt"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/field"
	"github.com/fulcrum/fulcrum/schedule"
)

// source is an attractor at one moment.
type source struct {
	gm    float64
	place space.Coord
}

// sourcesAt appends the attractors as they are at a time.
func (e *Engine) sourcesAt(to []source, time float64) []source {
	for _, t := range e.stepping.attractors.Tables() {
		for _, a := range e.Attractor.PeekColumn(t) {
			to = append(to, source{a.GM, StateAt(a.Path, time).Position})
		}
	}
	return to
}

// updateFields works out how things fall in each bubble during this substep.
func (e *Engine) updateFields(t *schedule.Tick) {
	middle := t.Time + float64(0.5*t.Dt)
	e.stepping.sources = e.sourcesAt(e.stepping.sources[:0], middle)
	for i := range e.Bubbles {
		if b := &e.Bubbles[i]; b.Scene != nil {
			e.fillField(&b.Scene.Field, StateAt(b.Path, middle), e.stepping.sources, t.Dt)
			b.Scene.Time = t.Time
			b.wakeIfTilted()
		}
	}
}

// fillField describes a substep of length dt, in the middle of which a bubble's origin has the given state.
func (e *Engine) fillField(f *field.Field, origin space.State, sources []source, dt float64) {
	*f = field.Field{Wells: f.Wells[:0], Turning: origin.Spin != (geom.Vec3{}) || origin.SpinRate != (geom.Vec3{})}
	axes := origin.Rotation
	if f.Turning {
		half := geom.FromRotationVector(origin.Spin.AddScaled(origin.SpinRate, -0.25*dt).Scale(-0.5 * dt))
		axes = half.Mul(axes)
		f.Turn = axes.Unrotate(origin.Spin.Scale(dt))
		f.Spin = axes.Unrotate(origin.Spin.AddScaled(origin.SpinRate, -0.5*dt))
		f.EndSpin = geom.FromRotationVector(f.Turn).Unrotate(axes.Unrotate(origin.Spin.AddScaled(origin.SpinRate, 0.5*dt)))
	}
	f.Gravity, f.Origin = axes.Unrotate(e.Gravity), axes.Unrotate(origin.Acceleration)
	for _, s := range sources {
		well := field.Well{GM: s.gm, Centre: axes.Unrotate(s.place.Sub(origin.Position))}
		f.Gravity, f.Wells = f.Gravity.Add(well.Pull(geom.Vec3{})), append(f.Wells, well)
	}
}

// wakeIfTilted wakes a bubble's sleepers once its fall or its spin has changed enough to matter to them.
func (b *Bubble) wakeIfTilted() {
	const share, least = 0.01, 1e-6
	f := &b.Scene.Field
	differs := func(was, now geom.Vec3) bool {
		return now.Sub(was).LenSq() > float64(share*share*was.LenSq())+least*least
	}
	if fall := f.Uniform(1); b.shaken || differs(b.restingUnder, fall) || differs(b.restingSpin, f.Spin) {
		b.restingUnder, b.restingSpin, b.shaken = fall, f.Spin, false
		b.Scene.WakeAll()
	}
}

// SetGravity changes the uniform gravity, and has everything wake in the next substep.
func (e *Engine) SetGravity(g geom.Vec3) {
	if g == e.Gravity {
		return
	}
	if !isModest(g) {
		e.audit.complaints = append(e.audit.complaints, fmt.Errorf("SetGravity was given %v, which is not finite", g))
		return
	}
	e.Gravity = g
	for i := range e.Bubbles {
		e.Bubbles[i].shaken = true
	}
}
