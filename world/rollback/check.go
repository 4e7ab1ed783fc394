package rollback

import "fmt"

// DesyncError says that two peers had the same inputs and came to different worlds.
// Some system is not deterministic, or keeps state where a snapshot does not reach it.
type DesyncError struct {
	Player        int    // the other peer
	Frame         uint64 // the frames that had run; with 0, the worlds were set up differently
	Local, Remote uint64 // the hashes
}

// Error names the peer and the frame.
func (e *DesyncError) Error() string {
	advice := "keep all state in components and resources, and every system deterministic"
	if e.Frame == 0 {
		advice = "set both up the same way, in the same release"
	}
	return fmt.Sprintf("fulcrum: the world differs from player %d's after %d frames: its hash is %016x, and theirs %016x; %s",
		e.Player, e.Frame, e.Local, e.Remote, advice)
}

// check is the hash of a world after some frames.
type check struct{ frames, hash uint64 }

// checks holds this world's recent hashes.
type checks struct {
	every uint64
	ring  []check
}

// newChecks returns room for the hashes of a span of frames.
func newChecks(every int, span, first uint64) checks {
	c := checks{every: uint64(every), ring: make([]check, span/uint64(every)+2)}
	c.set(0, first)
	return c
}

func (c *checks) due(frames uint64) bool { return frames%c.every == 0 }

// latest returns the place of the last check that is due by that many frames.
func (c *checks) latest(frames uint64) *check { return &c.ring[frames/c.every%uint64(len(c.ring))] }

func (c *checks) set(frames, hash uint64) { *c.latest(frames) = check{frames, hash} }

// compareHashes compares each peer's claim with our own hash, once that is final.
func (s *Session[I]) compareHashes() {
	for player := range s.peers {
		p := &s.peers[player]
		if !p.claims || p.claim.frames > s.final {
			continue
		}
		p.claims = false
		if ours := s.checks.latest(p.claim.frames); ours.frames == p.claim.frames && ours.hash != p.claim.hash && s.err == nil {
			s.err = &DesyncError{Player: player, Frame: ours.frames, Local: ours.hash, Remote: p.claim.hash}
		}
	}
}
