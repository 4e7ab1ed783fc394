package query

import (
	"sync"
	"sync/atomic"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/collide"
)

// Scratch is the working memory of one query.
type Scratch struct {
	Collide collide.Queries
	Gaps    []collide.Gap
	Hits    []collide.Hit
	Met     []Meeting
	found   []int32
	current Candidate
	held    collide.Solid
	busy    atomic.Bool
}

// A Meeting is a hit on a candidate.
type Meeting struct {
	collide.Hit
	Entity ecs.Entity
	Rank   int64
	Depth  float64 // of an overlap at the start
}

// spares lends scratch to queries that run side by side, or one inside another. The sync.Pool only suggests one
// that this processor has used lately. The list keeps them all, so that a garbage collection causes no allocation.
type spares struct {
	recent sync.Pool
	mu     sync.Mutex
	all    []*Scratch
}

func (p *spares) borrow() *Scratch {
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
