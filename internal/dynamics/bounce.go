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
	return row{twist{normal, get(&p.LeverA, lane)}, twist{normal, get(&p.LeverB, lane)}}
}

// along returns the relative motion of two bodies along the row.
func (r *row) along(a, b twist) float64 {
	return r.b.linear.Dot(b.linear.Sub(a.linear)) + r.b.angular.Dot(b.angular) - r.a.angular.Dot(a.angular)
}

// impact returns how long into the pass a gap closes, and at what speed, given
// the speed at which it would be closing at the end of the pass.
func (s *Stepper) impact(p *pair, normal geom.Vec3, gap, closing float64) (after, speed float64) {
	gained := float64(2 * s.lagOf(s.Body(p.a)).Sub(s.lagOf(s.Body(p.b))).Dot(normal))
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

// rebound resolves a contact's impact, if it has one in this pass.
func (s *Stepper) rebound(id solver.ID) bool {
	p := &s.pairs.All[s.contacts[id].pair]
	a, b := s.Body(p.a), s.Body(p.b)
	batch, lane := s.graph.Lane(id)
	lanes, points := batch.Contact(), batch.Points(s.graph.Kind(id))
	normal := get(&lanes.Normal, lane).Unit()
	motionA, motionB := twist{a.Velocity, a.Spin}, twist{b.Velocity, b.Spin}

	// The gaps are along each body's present course, traced back to the start of the pass.
	var gaps, closings [4]float64
	when, speed, left := math.Inf(1), 0.0, 0.0
	for i := range points {
		r := rowOf(normal, &points[i], lane)
		gaps[i], closings[i] = float64(points[i].Gap[lane])+r.along(a.detour, b.detour), -r.along(motionA, motionB)
		// The solver knows nothing of detours, and whatever it would stop must bounce first.
		if closings[i] > slowestBounce && min(gaps[i], float64(points[i].Gap[lane])) < closings[i]*s.h*(1+laneRounding) {
			if after, v := s.impact(p, normal, gaps[i], closings[i]); after < when && v > slowestBounce {
				when, speed, left = after, v, gaps[i]-float64(closings[i]*after)
			}
		}
	}
	if speed == 0 {
		return false
	}

	s.Influence(p.a)
	b, a = s.Influence(p.b), s.Body(p.a)
	c := collision{bodies: [2]Body{a, b}}
	early := float64(2 * (1 - when/s.h))
	c.motion = [2]twist{{a.Velocity.AddScaled(s.lagOf(a), -early), a.Spin}, {b.Velocity.AddScaled(s.lagOf(b), -early), b.Spin}}
	for i := range points {
		if gaps[i]-float64(closings[i]*when) < max(left, 0)+float64(0.1*float64(s.contacts[id].release)) {
			r := rowOf(normal, &points[i], lane)
			c.rows[c.count], c.answers[c.count] = r, row{s.struck(a, r.a, -1), s.struck(b, r.b, 1)}
			c.count++
		}
	}
	impulse := c.resolve(lanes, lane, normal, float64(s.contacts[id].restitution))
	if impulse == 0 || !c.isSane() {
		return false
	}

	if s.notePlace(p, id); !p.announced && s.options.Events {
		e, lesser := s.event(p, true, s.Time+when), s.lesser(p)
		e.Point = lesser.Centre().AddScaled(lesser.Velocity, when).Add(lesser.detour.linear).Add(p.parting.arm.vec())
		e.Normal, e.Speed, e.Impulse = normal, speed, impulse
		s.Events = append(s.Events, e)
	}
	p.announced = true
	s.makeDue(p)
	s.unsettle(s.contacts[id].pair)
	for i, slot := range [...]Slot{p.a, p.b} {
		if s.deflect(c.bodies[i], c.change[i], when); c.bodies[i].Bounced {
			s.deflected = append(s.deflected, slot)
		}
	}
	return true
}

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
func (s *Stepper) deflect(b Body, change twist, when float64) {
	switch b.Kind {
	case Dynamic:
		b.Velocity, b.Spin = b.Velocity.Add(change.linear), b.Spin.Add(change.angular)
	case Pivoted:
		p := &s.Pivots.All[b.pivot]
		p.free += change.angular.Dot(p.axis)
		b.detour, b.Bounced = b.detour.addScaled(change, -when), true // first, since the limits allow for it
		s.setPivotSpeed(p, p.free)
		return
	default:
		return
	}
	b.detour, b.Bounced = b.detour.addScaled(change, -when), true
}

// resolve finds the impulses by Poisson's law, and returns their sum along the
// normal: first those that stop the approach, then a share of them again. Unlike
// Newton's law on the speeds, that gains no energy from friction on a glancing blow.
func (c *collision) resolve(lanes *layout.Contact[kernels.Lanes], lane int, normal geom.Vec3, restitution float64) float64 {
	armA, armB, surface := get(&lanes.ArmA, lane), get(&lanes.ArmB, lane), get(&lanes.Surface, lane)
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

// isSane fails if a body has blown up. The other is then spared, since a seesaw cannot be stopped and reported as that one will be.
func (c *collision) isSane() bool {
	const most = 4 * Fastest // a body that turns back from the fastest wall
	return c.change[0].isUnder(most) && c.change[1].isUnder(most)
}

func (c *collision) apply(answer *row, impulse float64) {
	c.motion[0], c.change[0] = c.motion[0].addScaled(answer.a, -impulse), c.change[0].addScaled(answer.a, -impulse)
	c.motion[1], c.change[1] = c.motion[1].addScaled(answer.b, impulse), c.change[1].addScaled(answer.b, impulse)
}
