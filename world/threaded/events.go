package threaded

import (
	"iter"
	"slices"
	"sync"

	"github.com/fulcrum/fulcrum/ecs"
)

// A Listener brings events of one type from a runner to one other goroutine. It keeps
// them until they are read, so read it often.
type Listener[T any] struct {
	mu     sync.Mutex // held only to copy events
	posted []T

	taken []T // the game's alone
	next  int
}

// Listen returns a listener that hears each event of type T once, in order, as soon as
// the frame that emitted it has been computed. It panics after Start.
func Listen[T, I any](r *Runner[I]) *Listener[T] {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requireNew("Listen")
	l, reader := new(Listener[T]), ecs.Watch[T](r.world)
	r.relays = append(r.relays, relay{close: reader.Close, pass: func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		for event := range reader.Read() {
			l.posted = append(l.posted, event)
		}
	}})
	return l
}

// relay is a listener of any type, as the runner sees it.
type relay struct{ pass, close func() }

// Read yields the events that have come and have not been read. Breaking out leaves the rest for the next call.
func (l *Listener[T]) Read() iter.Seq[T] {
	return func(yield func(T) bool) {
		for l.take(); l.next < len(l.taken); {
			l.next++
			if !yield(l.taken[l.next-1]) {
				return
			}
		}
	}
}

func (l *Listener[T]) take() {
	l.taken, l.next = slices.Delete(l.taken, 0, l.next), 0
	l.mu.Lock()
	defer l.mu.Unlock()
	l.taken = append(l.taken, l.posted...)
	l.posted = slices.Delete(l.posted, 0, len(l.posted))
}
