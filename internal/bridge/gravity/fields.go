// Package gravity works out the field that bodies fall in, in each bubble and substep: uniform gravity, the pull
// of attractors, and the fictitious forces of a frame that accelerates or turns. It also finds spheres of influence.
package gravity

import (
	"fmt"
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge/bubbles"
	"github.com/fulcrum/fulcrum/internal/bridge/paths"
	"github.com/fulcrum/fulcrum/internal/bridge/progress"
	"github.com/fulcrum/fulcrum/internal/bridge/schema"
	"github.com/fulcrum/fulcrum/internal/bridge/validate"
	"github.com/fulcrum/fulcrum/internal/field"
	"github.com/fulcrum/fulcrum/schedule"
)

// Fields keeps the field of each bubble's scene up to date.
type Fields struct {
	uniform   *geom.Vec3
	col       *schema.Columns
	bubbles   *bubbles.Directory
	paths     *paths.Evaluator
	substep   *progress.Substep
	validator *validate.Validator

	attractors  *ecs.Selection
	sources     []source
	steadyUntil float64 // the time before which no field changes, unless the game changes it
}

// New returns fields whose uniform gravity is kept in uniform.
func New(uniform *geom.Vec3, col *schema.Columns, directory *bubbles.Directory, evaluator *paths.Evaluator,
	substep *progress.Substep, validator *validate.Validator,
) *Fields {
	return &Fields{
		uniform: uniform, col: col, bubbles: directory, paths: evaluator, substep: substep, validator: validator,
		attractors: ecs.Select(col.Store, ecs.With[components.Attractor](), ecs.Without[components.Fault]()),
	}
}

// Uniform returns the uniform gravity, in the absolute axes.
func (g *Fields) Uniform() geom.Vec3 { return *g.uniform }

// SetUniform changes the uniform gravity, and has everything wake in the next substep.
func (g *Fields) SetUniform(to geom.Vec3) {
	if to == *g.uniform {
		return
	}
	if !validate.InRange(to) {
		g.validator.ReportIgnored(fmt.Errorf("SetGravity was given %v, which is not finite", to))
		return
	}
	*g.uniform = to
	g.Invalidate()
	for i := range g.bubbles.All() {
		g.bubbles.All()[i].WakeAll = true
	}
}

// Invalidate has the fields worked out again in the next substep.
func (g *Fields) Invalidate() { g.steadyUntil = 0 }

// source is an attractor at one moment.
type source struct {
	gm    float64
	place space.Coord
}

// sourcesAt appends the attractors as they are at a time.
func (g *Fields) sourcesAt(to []source, time float64) []source {
	for _, t := range g.attractors.Tables() {
		for i, a := range g.col.Attractor.PeekColumn(t) {
			p := validate.Problem{Component: "Attractor"}
			s := g.paths.Follow(&p, a.Path, time, space.State.Valid)
			if !g.validator.Report(t.Entities()[i], p) {
				to = append(to, source{a.GM, s.Position})
			}
		}
	}
	return to
}

// Update works out how things fall in each bubble during this substep.
func (g *Fields) Update(t *schedule.Tick) {
	middle := t.Time + float64(0.5*t.Dt)
	g.sources = g.sourcesAt(g.sources[:0], middle)
	if len(g.sources) == 0 && middle < g.steadyUntil {
		g.validator.Quarantine(t)
		return
	}
	g.steadyUntil = middle + steadyFor
	g.recordPaths(middle)
	for i := range g.bubbles.All() {
		b := &g.bubbles.All()[i]
		if b.Scene == nil {
			continue
		}
		if pull, ok := steadyPull(b.Path, middle); ok && len(g.sources) == 0 {
			f := &b.Scene.Field
			*f = field.Field{Gravity: g.Uniform(), Origin: pull, Wells: f.Wells[:0]}
			b.WakeIfFieldChanged(t.Dt)
			continue
		}
		g.Invalidate()
		p := validate.Problem{Component: "Bubble"}
		origin := g.paths.Follow(&p, b.Path, middle, paths.InRange)
		if !g.validator.Report(b.Entity, p) { // a bubble with a bad path keeps its last good field
			g.fillField(&b.Scene.Field, origin, g.sources, t.Dt)
		}
		b.WakeIfFieldChanged(t.Dt)
	}
	g.validator.Quarantine(t)
}

// recordPaths keeps a fallback for each path that a bubble or an attractor follows, in case it panics later.
func (g *Fields) recordPaths(time float64) {
	g.paths.BeginRound()
	for i := range g.bubbles.All() {
		g.paths.Record(g.bubbles.All()[i].Path, time)
	}
	for _, t := range g.attractors.Tables() {
		for _, a := range g.col.Attractor.PeekColumn(t) {
			g.paths.Record(a.Path, time)
		}
	}
	g.paths.EndRound()
}

// steadyFor is how long, in seconds, a field that cannot change by itself is kept before it is worked out again.
const steadyFor = 1

// steadyPull returns the acceleration of a path, if that is a space.Drift which stays well inside space.Range.
// With no attractor the field needs nothing else of it, and evaluating its position is slow.
func steadyPull(path space.Path, time float64) (geom.Vec3, bool) {
	d, ok := path.(space.Drift)
	if !ok {
		return geom.Vec3{}, path == nil
	}
	t, cell := math.Abs(time-d.Epoch)+steadyFor, geom.Vec3{X: float64(d.Position.Cell[0]), Y: float64(d.Position.Cell[1]), Z: float64(d.Position.Cell[2])}
	farthest := d.Position.Offset.Abs().AddScaled(cell.Abs(), space.CellSize).AddScaled(d.Velocity.Abs().AddScaled(d.Acceleration.Abs(), t), t)
	return d.Acceleration, farthest.X+farthest.Y+farthest.Z < space.Range/2 && validate.InRange(d.Velocity.Abs().AddScaled(d.Acceleration.Abs(), 1+t))
}

// fillField describes a substep of length dt, in the middle of which a bubble's origin has the given state.
func (g *Fields) fillField(f *field.Field, origin space.State, sources []source, dt float64) {
	*f = field.Field{Wells: f.Wells[:0], Turning: origin.Spin != (geom.Vec3{}) || origin.SpinRate != (geom.Vec3{})}
	axes := origin.Rotation
	if f.Turning {
		half := geom.FromRotationVector(origin.Spin.AddScaled(origin.SpinRate, -0.25*dt).Scale(-0.5 * dt))
		axes = half.Mul(axes)
		f.Turn = axes.Unrotate(origin.Spin.Scale(dt))
		f.Spin = axes.Unrotate(origin.Spin.AddScaled(origin.SpinRate, -0.5*dt))
		f.EndSpin = geom.FromRotationVector(f.Turn).Unrotate(axes.Unrotate(origin.Spin.AddScaled(origin.SpinRate, 0.5*dt)))
	}
	f.Gravity, f.Origin = axes.Unrotate(g.Uniform()), axes.Unrotate(origin.Acceleration)
	for _, s := range sources {
		well := field.Well{GM: s.gm, Centre: axes.Unrotate(s.place.Sub(origin.Position))}
		f.Gravity, f.Wells = f.Gravity.Add(well.Pull(geom.Vec3{})), append(f.Wells, well)
	}
}

// At returns the true gravity at a point of a bubble, and what is left of it once
// the acceleration of the ground there is taken away. Both are in the bubble's axes.
func (g *Fields) At(bubble ecs.Entity, point geom.Vec3) (actual, apparent geom.Vec3) {
	time := g.substep.Now()
	origin := g.paths.StateAt(g.bubbles.PathOf(bubble), time)
	axes := origin.Rotation
	arm, atOrigin := axes.Rotate(point), g.Uniform()
	var tide, ground geom.Vec3
	for _, t := range g.attractors.Tables() {
		for _, a := range g.col.Attractor.PeekColumn(t) {
			if s := g.paths.StateAt(a.Path, time); a.GM > 0 && s.Valid() {
				well := field.Well{GM: a.GM, Centre: s.Position.Sub(origin.Position)}
				atOrigin, tide = atOrigin.Add(well.Pull(geom.Vec3{})), tide.Add(well.Tide(arm))
			}
		}
	}
	if b := g.bubbles.Find(bubble); b != nil {
		ground = axes.Rotate(b.Scene.Bodies.Ground.Velocity)
	}
	turning := origin.Spin.Cross(origin.Spin.Cross(arm).AddScaled(ground, 2)).Add(origin.SpinRate.Cross(arm))
	return axes.Unrotate(atOrigin.Add(tide)), axes.Unrotate(atOrigin.Sub(origin.Acceleration).Add(tide).Sub(turning))
}
