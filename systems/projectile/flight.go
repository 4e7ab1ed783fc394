package projectile

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/broadphase"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/dynamics"
)

const (
	// longestHop is the longest time for which a path is taken as straight.
	// Gravity bends it by 0.02 mm in that time.
	longestHop = 1.0 / 240
	// mostHops bounds the work of one substep.
	mostHops = 2400
)

// flight is one shot on its way through one substep. Times count from the substep's start.
type flight struct {
	scene   *dynamics.Scene
	scratch *collide.Scratch
	air     air
	dt      float64

	shot               *components.Projectile
	scale              float64 // of gravity
	layers             components.Layers
	position, velocity geom.Vec3
	now                float64
}

type hit struct {
	body          dynamics.Body
	slot          dynamics.Slot
	fraction      float64
	approach      float64 // the hop along the normal, as the body sees it
	point, normal geom.Vec3
	local         geom.Vec3 // the point, in the body's own axes
}

// flyUntil takes the shot to the given time, or to where it hits something.
func (f *flight) flyUntil(until float64) (hit, bool) {
	if until <= f.now {
		return hit{}, false
	}
	hops := min(max(math.Ceil((until-f.now)/longestHop-1e-6), 1), mostHops)
	h := (until - f.now) / hops
	for range int(hops) {
		gain, lag := f.scene.Field.FallFor(f.position, f.velocity, f.scale, h, f.dt)
		end := f.velocity.Add(gain)
		if f.shot.Drag != components.NoDrag {
			slowed := f.air.drag(f.shot, f.velocity, gain, h)
			end, lag = slowed, lag.AddScaled(slowed.Sub(end), 0.5)
		}
		delta := end.Sub(lag).Scale(h)
		if first := f.sweep(delta, h); first.body.Exists() {
			// The true path bows away from the hop's chord, so it meets the surface a little sooner or later.
			share := first.fraction
			if first.approach < 0 {
				share = min(max(share+float64(share*(1-share)*h*lag.Dot(first.normal))/first.approach, 0), 1)
			}
			f.position, f.velocity, f.now = f.position.AddScaled(delta, first.fraction), f.velocity.Lerp(end, share), f.now+float64(share*h)
			return first, true
		}
		f.position, f.velocity, f.now = f.position.Add(delta), end, f.now+h
	}
	return hit{}, false
}

// sweep returns the first collider that the shot meets in a hop. The bodies have
// moved already, so the hop is traced in each one's own axes, as it sees the shot go by.
func (f *flight) sweep(delta geom.Vec3, h float64) hit {
	first := hit{fraction: 1}
	from, to := f.now/f.dt, (f.now+h)/f.dt
	ball := collide.Ball(f.shot.Radius)
	box := broadphase.Box{Lo: f.position, Hi: f.position}.Padded(f.shot.Radius)
	f.scene.Along(box, delta, from, to, func(slot dynamics.Slot) float64 {
		b := f.scene.Body(slot)
		if b.Sensor || b.Entity == f.shot.Owner || !dynamics.Meets(f.layers, b.Layers) {
			return first.fraction
		}
		start, finish := b.Pose, b.Pose
		if before := f.scene.Before(b); before != b.Pose {
			start, finish = f.during(b, before, from), f.during(b, before, to)
		}
		shot := collide.Placed{Solid: &ball, Pose: geom.Pose{Position: start.Local(f.position), Rotation: geom.Quat{W: 1}}}
		target := collide.Placed{Solid: &b.Solid, Pose: geom.Pose{Rotation: geom.Quat{W: 1}}}
		hop := finish.Local(f.position.Add(delta)).Sub(shot.Pose.Position)
		met, ok := f.scratch.Sweep(&shot, &target, hop)
		if ok && (!first.body.Exists() || met.Fraction < first.fraction || met.Fraction == first.fraction && slot < first.slot) {
			then := start.Lerp(finish, met.Fraction)
			first = hit{b, slot, met.Fraction, hop.Dot(met.Normal), then.Apply(met.Point), then.Rotation.Rotate(met.Normal), met.Point}
		}
		return first.fraction
	})
	return first
}

// during returns a body's pose at a share of the substep.
func (f *flight) during(b dynamics.Body, before geom.Pose, share float64) geom.Pose {
	pose := before.Lerp(b.Pose, share)
	// From half a turn on, the short way between the two ends is the wrong one.
	const longTurn = 2
	if turn := b.Spin.Scale(f.dt); turn.LenSq() > longTurn*longTurn {
		pose.Rotation = geom.FromRotationVector(turn.Scale(share - 1)).Mul(b.Pose.Rotation)
	}
	return pose
}
