package aabb

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/broadphase"
	"github.com/fulcrum/fulcrum/internal/sim/body"
)

// These queries take and give places in the bubble's own frame. They find candidates by their AABBs, for the caller to test exactly.

// Bounds returns boxes that have held, all through the last substep, all the bodies and those that are not static.
// One that has nothing to hold is inside out.
func (t *Trees) Bounds() (all, loose broadphase.AABB) {
	passed := func(set *broadphase.BVH, f *body.Frame) broadphase.AABB {
		return set.Bounds().Moved(f.Origin).Swept(f.Previous.Sub(f.Origin))
	}
	all, loose = passed(&t.Statics, &t.bodies.Ground), passed(&t.Sleepers, &t.bodies.Ground)
	loose.Join(new(passed(&t.Movers, &t.Drift)))
	all.Join(&loose)
	return all, loose
}

// Overlapping appends the bodies that may overlap a box.
func (t *Trees) Overlapping(found []body.Slot, box broadphase.AABB) []body.Slot {
	onGround, drifting := box.Moved(t.bodies.Ground.Origin.Neg()), box.Moved(t.Drift.Origin.Neg())
	return t.Movers.Overlapping(t.OnGround(found, &onGround), &drifting)
}

// OnGround appends the statics and the sleepers that may overlap a box in the ground's frame.
func (t *Trees) OnGround(found []body.Slot, box *broadphase.AABB) []body.Slot {
	return t.Sleepers.Overlapping(t.Statics.Overlapping(found, box), box)
}

// Along is the broad phase of a raycast or a shape cast: it visits the bodies that a box may meet on its way by delta. The
// box goes that way between two fractions of the last substep, while the bodies went theirs; from 1 to 1 is now, in an instant.
// visit returns the fraction of the way that is still of interest.
func (t *Trees) Along(box *broadphase.AABB, delta geom.Vec3, from, to float64, visit func(body.Slot) float64) {
	cast := broadphase.Cast{Limit: 1}
	aim(&cast, &t.bodies.Ground, box, delta, from, to)
	t.Statics.Along(&cast, visit)
	t.alongLoose(&cast, box, delta, from, to, visit)
}

// AlongLoose is [Trees.Along] without the statics.
func (t *Trees) AlongLoose(box *broadphase.AABB, delta geom.Vec3, from, to float64, visit func(body.Slot) float64) {
	cast := broadphase.Cast{Limit: 1}
	if t.Sleepers.Len() > 0 {
		aim(&cast, &t.bodies.Ground, box, delta, from, to)
	}
	t.alongLoose(&cast, box, delta, from, to, visit)
}

func (t *Trees) alongLoose(cast *broadphase.Cast, box *broadphase.AABB, delta geom.Vec3, from, to float64, visit func(body.Slot) float64) {
	if t.Sleepers.Len() > 0 {
		t.Sleepers.Along(cast, visit)
	}
	if t.Movers.Len() > 0 {
		aim(cast, &t.Drift, box, delta, from, to)
		t.Movers.Along(cast, visit)
	}
}

// aim puts a cast into a moving frame.
func aim(cast *broadphase.Cast, f *body.Frame, box *broadphase.AABB, delta geom.Vec3, from, to float64) {
	origin := f.Origin
	if from != 1 || to != 1 {
		moved := f.Origin.Sub(f.Previous)
		origin, delta = origin.AddScaled(moved, from-1), delta.AddScaled(moved, from-to)
	}
	cast.Aim(box, origin, delta)
}

// Near visits the bodies that may be within a distance of p. visit returns the distance that is still of interest.
func (t *Trees) Near(p geom.Vec3, within float64, visit func(body.Slot) float64) {
	onGround := p.Sub(t.bodies.Ground.Origin)
	within = t.Statics.Near(onGround, within, visit)
	within = t.Sleepers.Near(onGround, within, visit)
	t.Movers.Near(p.Sub(t.Drift.Origin), within, visit)
}

// Clearway returns a fraction of delta short of which a ball is sure to touch no static but a sensor. Its way is in the
// ground's frame. The answer holds until StaticsPut goes up.
func (t *Trees) Clearway(origin, delta geom.Vec3, radius float64) float64 {
	cast, box := broadphase.Cast{Limit: 1}, broadphase.AABB{Lo: origin, Hi: origin}.Padded(radius)
	cast.Aim(&box, geom.Vec3{}, delta)
	t.Statics.Along(&cast, func(slot body.Slot) float64 {
		if b := t.bodies.At(slot); !b.Sensor {
			placed := b.Placed()
			return placed.Clearway(origin.Add(t.bodies.Ground.Origin), delta, radius, cast.Limit)
		}
		return cast.Limit
	})
	return cast.Limit
}
