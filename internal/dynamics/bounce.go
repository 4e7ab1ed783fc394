package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// Bounces are resolved before the solver runs, each at its own time within the
// pass. The bodies take their new velocities at once, and a detour makes up for
// the part of the pass that they spent with the old ones. The solver then finds
// the contact opening and leaves it alone, so a ball's flight stays exact.

// row is the direction of an impulse between two bodies: B takes b, and A the opposite of a.
type row struct{ a, b twist }

func rowOf(normal geom.Vec3, p *layout.Point[kernels.Lanes], lane int) row {
	return row{twist{normal, kernels.Get(&p.LeverA, lane)}, twist{normal, kernels.Get(&p.LeverB, lane)}}
}

// along returns the relative motion of two bodies along the row.
func (r *row) along(a, b twist) float64 {
	return r.b.linear.Dot(b.linear.Sub(a.linear)) + r.b.angular.Dot(b.angular) - r.a.angular.Dot(a.angular)
}

// impact returns how long into the pass a gap closes, and at what speed, given
// the speed at which it would be closing at the end of the pass, and how much of that the pass adds.
func (s *Stepper) impact(gap, closing, gained float64) (after, speed float64) {
	start := closing - gained
	speed = math.Sqrt(max(0, float64(start*start)+float64(2*gained*max(gap, 0))/s.h))
	if gap <= 0 {
		return 0, start
	}
	if after = 2 * gap / (start + speed); after > 0 && after < s.h {
		return after, speed
	}
	return s.h, closing
}

// closingGain returns how much of the speed at which a pair closes comes from this pass's fall.
func closingGain(s *Stepper, p *pair, normal geom.Vec3) float64 {
	return float64(2 * s.lagOf(s.Body(p.a)).Sub(s.lagOf(s.Body(p.b))).Dot(normal))
}

func (s *Stepper) bounce() {
	if s.bouncy == 0 {
		return
	}
	s.bounces = s.bounces[:0]
	for ids := range s.graph.Ends() {
		for _, id := range ids {
			if s.contacts[id].restitution > 0 {
				s.bounces = append(s.bounces, id)
			}
		}
	}
	for round, again := 0, true; again && round < bounceRounds; round++ {
		again = false
		for _, id := range s.bounces {
			// After the first round, only a body that has bounced can have a new impact.
			if p := &s.pairs.All[s.contacts[id].pair]; round == 0 || s.Body(p.a).Bounced || s.Body(p.b).Bounced {
				again = s.rebound(id) || again
			}
		}
	}
}

// collision is two bodies at the instant that they strike.
type collision struct {
	bodies         [2]Body
	motion, change [2]twist
	rows           [4]row
	answers        [4]row
	impulses       [4]float64
	count          int
}

// An approach is how the points of a contact close in a pass.
type approach struct {
	strikes     [4]bool // the points that meet first
	when, speed float64 // into the pass; the speed is zero if there is no impact
}

// approachOf finds when a contact's first impact is, given whether each of its bodies is borne and so does not fall.
func approachOf(s *Stepper, id solver.ID, borneA, borneB bool) (found approach) {
	p := &s.pairs.All[s.contacts[id].pair]
	a, b := s.Body(p.a), s.Body(p.b)
	batch, lane := s.graph.Lane(id)
	points, normal := batch.Points(s.graph.Kind(id)), kernels.Get(&batch.Contact().Normal, lane).Unit()
	motionA, motionB := twist{velocityAt(s, p.a, s.h, borneA), a.Spin}, twist{velocityAt(s, p.b, s.h, borneB), b.Spin}
	gained := motionA.linear.Sub(velocityAt(s, p.a, 0, borneA)).Sub(motionB.linear.Sub(velocityAt(s, p.b, 0, borneB))).Dot(normal)

	// The gaps are along each body's present course, traced back to the start of the pass.
	var gaps, closings [4]float64
	var left float64
	found.when = math.Inf(1)
	for i := range points {
		r := rowOf(normal, &points[i], lane)
		gaps[i], closings[i] = float64(points[i].Gap[lane])+r.along(a.detour, b.detour), -r.along(motionA, motionB)
		// The solver knows nothing of detours, and whatever it would stop must bounce first.
		if closings[i] > slowestBounce && min(gaps[i], float64(points[i].Gap[lane])) < closings[i]*s.h*(1+laneRounding) {
			if after, v := s.impact(gaps[i], closings[i], gained); after < found.when && v > slowestBounce {
				found.when, found.speed, left = after, v, gaps[i]-float64(closings[i]*after)
			}
		}
	}
	for i := range points {
		found.strikes[i] = gaps[i]-float64(closings[i]*found.when) < max(left, 0)+float64(0.1*float64(s.contacts[id].release))
	}
	return found
}

// rebound resolves a contact's impact, if it has one in this pass.
func (s *Stepper) rebound(id solver.ID) bool {
	p := &s.pairs.All[s.contacts[id].pair]
	batch, lane := s.graph.Lane(id)
	normal := kernels.Get(&batch.Contact().Normal, lane).Unit()

	// The two close fastest if the lower one is borne.
	isLowerA := normal.Dot(s.Field.Uniform(1)) < 0
	if approachOf(s, id, isLowerA, !isLowerA).speed == 0 {
		return false
	}
	var at approach
	var impulse float64
	if u := &s.supports; u.gather(s.Scene, id) {
		if at = approachOf(s, id, u.isBorne(p.a), u.isBorne(p.b)); at.speed == 0 {
			return false
		}
		impulse = u.strike(s, at.strikes, at.when)
	}
	if impulse == 0 {
		at = approachOf(s, id, false, false)
		impulse = strikePair(s, id, &at)
	}
	if impulse == 0 {
		return false
	}

	s.notePlace(p, id)
	if !p.announced && s.options.Events {
		e, lesser := s.event(p, true, s.Time+at.when), s.lesser(p)
		e.Point = lesser.Centre().AddScaled(lesser.Velocity, at.when).Add(lesser.detour.linear).Add(p.parting.arm.vec())
		e.Normal, e.Speed, e.Impulse = normal, at.speed, impulse
		s.Events = append(s.Events, e)
	}
	p.announced = true
	s.makeDue(p)
	s.unsettle(s.contacts[id].pair)
	return true
}

// strikePair resolves an impact between just the two bodies of a contact, deflects them, and returns the impulse.
func strikePair(s *Stepper, id solver.ID, at *approach) float64 {
	if at.speed == 0 {
		return 0
	}
	p := &s.pairs.All[s.contacts[id].pair]
	a, b := s.Body(p.a), s.Body(p.b)
	batch, lane := s.graph.Lane(id)
	lanes, points := batch.Contact(), batch.Points(s.graph.Kind(id))
	normal := kernels.Get(&lanes.Normal, lane).Unit()
	c := collision{bodies: [2]Body{a, b}}
	c.motion = [2]twist{{velocityAt(s, p.a, at.when, false), a.Spin}, {velocityAt(s, p.b, at.when, false), b.Spin}}
	for i := range points {
		if at.strikes[i] {
			r := rowOf(normal, &points[i], lane)
			c.rows[c.count], c.answers[c.count] = r, row{s.struck(a, r.a, -1), s.struck(b, r.b, 1)}
			c.count++
		}
	}
	impulse := c.resolve(lanes, lane, normal, float64(s.contacts[id].restitution))
	if impulse == 0 || !c.change[0].isUnder(mostBounce) || !c.change[1].isUnder(mostBounce) {
		return 0
	}
	s.deflect(p.a, c.change[0], at.when)
	s.deflect(p.b, c.change[1], at.when)
	return impulse
}

// mostBounce is the change of velocity of a body that turns back from the fastest wall. Past it one of the two has blown
// up. The other is then spared, since a seesaw cannot be stopped and reported as that one will be.
const mostBounce = 4 * Fastest

// struck returns what a unit of normal impulse, with the given sign, does to a body. A seesaw gives way to that alone.
func (s *Stepper) struck(b Body, impulse twist, sign float64) twist {
	if b.Kind != Pivoted {
		return b.answerTo(impulse)
	}
	p := &s.Pivots.All[b.pivot]
	torque := impulse.angular.Dot(p.axis)
	if p.isStopped(sign * torque) {
		return twist{}
	}
	return twist{angular: p.axis.Scale(p.yield * torque)}
}

// deflect changes a body's motion from a time within the pass on.
func (s *Stepper) deflect(slot Slot, change twist, when float64) {
	b := s.Influence(slot)
	if b.Kind < Pivoted {
		return
	}
	s.interrupt(slot)
	b.detour, b.Bounced, s.deflected = b.detour.addScaled(change, -when), true, append(s.deflected, slot)
	if b.IsDynamic {
		b.Velocity, b.Spin = b.Velocity.Add(change.linear), b.Spin.Add(change.angular)
		return
	}
	p := &s.Pivots.All[b.pivot]
	p.free += change.angular.Dot(p.axis)
	s.setPivotSpeed(p, p.free) // after the detour, since the limits allow for it
}

// resolve finds the impulses by Poisson's law, and returns their sum along the
// normal: first those that stop the approach, then a share of them again. Unlike
// Newton's law on the speeds, that gains no energy from friction on a glancing blow.
func (c *collision) resolve(lanes *layout.Contact[kernels.Lanes], lane int, normal geom.Vec3, restitution float64) float64 {
	armA, armB, surface := kernels.Get(&lanes.ArmA, lane), kernels.Get(&lanes.ArmB, lane), kernels.Get(&lanes.Surface, lane)
	var least [4]float64
	var grip geom.Vec3
	var load float64
	for range 2 {
		for range bounceSweeps {
			moved := 0.0
			load = 0
			for i := range c.count {
				r, answer := &c.rows[i], &c.answers[i]
				if k := r.a.dot(answer.a) + r.b.dot(answer.b); k > 0 {
					change := max(least[i], c.impulses[i]-r.along(c.motion[0], c.motion[1])/k) - c.impulses[i]
					c.apply(answer, change)
					c.impulses[i] += change
					moved, load = moved+math.Abs(change), load+c.impulses[i]
				}
			}
			sliding := c.motion[1].at(armB).Sub(c.motion[0].at(armA)).Add(surface).Reject(normal)
			next := grip.AddScaled(sliding, -float64(lanes.SlideMass[lane]))
			if limit := float64(float64(lanes.Friction[lane]) * load); next.Len() > limit {
				next = next.Unit().Scale(limit)
			}
			change := next.Sub(grip)
			c.apply(&row{c.bodies[0].answerTo(twist{change, armA.Cross(change)}), c.bodies[1].answerTo(twist{change, armB.Cross(change)})}, 1)
			if grip = next; moved+change.Len() <= 1e-9*load {
				break
			}
		}
		for i := range c.count {
			least[i] = c.impulses[i] * (1 + restitution)
		}
	}
	return load
}

func (c *collision) apply(answer *row, impulse float64) {
	c.motion[0], c.change[0] = c.motion[0].addScaled(answer.a, -impulse), c.change[0].addScaled(answer.a, -impulse)
	c.motion[1], c.change[1] = c.motion[1].addScaled(answer.b, impulse), c.change[1].addScaled(answer.b, impulse)
}
