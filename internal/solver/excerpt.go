package solver

import (
	"unsafe"

	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
)

// An Excerpt is a copy of some of a graph's constraints, packed into batches of their own so that
// they can be swept apart from the rest. They keep their colours and their IDs. The zero Excerpt is empty.
type Excerpt struct{ graph Graph }

// Reset empties the excerpt.
func (e *Excerpt) Reset() {
	for i := range e.graph.pools {
		p := &e.graph.pools[i]
		p.data, p.ids = p.data[:0], p.ids[:0]
	}
}

// Take copies a constraint that is not parked.
func (e *Excerpt) Take(g *Graph, id ID) {
	at := g.places[id]
	from, fromLane := g.Lane(id)
	i := e.graph.poolFor(g.pools[at.pool].colour, at.kind)
	p := &e.graph.pools[i]
	index := int32(len(p.ids))
	if p.colour == crowded || index%layout.Width == 0 {
		p.data = room.Reach(p.data, len(p.data)+len(from)-1)
		clear(p.data[len(p.data)-len(from):])
	}
	p.ids = append(p.ids, id)
	to, toLane := p.lane(index)
	to, toLane, fromLane = to[:len(from)], toLane&(layout.Width-1), fromLane&(layout.Width-1)
	for v := range from {
		*(*uint32)(unsafe.Pointer(&to[v][toLane])) = *(*uint32)(unsafe.Pointer(&from[v][fromLane])) // as bits, since some are offsets
	}
}

// Batches is [Graph.Batches] for the copies.
func (e *Excerpt) Batches(visit func(kind kernels.Kind, batch kernels.Batch, ids []ID)) {
	e.graph.Batches(visit)
}

// PlanExcerpt is [Sweeper.Plan] for an excerpt.
func (s *Sweeper) PlanExcerpt(e *Excerpt) { s.Plan(&e.graph) }
