package vehicle

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
)

// rig is the scratch space in which one worker solves its vehicles, one at a time.
//
// All the wheels of a vehicle are solved together, on copies of the bodies: each
// sees what the others have already done. So four brakes between them stop the
// car once, where four that each stopped it would throw it back and forth.
type rig struct {
	*columns
	tick *schedule.Tick
	dt   float64

	job
	bubble         ecs.Entity
	filter         physics.Filter
	groundVelocity geom.Vec3
	chassis        physics.Response
	grounds        []ground
	patches        []patch // one for each wheel that touches
	axles          []axle  // one for each wheel
}

// ground is something that wheels stand on.
type ground struct {
	physics.Response
	entity                 ecs.Entity
	material               components.Material
	belt                   geom.Vec3 // its surface's velocity, in its own axes
	yields                 bool
	harshness, springiness float64 // see [rig.prepareSprings]
}

// patch is where a wheel touches the ground.
type patch struct {
	wheel, ground                int
	point, normal, along, across geom.Vec3
	belt                         geom.Vec3
	spring
	tyre
}

func clamp(x, lo, hi float64) float64 { return min(max(x, lo), hi) }

// step takes one vehicle through the substep.
func (r *rig) step(j job) {
	r.job, r.bubble = j, or(r.in.Peek(j.entity), components.In{}).Bubble
	r.chassis, r.filter = physics.ResponseOf(r.tick, j.entity), physics.FilterFor(r.tick, j.entity)
	r.groundVelocity = physics.GroundVelocity(r.tick, r.bubble)
	r.grounds, r.patches, r.axles = r.grounds[:0], r.patches[:0], r.axles[:0]
	r.steer()
	for i := range j.vehicle.Wheels {
		r.axles = append(r.axles, r.axleOf(i))
		r.cast(i)
	}
	r.measureSpeed()
	if len(r.patches) > 0 {
		r.prepareSprings()
		for i := range r.patches {
			r.prepareTyre(&r.patches[i])
		}
		r.anticipate()
		r.solve()
	}
	r.finish()
}

func (r *rig) measureSpeed() {
	var under geom.Vec3
	if len(r.patches) == 0 {
		under = r.groundVelocity
	}
	for i := range r.patches {
		p := &r.patches[i]
		under = under.AddScaled(r.grounds[p.ground].At(p.point).Add(p.belt), 1/float64(len(r.patches)))
	}
	r.state.Speed = r.chassis.Velocity.Sub(under).Dot(r.chassis.Pose.Rotation.Rotate(geom.Vec3{Z: -1}))
}

// anticipate gives the chassis the motion that it would end the substep with, but for
// the wheels, and then the wheels' impulses of the last substep as a first guess.
//
// A plank lighter than the car may be loose, or may lie on the road. Were it expected to
// give way to the springs, they would sag too far. So it is taken to bear them, as far as
// that is stable if it does not, and to give way only to dampers and tyres.
func (r *rig) anticipate() {
	c := &r.chassis
	fall, _ := physics.Fall(r.tick, r.bubble, c.Center, c.Velocity, float64(or(r.scale.Peek(r.entity), 1)), r.dt)
	c.Push(fall.Scale(r.mass()).AddScaled(r.force.Peek(r.entity).Vec(), r.dt), c.Center)
	c.Spin = c.Spin.AddScaled(c.InverseInertia.Apply(r.torque.Peek(r.entity).Vec()), r.dt)
	for i := range r.patches {
		p := &r.patches[i]
		if g := &r.grounds[p.ground]; g.yields {
			g.Push(p.normal.Scale(p.borne/max(1, g.springiness)), p.point)
		}
		r.push(p, p.impulse())
	}
}

// mass returns that of the chassis, or 1 if it is locked on every axis and so has no use for one.
func (r *rig) mass() float64 {
	if inverse := max(r.chassis.InverseMass.X, r.chassis.InverseMass.Y, r.chassis.InverseMass.Z); inverse > 0 {
		return 1 / inverse
	}
	return 1
}

// solve sweeps the springs and then the tyres, whose friction depends on them, until they agree.
func (r *rig) solve() {
	for range mostSweeps {
		change := 0.0
		for i := range r.patches {
			change = max(change, r.solveSpring(&r.patches[i]))
		}
		for i := range r.patches {
			change = max(change, r.solveTyre(&r.patches[i]))
		}
		if change < closeEnough {
			return
		}
	}
}

// velocity returns that of the chassis over the ground at a patch.
func (r *rig) velocity(p *patch) geom.Vec3 {
	return r.chassis.At(p.point).Sub(r.grounds[p.ground].At(p.point)).Sub(p.belt)
}

func (r *rig) yield(p *patch, direction geom.Vec3) float64 {
	yield := r.chassis.Mobility(p.point, direction)
	if g := &r.grounds[p.ground]; g.yields {
		yield += g.Mobility(p.point, direction)
	}
	return yield
}

func (r *rig) push(p *patch, impulse geom.Vec3) {
	r.chassis.Push(impulse, p.point)
	if g := &r.grounds[p.ground]; g.yields {
		g.Push(impulse.Neg(), p.point)
	}
}

// impulse returns all that the ground gives the wheel.
func (p *patch) impulse() geom.Vec3 {
	return p.normal.Scale(p.load).AddScaled(p.along, p.traction).AddScaled(p.across, p.cornering)
}

// finish turns the impulses into forces, and brings the state up to date.
func (r *rig) finish() {
	j := r.job
	parked := len(r.patches) > 0 && j.vehicle.Throttle == 0 && j.state.Steer == clamp(j.vehicle.Steer, -1, 1)
	var linear, angular geom.Vec3
	for i := range r.patches {
		p := &r.patches[i]
		w, g, impulse := &j.state.Wheels[p.wheel], &r.grounds[p.ground], p.impulse()
		linear, angular = linear.Add(impulse), angular.Add(p.point.Sub(r.chassis.Center).Cross(impulse))
		if g.yields {
			w.push = impulse.Neg()
		}
		w.Load, w.Along, w.Across = p.load/r.dt, p.traction/r.dt, p.cornering/r.dt
		parked = parked && !g.yields && g.belt == (geom.Vec3{})
	}
	for i := range r.axles {
		a, w := &r.axles[i], &j.state.Wheels[i]
		// What spins the wheel up is not passed on to the chassis.
		angular = angular.AddScaled(a.axis, a.inertia*(a.speed-w.Speed))
		w.Speed, w.Angle = a.speed, math.Remainder(w.Angle+float64(a.speed*r.dt), 2*math.Pi)
		parked = parked && math.Abs(a.speed)*j.vehicle.Wheels[i].Radius < parkedSpeed
	}
	j.state.outcome = outcome{active: true, parked: parked, force: linear.Scale(1 / r.dt), torque: angular.Scale(1 / r.dt)}
}
