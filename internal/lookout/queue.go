package lookout

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/ecs"
)

// A Queue holds things until its odometer says that they are due. It is plain data.
type Queue struct {
	Odometer float64
	Heap     []Entry
}

// An Entry is one thing's place in a queue. Its owner tells a stale one by the
// ticket, which also orders those that fall due together.
type Entry struct {
	Due    float64
	Ticket uint64
	Entity ecs.Entity
}

func (a *Entry) before(b *Entry) bool { return a.Due < b.Due || a.Due == b.Due && a.Ticket < b.Ticket }

// Advance adds metres to the odometer. It rounds up, so no travel is too small to count.
func (q *Queue) Advance(metres float64) {
	const coarse = 1e14 // from here on it would count in centimetres
	if metres > 0 {
		q.Odometer = math.Nextafter(q.Odometer+metres, math.Inf(1))
	}
	if q.Odometer > coarse {
		for i := range q.Heap {
			q.Heap[i].Due = max(q.Heap[i].Due-q.Odometer, 0)
		}
		q.Odometer = 0
		q.order()
	}
}

// Add has an entity fall due when the odometer has gained slack metres.
func (q *Queue) Add(entity ecs.Entity, ticket uint64, slack float64) {
	if !(slack < Farthest) {
		slack = Farthest
	}
	q.Heap = append(q.Heap, Entry{q.Odometer + slack, ticket, entity})
	for i := len(q.Heap) - 1; i > 0 && q.Heap[i].before(&q.Heap[(i-1)/2]); i = (i - 1) / 2 {
		q.Heap[i], q.Heap[(i-1)/2] = q.Heap[(i-1)/2], q.Heap[i]
	}
}

// Take moves the entries that are due to the end of a list: the longest overdue first, and no more than most.
func (q *Queue) Take(to []Entry, most int) []Entry {
	for ; most > 0 && len(q.Heap) > 0 && q.Heap[0].Due <= q.Odometer; most-- {
		last := len(q.Heap) - 1
		to = append(to, q.Heap[0])
		q.Heap[0], q.Heap = q.Heap[last], q.Heap[:last]
		q.sink(0)
	}
	return to
}

// Prune drops the stale entries, once they must outnumber the given count of those that are not.
func (q *Queue) Prune(live int, stale func(Entry) bool) {
	if len(q.Heap) > 2*live {
		q.Heap = slices.DeleteFunc(q.Heap, stale)
		q.order()
	}
}

func (q *Queue) order() {
	for i := len(q.Heap)/2 - 1; i >= 0; i-- {
		q.sink(i)
	}
}

func (q *Queue) sink(i int) {
	for h := q.Heap; 2*i+1 < len(h); {
		child := 2*i + 1
		if child+1 < len(h) && h[child+1].before(&h[child]) {
			child++
		}
		if !h[child].before(&h[i]) {
			return
		}
		h[i], h[child], i = h[child], h[i], child
	}
}
