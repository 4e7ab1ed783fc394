package solver

import (
	"cmp"
	"slices"

	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/workers"
)

// share is how many numbers make a task: a few microseconds, which is several times
// what it costs to hand one to another worker.
const share = 1 << 14

// A Sweeper runs the stages of a [Graph].
type Sweeper struct {
	kernels.Records
	Pass layout.Pass[float32]
	// Finish is called on each run after its last sweep, while it is still in the cache.
	Finish func(worker int, r *Run)

	workers *workers.Pool
	run     func(worker, task int)
	stage   kernels.Stage
	last    bool
	runs    []Run
	steps   []step
	first   int // the first run of the step under way
}

// step is the runs of one colour.
type step struct {
	end    int // in Sweeper.runs
	spread bool
}

// NewSweeper returns a Sweeper that spreads each colour over the workers.
func NewSweeper(pool *workers.Pool) *Sweeper {
	s := &Sweeper{workers: pool}
	s.run = func(worker, i int) {
		r := &s.runs[s.first+i]
		if s.sweep(r); s.last {
			s.Finish(worker, r)
		}
	}
	return s
}

// Plan makes a graph the one to sweep, until it is changed.
func (s *Sweeper) Plan(g *Graph) {
	s.runs, s.steps = s.runs[:0], s.steps[:0]
	for order := g.order[:g.solved]; len(order) > 0 && g.pools[order[0]].colour != direct; {
		colour, first, numbers, kinds := g.pools[order[0]].colour, len(s.runs), 0, 0
		for ; len(order) > 0 && g.pools[order[0]].colour == colour; order, kinds = order[1:], kinds+1 {
			pool := &g.pools[order[0]]
			s.runs, numbers = pool.cut(s.runs), numbers+len(pool.ids)*pool.kind.Size()
		}
		spread := colour != crowded && numbers > share
		if spread && kinds > 1 {
			// A worker is to get the same part of each pool, and so the same bodies.
			slices.SortStableFunc(s.runs[first:], func(a, b Run) int { return cmp.Compare(a.middle, b.middle) })
		}
		s.steps = append(s.steps, step{len(s.runs), spread})
	}
}

// Runs returns the constraints that are being swept.
func (s *Sweeper) Runs() []Run { return s.runs }

// Sweep runs one stage over every constraint, a colour at a time. The first iteration
// of relaxing factors each joint anew, since its bodies have moved.
func (s *Sweeper) Sweep(stage kernels.Stage, last bool) {
	s.stage, s.last, s.first = stage, last, 0
	for _, step := range s.steps {
		if step.spread {
			s.workers.Run(step.end-s.first, s.run)
		} else {
			for i := range step.end - s.first {
				s.run(0, i)
			}
		}
		s.first = step.end
	}
}

// Factor factors the batch that a joint is in.
func (s *Sweeper) Factor(g *Graph, id ID) {
	batch, lane := g.Lane(id)
	lanes := lane + 1
	for lanes < layout.Width && batch.Head().Iterations[lanes] > 0 {
		lanes++
	}
	kernels.Sweep(g.Kind(id), kernels.Factor, batch, lanes, &s.Records, &s.Pass)
}

func (s *Sweeper) sweep(r *Run) {
	if s.Pass.Iteration == 0 {
		if s.stage >= kernels.Relax && r.Kind.IsJoint() {
			kernels.Sweep(r.Kind, kernels.Factor, r.data, len(r.IDs), &s.Records, &s.Pass)
		}
		if s.stage != kernels.Factor {
			kernels.Sweep(r.Kind, s.stage, r.data, len(r.IDs), &s.Records, &s.Pass)
		}
		return
	}
	// Only hard islands iterate, so most batches have no lane left to solve.
	for first := 0; first < len(r.IDs); first += layout.Width {
		batch, ids := r.Batch(first)
		for _, n := range &batch.Head().Iterations {
			if n > s.Pass.Iteration {
				kernels.Sweep(r.Kind, s.stage, batch, len(ids), &s.Records, &s.Pass)
				break
			}
		}
	}
}
