// Package sparse solves symmetric positive definite systems whose matrix is made of 6×6 blocks: one on
// the diagonal for each node of a graph, and one off it for each edge.
//
// A [Pattern] orders the nodes by minimum degree (Tinney and Walker, 1967), which factors a tree with
// no fill and so in linear time. A [Matrix] holds the numbers, and factors them as L·D·Lᵀ.
package sparse

import "slices"

// An Edge links two different nodes. It may be listed more than once.
type Edge [2]int32

// A Pattern says in which order the nodes of a graph are eliminated, and which blocks that touches.
// It depends on nothing but the graph.
type Pattern struct {
	edges []Edge

	order []int32 // the nodes, as they are eliminated
	rank  []int32 // by node: its index in order
	// The blocks below the diagonal, column by column. The node order[k] has those from
	// start[k] up to start[k+1], and below gives the node of each one's row.
	start, below []int32
	updates      []int32    // for each two blocks of a column, the block that their product is taken from
	couplings    []coupling // by edge
}

// A coupling is the place of an edge among the blocks below the diagonal.
type coupling struct {
	block      int32
	transposed bool // the edge's second node is eliminated first
}

// Fits reports whether the pattern was made for just this graph.
func (p *Pattern) Fits(nodes int, edges []Edge) bool {
	return len(p.order) == nodes && slices.Equal(p.edges, edges)
}

// Products returns how many products of blocks a factoring takes. For a tree that is one less than its nodes.
func (p *Pattern) Products() int { return len(p.below) + len(p.updates) }

// An Orderer makes patterns. It holds only scratch space.
type Orderer struct {
	neighbours [][]int32 // by node; those that have been eliminated are weeded out lazily
	degree     []int32
	buckets    [][]int32 // nodes by degree; an entry whose node has another degree by now is passed over
	least      int32     // no bucket before this one holds a node
}

const uneliminated = -1

// Order makes the pattern of a graph. It gives up, and reports false, if factoring would take more than budget products of blocks.
func (o *Orderer) Order(p *Pattern, nodes int, edges []Edge, budget int) bool {
	p.edges, p.order, p.start, p.below = append(p.edges[:0], edges...), p.order[:0], append(p.start[:0], 0), p.below[:0]
	p.rank = filled(p.rank, nodes, uneliminated)
	o.begin(nodes, edges)
	for range nodes {
		node := o.next(p.rank)
		p.rank[node], p.order = int32(len(p.order)), append(p.order, node)
		from := len(p.below)
		for _, other := range o.neighbours[node] {
			if p.rank[other] == uneliminated {
				p.below = append(p.below, other)
			}
		}
		clique := p.below[from:]
		budget -= len(clique) * (len(clique) + 1) / 2
		if budget < 0 {
			p.order = p.order[:0]
			return false
		}
		p.start = append(p.start, int32(len(p.below)))
		o.eliminate(clique)
	}
	p.index()
	return true
}

func filled(s []int32, n int, value int32) []int32 {
	s = slices.Grow(s[:0], n)[:n]
	for i := range s {
		s[i] = value
	}
	return s
}

// emptied returns n empty lists, which keep the room that they had.
func emptied(lists [][]int32, n int) [][]int32 {
	lists = slices.Grow(lists[:0], n)[:n]
	for i := range lists {
		lists[i] = lists[i][:0]
	}
	return lists
}

func (o *Orderer) begin(nodes int, edges []Edge) {
	o.neighbours, o.buckets = emptied(o.neighbours, nodes), emptied(o.buckets, nodes)
	o.degree, o.least = filled(o.degree, nodes, 0), 0
	for _, e := range edges {
		o.link(e[0], e[1])
	}
	for node := range int32(nodes) {
		o.file(node)
	}
}

// link makes two nodes neighbours, if they are not yet.
func (o *Orderer) link(a, b int32) {
	if len(o.neighbours[b]) < len(o.neighbours[a]) {
		a, b = b, a
	}
	if !slices.Contains(o.neighbours[a], b) {
		o.neighbours[a], o.neighbours[b] = append(o.neighbours[a], b), append(o.neighbours[b], a)
		o.degree[a]++
		o.degree[b]++
	}
}

func (o *Orderer) file(node int32) {
	d := o.degree[node]
	o.buckets[d], o.least = append(o.buckets[d], node), min(o.least, d)
}

// next returns a node of the least degree.
func (o *Orderer) next(rank []int32) int32 {
	for {
		bucket := o.buckets[o.least]
		if len(bucket) == 0 {
			o.least++
			continue
		}
		node := bucket[len(bucket)-1]
		o.buckets[o.least] = bucket[:len(bucket)-1]
		if rank[node] == uneliminated && o.degree[node] == o.least {
			return node
		}
	}
}

// eliminate takes a node out of the graph, given its neighbours, which all become each other's.
func (o *Orderer) eliminate(clique []int32) {
	for i, a := range clique {
		o.degree[a]--
		for _, b := range clique[:i] {
			o.link(a, b)
		}
	}
	for _, a := range clique {
		o.file(a)
	}
}

// index finds the block of each update and of each edge.
func (p *Pattern) index() {
	byRank := func(a, b int32) int { return int(p.rank[a] - p.rank[b]) }
	column := func(k int32) []int32 { return p.below[p.start[k]:p.start[k+1]] }
	block := func(first, second int32) int32 {
		at, _ := slices.BinarySearchFunc(column(p.rank[first]), second, byRank)
		return p.start[p.rank[first]] + int32(at)
	}
	for k := range int32(len(p.order)) {
		slices.SortFunc(column(k), byRank)
	}
	p.updates, p.couplings = p.updates[:0], p.couplings[:0]
	for k := range int32(len(p.order)) {
		for i, second := range column(k) {
			for _, first := range column(k)[:i] {
				p.updates = append(p.updates, block(first, second))
			}
		}
	}
	for _, e := range p.edges {
		transposed := p.rank[e[1]] < p.rank[e[0]]
		if transposed {
			e[0], e[1] = e[1], e[0]
		}
		p.couplings = append(p.couplings, coupling{block(e[0], e[1]), transposed})
	}
}
