package dynamics

import (
	"iter"

	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/state"
)

// adjacency lists the edges, pairs or joints, at each body. Edge e has link 2e
// in the list of its first body and 2e+1 in that of its second. Edges count from 1.
type adjacency struct {
	heads   []head `state:"journaled"`
	changes state.Journal
	links   []link
}

type head struct{ first, count int32 }

type link struct {
	previous, next int32
	other          Slot // the body at the far end
}

func (a *adjacency) add(edge int32, first, second Slot) {
	a.links, a.heads = room.Reach(a.links, 2*edge+1), room.Reach(a.heads, max(first, second))
	a.insert(2*edge, first, second)
	a.insert(2*edge+1, second, first)
}

func (a *adjacency) insert(l int32, body, other Slot) {
	h := &a.heads[body]
	a.links[l] = link{next: h.first, other: other}
	a.links[h.first].previous = l
	h.first = l
	h.count++
	a.changes.Touch(body)
}

func (a *adjacency) remove(edge int32) {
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

func (a *adjacency) degree(body Slot) int32 {
	if int(body) >= len(a.heads) {
		return 0
	}
	return a.heads[body].count
}

// at yields each edge of a body, with the body at its far end. The edge in hand may be removed.
func (a *adjacency) at(body Slot) iter.Seq2[int32, Slot] {
	return func(yield func(int32, Slot) bool) {
		if int(body) >= len(a.heads) {
			return
		}
		for l := a.heads[body].first; l != 0; {
			here := a.links[l]
			if !yield(l/2, here.other) {
				return
			}
			l = here.next
		}
	}
}

// fewerFirst orders two bodies so that the first has the shorter list.
func (a *adjacency) fewerFirst(x, y Slot) (Slot, Slot) {
	if a.degree(y) < a.degree(x) {
		return y, x
	}
	return x, y
}
