package dynamics

// shared is a pool of values that many may have in common. The first is the zero value, and counts no users.
type shared[T comparable] struct {
	pool[counted[T]]
	// Like things are mostly made together, so only the latest values are looked through.
	recent [16]int32
	next   uint8
}

type counted[T any] struct {
	value T
	users int32
}

// release gives up one use of a value.
func (s *shared[T]) release(i int32) {
	if i != 0 {
		if s.All[i].users--; s.All[i].users == 0 {
			s.remove(i)
		}
	}
}

// take returns the index of a value, for one more use.
func (s *shared[T]) take(wanted *T) int32 {
	for _, i := range &s.recent {
		if known := &s.All[i]; known.users > 0 && known.value == *wanted {
			known.users++
			return i
		}
	}
	s.next = (s.next + 1) % uint8(len(s.recent))
	s.recent[s.next] = s.add(counted[T]{*wanted, 1})
	return s.recent[s.next]
}
