package vehicle

import (
	"cmp"
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// axle is a wheel's turning in one substep.
type axle struct {
	axis    geom.Vec3 // to the right
	inertia float64
	// The wheel ends at free + (angular impulse of tyre and brake)·yield.
	free, yield float64
	brake       float64 // the most N·m·s that the brakes can give
	speed       float64 // at the end
}

// axleOf returns a wheel's axle, with the speed that it would reach in the air.
func (r *rig) axleOf(i int) axle {
	v, wheel, w := r.vehicle, &r.vehicle.Wheels[i], &r.state.Wheels[i]
	a := axle{axis: r.chassis.Pose.Rotation.Rotate(steered(w.Steering).Rotate(geom.Vec3{X: 1}))}
	a.inertia = cmp.Or(wheel.Inertia, 0.5*defaultWheelShare*r.mass()*wheel.Radius*wheel.Radius)
	drive, fade := float64(wheel.Drive*clamp(v.Throttle, -1, 1)*r.dt), 0.0
	if v.TopSpeed > 0 && drive*w.Speed >= 0 {
		fade = math.Abs(drive) * wheel.Radius / v.TopSpeed // taken at the end of the substep, so it cannot overshoot
	}
	a.yield = 1 / (a.inertia + fade)
	a.free = float64((float64(a.inertia*w.Speed) + drive) * a.yield)
	a.brake = float64((float64(wheel.Brake*clamp(v.Brake, 0, 1)) + float64(wheel.Handbrake*clamp(v.Handbrake, 0, 1))) * r.dt)

	// A bearing's drag stops a wheel that is left in the air, as its rolling resistance would under its own weight.
	const ownWeight = 2 * 9.81
	most := float64((a.brake + wheel.Rolling*ownWeight*a.inertia*r.dt/wheel.Radius) * a.yield)
	a.speed = a.free - clamp(a.free, -most, most)
	return a
}

// tyre is the friction's part of a patch.
type tyre struct {
	traction, cornering     float64 // N·s in this substep, along and across
	alongYield, acrossYield float64
	alongBias, acrossBias   float64 // the speeds at which the tread is drawn back to its anchor
	slipPerLoad             float64 // m/s of slip that give a force equal to the load
	friction, rolling       float64
}

// prepareTyre sets a tyre's law for the substep. With load N, slip speed v and strain d,
//
//	F = −N·(v + d/τ) / (creep + rolling speed/Grip), capped at Friction·N.
//
// Standing still, that is a stiff spring and damper to an anchor in the ground, so a
// parked car does not creep. Rolling lays fresh tread, and the strain fades over a
// length τ·creep·Grip. That length makes the steady force N·Grip·v/(rolling speed) at any speed.
func (r *rig) prepareTyre(p *patch) {
	wheel, w, g := &r.vehicle.Wheels[p.wheel], &r.state.Wheels[p.wheel], &r.grounds[p.ground]
	grip, tread, closing := cmp.Or(wheel.Grip, defaultGrip), float64(w.Speed*wheel.Radius), r.closingTime()
	w.Slip = r.velocity(p).Reject(p.normal).AddScaled(p.along, -tread).Len()

	strain := r.strainOf(p, tread)
	length := float64(closing * creep * grip)
	strain = strain.Scale(length / (length + float64(math.Abs(tread)*r.dt)))
	w.strain = g.Pose.Rotation.Unrotate(strain)
	w.anchor = g.Pose.Local(p.point).Sub(w.strain)

	p.tyre = tyre{
		traction: float64(w.Along * r.dt), cornering: float64(w.Across * r.dt),
		alongYield: r.yield(p, p.along), acrossYield: r.yield(p, p.across),
		alongBias: strain.Dot(p.along) / closing, acrossBias: strain.Dot(p.across) / closing,
		slipPerLoad: creep + math.Abs(tread)/grip,
		friction:    wheel.Friction * min(1, g.material.Friction/ordinaryFriction),
		rolling:     max(wheel.Rolling, g.material.Rolling),
	}
}

// strainOf returns how far a patch is from its anchor, which the last substep's rolling has carried along.
// It is measured between positions: a sum of velocities would let a car walk off a turntable.
func (r *rig) strainOf(p *patch, tread float64) geom.Vec3 {
	w, g := &r.state.Wheels[p.wheel], &r.grounds[p.ground]
	was := g.Pose.Rotation.Rotate(w.strain).Reject(p.normal)
	now := p.point.Sub(g.Pose.Apply(w.anchor)).AddScaled(p.along.Scale(tread).Add(p.belt), -r.dt).Reject(p.normal)

	// Slip, and an acceleration of 2 g, explain this much. More is a teleport, or a change of tread.
	explained := (float64(2*w.Slip) + creep + float64(20*r.dt)) * r.dt
	switch size := now.Len(); {
	case now.Sub(was).Len() > explained:
		return was
	case w.Sliding && size > was.Len():
		return now.Scale(was.Len() / size) // the anchor is dragged along
	}
	return now
}

// solveTyre finds a tyre's impulse and its wheel's speed given all the other
// impulses, and returns the change of speed that makes.
func (r *rig) solveTyre(p *patch) float64 {
	a, w, radius := &r.axles[p.wheel], &r.state.Wheels[p.wheel], r.vehicle.Wheels[p.wheel].Radius
	var traction, cornering float64
	w.Sliding = p.load == 0
	if p.load > 0 {
		// The slips that there would be without this tyre, if its wheel were locked.
		velocity, give, most := r.velocity(p), p.slipPerLoad/p.load, p.friction*p.load
		along := velocity.Dot(p.along) - float64(p.alongYield*p.traction) + p.alongBias
		across := velocity.Dot(p.across) - float64(p.acrossYield*p.cornering) + p.acrossBias
		traction, cornering, w.Sliding = capped(along, across, p.alongYield+give, p.acrossYield+give, most)

		brake, needed := a.brake+float64(p.rolling*p.load*radius), a.free/a.yield-float64(traction*radius)
		a.speed = 0
		if math.Abs(needed) > brake {
			free := a.free - float64(math.Copysign(brake, needed)*a.yield)
			yield := p.alongYield + give + float64(radius*radius*a.yield)
			traction, cornering, w.Sliding = capped(along-float64(free*radius), across, yield, p.acrossYield+give, most)
			a.speed = free - float64(traction*radius*a.yield)
		}
	}
	along, across := traction-p.traction, cornering-p.cornering
	p.traction, p.cornering = traction, cornering
	r.push(p, p.along.Scale(along).AddScaled(p.across, across))
	return float64(math.Abs(along)*p.alongYield) + float64(math.Abs(across)*p.acrossYield)
}

// capped returns the impulses that cancel two slips, given the slip that each N·s takes
// away. If together they pass most, it returns the pair of that size which opposes the
// slip that is left: −slip/(yield + γ). Merely scaling them down would let a spinning
// wheel keep its grip sideways. Newton's method on 1/size finds γ from below, in a few
// steps (Moré and Sorensen, "Computing a Trust Region Step", 1983).
func capped(slipX, slipY, yieldX, yieldY, most float64) (x, y float64, sliding bool) {
	if most == 0 {
		return 0, 0, true
	}
	const mostSteps, nearly = 8, 1.001
	for step := 0; ; step++ {
		x, y = -slipX/yieldX, -slipY/yieldY
		square := float64(x*x) + float64(y*y)
		if step == 0 && square <= most*most {
			return x, y, false
		}
		over := math.Sqrt(square) / most
		if over < nearly || step == mostSteps {
			return x / over, y / over, true
		}
		more := (over - 1) * square / (x*x/yieldX + y*y/yieldY)
		yieldX, yieldY = yieldX+more, yieldY+more
	}
}
