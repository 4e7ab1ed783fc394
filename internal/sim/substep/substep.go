// Package substep takes the contacts of some islands through a pass in several shorter steps.
//
// Iterating n times lets a soft contact be only √n times the frequency, whereas n steps let it be n times (Macklin and
// others, "Small Steps in Physics Simulation", 2019). So small bodies and great weights get short steps. The manifolds
// and the inertias are held through the pass, and the rest of the scene neither pays for the steps nor notices them.
//
// To the pipeline the steps stand in for the solve stage. They leave each body its mean velocity, which it then moves
// with; once it has moved, it gets the velocity that it ended with.
package substep

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// A Group is the bodies and the contacts of the islands that take the same number of steps. It holds only scratch space.
type Group struct {
	bodies   []body
	contacts solver.Excerpt
	impulses []kernels.Lanes // the sums over the steps, for each point of each batch in turn
}

type body struct {
	slot        int32
	fall        [4]float32   // the velocity that gravity gives it in the whole pass
	entry       layout.Twist // its velocity with that added
	mean, final layout.Twist
}

// Reset empties the group.
func (g *Group) Reset() {
	if len(g.bodies) > 0 {
		g.bodies = g.bodies[:0]
		g.contacts.Reset()
	}
}

// AddBody adds a body, given the velocity that it begins the pass with, and the part of that which is to be spread over the steps.
func (g *Group) AddBody(slot int32, velocity *layout.Twist, fall geom.Vec3) {
	g.bodies = append(g.bodies, body{slot: slot, entry: *velocity, fall: [4]float32{float32(fall.X), float32(fall.Y), float32(fall.Z)}})
}

// AddContact adds a contact, before it has been warm started. Both its bodies must be added too, unless one is the ground.
func (g *Group) AddContact(graph *solver.Graph, id solver.ID) { g.contacts.Take(graph, id) }

// Solve takes the group through a pass in that many steps, which is a power of two, with contacts of that many times their
// frequency. It replaces the bodies' velocities in the sweeper's records and the contacts' impulses in the graph.
func (g *Group) Solve(steps int, pass layout.Pass[float32], sweeper *solver.Sweeper, graph *solver.Graph) {
	if len(g.bodies) == 0 {
		return
	}
	n, records := float32(steps), sweeper.Bodies
	g.stiffen(n)
	sweeper.PlanExcerpt(&g.contacts)
	sweeper.Pass = pass
	sweeper.Pass.H, sweeper.Pass.InvH, sweeper.Pass.WarmScale, sweeper.Pass.Iteration = pass.H/n, pass.InvH*n, pass.WarmScale/n, 0
	for i := range g.bodies {
		b := &g.bodies[i]
		records[b.slot].Velocity = b.entry
		addScaled(&records[b.slot].Velocity.Linear, &b.fall, -1)
	}
	for range steps {
		for i := range g.bodies {
			addScaled(&records[g.bodies[i].slot].Velocity.Linear, &g.bodies[i].fall, 1/n)
		}
		sweeper.Sweep(kernels.WarmStart, false)
		sweeper.Pass.WarmScale = 1
		sweeper.Sweep(kernels.Solve, false)
		for i := range g.bodies {
			b, record := &g.bodies[i], &records[g.bodies[i].slot]
			record.Moved = layout.Twist{}
			addTwist(&record.Moved, &record.Velocity, sweeper.Pass.H)
			addTwist(&b.mean, &record.Velocity, 1/n)
		}
		sweeper.Sweep(kernels.Relax, false)
		g.sumImpulses()
	}
	for i := range g.bodies {
		b, record := &g.bodies[i], &records[g.bodies[i].slot]
		b.final, record.Velocity = record.Velocity, b.mean
	}
	g.store(n, pass.H, records, graph)
}

// Finish gives the bodies, which have moved with their mean velocities, those that they ended with.
func (g *Group) Finish(records []layout.Body) {
	for i := range g.bodies {
		b := &g.bodies[i]
		addTwist(&b.final, &b.mean, -1)
		addTwist(&records[b.slot].Velocity, &b.final, 1)
	}
}

func addScaled(to, v *[4]float32, k float32) {
	to[0], to[1], to[2] = to[0]+float32(v[0]*k), to[1]+float32(v[1]*k), to[2]+float32(v[2]*k)
}

func addTwist(to, t *layout.Twist, k float32) {
	addScaled(&to.Linear, &t.Linear, k)
	addScaled(&to.Angular, &t.Angular, k)
}
