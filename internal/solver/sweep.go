package solver

import (
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/workers"
)

// share is how many constraints make a task: a few microseconds, which is
// several times what it costs to hand one to another worker.
const share = 32 * layout.Width

// A Sweeper runs the stages of a [Graph]. It holds no state between calls.
type Sweeper struct {
	workers *workers.Pool
	run     func(worker, task int)

	graph *Graph
	stage kernels.Stage
	pass  layout.Pass[float32]
	tasks []task
}

type task struct {
	kind    kernels.Kind
	batches []kernels.Lanes
	lanes   int
}

// NewSweeper returns a Sweeper that spreads each colour over the workers.
func NewSweeper(pool *workers.Pool) *Sweeper {
	s := &Sweeper{workers: pool}
	s.run = func(_, i int) { s.sweep(s.tasks[i]) }
	return s
}

// Sweep runs one stage over every constraint, a colour at a time.
func (s *Sweeper) Sweep(g *Graph, stage kernels.Stage, pass layout.Pass[float32]) {
	s.graph, s.stage, s.pass = g, stage, pass
	for _, colour := range g.order {
		s.tasks = s.tasks[:0]
		lanes := 0
		for kind := range kernels.Kinds {
			if pool := &g.pools[g.slot[colour]-1][kind]; len(pool.ids) > 0 && (stage != kernels.Factor || kind.IsJoint()) {
				s.cut(pool, kind, colour)
				lanes += len(pool.ids)
			}
		}
		if colour != crowded && lanes > share {
			s.workers.Run(len(s.tasks), s.run)
			continue
		}
		for _, t := range s.tasks {
			s.sweep(t)
		}
	}
}

// cut divides a pool into tasks.
func (s *Sweeper) cut(p *pool, kind kernels.Kind, colour uint8) {
	step := share
	if colour == crowded {
		step = 1
	}
	for first := 0; first < len(p.ids); first += step {
		batch, _ := position(colour, first)
		s.tasks = append(s.tasks, task{kind, p.data[batch*kind.Size():], min(step, len(p.ids)-first)})
	}
}

func (s *Sweeper) sweep(t task) {
	if s.pass.Iteration == 0 {
		kernels.Sweep(t.kind, s.stage, t.batches, t.lanes, &s.graph.Records, &s.pass)
		return
	}
	// Only hard islands iterate, so most batches have no lane left to solve.
	for size := t.kind.Size(); t.lanes > 0; t.lanes, t.batches = t.lanes-layout.Width, t.batches[size:] {
		for _, n := range &kernels.Batch(t.batches).Head().Iterations {
			if n > s.pass.Iteration {
				kernels.Sweep(t.kind, s.stage, t.batches, min(t.lanes, layout.Width), &s.graph.Records, &s.pass)
				break
			}
		}
	}
}
