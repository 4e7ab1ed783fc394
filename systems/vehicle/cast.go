package vehicle

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/physics"
)

// onItsSide lays a tyre's Y axis along the axle.
func onItsSide() geom.Quat { return geom.Quat{Z: -math.Sqrt2 / 2, W: math.Sqrt2 / 2} }

// cast looks for the ground under a wheel, and makes a patch if it is near.
func (r *rig) cast(i int) {
	wheel, w, pose := &r.vehicle.Wheels[i], &r.state.Wheels[i], r.chassis.Pose
	mount, strut := pose.Apply(wheel.Mount), pose.Rotation.Rotate(geom.Vec3{Y: 1})

	// Looking as far ahead as the chassis falls in a substep lets the bump stop catch any landing.
	falling := -r.chassis.At(mount).Sub(r.groundVelocity).Dot(strut)
	ray := physics.Ray{
		Origin: mount, Direction: strut.Neg(), Length: wheel.Travel + float64(max(falling, 0)*r.dt) + float64(0.1*wheel.Radius),
		Bubble: r.bubble, Filter: r.filter,
	}
	var hit physics.Hit
	var found bool
	if wheel.Tyre == nil {
		ray.Length += wheel.Radius
		hit, found = physics.Raycast(r.tick, ray)
		hit.Distance -= wheel.Radius
	} else {
		hit, found = physics.ShapeCast(r.tick, wheel.Tyre, pose.Rotation.Mul(steered(w.Steering)).Mul(onItsSide()), ray)
		// Where a tyre lies along a line, the hit is at either end. The foot of the hub does not flicker.
		hub := mount.AddScaled(strut, -hit.Distance)
		hit.Point = hub.AddScaled(hit.Normal, hit.Point.Sub(hub).Dot(hit.Normal))
	}
	cos := hit.Normal.Dot(strut)
	if !found || cos < steepest {
		*w = WheelState{Steering: w.Steering, Speed: w.Speed, Angle: w.Angle, built: w.built}
		return
	}

	p := patch{wheel: i, ground: r.groundOf(hit.Entity), point: hit.Point, normal: hit.Normal}
	p.along = p.normal.Cross(r.axles[i].axis).Unit()
	p.across = p.along.Cross(p.normal)
	g := &r.grounds[p.ground]
	if g.belt != (geom.Vec3{}) {
		p.belt = g.Pose.Rotation.Rotate(g.belt).Reject(p.normal)
	}
	p.room, p.cos = hit.Distance, cos
	r.patches = append(r.patches, p)

	if w.Ground != hit.Entity {
		w.Ground, w.anchor, w.strain = hit.Entity, g.Pose.Local(p.point), geom.Vec3{}
	}
	w.Point, w.Normal = pose.Local(p.point), pose.Rotation.Unrotate(p.normal)
	w.Compression, w.friction = clamp(wheel.Travel-hit.Distance, 0, wheel.Travel), g.material.Friction
}

// groundOf returns the place of an entity in r.grounds, adding it if it is new.
func (r *rig) groundOf(e ecs.Entity) int {
	for i := range r.grounds {
		if r.grounds[i].entity == e {
			return i
		}
	}
	g := ground{
		Response: physics.ResponseOf(r.tick, e), entity: e,
		material: r.materialOf(e),
		belt:     geom.Vec3(or(r.surface.Peek(e), components.SurfaceVelocity{})),
	}
	g.yields = g.InverseMass != geom.Vec3{} || g.InverseInertia != geom.Mat3{}
	r.grounds = append(r.grounds, g)
	return len(r.grounds) - 1
}

// WheelPose returns where to draw a wheel: at its hub, steered and rolled, on the
// chassis as physics.Pose draws that. Its Y axis is the axle and points right, so a
// shape.Cylinder fits. It returns false if the entity has no such wheel.
func WheelPose(h ecs.Host, e ecs.Entity, wheel int) (geom.Pose, bool) {
	local, ok := LocalWheelPose(h, e, wheel)
	if !ok {
		return geom.Pose{}, false
	}
	return physics.Pose(h, e).Mul(local), true
}

// LocalWheelPose is [WheelPose] in the chassis's own axes.
func LocalWheelPose(h ecs.Host, e ecs.Entity, wheel int) (geom.Pose, bool) {
	v, _ := ecs.Peek[Vehicle](h, e)
	if wheel < 0 || wheel >= len(v.Wheels) {
		return geom.Pose{}, false
	}
	var live WheelState
	if state, _ := ecs.Peek[State](h, e); wheel < len(state.Wheels) {
		live = state.Wheels[wheel]
	}
	return geom.Pose{
		Position: v.Wheels[wheel].Mount.AddScaled(geom.Vec3{Y: 1}, live.Compression-v.Wheels[wheel].Travel),
		Rotation: steered(live.Steering).Mul(geom.AxisAngle(geom.Vec3{X: 1}, -live.Angle)).Mul(onItsSide()),
	}, true
}
