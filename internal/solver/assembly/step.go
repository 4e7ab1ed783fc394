package assembly

import (
	"cmp"
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
	"github.com/fulcrum/fulcrum/internal/solver/jointdef"
)

// Advance takes the assembly through its pass, or through several, and leaves each body's course in its memory.
func (a *Assembly) Advance() {
	for i := range a.system.Moving {
		a.Bodies[i].Memory.Course.Velocity = a.Bodies[i].Velocity
	}
	fall, h := a.joinFall(), a.pass.H
	a.measure()
	a.gauge()
	before, spin, fastest := a.scales.energy, a.scales.spin, a.scales.fastest
	a.stored = a.springEnergy()
	a.kickSprings()
	if a.kicksSprings {
		_, spin, fastest = a.motion()
	}
	a.realign()
	longest := a.longestStep(spin, fastest)
	roughness, strode := a.stride(longest, spin)
	if !strode {
		roughness = a.stepThrough(longest, spin)
	}
	if !a.pass.Coupled {
		a.limitEnergy(before, a.isAnchored())
	}
	a.leaveFall(&fall, float64(float64(a.passes)*h))
	a.chart(h, roughness)
	a.remember()
}

// stride tries to take several passes in one step. It returns the roughness of that, or false if it has not been taken.
func (a *Assembly) stride(longest, spin float64) (roughness float64, ok bool) {
	h, passes := a.pass.H, a.strideFor(longest)
	if passes == 1 {
		return 0, false
	}
	a.passes, a.pass.H = passes, float64(float64(passes)*h)
	a.gauge()
	a.dilate(longest, spin)
	if a.findMove(a.pass.H) {
		roughness, novelty := a.judge(a.pass.H)
		if roughness < tooRough {
			a.finishStep(a.pass.H, novelty)
			return roughness, true
		}
	}
	a.passes, a.pass.H, a.dilation = 1, h, 1
	a.gauge()
	return 0, false
}

// stepThrough takes one pass in as many steps as it needs, and returns its roughness.
func (a *Assembly) stepThrough(longest, spin float64) float64 {
	a.dilate(longest, spin)
	shortest, converges := a.pass.H/mostSteps, a.pass.H
	for {
		left := a.pass.H - a.elapsed
		steps := max(math.Ceil(left/max(min(converges, float64(longest*a.dilation)), shortest)-1e-6), 1)
		h := left / steps
		if !a.findMove(h) {
			converges = float64(0.5 * h)
			if h > 1.01*shortest {
				continue
			}
			converges = h
			a.findSafeMove(h)
		}
		roughness, novelty := a.judge(h)
		a.finishStep(h, novelty)
		if h == a.pass.H {
			return roughness
		} else if !(steps > 1) {
			return math.Inf(1)
		}
		a.elapsed, converges = a.elapsed+h, float64(1.5*converges)
		_, spin, fastest := a.motion()
		longest = a.longestStep(spin, fastest)
	}
}

// dilate lengthens the pass by the little that makes up for the lag of Cayley rotations, so that a
// rotor turns through its spin times the time.
func (a *Assembly) dilate(step, spin float64) {
	if a.scales.carried {
		return // it must keep time with what carries it
	}
	turn := spin * a.pass.H / min(max(math.Ceil(a.pass.H/step-1e-6), 1), mostSteps)
	a.dilation = cayleyRate(turn * turn)
	a.pass.H *= a.dilation
}

// longestStep returns the longest step in which nothing turns too far, given the spins that [Assembly.motion] returns.
func (a *Assembly) longestStep(usual, greatest float64) float64 {
	for i := range a.joints {
		l, c := &a.joints[i], &a.system.Constraints[i]
		if l.Type == jointdef.Distance && l.Travel > 0 && a.isTaut(c) {
			usual = max(usual, float64(0.5*l.Swerve(&a.Bodies[c.A].Velocity, &a.Bodies[c.B].Velocity)))
		}
	}
	return min(usualTurn/usual, mostTurn/greatest)
}

// isTaut reports whether a constraint is locked, or has been pressing on a limit or a motor.
func (a *Assembly) isTaut(c *direct.Constraint) bool {
	for k := c.First; k < c.End; k++ {
		if law := a.terms[k].Law; law == jointdef.Locked || (law <= jointdef.Upper || law == jointdef.Motor) && a.states[k].force != 0 {
			return true
		}
	}
	return false
}

// findMove finds the mean velocities of a step by Newton's method. It gives up, and reports false, if that does not converge.
func (a *Assembly) findMove(h float64) bool {
	s, movers, weight := &a.system, a.Movers(), 2/(1+a.implicitness())
	for i := range movers {
		movers[i].foresee(&s.Velocities[i], h, weight)
		if a.isPreviewed() {
			s.Velocities[i].Angular = movers[i].previewed
		}
	}
	for i := len(movers); i < len(a.Bodies); i++ {
		b := &a.Bodies[i]
		s.Velocities[i] = b.Velocity
		if b.jointed {
			s.Velocities[i].Angular = b.Velocity.Angular.Scale(cayleyRate(b.Velocity.Angular.LenSq() * h * h))
			b.Aim(b.Velocity.Linear, s.Velocities[i].Angular, h)
		}
	}
	a.aimFrames(h)
	a.aimMove(h)

	wanted := a.scales.correction * float64(a.passes)
	for iterations, revisions := 0, 0; ; {
		// The convex matrix is too stiff, so a small correction from it is no sign of convergence.
		exact := a.iterate(h, false)
		if !exact && !a.iterate(h, true) {
			return false // something is not finite
		}
		usual, greatest := a.corrections(h)
		switch revised := s.Revise(revisions); {
		case revised && revisions == mostRevisions:
			return false
		case revised:
			revisions++
			if !(greatest < doubtfulCorrection) {
				s.Undo() // it is the answer to the wrong active set
			}
		case !(greatest < wildCorrection):
			return false
		case exact && greatest < mostCorrection && (usual < wanted || iterations == mostIterations):
			return a.excessSpeed(h) < 2
		case iterations == mostIterations:
			return false
		default:
			iterations++
			if iterations > patience {
				wanted *= 10
			}
		}
		a.aimFrames(h)
		s.Measure()
	}
}

// cayleyRate returns tan(θ/2)/(θ/2), given θ²: how much faster than a steady spin the Cayley rotation is that turns as far.
func cayleyRate(square float64) float64 {
	square = min(square, 1)
	return 1 + float64(square*(1.0/12+float64(square*(1.0/120+float64(square*(17.0/20160))))))
}

// aimFrames aims the jointed bodies at their present mean velocities, and writes the joints' rows for that move.
func (a *Assembly) aimFrames(h float64) {
	for i := range a.system.Moving {
		if b, v := &a.Bodies[i], &a.system.Velocities[i]; b.jointed {
			b.Aim(v.Linear, v.Angular, h)
		}
	}
	a.linearize()
}

func (a *Assembly) iterate(h float64, convex bool) bool {
	s := &a.system
	s.Begin()
	for i := range s.Moving {
		a.Bodies[i].balance(s, i, &s.Velocities[i], h, &a.pass.Axes)
	}
	a.stiffen(float64(0.5*h), convex)
	return s.Solve()
}

// corrections judges the last iteration. The matrix leaves out the gyroscopic terms, and loss is the share of the
// energy by which the step may still be off because of that. turn is how far the iteration has turned any body or rod.
func (a *Assembly) corrections(h float64) (loss, turn float64) {
	s := &a.system
	var square float64
	for i := range s.Moving {
		if b := &a.Bodies[i]; b.jointed {
			spin, change := s.Velocities[i].Angular, s.Changes[i].Angular
			torque := change.Cross(apply(&b.inertia, spin)).LenSq() + spin.Cross(apply(&b.inertia, change)).LenSq()
			square += float64(b.Mass * math.Sqrt(change.LenSq()*max(spin.LenSq(), change.LenSq())))
			loss, turn = loss+math.Sqrt(torque*spin.LenSq()), max(turn, change.LenSq())
		}
	}
	if loss > 0 {
		loss /= a.scales.energy + a.stored + float64(a.scales.mass*a.scales.gravity*a.scales.size) + float64(loss*h)
	}
	turn = math.Sqrt(turn)
	for i := range a.joints {
		if l, c := &a.joints[i], &s.Constraints[i]; l.means.Length > 0 && acts(s.RowsOf(c)) {
			change := l.means.Swerve(&s.Changes[c.A], &s.Changes[c.B])
			turn = max(turn, change)
			square += float64(a.scales.mass / float64(len(a.joints)) * change * l.means.Swerve(&s.Velocities[c.A], &s.Velocities[c.B]))
		}
	}
	return float64((loss + square*h/a.scales.mass) * h), float64(turn * h)
}

func acts(rows []direct.Row) bool {
	for i := range rows {
		if rows[i].Impulse != 0 {
			return true
		}
	}
	return false
}

// findSafeMove is for a step in which Newton's method fails. It takes the velocities nearest to the present ones that agree
// with the rows as they stand. That is a linear problem, and can only lose energy, but the joints open by the square of the turn.
func (a *Assembly) findSafeMove(h float64) {
	s := &a.system
	for i := range s.Moving {
		b := &a.Bodies[i]
		b.Hold()
		b.free, b.weight = direct.Twist{Linear: b.Velocity.Linear.AddScaled(b.Acceleration, h), Angular: b.Velocity.Angular}, [2]float64{1, 1}
		if turn := float64(b.free.Angular.Len() * h); b.jointed && !a.scales.driven && turn > safeTurn {
			b.free.Angular = b.free.Angular.Scale(safeTurn / turn)
		}
		s.Velocities[i] = b.free
	}
	a.linearize()
	a.aimMove(h)
	a.factored = false
	a.solveLinear(sluggishness{})
	// Unless it may be meant to, a light link that would turn farther is given the inertia of its neighbours, and then more.
	size := a.largestJoint()
	for mass := a.scales.mass / float64(100*s.Moving); !a.scales.driven && mass < 10*a.scales.mass && a.greatestTurn()*h > 2*safeTurn; mass *= 10 {
		a.factored = false
		s.Measure()
		a.solveLinear(sluggishness{float64(mass * size * size), mass})
	}
	if excess := a.excessSpeed(h); excess > 1 {
		for i := range s.Moving {
			s.Velocities[i] = direct.Twist{Linear: s.Velocities[i].Linear.Scale(1 / excess), Angular: s.Velocities[i].Angular.Scale(1 / excess)}
		}
	}
}

// largestJoint returns the greatest of the joints' sizes, or the assembly's own if none has any.
func (a *Assembly) largestJoint() (size float64) {
	for i := range a.joints {
		size = max(size, a.joints[i].size)
	}
	return cmp.Or(size, a.scales.size)
}

// greatestTurn returns the fastest that the system's velocities turn any body, or any rod that acts.
func (a *Assembly) greatestTurn() float64 {
	s := &a.system
	var square float64
	for i := range s.Moving {
		square = max(square, s.Velocities[i].Angular.LenSq())
	}
	turn := math.Sqrt(square)
	for i := range a.joints {
		if l, c := &a.joints[i], &s.Constraints[i]; l.means.Length > 0 && acts(s.RowsOf(c)) {
			turn = max(turn, l.means.Swerve(&s.Velocities[c.A], &s.Velocities[c.B]))
		}
	}
	return turn
}

// excessSpeed returns the size of a step's mean velocities over the most that the assembly's energy allows, if it is passive.
// They can have any size if the search for the active set has been cut short.
func (a *Assembly) excessSpeed(h float64) float64 {
	if a.scales.driven || a.scales.sprung && a.stored == 0 {
		return 0
	}
	var had, has float64
	for i := range a.system.Moving {
		b := &a.Bodies[i]
		had, has = had+b.energy(&b.Velocity), has+b.energy(&a.system.Velocities[i])
	}
	fall := float64(a.scales.gravity * max(h, usualPass))
	return math.Sqrt(has) / (math.Sqrt(had+a.stored) + float64(fall*math.Sqrt(a.scales.mass)) + math.SmallestNonzeroFloat64)
}

// finishStep moves the bodies with the mean velocities that have been found, and finds the velocities that they end with.
func (a *Assembly) finishStep(h, novelty float64) {
	s := &a.system
	for i := range a.joints {
		a.joints[i].pin.force = s.Constraints[i].Pin.Impulse.Scale(1 / h)
	}
	for k := range s.Rows {
		r, t := &s.Rows[k], &a.terms[k]
		a.states[k].force = r.Impulse / h
		if t.Law == jointdef.Spring && !a.stores(k) || t.Law == jointdef.Motor && t.Speed != 0 {
			a.work += float64(r.Impulse * (r.Excess + r.Target))
		}
	}
	for i := range a.contacts {
		a.contacts[i].track(a, h)
	}
	var change float64
	for i := range a.Bodies {
		if b := &a.Bodies[i]; i < int(s.Moving) {
			change += b.advance(&s.Velocities[i], h)
			b.Memory.Novelty = novelty
		} else {
			b.move(&s.Velocities[i], h)
		}
		s.Velocities[i] = a.Bodies[i].Velocity
	}

	a.place()
	a.linearize()
	a.aimEnd(h)
	a.factored = false
	if s.Revise(0) || !s.IsSolved() {
		a.project(change, h)
	}
	for k := range s.Rows {
		r, t := &s.Rows[k], &a.terms[k]
		a.states[k].saturated = r.Side != direct.Within
		if t.Law == jointdef.Motor || t.Law == jointdef.Spring && !a.stores(k) {
			a.work += max(float64((r.Impulse-r.Applied)*r.Target), 0)
		}
	}
	for i := range a.contacts {
		a.contacts[i].tally(s)
	}
	a.tally(true)
	for i := range s.Moving {
		b := &a.Bodies[i]
		b.HeldBack = b.holdBack() && a.scales.driven || b.HeldBack
	}
}

// project makes the velocities agree with the rows, by the least change of energy. If that is
// no small part of the step's own change, there has been an impact, from which the next step cannot be foreseen.
func (a *Assembly) project(change, h float64) {
	s, movers := &a.system, a.Movers()
	for i := range movers {
		movers[i].free = movers[i].Velocity
	}
	settled := a.solveLinear(sluggishness{})
	if excess := a.excessSpeed(h); !(excess < 1 || settled && excess < 2) {
		// A projection adds no energy, so this is the answer to a wrong active set. The next step will try again.
		for i := range movers {
			s.Velocities[i] = movers[i].Velocity
		}
		return
	}
	var jolt float64
	for i := range movers {
		b, v := &movers[i], &s.Velocities[i]
		jolt += b.energyOf(v.Linear.Sub(b.Velocity.Linear), v.Angular.Sub(b.Velocity.Angular))
		b.Velocity = *v
	}
	for i := range movers {
		movers[i].Memory.Jolted = jolt > 0.1*change
	}
}

// solveLinear finds the velocities, nearest to the bodies' free ones, that agree with the rows as they stand.
// The rows' Excess must be up to date. It reports whether the active set has settled.
func (a *Assembly) solveLinear(extra sluggishness) (settled bool) {
	s := &a.system
	for revisions := 0; ; revisions++ {
		if !a.factored {
			s.Begin()
		}
		if extra.rod != 0 {
			a.braceRods(extra.rod)
		}
		for i := range s.Moving {
			b, v := &a.Bodies[i], &s.Velocities[i]
			lack := b.free.Angular.Sub(v.Angular)
			torque := apply(&b.inertia, lack)
			if !a.factored {
				b.addMass(s, i, b.Mass, &b.inertia, 1)
			}
			if extra.moment != 0 && b.jointed {
				torque = torque.AddScaled(lack, extra.moment)
				if !a.factored {
					s.AddInertia(i, geom.Vec3{X: extra.moment, Y: extra.moment, Z: extra.moment}, geom.Vec3{})
				}
			}
			s.SetResidual(i, b.free.Linear.Sub(v.Linear).Scale(b.Mass), torque)
		}
		a.factored = s.Solve()
		if !a.factored || revisions == mostRevisions {
			break
		}
		settled = !s.Revise(revisions)
		if settled {
			break
		}
		a.factored = false
	}
	for i := range s.Moving {
		a.Bodies[i].keepLocked(&s.Velocities[i])
	}
	return settled
}

// kickSprings applies the pull of the soft springs at once, in a pass whose other forces have come so.
func (a *Assembly) kickSprings() {
	s := &a.system
	a.kicksSprings = false
	for k := range s.Rows {
		a.kicksSprings = a.kicksSprings || a.isKick(&a.terms[k], &a.states[k]) && a.terms[k].Stiffness > 0
	}
	if !a.kicksSprings {
		return
	}
	a.linearize()
	for i := range a.joints {
		s.Constraints[i].Pin.Aim(0, geom.Vec3{})
	}
	for k := range s.Rows {
		r, t := &s.Rows[k], &a.terms[k]
		r.Low, r.Applied = 0, 0
		if a.isKick(t, &a.states[k]) {
			r.Low = float64(-t.Stiffness * t.Error * a.pass.H)
		}
		r.High = r.Low
		r.Start(direct.AtLow)
	}
	for i := range s.Moving {
		b := &a.Bodies[i]
		b.free, s.Velocities[i] = b.Velocity, b.Velocity
	}
	a.solveWithoutFriction(sluggishness{})
	for i := range s.Moving {
		b := &a.Bodies[i]
		if !a.pass.Coupled {
			a.work += b.energy(&s.Velocities[i]) - b.energy(&b.Velocity)
		}
		b.Velocity = s.Velocities[i]
	}
	for i := range a.joints {
		kick := &a.joints[i].kick
		linear, angular := a.impulseOf(&s.Constraints[i])
		kick.Linear, kick.Angular = kick.Linear.Add(linear), kick.Angular.Add(angular)
	}
}

// solveWithoutFriction is solveLinear for rows whose Excess is not up to date, and of which those of friction are idle.
func (a *Assembly) solveWithoutFriction(extra sluggishness) {
	s := &a.system
	frictions := s.Frictions
	s.Frictions, a.factored = nil, false
	s.Measure()
	a.solveLinear(extra)
	s.Frictions = frictions
}
