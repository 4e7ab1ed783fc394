// Package solver keeps constraints in vector lanes and sweeps them.
//
// Constraints are coloured so that no two of a colour move the same body. A
// colour can then be solved eight at a time and on any number of workers, with a
// result that depends on neither. A constraint keeps its colour and its lane from
// one substep to the next, so a scene at rest costs only its sweeps.
package solver

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
)

const (
	// colours is the number of colours that a body's bit set can hold.
	colours = 64
	// crowded holds the constraints of bodies that have used every colour. They
	// take a batch each and are solved in turn.
	crowded = colours
	// direct holds the constraints that the direct solver has taken. They link islands, but are not swept.
	direct = colours + 1
	// parked holds the constraints of sleeping bodies, which are not solved.
	parked = colours + 2
)

// ID names a constraint for as long as it is in the graph. Zero is none.
type ID int32

// End is one of a constraint's bodies.
type End struct {
	Body  int32 // index of its record; the first is the ground's, which nothing moves
	Moves bool  // whether the constraint may change its velocity
}

// pool is the constraints of one kind and colour, packed from the first lane on.
type pool struct {
	data     []kernels.Lanes
	ids      []ID
	ends     [][2]int32
	disorder Disorder
	colour   uint8
	kind     kernels.Kind
}

type place struct {
	index      int32 // in the pool
	pool       uint16
	kind       kernels.Kind
	iterations uint8
}

// A Graph is a set of constraints between bodies. The zero Graph is empty.
type Graph struct {
	pools  []pool
	order  []uint16 // the pools by colour and kind
	solved int      // how many of them, from the first, are not parked
	wanted uint64   // bit n−1 is set if byCount[n] is not zero
	places []place

	used    []uint64 // for each body, the colours of the constraints that move it
	free    []ID
	byCount [MaxIterations + 1]int32 // unparked constraints by their iterations
}

// MaxIterations is the most sweeps of a stage that a constraint can ask for.
const MaxIterations = 64

// poolFor finds a pool, making it if need be: most worlds use few.
func (g *Graph) poolFor(colour uint8, kind kernels.Kind) uint16 {
	at, found := slices.BinarySearchFunc(g.order, int(colour)<<8|int(kind), func(i uint16, key int) int {
		return int(g.pools[i].colour)<<8 | int(g.pools[i].kind) - key
	})
	if !found {
		g.order = slices.Insert(g.order, at, uint16(len(g.pools)))
		if g.pools = append(g.pools, pool{colour: colour, kind: kind}); colour != parked {
			g.solved++
		}
	}
	return g.order[at]
}

// lane returns the batch and the lane of an index.
func (p *pool) lane(index int32) (kernels.Batch, int) {
	batch, lane, size := int(uint32(index)/layout.Width), int(uint32(index)%layout.Width), p.kind.Size()
	if p.colour == crowded {
		batch, lane = int(index), 0
	}
	return p.data[batch*size:][:size], lane
}

// end returns the bodies of the constraint at an index.
func (p *pool) end(index int32) (a, b End) {
	batch, lane := p.lane(index)
	return End{p.ends[index][0], batch.Head().WriteA[lane] != 0}, End{p.ends[index][1], batch.Head().WriteB[lane] != 0}
}

// Lane returns where a constraint's numbers are. They stay there until the
// next Add, Remove, Park, Resume or SetDirect.
func (g *Graph) Lane(id ID) (kernels.Batch, int) {
	p := &g.places[id]
	return g.pools[p.pool].lane(p.index)
}

// EndsOf returns the bodies of a constraint.
func (g *Graph) EndsOf(id ID) [2]int32 { return g.pools[g.places[id].pool].ends[g.places[id].index] }

// IDs returns a number that is above every ID.
func (g *Graph) IDs() int { return len(g.places) }

// Kind returns the kind that a constraint was added with.
func (g *Graph) Kind(id ID) kernels.Kind { return g.places[id].kind }

// IsParked reports whether a constraint is left out of the sweeps.
func (g *Graph) IsParked(id ID) bool { return g.pools[g.places[id].pool].colour == parked }

// Add makes a constraint whose numbers are all zero, to be swept once a stage.
func (g *Graph) Add(kind kernels.Kind, a, b End) ID {
	if len(g.free) == 0 {
		if len(g.places) == 0 {
			g.places = append(g.places, place{})
		}
		g.free = append(g.free, ID(len(g.places)))
		g.places = append(g.places, place{})
	}
	g.used = room.Reach(g.used, max(a.Body, b.Body))
	id := g.free[len(g.free)-1]
	g.free = g.free[:len(g.free)-1]
	g.places[id] = place{kind: kind, iterations: 1}
	g.enter(id, g.colourFor(a, b), a, b)

	batch, lane := g.Lane(id)
	head := batch.Head()
	head.ReadA[lane], head.WriteA[lane] = a.offsets()
	head.ReadB[lane], head.WriteB[lane] = b.offsets()
	head.Iterations[lane] = 1
	return id
}

func (e End) offsets() (read, write uint32) {
	read = uint32(e.Body) * uint32(unsafe.Sizeof(layout.Body{}))
	if e.Moves {
		write = read
	}
	return read, write
}

// Remove deletes a constraint.
func (g *Graph) Remove(id ID) {
	p := g.places[id]
	a, b := g.pools[p.pool].end(p.index)
	g.leave(p, a, b)
	g.free = append(g.free, id)
}

// Park takes a constraint out of the sweeps, and keeps its numbers.
func (g *Graph) Park(id ID) { g.setAside(id, parked, true) }

// Resume undoes Park.
func (g *Graph) Resume(id ID) { g.setAside(id, parked, false) }

// IsSwept reports whether a constraint is neither parked nor left to the direct solver.
func (g *Graph) IsSwept(id ID) bool { return g.pools[g.places[id].pool].colour <= crowded }

// IsDirect reports whether a constraint is left to the direct solver.
func (g *Graph) IsDirect(id ID) bool { return g.pools[g.places[id].pool].colour == direct }

// SetDirect leaves a constraint that is not parked to the direct solver, or takes it back into the sweeps.
func (g *Graph) SetDirect(id ID, is bool) { g.setAside(id, direct, is) }

// setAside moves a constraint into a colour that is not swept, or out of it.
func (g *Graph) setAside(id ID, colour uint8, into bool) {
	was := g.places[id]
	if g.pools[was.pool].colour == colour == into {
		return
	}
	from, fromLane := g.Lane(id)
	a, b := g.pools[was.pool].end(was.index)
	if !into {
		colour = g.colourFor(a, b)
	}
	g.enter(id, colour, a, b)
	to, toLane := g.Lane(id)
	moveLane(to, toLane, from, fromLane)
	g.leave(was, a, b)
}

// SetIterations sets how many sweeps of each stage a constraint takes part in.
func (g *Graph) SetIterations(id ID, n int) {
	p := &g.places[id]
	if !g.IsParked(id) {
		g.count(p.iterations, -1)
		g.count(uint8(n), 1)
	}
	p.iterations = uint8(n)
	batch, lane := g.Lane(id)
	batch.Head().Iterations[lane] = float32(n)
}

// IterationsOf returns how many sweeps of each stage a constraint takes part in.
func (g *Graph) IterationsOf(id ID) int { return int(g.places[id].iterations) }

// Iterations returns the most sweeps that any constraint wants: zero if there is none to solve.
func (g *Graph) Iterations() int { return bits.Len64(g.wanted) }

func (g *Graph) count(iterations uint8, change int32) {
	g.wanted &^= 1 << (iterations - 1)
	if g.byCount[iterations] += change; g.byCount[iterations] > 0 {
		g.wanted |= 1 << (iterations - 1)
	}
}

// colourFor picks a colour that both bodies have free. A constraint against
// something immovable takes a late one: being solved last, it has the last word,
// and a crowd cannot press a body through a wall.
func (g *Graph) colourFor(a, b End) uint8 {
	taken := g.coloursOf(a, b)
	switch {
	case taken == 1<<colours-1:
		return crowded
	case a.Moves && b.Moves:
		return uint8(bits.TrailingZeros64(^taken))
	}
	return uint8(colours - 1 - bits.LeadingZeros64(^taken))
}

// coloursOf returns the colours that are in use at the ends which move.
func (g *Graph) coloursOf(a, b End) (taken uint64) {
	for _, e := range [...]End{a, b} {
		if e.Moves {
			taken |= g.used[e.Body]
		}
	}
	return taken
}

// mark enters a constraint in its bodies' colours and in the count of iterations, or takes it out.
func (g *Graph) mark(p place, a, b End, change int32) {
	colour := g.pools[p.pool].colour
	if colour != parked {
		g.count(p.iterations, change)
	}
	for _, e := range [...]End{a, b} {
		if e.Moves && colour < colours {
			g.used[e.Body] ^= 1 << colour
		}
	}
}

// enter gives a constraint the next lane of a colour.
func (g *Graph) enter(id ID, colour uint8, a, b End) {
	p := &g.places[id]
	p.pool = g.poolFor(colour, p.kind)
	pool := &g.pools[p.pool]
	p.index = int32(len(pool.ids))
	if p.index > 0 && max(a.Body, b.Body) < max(pool.ends[p.index-1][0], pool.ends[p.index-1][1]) {
		pool.disorder.Stray()
	}
	pool.ids, pool.ends = append(pool.ids, id), append(pool.ends, [2]int32{a.Body, b.Body})
	if colour == crowded || p.index%layout.Width == 0 {
		pool.data = room.Reach(pool.data, len(pool.data)+p.kind.Size()-1)
	}
	g.mark(*p, a, b, 1)
}

// leave frees a lane, by moving the pool's last constraint into it.
func (g *Graph) leave(p place, a, b End) {
	g.mark(p, a, b, -1)
	pool := &g.pools[p.pool]
	last := int32(len(pool.ids) - 1)
	to, lane := pool.lane(p.index)
	from, lastLane := pool.lane(last)
	moveLane(to, lane, from, lastLane)
	if p.index != last {
		pool.ids[p.index], pool.ends[p.index] = pool.ids[last], pool.ends[last]
		g.places[pool.ids[last]].index = p.index
		pool.disorder.Stray()
	}
	if pool.ids, pool.ends = pool.ids[:last], pool.ends[:last]; lastLane == 0 {
		pool.data = pool.data[:len(pool.data)-len(from)]
	}
}

// moveLane copies a lane as bits, since some of it is offsets, and zeroes the source.
func moveLane(to kernels.Batch, toLane int, from kernels.Batch, fromLane int) {
	toLane, fromLane = toLane%layout.Width, fromLane%layout.Width
	for i := range to {
		source := (*uint32)(unsafe.Pointer(&from[i][fromLane]))
		*(*uint32)(unsafe.Pointer(&to[i][toLane])) = *source
		*source = 0
	}
}
