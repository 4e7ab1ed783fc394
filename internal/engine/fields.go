package engine

import (
	"fmt"
	"math"

	"github.com/fulcrum/fulcrum/ecs"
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
		for i, a := range e.Attractor.PeekColumn(t) {
			p := problem{component: "Attractor"}
			s := e.followPath(&p, a.Path, time, space.State.Valid)
			if !e.blame(t.Entities()[i], p) {
				to = append(to, source{a.GM, s.Position})
			}
		}
	}
	return to
}

// updateFields works out how things fall in each bubble during this substep.
func (e *Engine) updateFields(t *schedule.Tick) {
	middle := t.Time + float64(0.5*t.Dt)
	e.stepping.sources = e.sourcesAt(e.stepping.sources[:0], middle)
	if len(e.stepping.sources) == 0 && middle < e.stepping.steadyUntil {
		e.setAside(t, "")
		return
	}
	e.stepping.steadyUntil = middle + steadyFor
	e.renewStandIns(middle)
	for i := range e.Bubbles {
		b := &e.Bubbles[i]
		if b.Scene == nil {
			continue
		}
		if pull, ok := steadyPull(b.Path, middle); ok && len(e.stepping.sources) == 0 {
			f := &b.Scene.Field
			*f = field.Field{Gravity: e.Gravity, Origin: pull, Wells: f.Wells[:0]}
			b.wakeIfTilted(t.Dt)
			continue
		}
		e.fieldsChange()
		p := problem{component: "Bubble"}
		origin := e.followPath(&p, b.Path, middle, isOnCourse)
		if !e.blame(b.Entity, p) { // if it is, its bodies go on in the last good field
			e.fillField(&b.Scene.Field, origin, e.stepping.sources, t.Dt)
		}
		b.wakeIfTilted(t.Dt)
	}
	e.setAside(t, "")
}

// steadyFor is how long, in seconds, fields that cannot change by themselves go without a look.
const steadyFor = 1

// fieldsChange has the fields worked out again in the next substep.
func (e *Engine) fieldsChange() { e.stepping.steadyUntil = 0 }

// steadyPull returns the acceleration of a path that is a drift and far from the end of the
// range. With no attractor that is all there is to know of it, and its place is dear to work out.
func steadyPull(path space.Path, time float64) (geom.Vec3, bool) {
	d, ok := path.(space.Drift)
	if !ok {
		return geom.Vec3{}, path == nil
	}
	t, cell := math.Abs(time-d.Epoch)+steadyFor, geom.Vec3{X: float64(d.Position.Cell[0]), Y: float64(d.Position.Cell[1]), Z: float64(d.Position.Cell[2])}
	farthest := d.Position.Offset.Abs().AddScaled(cell.Abs(), space.CellSize).AddScaled(d.Velocity.Abs().AddScaled(d.Acceleration.Abs(), t), t)
	return d.Acceleration, farthest.X+farthest.Y+farthest.Z < space.Range/2 && isModest(d.Velocity.Abs().AddScaled(d.Acceleration.Abs(), 1+t))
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
// The fall is taken at a point of the ground, so that a rebase changes nothing.
func (b *Bubble) wakeIfTilted(dt float64) {
	f := &b.Scene.Field
	differs := func(was, now geom.Vec3) bool {
		return now.Sub(was).LenSq() > float64(tiltShare*tiltShare*was.LenSq())+leastTilt*leastTilt
	}
	fall := func() geom.Vec3 {
		if f.IsUniform() {
			return f.Uniform(1)
		}
		gain, _ := f.Fall(b.restingAt, b.Scene.GroundVelocity(), 1, dt)
		return gain.Scale(1 / dt)
	}
	if b.shaken || differs(b.restingUnder, fall()) || differs(b.restingSpin, f.Spin) {
		b.restingAt = geom.Vec3{}
		b.restingUnder, b.restingSpin, b.shaken = fall(), f.Spin, false
		b.Scene.WakeAll()
		b.Scene.Commit() // systems may search before the bodies are stepped
	}
}

// GravityAt returns the true gravity at a point of a bubble, and what is left of it once
// the acceleration of the ground there is taken away. Both are in the bubble's axes.
func (e *Engine) GravityAt(bubble ecs.Entity, point geom.Vec3) (actual, apparent geom.Vec3) {
	time := e.Now()
	origin := e.OriginAt(bubble, time)
	axes := origin.Rotation
	arm, atOrigin := axes.Rotate(point), e.Gravity
	var tide, ground geom.Vec3
	for _, t := range e.stepping.attractors.Tables() {
		for _, a := range e.Attractor.PeekColumn(t) {
			if s := e.StateAt(a.Path, time); a.GM > 0 && s.Valid() {
				well := field.Well{GM: a.GM, Centre: s.Position.Sub(origin.Position)}
				atOrigin, tide = atOrigin.Add(well.Pull(geom.Vec3{})), tide.Add(well.Tide(arm))
			}
		}
	}
	if b := e.Find(bubble); b != nil {
		ground = axes.Rotate(b.Scene.GroundVelocity())
	}
	turning := origin.Spin.Cross(origin.Spin.Cross(arm).AddScaled(ground, 2)).Add(origin.SpinRate.Cross(arm))
	return axes.Unrotate(atOrigin.Add(tide)), axes.Unrotate(atOrigin.Sub(origin.Acceleration).Add(tide).Sub(turning))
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
	e.fieldsChange()
	for i := range e.Bubbles {
		e.Bubbles[i].shaken = true
	}
}
