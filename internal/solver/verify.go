package solver

import (
	"cmp"

	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/verify"
)

// Verify checks a graph that has come from a file, for a scene of so many bodies. It returns
// the constraints, for the caller to claim. After it the kernels may follow the offsets in the lanes.
func (g *Graph) Verify(bodies int) *verify.Owners {
	verify.That(len(g.used) <= bodies, "the solver has more bodies than the scene")
	g.verifyOrder()
	placed := verify.Pool(len(g.places), g.free, "a constraint has no lane, or two")
	recount := Graph{pools: g.pools, used: make([]uint64, len(g.used))}
	for i := range g.pools {
		p := &g.pools[i]
		p.verifyLanes()
		for index, id := range p.ids {
			placed.Claim(int32(id))
			at := g.places[id]
			verify.That(int(at.pool) == i && int(at.index) == index && at.kind == p.kind, "a constraint is not in its lane")
			verify.That(at.iterations >= 1 && at.iterations <= MaxIterations, "a constraint's iterations are out of range")
			a, b := p.end(at.index)
			verify.Below(len(g.used), "a constraint's body does not exist", a.Body, b.Body)
			verify.That(p.colour >= colours || recount.coloursOf(a, b)&(1<<p.colour) == 0, "two constraints of one colour move the same body")
			recount.mark(at, a, b, 1)
		}
	}
	placed.Done()
	copy(g.used, recount.used)
	g.byCount, g.wanted = recount.byCount, recount.wanted
	return verify.Pool(len(g.places), g.free, "a constraint belongs to no pair or joint, or to two")
}

// Has reports whether an ID names a constraint.
func (g *Graph) Has(id ID) bool {
	at := g.places[id]
	ids := g.pools[at.pool].ids
	return int(at.index) < len(ids) && ids[at.index] == id
}

// Joins reports whether a constraint is between just those ends.
func (g *Graph) Joins(id ID, a, b End) bool {
	at := g.places[id]
	x, y := g.pools[at.pool].end(at.index)
	return x == a && y == b
}

func (g *Graph) verifyOrder() {
	verify.That(len(g.order) == len(g.pools), "the solver's pools are not all listed")
	solved := 0
	for k, i := range g.order {
		p := &g.pools[i]
		verify.That(p.kind < kernels.Kinds && p.colour <= parked, "a pool is of an unknown kind or colour")
		if k > 0 {
			before := &g.pools[g.order[k-1]]
			verify.That(cmp.Or(cmp.Compare(before.colour, p.colour), cmp.Compare(before.kind, p.kind)) < 0, "the solver's pools are out of order")
		}
		if p.colour != parked {
			solved++
		}
	}
	verify.That(solved == g.solved, "the solver's pools are miscounted")
}

// verifyLanes checks the offsets of every lane. The kernels follow those of the empty ones too.
func (p *pool) verifyLanes() {
	width, size := layout.Width, p.kind.Size()
	if p.colour == crowded {
		width = 1
	}
	batches := (len(p.ids) + width - 1) / width
	verify.That(len(p.ends) == len(p.ids) && len(p.data) == batches*size, "a pool has the wrong number of lanes")
	for k := range batches {
		head := kernels.Batch(p.data[k*size:]).Head()
		var want layout.Ends
		for lane := range min(width, len(p.ids)-k*width) {
			a, b := p.end(int32(k*width + lane))
			want.ReadA[lane], want.WriteA[lane] = a.offsets()
			want.ReadB[lane], want.WriteB[lane] = b.offsets()
		}
		verify.That(head.Ends == want, "a lane does not lead to its constraint's bodies")
	}
}
