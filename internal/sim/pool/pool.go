// Package pool holds the containers that a scene's state is made of. They are flat slices linked by index,
// so that they can be copied, hashed and saved as plain data. Index 0 is never handed out, and means none.
package pool

import (
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/verify"
)

// A Pool is a slice whose elements keep their index. The zero Pool is empty.
type Pool[T any] struct {
	All    []T
	vacant []int32
}

// Add stores a value and returns its index.
func (p *Pool[T]) Add(value T) int32 {
	if n := len(p.vacant); n > 0 {
		i := p.vacant[n-1]
		p.vacant, p.All[i] = p.vacant[:n-1], value
		return i
	}
	if len(p.All) == 0 {
		p.All = append(p.All, *new(T))
	}
	p.All = room.Append(p.All, value)
	return int32(len(p.All) - 1)
}

// Remove zeroes an element, and frees its index for reuse.
func (p *Pool[T]) Remove(i int32) {
	p.All[i], p.vacant = *new(T), append(p.vacant, i)
}

// Len returns the number of elements in use.
func (p *Pool[T]) Len() int { return max(len(p.All)-1, 0) - len(p.vacant) }

// Owners checks the free list of a pool that has come from a file, and returns the elements in use for their users to claim.
func (p *Pool[T]) Owners(complaint string) *verify.Owners {
	return verify.Pool(len(p.All), p.vacant, complaint)
}
