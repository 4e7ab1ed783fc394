package solve

import (
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/island"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/sim/substep"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// shortSteps hands the islands whose passes are halved to package substep. It holds only scratch space.
type shortSteps struct {
	groups  [island.MostHalvings]substep.Group // by the halvings, less one
	sweeper *solver.Sweeper
	any     bool
}

// gather copies those islands, as they are before the warm start.
func (t *shortSteps) gather(bodies *body.Store, islands *island.Set, records []layout.Body, p *pass.Pass) {
	for i := 0; i < len(t.groups) && t.any; i++ {
		t.groups[i].Reset()
	}
	t.any = islands.Halved
	if !t.any {
		return
	}
	for _, slot := range islands.Constrained {
		if halvings := islands.Of(slot).Halvings; halvings > 0 {
			t.groups[halvings-1].AddBody(slot, &records[slot].Velocity, p.GainOf(bodies, &bodies.Motions[slot]))
		}
	}
	for ids, ends := range islands.Graph.Ends() {
		for i, id := range ids {
			if halvings := islands.Between(ends[i]).Halvings; halvings > 0 {
				t.groups[halvings-1].AddContact(&islands.Graph, id)
			}
		}
	}
}

// solve replaces what the main sweeps have made of them.
func (t *shortSteps) solve(main *solver.Sweeper, graph *solver.Graph) {
	for i := 0; i < len(t.groups) && t.any; i++ {
		t.sweeper.Records = main.Records
		t.groups[i].Solve(2<<i, main.Pass, t.sweeper, graph)
	}
}

// finish follows the move.
func (t *shortSteps) finish(records []layout.Body) {
	for i := 0; i < len(t.groups) && t.any; i++ {
		t.groups[i].Finish(records)
	}
}

// release follows relaxing.
func (t *shortSteps) release(graph *solver.Graph) {
	for i := 0; i < len(t.groups) && t.any; i++ {
		t.groups[i].Release(graph)
	}
}
