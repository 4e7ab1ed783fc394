package replicate

// remembered is how many states of each body a receiver keeps: enough to draw 100 ms in the past at 60 packets a second.
const remembered = 8

// track is what is known of one body.
type track struct {
	id       ID
	count    int
	applied  bool               // the newest state has been written to a world
	outdated bool               // the states are of an epoch that is over
	states   [remembered]sample // the newest first
}

type sample struct {
	Body
	time  float64
	slips slips // since the state before
}

func (t *track) push(b Body, time float64, g *grid) {
	if t.outdated {
		t.count, t.outdated = 0, false
	}
	newest := &t.states[0]
	if t.count > 0 && newest.time == time && newest.Body == b {
		return
	}
	if t.count == 0 || newest.time < time {
		copy(t.states[1:], t.states[:])
		t.count = min(t.count+1, remembered)
	}
	*newest, t.applied = sample{Body: b, time: time}, false
	if t.count > 1 {
		newest.slips = slipsBetween(&t.states[1], newest, g)
	}
}

func (t *track) at(time float64) Body {
	newest := &t.states[0]
	if t.outdated {
		return newest.Body
	}
	if time >= newest.time {
		return newest.after(time-newest.time, newest.Center)
	}
	for i := 1; i < t.count; i++ {
		from, to := &t.states[i], &t.states[i-1]
		if !(time >= from.time) {
			continue
		}
		if t.teleportedTo(i - 1) {
			return from.after(time-from.time, from.Center)
		}
		return from.toward(to.Body, (time-from.time)/(to.time-from.time))
	}
	return t.states[t.count-1].Body
}

// teleportedTo reports whether the body came to one of its states, not the oldest, by a teleport.
func (t *track) teleportedTo(i int) bool {
	var next slips
	if i > 0 {
		next = t.states[i-1].slips
	}
	for kind, s := range t.states[i].slips {
		if s.isTeleport(t.states[i+1].slips[kind], next[kind]) {
			return true
		}
	}
	return false
}
