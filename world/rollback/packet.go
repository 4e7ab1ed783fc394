package rollback

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/fulcrum/fulcrum/world/internal/plain"
)

// The layout of a packet is set out in docs/formats.md.
const (
	version    = 1
	headBytes  = 3 + 8 // the version, the two players and a hash
	checkBytes = 4
)

// peer is what another player's packets have told.
type peer struct {
	has    uint64 // it has our inputs for the frames before this one
	claim  check  // its hash
	claims bool   // claim has yet to be compared with our hash
}

// seedOf returns where checksums start from, so that a packet fails if the peers' settings differ.
func seedOf[I any](c *Config[I], codec *plain.Codec[I]) uint32 {
	return crc32.ChecksumIEEE(fmt.Appendf(nil, "%d %d %d %d %d %s", c.Players, c.Substeps, c.Window, c.Delay, c.CheckEvery, codec.Layout()))
}

// AppendPacket appends what to send to another player. Send one every frame, while
// waiting too. It repeats all the inputs that the player has not acknowledged, so
// packets may be lost, repeated and reordered. It panics unless to is another player.
func (s *Session[I]) AppendPacket(out []byte, to int) []byte {
	if err := s.remote(to); err != nil {
		panic(err.Error())
	}
	start, local, claim := len(out), s.config.Local, s.checks.latest(s.final)
	first, end := max(s.peers[to].has, s.frame-min(s.frame, s.inputs.behind)), s.inputs.next[local]
	out = binary.LittleEndian.AppendUint64(append(out, version, byte(local), byte(to)), claim.hash)
	for _, n := range [...]uint64{claim.frames, s.inputs.next[to], first, end - first} {
		out = binary.AppendUvarint(out, n)
	}
	for frame := first; frame < end; frame++ {
		out = s.codec.Append(out, &s.inputs.of(frame)[local])
	}
	return binary.LittleEndian.AppendUint32(out, crc32.Update(s.seed, crc32.IEEETable, out[start:]))
}

// packet is one that has been read.
type packet struct {
	from, to          int
	claim             check
	has, first, count uint64
	inputs            []byte
}

var (
	errChecksum  = errors.New("fulcrum: a rollback packet fails its checksum: it is damaged, or the peer has another Config or type of input")
	errMalformed = errors.New("fulcrum: a rollback packet is malformed; pass each one whole, as AppendPacket made it")
)

func (s *Session[I]) decode(in []byte) (p packet, err error) {
	end := len(in) - checkBytes
	switch {
	case end < headBytes:
		return p, errMalformed
	case in[0] != version:
		return p, fmt.Errorf("fulcrum: a rollback packet is of version %d, and this build reads %d; run one release on every machine", in[0], version)
	case crc32.Update(s.seed, crc32.IEEETable, in[:end]) != binary.LittleEndian.Uint32(in[end:]):
		return p, errChecksum
	}
	p.from, p.to, p.claim.hash, p.inputs = int(in[1]), int(in[2]), binary.LittleEndian.Uint64(in[3:]), in[headBytes:end]
	for _, n := range [...]*uint64{&p.claim.frames, &p.has, &p.first, &p.count} {
		var size int
		*n, size = binary.Uvarint(p.inputs)
		if size <= 0 || *n >= 1<<53 {
			return p, errMalformed
		}
		p.inputs = p.inputs[size:]
	}
	if p.count > s.inputs.behind+s.inputs.ahead || int(p.count)*s.codec.Size() != len(p.inputs) {
		return p, errMalformed
	}
	return p, nil
}

// Receive takes in another peer's packet, which it does not keep. One that is damaged, or
// is not of this match, is an error and changes nothing. The game must make sure that
// it does come from the player that it names, which is its second byte.
func (s *Session[I]) Receive(bytes []byte) error {
	p, err := s.decode(bytes)
	switch {
	case err != nil:
		return err
	case p.to != s.config.Local:
		return fmt.Errorf("fulcrum: a packet for player %d came to player %d; send each peer its own", p.to, s.config.Local)
	case p.has > s.inputs.next[s.config.Local] || p.claim.frames > p.has:
		return fmt.Errorf("fulcrum: player %d has inputs that were never sent; its packet is of another match", p.from)
	}
	if err := s.remote(p.from); err != nil {
		return err
	}
	input := func(i uint64) I { return s.codec.Decode(p.inputs[int(i)*s.codec.Size():]) }
	for i := range p.count {
		if err := s.admit(p.from, p.first+i, input(i)); err != nil {
			return err
		}
	}
	for i := range p.count {
		s.add(p.from, p.first+i, input(i))
	}
	from := &s.peers[p.from]
	from.has = max(from.has, p.has)
	if !from.claims { // keep the older one, since we might never catch up with the newest
		from.claim, from.claims = p.claim, true
	}
	return nil
}

// Lead returns about how many frames this peer runs ahead of the one that is farthest
// behind, leaving out the time that packets take. A peer that leads does all the rolling
// back, so while this is above 1, skip a call of Advance now and then. It needs [Session.Receive].
func (s *Session[I]) Lead() int {
	lead, ours := 0, s.inputs.next[s.config.Local]
	for player, theirs := range s.inputs.next {
		if player != s.config.Local {
			// Each sees the other late by the same latency, so half the difference of the two gaps is the lead.
			lead = max(lead, int(int64(ours-theirs)-int64(theirs-s.peers[player].has))/2)
		}
	}
	return lead
}
