package projectile

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// Every Mach number in the tables is a multiple of 1/PerMach, so a curve resampled
// that finely is the same curve, and is read without a search.
var curves = kernels.Curves{components.G1: resample(g1), components.G7: resample(g7)}

func resample(points []point) (c [layout.CurveLength]float64) {
	next := 1
	for i := range c {
		mach := min(float64(i)/layout.PerMach, layout.TopMach)
		for next < len(points)-1 && points[next].mach < mach {
			next++
		}
		a, b := points[next-1], points[next]
		c[i] = a.cd + (b.cd-a.cd)*(mach-a.mach)/(b.mach-a.mach)
	}
	return c
}

// air is what a shot flies through, in its bubble's terms.
type air struct {
	density  float64
	perSpeed float64 // points of a curve for each m/s
	velocity geom.Vec3
}

// braking returns the share of its speed that a shot with a Ballistic of 1 loses in a time
// dt, for each m/s and unit of drag coefficient.
func (a *air) braking(dt float64) float64 { return math.Pi / 8 * a.density * dt }

// coefficient returns the drag coefficient at a speed. Past the table's end it stays level.
func (a *air) coefficient(model components.DragModel, speed float64) float64 {
	const last = layout.TopMach * layout.PerMach
	c, x := &curves[model], float64(speed*a.perSpeed)
	if !(x < last) {
		x = last
	}
	i := int(x)
	return c[i] + float64((c[i+1]-c[i])*(x-float64(i)))
}

// drag returns a shot's velocity after a time dt in which its fall adds gain. It
// is the midpoint rule in a form that is exact for a constant coefficient with no
// fall, and that never reverses the shot, however light it is.
// The flight kernel has the same operations: change both or neither.
func (a *air) drag(p *components.Projectile, velocity, gain geom.Vec3, dt float64) geom.Vec3 {
	braking := min(a.braking(dt)/p.Ballistic, layout.MostBraking)
	loss := func(speed float64) float64 { return float64(a.coefficient(p.Drag, speed) * (braking * speed)) }
	u := velocity.Sub(a.velocity)
	first := loss(u.Len())
	lost := float64(0.5 * loss(u.AddScaled(gain, 0.5).Len()/(1+float64(0.5*first))))
	kept := 1 - lost
	if lost > 0.5 {
		// The midpoint rule would overshoot. This settles at the same terminal speed.
		kept, lost = 1, first
	}
	return a.velocity.AddScaled(u.Scale(kept).Add(gain), 1/(1+lost))
}
