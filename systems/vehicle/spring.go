package vehicle

import "math"

// spring is the suspension's part of a patch. It pushes along the ground's normal,
// since a push along the strut would roll a pitched car over level ground.
type spring struct {
	room  float64 // metres of travel left before the bump stop; negative past it
	cos   float64 // between the strut and the normal
	load  float64 // N·s in this substep
	borne float64 // what the spring alone would give

	// With v the speed along the normal at the end of the substep, the spring gives
	// the impulse rest − resistance·v, and the bump stop keeps v from going below floor.
	rest, resistance, floor float64
	normalYield             float64
}

// prepareSprings linearises each spring and damper over the substep.
//
// A soft one is read at the start of the substep, which gives the true sag under any
// load. That is stable while the harshness z = dt·Σ(c + k·dt)/m of all the wheels is
// under 1, with m the mass that each feels. Beyond that it is read a share 1 − 1/z of
// the way through, which is stable at any stiffness and substep.
func (r *rig) prepareSprings() {
	harshness := 0.0
	for i := range r.patches {
		p := &r.patches[i]
		w, g := &r.vehicle.Wheels[p.wheel], &r.grounds[p.ground]
		own, stiffness := r.chassis.Mobility(p.point, p.normal), r.dt*(w.Damping+float64(w.Stiffness*r.dt))/p.cos
		p.normalYield = r.yield(p, p.normal)
		harshness += float64(own * stiffness)
		g.harshness += float64((p.normalYield - own) * stiffness)
		g.springiness += float64((p.normalYield - own) * w.Stiffness * r.dt * r.dt)
	}
	for i := range r.patches {
		p := &r.patches[i]
		w := &r.vehicle.Wheels[p.wheel]
		ahead := 1 - 1/max(1, harshness+r.grounds[p.ground].harshness)
		squeeze, damping := min(w.Travel-p.room, w.Travel), w.Damping
		if squeeze < 0 {
			damping = 0 // it has not landed yet
		}
		extending := r.velocity(p).Dot(p.normal) / p.cos
		p.rest = float64(r.dt * (float64(w.Stiffness*squeeze) - float64(damping*(1-ahead)*extending)))
		p.borne = max(squeeze, 0) * w.Stiffness * r.dt
		p.resistance = r.dt * ahead * (damping + float64(w.Stiffness*r.dt)) / p.cos
		p.floor = -p.room * p.cos / r.dt
		if p.room < 0 {
			p.floor = min(-p.room*p.cos/r.closingTime(), mostPush)
		}
		p.load = float64(r.state.Wheels[p.wheel].Load * r.dt)
	}
}

// closingTime is how long the wheels take to close an error of position. Under two substeps they would ring.
func (r *rig) closingTime() float64 { return settle + float64(2*r.dt) }

// solveSpring finds a wheel's load given all the other impulses, and returns the change of speed that makes.
func (r *rig) solveSpring(p *patch) float64 {
	if p.normalYield == 0 {
		p.load = max(p.rest, 0)
		return 0
	}
	unloaded := r.velocity(p).Dot(p.normal) - float64(p.normalYield*p.load)
	sprung := (p.rest - float64(p.resistance*unloaded)) / (1 + float64(p.resistance*p.normalYield))
	load := max(sprung, (p.floor-unloaded)/p.normalYield, 0)
	change := load - p.load
	p.load = load
	r.push(p, p.normal.Scale(change))
	return float64(math.Abs(change) * p.normalYield)
}
