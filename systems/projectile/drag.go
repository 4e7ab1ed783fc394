package projectile

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
)

// Every Mach number in the tables is a multiple of 1/perMach, so a curve resampled
// that finely is the same curve, and is read without a search.
const (
	perMach = 40
	topMach = 5
)

type curve [topMach*perMach + 2]float64

var curves = [...]curve{components.G1: resample(g1), components.G7: resample(g7)}

func resample(points []point) (c curve) {
	next := 1
	for i := range c {
		mach := min(float64(i)/perMach, topMach)
		for next < len(points)-1 && points[next].mach < mach {
			next++
		}
		a, b := points[next-1], points[next]
		c[i] = a.cd + (b.cd-a.cd)*(mach-a.mach)/(b.mach-a.mach)
	}
	return c
}

// at returns the drag coefficient. Past the table's end it stays level.
func (c *curve) at(mach float64) float64 {
	if !(mach < topMach) {
		mach = topMach
	}
	x := float64(mach * perMach)
	i := int(x)
	return c[i] + float64((c[i+1]-c[i])*(x-float64(i)))
}

// air is what a shot flies through, in its bubble's terms.
type air struct {
	density, perSound float64
	velocity          geom.Vec3
}

// slowing returns the rate, in 1/s, at which drag takes away a speed through the air.
func (a *air) slowing(p *components.Projectile, speed float64) float64 {
	return math.Pi / 8 * a.density * curves[p.Drag].at(speed*a.perSound) * speed / p.Ballistic
}

// drag returns a shot's velocity after a time dt in which its fall adds gain. It
// is the midpoint rule in a form that is exact for a constant coefficient with no
// fall, and that never reverses the shot, however light it is.
func (a *air) drag(p *components.Projectile, velocity, gain geom.Vec3, dt float64) geom.Vec3 {
	u := velocity.Sub(a.velocity)
	half := float64(0.5 * dt * a.slowing(p, u.Len()))
	middle := u.AddScaled(gain, 0.5).Scale(1 / (1 + half))
	z := float64(dt * a.slowing(p, middle.Len()))
	if z > 1 {
		// The midpoint rule would overshoot. This settles at the same terminal speed.
		return a.velocity.Add(u.Add(gain).Scale(1 / (1 + float64(2*half))))
	}
	return a.velocity.Add(u.Scale(1 - float64(0.5*z)).Add(gain).Scale(1 / (1 + float64(0.5*z))))
}
