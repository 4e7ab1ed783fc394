package bounce

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// mostSweeps bounds the iterations that share an impact among the points of a face.
const mostSweeps = 200

// collision is two bodies at the instant that they strike.
type collision struct {
	bodies         [2]body.Body
	motion, change [2]body.Twist
	rows           [4]contact.Row
	responses      [4]contact.Row // of the two bodies, to a unit of impulse along each row
	impulses       [4]float64
	count          int
}

// strikePair resolves an impact between just the two bodies of a contact, deflects them, and returns the impulse.
func (s *Stage) strikePair(id solver.ID, at *impact) float64 {
	if at.speed == 0 {
		return 0
	}
	p := s.Contacts.PairOf(id)
	a, b := s.Bodies.At(p.A), s.Bodies.At(p.B)
	batch, lane := s.Islands.Graph.Lane(id)
	lanes, points := batch.Contact(), batch.Points(s.Islands.Graph.Kind(id))
	normal := kernels.Get(&lanes.Normal, lane).Unit()
	c := collision{bodies: [2]body.Body{a, b}, motion: [2]body.Twist{s.motionAt(a, at.when, false), s.motionAt(b, at.when, false)}}
	for i := range points {
		if at.strikes[i] {
			r := contact.RowOf(normal, &points[i], lane)
			c.rows[c.count], c.responses[c.count] = r, contact.Row{A: s.response(a, r.A, -1), B: s.response(b, r.B, 1)}
			c.count++
		}
	}
	impulse := c.resolve(lanes, lane, normal, float64(s.Contacts.All[id].Restitution))
	if impulse == 0 || !c.change[0].IsUnder(mostChange) || !c.change[1].IsUnder(mostChange) {
		return 0
	}
	s.deflect(p.A, c.change[0], at.when)
	s.deflect(p.B, c.change[1], at.when)
	return impulse
}

// response returns what a unit of normal impulse, with the given sign, does to a body. A seesaw gives way to that alone, and not to friction.
func (s *Stage) response(b body.Body, impulse body.Twist, sign float64) body.Twist {
	if b.Kind != body.Seesaw {
		return b.Response(impulse)
	}
	return body.Twist{Angular: s.seesaws.All[b.SeesawAt].Response(impulse.Angular, sign)}
}

// resolve finds the impulses by Poisson's law, and returns their sum along the normal: first those that stop the
// approach, then a share of them again. Unlike Newton's law on the speeds, that gains no energy from friction on a glancing blow.
func (c *collision) resolve(lanes *layout.Contact[kernels.Lanes], lane int, normal geom.Vec3, restitution float64) float64 {
	armA, armB, surface := kernels.Get(&lanes.ArmA, lane), kernels.Get(&lanes.ArmB, lane), kernels.Get(&lanes.Surface, lane)
	var least [4]float64
	var grip geom.Vec3
	var load float64
	for range 2 {
		for range mostSweeps {
			moved := 0.0
			load = 0
			for i := range c.count {
				r, response := &c.rows[i], &c.responses[i]
				if k := r.A.Dot(response.A) + r.B.Dot(response.B); k > 0 {
					change := max(least[i], c.impulses[i]-r.Along(c.motion[0], c.motion[1])/k) - c.impulses[i]
					c.apply(response, change)
					c.impulses[i] += change
					moved, load = moved+math.Abs(change), load+c.impulses[i]
				}
			}
			sliding := c.motion[1].At(armB).Sub(c.motion[0].At(armA)).Add(surface).Reject(normal)
			next := grip.AddScaled(sliding, -float64(lanes.SlideMass[lane]))
			if limit := float64(float64(lanes.Friction[lane]) * load); next.Len() > limit {
				next = next.Unit().Scale(limit)
			}
			change := next.Sub(grip)
			c.apply(&contact.Row{
				A: c.bodies[0].Response(body.Twist{Linear: change, Angular: armA.Cross(change)}),
				B: c.bodies[1].Response(body.Twist{Linear: change, Angular: armB.Cross(change)}),
			}, 1)
			grip = next
			if moved+change.Len() <= 1e-9*load {
				break
			}
		}
		for i := range c.count {
			least[i] = c.impulses[i] * (1 + restitution)
		}
	}
	return load
}

func (c *collision) apply(response *contact.Row, impulse float64) {
	c.motion[0], c.change[0] = c.motion[0].AddScaled(response.A, -impulse), c.change[0].AddScaled(response.A, -impulse)
	c.motion[1], c.change[1] = c.motion[1].AddScaled(response.B, impulse), c.change[1].AddScaled(response.B, impulse)
}
