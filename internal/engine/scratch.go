package engine

import (
	"sync"
	"sync/atomic"

	"github.com/fulcrum/fulcrum/internal/collide"
)

// Scratch is the working memory of one query.
type Scratch struct {
	Collide collide.Scratch
	Gaps    []collide.Gap
	found   []int32
	current Found
	held    collide.Solid
	busy    atomic.Bool
}

// spares lends scratch to queries that run side by side, or one inside another. The pool only
// suggests the one that this processor's cache holds: what it forgets is still in the list.
type spares struct {
	recent sync.Pool
	mu     sync.Mutex
	all    []*Scratch
}

func (p *spares) take() *Scratch {
	if s, ok := p.recent.Get().(*Scratch); ok && s.busy.CompareAndSwap(false, true) {
		return s
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.all {
		if s.busy.CompareAndSwap(false, true) {
			return s
		}
	}
	s := new(Scratch)
	s.busy.Store(true)
	p.all = append(p.all, s)
	return s
}

func (p *spares) give(s *Scratch) {
	s.busy.Store(false)
	p.recent.Put(s)
}
