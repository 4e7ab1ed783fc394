package pool

import "github.com/fulcrum/fulcrum/internal/verify"

// Interned is a pool of reference-counted values, in which equal values mostly share one element.
// Element 0 is a default that counts no users. Call [Interned.Init] first.
type Interned[T comparable] struct {
	values Pool[Counted[T]]
	// Like things are mostly made together, so only the latest values are searched for an equal one.
	recent [16]int32
	next   uint8
}

// Counted is an element of an [Interned] pool.
type Counted[T any] struct {
	Value T
	Users int32
}

// Init sets the default of an empty pool.
func (s *Interned[T]) Init(first T) { s.values.All = []Counted[T]{{Value: first}} }

// At returns the value with an index.
func (s *Interned[T]) At(i int32) *T { return &s.values.All[i].Value }

// All returns every element, the vacant ones too.
func (s *Interned[T]) All() []Counted[T] { return s.values.All }

// Take returns the index of a value, and counts one more user of it.
func (s *Interned[T]) Take(wanted *T) int32 {
	for _, i := range &s.recent {
		if known := &s.values.All[i]; known.Users > 0 && known.Value == *wanted {
			known.Users++
			return i
		}
	}
	s.next = (s.next + 1) % uint8(len(s.recent))
	s.recent[s.next] = s.values.Add(Counted[T]{*wanted, 1})
	return s.recent[s.next]
}

// Share counts one more user of a value that has one already, and returns its index.
func (s *Interned[T]) Share(i int32) int32 {
	s.values.All[i].Users++
	return i
}

// Release gives up one use of a value.
func (s *Interned[T]) Release(i int32) {
	if i == 0 {
		return
	}
	s.values.All[i].Users--
	if s.values.All[i].Users == 0 {
		s.values.Remove(i)
	}
}

// Recount checks a pool that has come from a file. It resets the default, and counts the users anew: uses calls use for each.
func (s *Interned[T]) Recount(first T, uses func(use func(int32))) {
	const complaint = "a shared value is vacant but has users, or the reverse"
	all := s.values.All
	all[0].Value = first
	verify.Below(len(all), complaint, s.recent[:]...)
	for i := range all {
		all[i].Users = 0
	}
	used := s.values.Owners(complaint)
	uses(func(i int32) {
		if i == 0 {
			return
		}
		if all[i].Users == 0 {
			used.Claim(i)
		}
		all[i].Users++
	})
	used.Done()
}
