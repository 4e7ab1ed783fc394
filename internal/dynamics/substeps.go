package dynamics

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/substep"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// shortSteps hands the islands whose passes are halved to package substep. It holds only scratch space.
type shortSteps struct {
	groups  [mostHalvings]substep.Group // by the halvings, less one
	sweeper *solver.Sweeper
	any     bool
}

// gather copies those islands, as they are before the warm start. fall is what a plain body has gained in this pass.
func (t *shortSteps) gather(s *Scene, records []layout.Body, fall geom.Vec3) {
	for i := 0; i < len(t.groups) && t.any; i++ {
		t.groups[i].Reset()
	}
	t.any = false
	for i := range s.islands {
		t.any = t.any || s.islands[i].halvings > 0
	}
	if !t.any {
		return
	}
	for _, slot := range s.bound {
		if m, halvings := &s.motions[slot], s.islandOf(slot).halvings; halvings > 0 {
			t.groups[halvings-1].AddBody(slot, &records[slot].Velocity, fallOf(s, m, fall))
		}
	}
	for ids, ends := range s.graph.Ends() {
		for i, id := range ids {
			if halvings := s.islandOf(max(ends[i][0], ends[i][1])).halvings; halvings > 0 {
				t.groups[halvings-1].AddContact(&s.graph, id)
			}
		}
	}
}

// solve replaces what the solve stage has made of them.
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

// release follows the relax stage.
func (t *shortSteps) release(graph *solver.Graph) {
	for i := 0; i < len(t.groups) && t.any; i++ {
		t.groups[i].Release(graph)
	}
}
