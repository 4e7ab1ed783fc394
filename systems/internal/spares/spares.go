// Package spares lends scratch space to the workers of a parallel loop.
package spares

import "sync"

// A Pool is like a sync.Pool that the garbage collector never empties, so a steady frame allocates nothing.
// The zero Pool is ready to use.
type Pool[T any] struct {
	mu   sync.Mutex
	idle []*T
}

// Take returns a T that nobody else is using: as it was put back, or else zero.
func (p *Pool[T]) Take() *T {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.idle) - 1
	if last < 0 {
		return new(T)
	}
	spare := p.idle[last]
	p.idle = p.idle[:last]
	return spare
}

// Put gives one back.
func (p *Pool[T]) Put(spare *T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, spare)
}
