package seesaw

import (
	"math"

	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
	"github.com/fulcrum/fulcrum/internal/sim/island"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// A plank can be thousands of times lighter than what rests on it, and iterating over its contacts one by one would then
// take as many sweeps. But it has only one unknown, its speed. For any speed each contact's impulse follows directly, so the
// speed that agrees with the sum of their torques is the root of one rising function, and a limit merely clamps that root.
// The iterative solver treats the plank as immovable, which is just right for friction, and leaves the normal impulses to this file.

// mostSweeps is how often the contacts of a seesaw are solved in one call, if one body has several.
const mostSweeps = 4

// row is one point of contact with a seesaw.
type row struct {
	impulse *float32
	body    body.Slot
	push    body.Twist // what a unit of impulse does to the body
	excess  float64    // the speed at which the gap opens beyond what is asked, if the plank's speed were zero
	lever   float64    // the opening speed, and the torque on the plank, for a unit of each
	mass    float64    // effective
}

// impulseAt returns the impulse that the row needs if the plank has the given speed.
func (r *row) impulseAt(speed float64) float64 {
	return max(0, float64(*r.impulse)-float64((r.excess+float64(r.lever*speed))*r.mass))
}

// Balance solves the normal impulses on every seesaw whose island takes part in an iteration. Without bias, overlap is left as it is.
func (s *Stage) Balance(iteration int, bias bool) {
	for i := range s.All {
		p := &s.All[i]
		if !s.bodies.Motions[p.Slot].IsBound || iteration >= s.Islands.Of(p.Slot).Iterations() {
			continue
		}
		for range mostSweeps {
			shared := s.gatherRows(p, bias)
			if !s.balance(p) || !shared {
				break
			}
		}
	}
}

// gatherRows fills s.rows, and reports whether any body has more than one.
func (s *Stage) gatherRows(p *Seesaw, bias bool) (shared bool) {
	s.rows = s.rows[:0]
	for pair, other := range s.Contacts.ByBody.At(p.Slot) {
		from := len(s.rows)
		for id := range s.Contacts.Of(pair) {
			s.addRows(p, id, other, bias)
		}
		// The points of one body are solved at once, so each may count on only its share of the mass.
		for i := from; i < len(s.rows); i++ {
			s.rows[i].mass /= float64(len(s.rows) - from)
		}
		shared = shared || len(s.rows) > from+1
	}
	return shared
}

// addRows adds the points of one contact between a seesaw and another body.
func (s *Stage) addRows(p *Seesaw, id solver.ID, other body.Slot, bias bool) {
	h, plank, load := s.pass.H, s.bodies.At(p.Slot), s.bodies.At(other)
	biasRate, _ := s.pass.Softness(island.SoftestContact, contact.Damping)
	pivot := s.velocities.Current(p.Slot).AddScaled(body.Twist{Angular: p.axis}, -p.Speed) // the plank's motion, less its own turning
	batch, lane := s.Islands.Graph.Lane(id)
	normal, points := kernels.Get(&batch.Contact().Normal, lane), batch.Points(s.Islands.Graph.Kind(id))
	for i := range points {
		gap := float64(points[i].Gap[lane])
		if gap > kernels.Absent/2 {
			continue
		}
		r := contact.RowOf(normal, &points[i], lane)
		if s.Contacts.PairOf(id).B == p.Slot {
			r = contact.Row{A: body.Twist{}.AddScaled(r.B, -1), B: body.Twist{}.AddScaled(r.A, -1)}
		}
		push, lever := load.Response(r.B), -r.A.Angular.Dot(p.axis)
		allowed, k := gap/h, push.Dot(r.B)
		if gap < 0 && bias {
			allowed = max(float64(gap*biasRate), -p.mostPush(lever, k, plank.Outer))
		} else if gap < 0 {
			allowed = 0
		}
		// A plank that has bounced may reach a limit in the same pass, with the body still behind it.
		allowed += r.Along(plank.Correction, load.Correction) / h
		if k > 0 {
			s.rows = append(s.rows, row{
				impulse: &points[i].Impulse[lane&(layout.Width-1)], body: other, push: push, mass: 1 / k,
				excess: r.Along(pivot, s.velocities.Current(other)) + allowed, lever: lever,
			})
		}
	}
}

// mostPush returns the greatest speed at which an overlap is undone, at a lever on a plank of some radius, with a body of the given
// inverse mass there. It is that which moves the plank's rim at [contact.MostPush]. A heavy body near the axis would otherwise fling
// the plank from limit to limit in every pass, far beyond the straight lines along which its contacts track their gaps.
func (p *Seesaw) mostPush(lever, invMass, radius float64) float64 {
	rim, opening := float64(math.Abs(lever)*p.yield*radius), float64(lever*lever*p.yield)+invMass // for a unit of impulse
	if rim > opening && !p.isStopped(lever) {
		return contact.MostPush * opening / rim
	}
	return contact.MostPush
}

// balancingSpeed returns the speed of a plank that agrees with the impulses which the rows need at that speed.
func balancingSpeed(p *Seesaw, rows []row) float64 {
	const mostSteps = 32
	speed, low, high := p.Speed, math.Inf(-1), math.Inf(1)
	for range mostSteps {
		residual, slope := speed-p.free, 1.0
		for i := range rows {
			if r := &rows[i]; r.impulseAt(speed) > 0 {
				residual -= float64(p.yield * r.lever * r.impulseAt(speed))
				slope += float64(p.yield * r.lever * r.lever * r.mass)
			}
		}
		step := residual / slope
		if math.Abs(step) <= float64(1e-12*math.Abs(speed))+1e-15 {
			break
		}
		if residual > 0 {
			high = speed
		} else {
			low = speed
		}
		// The function is straight in pieces, so Newton's method ends exactly unless it hops between two.
		speed -= step
		if speed <= low || speed >= high {
			speed = float64((low + high) * 0.5)
		}
	}
	return speed
}

// balance finds the plank's speed and applies the impulses that go with it. It reports whether there are any.
func (s *Stage) balance(p *Seesaw) bool {
	s.setSpeed(p, balancingSpeed(p, s.rows))
	plank, records := &s.bodies.Motions[p.Slot], s.velocities.Records
	records[p.Slot].Velocity = layout.Twist{}
	body.Twist{Linear: plank.Velocity.Sub(s.Islands.Of(p.Slot).Velocity), Angular: plank.Spin}.NarrowTo(&records[p.Slot].Velocity)

	loaded := false
	for i := range s.rows {
		r := &s.rows[i]
		impulse := float32(r.impulseAt(p.Speed))
		if change := float64(impulse) - float64(*r.impulse); change != 0 {
			s.velocities.Current(r.body).AddScaled(r.push, change).NarrowTo(&records[r.body].Velocity)
		}
		*r.impulse, loaded = impulse, loaded || impulse > 0
	}
	p.touched = p.touched || loaded
	return loaded
}
