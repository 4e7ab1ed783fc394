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
)

const (
	// colours is the number of colours that a body's bit set can hold.
	colours = 64
	// crowded holds the constraints of bodies that have used every colour. They
	// take a batch each and are solved in turn.
	crowded = colours
	// parked holds the constraints of sleeping bodies, which are not solved.
	parked = colours + 1
)

// ID names a constraint for as long as it is in the graph. Zero is none.
type ID int32

// End is one of a constraint's bodies.
type End struct {
	Body  int32 // index into Graph.Bodies
	Moves bool  // whether the constraint may change its velocity
}

// pool is the constraints of one kind and colour, packed from the first lane on.
type pool struct {
	data []kernels.Lanes
	ids  []ID
}

type place struct {
	a, b       End
	index      int32 // in the pool
	colour     uint8
	kind       kernels.Kind
	iterations uint8
}

// A Graph is a set of constraints between bodies. The zero Graph is empty.
type Graph struct {
	kernels.Records

	used    []uint64 // for each body, the colours of the constraints that move it
	pools   [][kernels.Kinds]pool
	order   []uint8 // the colours that have been used, ascending; parked is left out
	slot    [parked + 1]uint8
	places  []place
	free    []ID
	byCount [MaxIterations + 1]int32 // unparked constraints by their iterations
}

// MaxIterations is the most sweeps of a stage that a constraint can ask for.
const MaxIterations = 32

// Grow makes room for n bodies.
func (g *Graph) Grow(n int) {
	for len(g.Bodies) < n {
		g.Bodies, g.used = append(g.Bodies, layout.Body{}), append(g.used, 0)
	}
	for len(g.Frames) > 0 && len(g.Frames) < len(g.Bodies) {
		g.Frames = append(g.Frames, layout.Frame{})
	}
}

// pool finds a pool, making its colour's if need be: most worlds use few.
func (g *Graph) pool(colour uint8, kind kernels.Kind) *pool {
	if g.slot[colour] == 0 {
		g.pools = append(g.pools, [kernels.Kinds]pool{})
		g.slot[colour] = uint8(len(g.pools))
		if colour != parked {
			g.order = append(g.order, colour)
			slices.Sort(g.order)
		}
	}
	return &g.pools[g.slot[colour]-1][kind]
}

// position returns the batch and the lane of a pool's index.
func position(colour uint8, index int) (batch, lane int) {
	if colour == crowded {
		return index, 0
	}
	return index / layout.Width, index % layout.Width
}

// Lane returns where a constraint's numbers are. They stay there until the
// next Add, Remove, Park or Resume.
func (g *Graph) Lane(id ID) (kernels.Batch, int) {
	p := &g.places[id]
	batch, lane := position(p.colour, int(p.index))
	size := p.kind.Size()
	return g.pools[g.slot[p.colour]-1][p.kind].data[batch*size:][:size], lane
}

// Kind returns the kind that a constraint was added with.
func (g *Graph) Kind(id ID) kernels.Kind { return g.places[id].kind }

// Add makes a constraint whose numbers are all zero, to be swept once a stage.
func (g *Graph) Add(kind kernels.Kind, a, b End) ID {
	if len(g.free) == 0 {
		if len(g.places) == 0 {
			g.places = append(g.places, place{})
		}
		g.free = append(g.free, ID(len(g.places)))
		g.places = append(g.places, place{})
	}
	if kind == kernels.Pin && len(g.Frames) == 0 {
		g.Frames = append(g.Frames, layout.Frame{W: [4]float32{1}})
		g.Grow(0)
	}
	id := g.free[len(g.free)-1]
	g.free = g.free[:len(g.free)-1]
	g.places[id] = place{a: a, b: b, kind: kind, iterations: 1}
	g.enter(id, g.colourFor(a, b))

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
	g.leave(g.places[id])
	g.free = append(g.free, id)
}

// Park takes a constraint out of the sweeps, and keeps its numbers.
func (g *Graph) Park(id ID) {
	if g.places[id].colour != parked {
		g.recolour(id, parked)
	}
}

// Resume undoes Park.
func (g *Graph) Resume(id ID) {
	if p := g.places[id]; p.colour == parked {
		g.recolour(id, g.colourFor(p.a, p.b))
	}
}

// SetIterations sets how many sweeps of each stage a constraint takes part in.
func (g *Graph) SetIterations(id ID, n int) {
	p := &g.places[id]
	if p.colour != parked {
		g.byCount[p.iterations]--
		g.byCount[n]++
	}
	p.iterations = uint8(n)
	batch, lane := g.Lane(id)
	batch.Head().Iterations[lane] = float32(n)
}

// Iterations returns the most sweeps that any constraint wants: zero if there is none to solve.
func (g *Graph) Iterations() int {
	n := MaxIterations
	for n > 0 && g.byCount[n] == 0 {
		n--
	}
	return n
}

// colourFor picks a colour that both bodies have free. A constraint against
// something immovable takes a late one: being solved last, it has the last word,
// and a crowd cannot press a body through a wall.
func (g *Graph) colourFor(a, b End) uint8 {
	var taken uint64
	for _, e := range [...]End{a, b} {
		if e.Moves {
			taken |= g.used[e.Body]
		}
	}
	switch {
	case taken == 1<<colours-1:
		return crowded
	case a.Moves && b.Moves:
		return uint8(bits.TrailingZeros64(^taken))
	}
	return uint8(colours - 1 - bits.LeadingZeros64(^taken))
}

func (g *Graph) recolour(id ID, colour uint8) {
	was := g.places[id]
	g.pool(colour, was.kind)
	from, fromLane := g.Lane(id)
	g.enter(id, colour)
	to, toLane := g.Lane(id)
	moveLane(to, toLane, from, fromLane)
	g.leave(was)
}

// mark enters a constraint in its bodies' colours and in the count of iterations, or takes it out.
func (g *Graph) mark(p place, change int32) {
	if p.colour != parked {
		g.byCount[p.iterations] += change
	}
	for _, e := range [...]End{p.a, p.b} {
		if e.Moves && p.colour < colours {
			g.used[e.Body] ^= 1 << p.colour
		}
	}
}

// enter gives a constraint the next lane of a colour.
func (g *Graph) enter(id ID, colour uint8) {
	p := &g.places[id]
	pool := g.pool(colour, p.kind)
	p.colour, p.index = colour, int32(len(pool.ids))
	pool.ids = append(pool.ids, id)
	if _, lane := position(colour, int(p.index)); lane == 0 {
		from := len(pool.data)
		pool.data = slices.Grow(pool.data, p.kind.Size())[:from+p.kind.Size()]
		clear(pool.data[from:])
	}
	g.mark(*p, 1)
}

// leave frees a lane, by moving the pool's last constraint into it.
func (g *Graph) leave(p place) {
	g.mark(p, -1)
	pool, size := g.pool(p.colour, p.kind), p.kind.Size()
	last := len(pool.ids) - 1
	lastBatch, lastLane := position(p.colour, last)
	batch, lane := position(p.colour, int(p.index))
	moveLane(pool.data[batch*size:][:size], lane, pool.data[lastBatch*size:][:size], lastLane)
	if int(p.index) != last {
		pool.ids[p.index] = pool.ids[last]
		g.places[pool.ids[last]].index = p.index
	}
	pool.ids = pool.ids[:last]
	if lastLane == 0 {
		pool.data = pool.data[:lastBatch*size]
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

// Batches calls visit for each batch of a kind that is not parked, with the constraints in its lanes.
func (g *Graph) Batches(kind kernels.Kind, visit func(batch kernels.Batch, ids []ID)) {
	size := kind.Size()
	for _, colour := range g.order {
		pool := g.pool(colour, kind)
		width := layout.Width
		if colour == crowded {
			width = 1
		}
		for at, first := 0, 0; first < len(pool.ids); at, first = at+size, first+width {
			visit(pool.data[at:at+size], pool.ids[first:min(first+width, len(pool.ids))])
		}
	}
}

// Bodies returns the bodies of the constraint in a lane.
func Bodies(batch kernels.Batch, lane int) (a, b int32) {
	const size = uint32(unsafe.Sizeof(layout.Body{}))
	head := batch.Head()
	return int32(head.ReadA[lane] / size), int32(head.ReadB[lane] / size)
}
