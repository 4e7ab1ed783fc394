package bounce

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// mostSweeps bounds the iterations that share an impact among the points of a face, and tolerance is the share of its impulse to which they do.
const mostSweeps, tolerance = 200, 1e-9

// A collision is two bodies at the instant that they strike.
type collision struct {
	layout.Manifold
	// The bodies' inverse inertias. They differ for a seesaw, which gives way along the normal alone.
	normal, friction [2]layout.Sym[float64]
}

// strikePair resolves an impact between just the two bodies of a contact, deflects them, and returns the impulse.
func (s *Stage) strikePair(id solver.ID, at *impact) float64 {
	if at.speed == 0 {
		return 0
	}
	var c collision
	s.Contacts.Extract(id, &c.Manifold)
	c.Contact.Normal, c.InvH = kernels.Vec(geom.Vec3(c.Contact.Normal).Unit()), 1
	var torques [2]geom.Vec3 // on each body, for a unit of impulse at every point that strikes
	for i := range c.Count {
		p := &c.Points[i]
		p.Gap, p.Impulse = kernels.Absent, 0
		if at.strikes[i] {
			p.Gap, torques[0], torques[1] = 0, torques[0].Sub(geom.Vec3(p.LeverA)), torques[1].Add(geom.Vec3(p.LeverB))
		}
	}
	s.joinTiles(id, at, &c.Manifold)
	pair := s.Contacts.PairOf(id)
	slots, sides := [...]body.Slot{pair.A, pair.B}, [...]*layout.Side{&c.A, &c.B}
	var before, changes [2]body.Twist
	for i, side := range sides {
		b := s.Bodies.At(slots[i])
		before[i] = s.motionAt(b, at.when, false)
		*side = layout.Side{Linear: before[i].Linear, Angular: before[i].Angular, Inverse: b.InverseTimes(1)}
		c.normal[i], c.friction[i] = side.Inverse.Angular, side.Inverse.Angular
		if b.Kind == body.Seesaw {
			c.normal[i] = s.seesaws.Of(slots[i]).InverseInertia(torques[i])
		}
	}

	impulse := c.resolve(float64(s.Contacts.All[id].Restitution))
	for i, side := range sides {
		changes[i] = body.Twist{Linear: side.Linear, Angular: side.Angular}.AddScaled(before[i], -1)
		if impulse == 0 || !changes[i].IsUnder(mostChange) {
			return 0
		}
	}
	s.deflect(pair.A, changes[0], at.when)
	s.deflect(pair.B, changes[1], at.when)
	return impulse
}

// resolve finds the impulses by Poisson's law, and returns their sum along the normal: first those that stop the
// approach, then a share of them again. Unlike Newton's law on the speeds, that gains no energy from friction on a glancing blow.
func (c *collision) resolve(restitution float64) float64 {
	c.converge()
	for i := range c.Count {
		c.Least[i] = c.Points[i].Impulse * (1 + restitution)
	}
	return c.converge()
}

// converge iterates the contact solver until the impulses have settled, and returns their sum along the normal.
func (c *collision) converge() (load float64) {
	for range mostSweeps {
		var before [4]float64
		for i := range c.Count {
			before[i] = c.Points[i].Impulse
		}
		grip := geom.Vec3(c.Contact.FrictionImpulse)
		c.A.Inverse.Angular, c.B.Inverse.Angular = c.normal[0], c.normal[1]
		kernels.SolveNormal(&c.Manifold)
		c.A.Inverse.Angular, c.B.Inverse.Angular = c.friction[0], c.friction[1]
		kernels.SolveFriction(&c.Manifold)

		moved := geom.Vec3(c.Contact.FrictionImpulse).Sub(grip).Len()
		load = 0
		for i := range c.Count {
			moved, load = moved+math.Abs(c.Points[i].Impulse-before[i]), load+c.Points[i].Impulse
		}
		if moved <= tolerance*load {
			break
		}
	}
	return load
}
