package pool

import (
	"iter"

	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/state"
	"github.com/fulcrum/fulcrum/internal/verify"
)

// Adjacency holds the edges at each node of a graph, as doubly linked lists: the pairs or the joints of each body.
// Edge e has link 2e in the list of its first node and 2e+1 in that of its second. Edges count from 1.
type Adjacency struct {
	heads   []head `state:"journaled"`
	changes state.Journal
	links   []link
}

type head struct{ first, count int32 }

type link struct {
	previous, next int32
	other          int32 // the node at the far end
}

// Add enters an edge at both its nodes.
func (a *Adjacency) Add(edge, first, second int32) {
	a.links, a.heads = room.Reach(a.links, 2*edge+1), room.Reach(a.heads, max(first, second))
	a.insert(2*edge, first, second)
	a.insert(2*edge+1, second, first)
}

func (a *Adjacency) insert(l, node, other int32) {
	h := &a.heads[node]
	a.links[l] = link{next: h.first, other: other}
	a.links[h.first].previous = l
	h.first = l
	h.count++
	a.changes.Touch(node)
}

// Remove takes an edge out.
func (a *Adjacency) Remove(edge int32) {
	for l := 2 * edge; l < 2*edge+2; l++ {
		was, h := a.links[l], &a.heads[a.links[l^1].other]
		if was.previous == 0 {
			h.first = was.next
		} else {
			a.links[was.previous].next = was.next
		}
		a.links[was.next].previous = was.previous
		h.count--
		a.changes.Touch(a.links[l^1].other)
	}
}

// Degree returns the number of edges at a node.
func (a *Adjacency) Degree(node int32) int32 {
	if int(node) >= len(a.heads) {
		return 0
	}
	return a.heads[node].count
}

// At yields each edge of a node, newest first, with the node at its far end. The edge in hand may be removed.
func (a *Adjacency) At(node int32) iter.Seq2[int32, int32] {
	return func(yield func(int32, int32) bool) {
		if int(node) >= len(a.heads) {
			return
		}
		for l := a.heads[node].first; l != 0; {
			here := a.links[l]
			if !yield(l/2, here.other) {
				return
			}
			l = here.next
		}
	}
}

// Warm brings the lists of a few nodes into the cache.
// Following them side by side overlaps the waits for memory, which following each by itself cannot.
func (a *Adjacency) Warm(nodes []int32) {
	const mostLinks = 32 // of each
	var heads [32]int32
	at := heads[:min(len(nodes), len(heads))]
	for i := range at {
		if int(nodes[i]) < len(a.heads) {
			at[i] = a.heads[nodes[i]].first
		}
	}
	for round, left := 0, len(at); round < mostLinks && left > 0 && len(a.links) > 0; round++ {
		left = 0
		for _, l := range at {
			if at[left] = a.links[l].next; l != 0 {
				left++
			}
		}
		at = at[:left]
	}
}

// FewerFirst orders two nodes so that the first has the shorter list.
func (a *Adjacency) FewerFirst(x, y int32) (int32, int32) {
	if a.Degree(y) < a.Degree(x) {
		return y, x
	}
	return x, y
}

// Verify checks that lists from a file hold each of so many edges at its two ends, and nothing else. ends returns zeros for a vacant edge.
func (a *Adjacency) Verify(nodes, edges int, ends func(edge int32) [2]int32) {
	const complaint = "a body's pairs or joints are wrongly linked"
	verify.That(len(a.heads) <= nodes, complaint)
	found := 0
	for node := range int32(len(a.heads)) {
		h := &a.heads[node]
		h.count = 0
		for previous, l := int32(0), h.first; l != 0; previous, l = l, a.links[l].next {
			here, both := a.links[l], ends(l/2)
			verify.That(here.previous == previous && both[0] != both[1] && both[l%2] == node && both[1-l%2] == here.other, complaint)
			h.count++
		}
		found += int(h.count)
	}
	verify.That(found == 2*edges, complaint)
}
