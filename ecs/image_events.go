package ecs

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"github.com/fulcrum/fulcrum/internal/state"
)

// imaged is a channel of any type, as the keeper sees it.
type imaged interface {
	view(im *state.Image, plan *state.Plan)
	restore(im *state.Image, saved state.Channel, copier *state.Copier)
	nextDue() uint64
}

func listOf[T any](plan *state.Plan, values []T) state.List {
	return state.List{Plan: plan, Data: unsafe.Pointer(unsafe.SliceData(values)), Len: len(values)}
}

// view returns the channel's state. It counts from the end of the events, since how many there have
// been depends on who was watching.
func (c *channel[T]) view(im *state.Image, plan *state.Plan) {
	readers, steps, most := len(im.Readers), len(im.Steps), 0
	for _, r := range c.readers {
		if behind := int(c.end() - r.next); behind > 0 && !r.watcher {
			im.Readers, most = append(im.Readers, state.Reader{Name: r.name, Behind: behind}), max(most, behind)
		}
	}
	slices.SortFunc(im.Readers[readers:], func(a, b state.Reader) int { return cmp.Compare(a.Name, b.Name) })
	clear(c.flat)
	c.flat = c.flat[:0]
	for _, h := range c.held[c.released:] {
		c.flat, im.Steps = append(c.flat, h.event), append(im.Steps, h.step)
	}
	if most+len(c.flat) > 0 {
		im.Channels = append(im.Channels, state.Channel{
			Unread: listOf(plan, c.events[len(c.events)-most:]), Held: listOf(plan, c.flat),
			Readers: state.Span{Lo: readers, Hi: len(im.Readers)}, Steps: state.Span{Lo: steps, Hi: len(im.Steps)},
		})
	}
}

// restore numbers the events afresh, after all that there have been. A watcher keeps
// what it has yet to read, and is not shown the restored events a second time.
func (c *channel[T]) restore(im *state.Image, saved state.Channel, copier *state.Copier) {
	for _, r := range c.readers {
		if r.watcher {
			r.kept = append(r.kept, c.events[r.next-c.first:]...)
		}
	}
	c.first = c.end()
	c.events = refill(c.events, saved.Unread, copier)
	for _, r := range c.readers {
		r.next = c.end()
		for _, was := range state.Of(im.Readers, saved.Readers) {
			if !r.watcher && was.Name == r.name {
				r.next = c.end() - uint64(was.Behind)
			}
		}
	}
	clear(c.held)
	c.flat, c.held, c.released = refill(c.flat, saved.Held, copier), c.held[:0], 0
	for i, step := range state.Of(im.Steps, saved.Steps) {
		c.held = append(c.held, timed[T]{step, c.flat[i]})
	}
}

func refill[T any](values []T, from state.List, copier *state.Copier) []T {
	clear(values)
	values = slices.Grow(values[:0], from.Len)[:from.Len]
	if from.Len > 0 {
		copier.List(unsafe.Pointer(&values[0]), from)
	}
	return values
}

func (c *channel[T]) nextDue() uint64 {
	if c.released == len(c.held) {
		return math.MaxUint64
	}
	return c.held[c.released].step
}

// readKept yields the events that a watcher had yet to read at a restore, and reports whether to go on.
func (r *Reader[T]) readKept(yield func(T) bool) bool {
	for r.keptRead < len(r.kept) && !r.closed {
		event := r.kept[r.keptRead]
		r.keptRead++
		if r.keptRead == len(r.kept) {
			clear(r.kept)
			r.kept, r.keptRead = r.kept[:0], 0
		}
		if !yield(event) {
			return false
		}
	}
	return true
}
