package solver

import (
	"iter"

	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// A Run is constraints of one kind and colour that lie side by side. It is good until the graph is changed.
type Run struct {
	IDs    []ID
	Kind   kernels.Kind
	data   []kernels.Lanes
	middle float32 // as a share of its pool
}

// Batch returns the batch that holds the constraints from first on, which is a multiple of layout.Width, and their ids.
func (r *Run) Batch(first int) (kernels.Batch, []ID) {
	size := r.Kind.Size()
	return r.data[first/layout.Width*size:][:size], r.IDs[first:min(first+layout.Width, len(r.IDs))]
}

// cut appends a pool's constraints, as runs of a task's worth.
func (p *pool) cut(runs []Run) []Run {
	size := p.kind.Size()
	if n := len(p.ids); n > 0 && n*size <= share/2 && p.colour != crowded {
		return append(runs, Run{p.ids, p.kind, p.data, 0.5})
	}
	step := int(share / layout.Width / uint32(size))
	most := step * layout.Width
	if p.colour == crowded {
		most, step = 1, 1
	}
	for first, batch := 0, 0; first < len(p.ids); first, batch = first+most, batch+step {
		end := min(first+most, len(p.ids))
		runs = append(runs, Run{p.ids[first:end], p.kind, p.data[batch*size:], float32(first+end) / float32(2*len(p.ids))})
	}
	return runs
}

// Ends yields the constraints that are being solved, a pool at a time, with the bodies of each.
func (g *Graph) Ends() iter.Seq2[[]ID, [][2]int32] {
	return func(yield func([]ID, [][2]int32) bool) {
		for _, i := range g.order[:g.solved] {
			if !yield(g.pools[i].ids, g.pools[i].ends) {
				return
			}
		}
	}
}

// DirectEnds is [Graph.Ends] for just the constraints that are left to the direct solver.
func (g *Graph) DirectEnds() iter.Seq2[[]ID, [][2]int32] {
	return func(yield func([]ID, [][2]int32) bool) {
		for _, i := range g.order[:g.solved] {
			if p := &g.pools[i]; p.colour == direct && !yield(p.ids, p.ends) {
				return
			}
		}
	}
}

// Batches calls visit for each batch that is being solved, with the constraints in its lanes.
func (g *Graph) Batches(visit func(kind kernels.Kind, batch kernels.Batch, ids []ID)) {
	for _, i := range g.order[:g.solved] {
		pool, width := &g.pools[i], layout.Width
		if pool.colour == crowded {
			width = 1
		}
		for first := 0; first < len(pool.ids); first += width {
			batch, _ := pool.lane(int32(first))
			visit(pool.kind, batch, pool.ids[first:min(first+width, len(pool.ids))])
		}
	}
}

// PrefetchIndex asks for what [Graph.PrefetchLanes] will read.
func (g *Graph) PrefetchIndex() {
	kernels.PrefetchAll(g.order)
	kernels.PrefetchAll(g.pools)
}

// PrefetchLanes asks for all that the sweeps will read. It is for small graphs.
func (g *Graph) PrefetchLanes() {
	for _, i := range g.order[:g.solved] {
		kernels.PrefetchAll(g.pools[i].data)
	}
}
