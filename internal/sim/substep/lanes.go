package substep

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// stiffen multiplies the contacts' frequencies, and makes room for the sums of their impulses.
func (g *Group) stiffen(by float32) {
	g.impulses = g.impulses[:0]
	g.contacts.Batches(func(kind kernels.Kind, batch kernels.Batch, _ []solver.ID) {
		for lane := range layout.Width {
			batch.Contact().Frequency[lane] *= by
		}
		for range batch.Points(kind) {
			g.impulses = append(g.impulses, kernels.Lanes{})
		}
	})
}

func (g *Group) sumImpulses() {
	sums := g.impulses
	g.contacts.Batches(func(kind kernels.Kind, batch kernels.Batch, _ []solver.ID) {
		points := batch.Points(kind)
		for i := range points {
			for lane, impulse := range &points[i].Impulse {
				sums[i][lane] += impulse
			}
		}
		sums = sums[len(points):]
	})
}

// store writes what the steps have left back to the graph, as if one step of length h had left it.
//
// The impulses are those of the last step, scaled up, which are the best warm start. But a contact that has just
// been made gets their sum, since its event reports that. The graph tracks gaps and slips itself, from the
// move that is about to be made, so the slips are stored less that move. It must not relax the
// contacts, for it would take back impulses that were never given.
func (g *Group) store(steps, h float32, records []layout.Body, graph *solver.Graph) {
	sums := g.impulses
	g.contacts.Batches(func(kind kernels.Kind, batch kernels.Batch, ids []solver.ID) {
		from, points := batch.Contact(), batch.Points(kind)
		for i, id := range ids {
			target, lane := graph.Lane(id)
			to, toPoints := target.Contact(), target.Points(kind)
			target.Head().Iterations[lane] = layout.Unsolved
			for p := range points {
				toPoints[p].Impulse[lane] = points[p].Impulse[i] * steps
				if from.Release[i] == 0 {
					toPoints[p].Impulse[lane] = sums[p][i]
				}
			}
			kernels.Put(&to.FrictionImpulse, lane, kernels.Get(&from.FrictionImpulse, i).Scale(float64(steps)))

			ends, normal := graph.EndsOf(id), kernels.Get(&from.Normal, i)
			a, b := &records[ends[0]].Velocity, &records[ends[1]].Velocity
			sliding := velocityAt(b, kernels.Get(&from.ArmB, i)).Sub(velocityAt(a, kernels.Get(&from.ArmA, i))).Add(kernels.Get(&from.Surface, i))
			kernels.Put(&to.Slip, lane, kernels.Get(&from.Slip, i).AddScaled(sliding.Reject(normal), -float64(h)))
			if kind != kernels.Point {
				twisting := float32(normal.Dot(widen(&b.Angular).Sub(widen(&a.Angular))))
				target.Patch().Slip[lane] = batch.Patch().Slip[i] - float32(twisting*h)
				target.Patch().Impulse[lane] = batch.Patch().Impulse[i] * steps
			}
			if kind == kernels.Rolling {
				kernels.Put(&target.Rolling().Impulse, lane, kernels.Get(&batch.Rolling().Impulse, i).Scale(float64(steps)))
			}
		}
		sums = sums[len(points):]
	})
}

// Release hands the contacts back to the graph, once that has relaxed the others.
func (g *Group) Release(graph *solver.Graph) {
	g.contacts.Batches(func(_ kernels.Kind, batch kernels.Batch, ids []solver.ID) {
		for i, id := range ids {
			target, lane := graph.Lane(id)
			target.Head().Iterations[lane] = batch.Head().Iterations[i]
		}
	})
}

func velocityAt(t *layout.Twist, arm geom.Vec3) geom.Vec3 {
	return widen(&t.Linear).Add(widen(&t.Angular).Cross(arm))
}

func widen(v *[4]float32) geom.Vec3 {
	return geom.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}
