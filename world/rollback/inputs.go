package rollback

import "fmt"

// inputs holds what the players did, or are guessed to have done, in the frames around the present.
//
// Nobody runs a frame more than Window past another's inputs, and everyone's inputs reach
// Delay past their own frame. So a peer's inputs come at most Window + 2·Delay ahead of
// our frame, and the oldest of ours that it can lack is 2·Window + Delay behind.
type inputs[I any] struct {
	behind, ahead uint64
	players       int
	values        []I      // a ring of frames, each by player
	known         []uint64 // one more than the frame, if the value is that frame's and no guess
	next          []uint64 // by player: the first frame whose input is not known
}

func newInputs[I any](c *Config[I]) inputs[I] {
	in := inputs[I]{behind: uint64(2*c.Window + c.Delay), ahead: uint64(c.Window + 2*c.Delay), players: c.Players}
	size := int(in.behind+in.ahead+1) * c.Players
	in.values, in.known, in.next = make([]I, size), make([]uint64, size), make([]uint64, c.Players)
	var idle I
	for frame := range uint64(c.Delay) {
		for player := range c.Players {
			in.set(player, frame, idle)
		}
	}
	return in
}

func (in *inputs[I]) place(player int, frame uint64) int {
	return int(frame%(in.behind+in.ahead+1))*in.players + player
}

func (in *inputs[I]) of(frame uint64) []I {
	first := in.place(0, frame)
	return in.values[first : first+in.players : first+in.players]
}

func (in *inputs[I]) isKnown(player int, frame uint64) bool {
	return in.known[in.place(player, frame)] == frame+1
}

func (in *inputs[I]) set(player int, frame uint64, input I) {
	at := in.place(player, frame)
	in.values[at], in.known[at] = input, frame+1
	for in.isKnown(player, in.next[player]) {
		in.next[player]++
	}
}

// guess fills in what is not known of a frame, and reports whether there was anything.
func (in *inputs[I]) guess(frame uint64, predict func(I) I) (guessed bool) {
	for player := range in.players {
		if in.isKnown(player, frame) {
			continue
		}
		var last I
		if frame > 0 {
			last = in.of(frame - 1)[player]
		}
		if predict != nil {
			last = predict(last)
		}
		at := in.place(player, frame)
		in.values[at], in.known[at], guessed = last, 0, true
	}
	return guessed
}

// Add takes in another player's input for a frame. Inputs may come in any order, and
// more than once. A wrong guess is put right by the next Advance or Reconcile. When a
// player leaves, the others carry on by agreeing on inputs to add for them.
//
// It is an error, and changes nothing, if the input contradicts an earlier one, or is
// from farther ahead than a peer can be.
func (s *Session[I]) Add(player int, frame uint64, input I) error {
	if err := s.admit(player, frame, input); err != nil {
		return err
	}
	s.add(player, frame, input)
	return nil
}

func (s *Session[I]) remote(player int) error {
	if player < 0 || player >= s.config.Players || player == s.config.Local {
		return fmt.Errorf("fulcrum: player %d is not another peer; the players are 0 to %d, and %d plays here", player, s.config.Players-1, s.config.Local)
	}
	return nil
}

func (s *Session[I]) admit(player int, frame uint64, input I) error {
	switch err := s.remote(player); {
	case err != nil:
		return err
	case frame >= s.frame+s.inputs.ahead:
		return fmt.Errorf("fulcrum: player %d's input for frame %d is too far ahead of frame %d; give every peer the same Window and Delay", player, frame, s.frame)
	case s.inputs.isKnown(player, frame) && !s.codec.Same(&input, &s.inputs.of(frame)[player]):
		return fmt.Errorf("fulcrum: player %d has sent two different inputs for frame %d; an input cannot be taken back", player, frame)
	}
	return nil
}

func (s *Session[I]) add(player int, frame uint64, input I) {
	if frame < s.inputs.next[player] {
		return
	}
	if frame < s.right && !s.codec.Same(&input, &s.inputs.of(frame)[player]) {
		s.right = frame
	}
	s.inputs.set(player, frame, input)
}
