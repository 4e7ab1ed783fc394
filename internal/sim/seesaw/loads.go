package seesaw

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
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

const (
	// mostSweeps is how often the contacts of a seesaw are solved in one call, if one body has several.
	mostSweeps = 4
	// mostSteps bounds the search for the root, and tolerance is the share of the speed to which that is found.
	mostSteps, tolerance = 32, 1e-9
	// probe is the share of the speed, or of 1 rad/s if that is more, over which the function's slope is taken.
	probe = 1e-7
)

// A load is one contact with a seesaw.
type load struct {
	layout.Manifold
	id       solver.ID
	body     body.Slot
	plankIsA bool
	share    float64 // of the body's mass that it counts on

	// As they are before it is solved, with the plank's own speed left out.
	plank, other body.Twist
	impulses     [4]float64
	levers       [4]float64 // by point: the torque on the plank for a unit of impulse
}

// sides returns the plank's side of the contact, and the other body's.
func (l *load) sides() (plank, other *layout.Side) {
	if l.plankIsA {
		return &l.A, &l.B
	}
	return &l.B, &l.A
}

// solveAt finds the impulses that the contact needs if the plank has some spin of its own, and returns their torque on it.
func (l *load) solveAt(spin geom.Vec3) (torque float64) {
	plank, other := l.sides()
	plank.Linear, plank.Angular, other.Linear, other.Angular = l.plank.Linear, l.plank.Angular.Add(spin), l.other.Linear, l.other.Angular
	for i := range l.Count {
		l.Points[i].Impulse = l.impulses[i]
	}
	kernels.SolveNormal(&l.Manifold)
	for i := range l.Count {
		torque += float64(l.levers[i] * l.Points[i].Impulse)
	}
	return torque
}

// Balance solves the normal impulses on every seesaw whose island takes part in an iteration. Without bias, overlap is left as it is.
func (s *Stage) Balance(iteration int, bias bool) {
	for i := range s.All {
		p := &s.All[i]
		if !s.bodies.Motions[p.Slot].IsConstrained || iteration >= s.Islands.Of(p.Slot).Iterations() {
			continue
		}
		for range mostSweeps {
			shared := s.gatherLoads(p, bias)
			if !s.balance(p) || !shared {
				break
			}
		}
	}
}

// gatherLoads fills s.loads, and reports whether any body has more than one.
func (s *Stage) gatherLoads(p *Seesaw, bias bool) (shared bool) {
	s.loads = s.loads[:0]
	for pair, other := range s.Contacts.ByBody.At(p.Slot) {
		count := 0
		for range s.Contacts.Of(pair) {
			count++
		}
		for id := range s.Contacts.Of(pair) {
			// The contacts of one body are solved at once, so each may count on only its share of the mass.
			s.loads = append(s.loads, load{id: id, body: other, plankIsA: s.Contacts.Pairs.All[pair].A == p.Slot, share: 1 / float64(count)})
			s.describe(&s.loads[len(s.loads)-1], p, bias)
		}
		shared = shared || count > 1
	}
	return shared
}

// describe fills in the rest of a load.
func (s *Stage) describe(l *load, p *Seesaw, bias bool) {
	plank, other := s.bodies.At(p.Slot), s.bodies.At(l.body)
	s.Contacts.Extract(l.id, &l.Manifold)
	_, side := l.sides()
	side.Inverse, l.InvH = other.InverseTimes(1/l.share), 1/s.pass.H
	if bias {
		l.BiasRate, _ = s.pass.Softness(island.SoftestContact, contact.Damping)
	}
	// A plank that has bounced may reach a limit in the same pass, with the body still behind it.
	l.plank = s.velocities.Current(p.Slot).AddScaled(body.Twist{Angular: p.axis}, -p.Speed).AddScaled(plank.Correction, l.InvH)
	l.other = s.velocities.Current(l.body).AddScaled(other.Correction, l.InvH)
	for i := range l.Count {
		point := &l.Points[i]
		onPlank, push := geom.Vec3(point.LeverB), body.Twist{Linear: geom.Vec3(l.Contact.Normal), Angular: geom.Vec3(point.LeverA)}
		if l.plankIsA {
			onPlank, push.Angular = geom.Vec3(point.LeverA).Neg(), geom.Vec3(point.LeverB)
		}
		l.impulses[i], l.levers[i] = point.Impulse, onPlank.Dot(p.axis)
		if point.Gap < 0 && bias {
			l.MostPush[i] = p.mostPush(l.levers[i], other.Response(push).Dot(push), plank.Outer)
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

// balancingSpeed returns the speed of a plank that agrees with the impulses which its loads need at that speed.
func balancingSpeed(p *Seesaw, loads []load) float64 {
	residual := func(speed float64) float64 {
		var torque float64
		for i := range loads {
			torque += loads[i].solveAt(p.axis.Scale(speed))
		}
		return speed - p.free - float64(p.yield*torque)
	}
	speed, low, high := p.Speed, math.Inf(-1), math.Inf(1)
	for range mostSteps {
		here, near := residual(speed), float64(probe*max(math.Abs(speed), 1))
		step := here / max((residual(speed+near)-here)/near, 1)
		if math.Abs(step) <= float64(tolerance*math.Abs(speed))+1e-15 {
			return speed - step
		}
		if here > 0 {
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
	s.setSpeed(p, balancingSpeed(p, s.loads))
	plank, records := &s.bodies.Motions[p.Slot], s.velocities.Records
	records[p.Slot].Velocity = layout.Twist{}
	body.Twist{Linear: plank.Velocity.Sub(s.Islands.Of(p.Slot).Velocity), Angular: plank.Spin}.NarrowTo(&records[p.Slot].Velocity)

	loaded := false
	for i := range s.loads {
		l := &s.loads[i]
		l.solveAt(p.axis.Scale(p.Speed))
		_, side := l.sides()
		change := body.Twist{Linear: side.Linear, Angular: side.Angular}.AddScaled(l.other, -1)
		s.velocities.Current(l.body).AddScaled(change, l.share).NarrowTo(&records[l.body].Velocity)
		batch, lane := s.Islands.Graph.Lane(l.id)
		for k, points := 0, batch.Points(s.Islands.Graph.Kind(l.id)); k < l.Count; k++ {
			points[k].Impulse[lane] = float32(l.Points[k].Impulse)
			loaded = loaded || points[k].Impulse[lane] > 0
		}
	}
	p.touched = p.touched || loaded
	return loaded
}
