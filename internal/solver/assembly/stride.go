package assembly

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
)

// An assembly that moves smoothly, and that nothing disturbs, takes one step for several passes: a stride. In those passes its bodies follow a
// cubic between the stride's ends. The length is chosen as for any adaptive integrator, from how well the last acceleration foretold the next.

// Passes returns how many passes the assembly has been taken through.
func (a *Assembly) Passes() int { return a.clock.passes }

// strideFor returns how many passes to try to take at once, given the longest step in which nothing turns too far.
func (a *Assembly) strideFor(longest float64) int {
	if !a.clock.pass.MayStride || a.meter.scales.carried || a.meter.scales.sprung {
		return 1
	}
	doublings := uint8(mostDoublings)
	for i := range a.Model.system.Moving {
		doublings = min(doublings, a.Model.Bodies[i].Memory.Course.next)
	}
	// A contact is a plane that holds only near where it was found.
	for i := range a.Model.contacts {
		c, ends := &a.Model.contacts[i], &a.Model.system.Constraints[len(a.Model.joints)+i]
		x, y := &a.Model.Bodies[ends.A].Velocity, &a.Model.Bodies[ends.B].Velocity
		speed := y.Linear.Sub(x.Linear).Len() + float64(c.arm*(x.Angular.Len()+y.Angular.Len()))
		longest = min(longest, strideSlops*c.Slop/speed)
	}
	for doublings > 0 && !(float64(int(1)<<doublings)*a.clock.pass.H <= longest) {
		doublings--
	}
	return 1 << doublings
}

// estimateError compares the mean velocities that have been found for a step of length h with those that were foreseen. It returns
// the error over what a stride is allowed, which for a swing of frequency ω goes as (ωh)², and the share of the acceleration that is new.
func (a *Assembly) estimateError(h float64) (errorRatio, novelty float64) {
	var missed, novel, novelPull, changed, energy float64
	for i := range a.Model.system.Moving {
		b, mean := &a.Model.Bodies[i], &a.Model.system.Velocities[i]
		linear, angular := b.change(mean)
		foreseen := &b.Memory.Acceleration
		energy, changed = energy+b.energy(mean), changed+b.energyOf(linear, angular)
		angular = angular.AddScaled(foreseen.Angular, -h)
		missed += b.energyOf(linear.AddScaled(foreseen.Linear, -h), angular)
		if last := b.Memory.Weight; last > 0 {
			// Of a joint's pull toward the middle of a turn, a step sees a share that goes with its weight. The projection gives the rest.
			novel += b.energyOf(beyondTurning(linear, foreseen.Linear.Scale(h)), angular)
			novelPull += b.energyOf(beyondTurning(linear, foreseen.Linear.Scale(h*b.weight[0]/last)), angular)
		}
	}
	if missed == 0 {
		return 0, 0
	}
	if a.meter.scales.correction == usualCorrection {
		return math.Sqrt(missed/(energy+changed)) / float64(smoothSwing*float64(min(a.Model.system.Moving, rippling))), 0
	}
	quiver := float64(quiverTime * a.meter.scales.gravity)
	return math.Sqrt(missed/(energy+changed+float64(a.meter.scales.mass*quiver*quiver))) / roughSwing, min(novel, novelPull) / (missed + changed)
}

// beyondTurning returns how a vector has changed, leaving out a turn no greater than a steady rotation makes in a step.
func beyondTurning(now, before geom.Vec3) geom.Vec3 {
	const leastCosine = 0.95
	size, was := now.Len(), before.Len()
	if now.Dot(before) > leastCosine*size*was {
		return now.Scale(1 - was/size)
	}
	return now.Sub(before)
}

// implicitness returns where between the midpoint rule, 0, and implicit Euler, 1, the next step is to be.
//
// Real machines have friction that is not modelled. Without it a bridge would rattle under its load for ever. So where contacts or
// motors are at work, a vibration is damped as (ωh)⁶: not at all if the step can follow it, nor if it is a steady turn.
func (a *Assembly) implicitness() (share float64) {
	if a.meter.scales.sprung || len(a.Model.joints) == 0 {
		return 0
	}
	for i := range a.Model.system.Moving {
		share = max(share, a.Model.Bodies[i].Memory.Novelty)
	}
	share = min(share/unresolved, 1)
	return float64(share * share)
}

// writeCourses gives each body its course through the passes of length h that have been taken, given the error ratio of the last step.
func (a *Assembly) writeCourses(h, errorRatio float64) {
	var next uint8
	for 1<<next < a.clock.passes {
		next++
	}
	if errorRatio < 0.2 {
		next++
	} else if !(errorRatio < 1) && next > 0 {
		next--
	}
	for i := range a.Model.system.Moving {
		b := &a.Model.Bodies[i]
		c := &b.Memory.Course
		span := timing{passes: float64(a.clock.passes), h: h}
		if a.meter.scales.correction == usualCorrection && !b.Memory.Jolted {
			span.before = float64(c.passes)
		}
		c.passes = uint8(a.clock.passes)
		c.Left, c.next, c.Pushed, c.HeldBack, c.Rotation = uint8(a.clock.passes), next, b.Pushed, b.HeldBack, b.Rotation
		if a.clock.passes == 1 {
			c.Move, c.Velocity, c.gain, c.bend = b.Moved, b.Velocity, b.Velocity.AddScaled(&c.Velocity, -1), direct.Twist{}
			continue
		}
		smooth := &b.Velocity
		if b.Memory.Jolted && b.Velocity.Angular.Sub(b.free.Angular).Len()*a.clock.pass.H > usualTurn {
			smooth = &b.free // the passes before an impact must not turn with the spin that it leaves
		}
		c.end = b.Velocity
		span.plot(&c.Move.Linear, &c.Velocity.Linear, &c.gain.Linear, &c.bend.Linear, b.Moved.Linear, smooth.Linear)
		span.plot(&c.Move.Angular, &c.Velocity.Angular, &c.gain.Angular, &c.bend.Angular, b.Moved.Angular, smooth.Angular)
	}
}
