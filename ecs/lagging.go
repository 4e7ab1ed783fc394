package ecs

import (
	"fmt"
	"reflect"
)

// farBehind is the number of unread events at which a reader is taken to have been forgotten.
// A minute of a busy scene's contacts is fewer, and that many take under 40 MB.
const farBehind = 1 << 18

// lag is how a reader is keeping up. Snapshots, hashes and saves leave it out.
type lag struct {
	unread   int // at the last look, or 0 if it has read to the end since
	reported int // 0, or how many it had unread when it was last reported
}

// Lagging implements [hosting.Store].
func (s controls) Lagging() (laggards []error) {
	for _, c := range s.channels {
		laggards = c.appendLagging(laggards)
	}
	return laggards
}

func (c *channel[T]) appendLagging(laggards []error) []error {
	for _, r := range c.readers {
		unread := int(c.end()-r.next) + len(r.kept) - r.keptRead
		// Only what it has had a whole frame to read counts against it.
		switch stale := min(unread, r.lag.unread); {
		case stale < farBehind:
			r.lag.reported = 0
		case stale/2 >= r.lag.reported:
			r.lag.reported = stale
			laggards = append(laggards, fmt.Errorf("%s has %d events of type %v unread", r.title(), unread, reflect.TypeFor[T]()))
		}
		r.lag.unread = unread
	}
	return laggards
}

func (r *Reader[T]) title() string {
	if r.watcher {
		return "the watcher made at " + r.name
	}
	return fmt.Sprintf("the reader %q", r.name)
}
