package projectile

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/bridge/schema"
	"github.com/fulcrum/fulcrum/internal/broadphase"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/sim"
	"github.com/fulcrum/fulcrum/internal/sim/body"
)

const (
	// longestHop is the longest time for which a path is taken as straight.
	// Gravity bends it by 0.02 mm in that time.
	longestHop = 1.0 / 240
	// mostHops bounds the work of one substep.
	mostHops = 2400
)

// flight is a worker's memory, and the shot that it is taking through the substep. Times count from the substep's start.
type flight struct {
	columns *schema.Columns
	scene   *sim.Scene
	scratch collide.Queries
	flier   kernels.Flier
	air     air
	dt      float64

	shot               *components.Projectile
	scale              float64 // of gravity
	layers             components.Layers
	position, velocity geom.Vec3
	now                float64
	first              hit // of the last sweep
}

type hit struct {
	body          body.Body
	slot          body.Slot
	entity        ecs.Entity // whose collider it is
	fraction      float64
	approach      float64 // the hop along the normal, as the body sees it
	point, normal geom.Vec3
	local         geom.Vec3 // the point, in the collider's own axes
}

// hopsIn returns how many hops a time is cut into.
func hopsIn(time float64) float64 { return min(max(math.Ceil(time/longestHop-1e-6), 1), mostHops) }

// flyUntil takes the shot to the given time, or to where it hits something, which f.first then tells of.
func (f *flight) flyUntil(until float64) (struck bool) {
	if until <= f.now {
		return false
	}
	hops := hopsIn(until - f.now)
	h := (until - f.now) / hops
	for range int(hops) {
		gain, lag := f.scene.Field.FallFor(f.position, f.velocity, f.scale, h, f.dt)
		end := f.velocity.Add(gain)
		if f.shot.Drag != components.NoDrag {
			slowed := f.air.drag(f.shot, f.velocity, gain, h)
			end, lag = slowed, lag.AddScaled(slowed.Sub(end), 0.5)
		}
		delta := f.velocity.Add(end).Scale(h * 0.5)
		if f.scene.Field.Turning {
			delta = end.Sub(lag).Scale(h)
		}
		first := &f.first
		if f.sweep(f.position.Add(delta), h, true) {
			// The true path bows away from the hop's chord, so it meets the surface a little sooner or later.
			share := first.fraction
			if first.approach < 0 {
				share = min(max(share+float64(share*(1-share)*h*lag.Dot(first.normal))/first.approach, 0), 1)
			}
			f.position, f.velocity, f.now = f.position.AddScaled(delta, first.fraction), f.velocity.Lerp(end, share), f.now+float64(share*h)
			return true
		}
		f.position, f.velocity, f.now = f.position.Add(delta), end, f.now+h
	}
	return false
}

// sweep reports whether the shot meets a collider in a hop to end that takes a time h, and sets f.first to the first.
func (f *flight) sweep(end geom.Vec3, h float64, statics bool) bool {
	f.first.body, f.first.fraction = body.Body{}, 1
	from, to := f.now/f.dt, (f.now+h)/f.dt
	var box broadphase.AABB
	pad := geom.Vec3{X: f.shot.Radius, Y: f.shot.Radius, Z: f.shot.Radius}
	box.Lo, box.Hi = f.position.Sub(pad), f.position.Add(pad)
	visit := func(slot body.Slot) float64 {
		f.try(slot, end, from, to)
		return f.first.fraction
	}
	if statics {
		f.scene.Trees.Along(&box, end.Sub(f.position), from, to, visit)
	} else {
		f.scene.Trees.AlongLoose(&box, end.Sub(f.position), from, to, visit)
	}
	return f.first.body.Exists()
}

// try sweeps the shot against one body, between two shares of the substep. The bodies
// have moved already, so the hop is traced in its own axes, as it sees the shot go by.
func (f *flight) try(slot body.Slot, end geom.Vec3, from, to float64) {
	bodies := &f.scene.Bodies
	if e := bodies.Details[slot].Entity; e == f.shot.Owner || e == f.columns.CarrierOf(f.shot.Owner) {
		return
	}
	for id := range bodies.Fixtures(slot) {
		if b := bodies.Fixture(slot, id); b.Shape != nil && !b.Sensor && body.Meets(f.layers, b.Layers) {
			f.tryFixture(b, slot, bodies.EntityOf(slot, id), end, from, to)
		}
	}
}

func (f *flight) tryFixture(b body.Body, slot body.Slot, entity ecs.Entity, end geom.Vec3, from, to float64) {
	first := &f.first
	start, finish := &b.Pose, &b.Pose
	if !b.KeepsToGround() || f.scene.Bodies.GroundShift != (geom.Vec3{}) {
		if before := f.scene.Bodies.Before(b); before != b.Pose {
			was, is := f.during(b, before, from), f.during(b, before, to)
			start, finish = &was, &is
		}
	}
	if b.IsFixture {
		was, is := start.Mul(b.Local), finish.Mul(b.Local)
		start, finish = &was, &is
	}
	origin := start.Local(f.position)
	hop := finish.Local(end).Sub(origin)
	met, ok := f.scratch.SphereCast(&b.Solid, f.shot.Radius, origin, hop)
	if ok && (!first.body.Exists() || met.Fraction < first.fraction || met.Fraction == first.fraction && slot < first.slot) {
		then := start.Lerp(*finish, met.Fraction)
		*first = hit{b, slot, entity, met.Fraction, hop.Dot(met.Normal), then.Apply(met.Point), then.Rotation.Rotate(met.Normal), met.Point}
	}
}

// during returns a body's pose at a share of the substep.
func (f *flight) during(b body.Body, before geom.Pose, share float64) geom.Pose {
	pose := before.Lerp(b.Pose, share)
	// From half a turn on, the short way between the two ends is the wrong one.
	const longTurn = 2
	if turn := b.Spin.Scale(f.dt); turn.LenSq() > longTurn*longTurn {
		pose.Rotation = geom.FromRotationVector(turn.Scale(share - 1)).Mul(b.Pose.Rotation)
	}
	return pose
}
