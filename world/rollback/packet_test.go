package rollback

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/world"
)

// counting returns a session whose world adds up the inputs, after it has run three frames.
func counting(t testing.TB, local int) *Session[uint16] {
	w := sim.New(t, world.Config{Workers: 1})
	sum := ecs.SetResource(w, uint16(0))
	s, err := New(w, Config[uint16]{Players: 2, Local: local, CheckEvery: 2, Apply: func(_ uint64, inputs []uint16) { *sum += inputs[0] + inputs[1] }})
	require.NoError(t, err)
	for frame := range uint16(3) {
		_, err := s.Advance(0x100 + frame)
		require.NoError(t, err)
	}
	return s
}

func sealed(seed uint32, content []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clip(content), crc32.Update(seed, crc32.IEEETable, content))
}

func TestAPacketIsLaidOutAsDocumented(t *testing.T) {
	s := counting(t, 1)
	require.NoError(t, s.Add(0, 0, 0))
	want := binary.LittleEndian.AppendUint64([]byte{1, 1, 0}, s.checks.latest(0).hash)
	want = append(want, 0, 1, 0, 3, 0, 1, 1, 1, 2, 1)
	require.Equal(t, sealed(crc32.ChecksumIEEE([]byte("2 4 8 0 2 uint16")), want), s.AppendPacket(nil, 0))
}

// FuzzReceive seals its input with a good checksum, so as to reach the decoder behind it.
func FuzzReceive(f *testing.F) {
	packet := counting(f, 1).AppendPacket(nil, 0)
	f.Add(packet[:len(packet)-checkBytes])
	f.Fuzz(func(t *testing.T, content []byte) {
		s := counting(t, 0)
		before := s.AppendPacket(nil, 1)
		if s.Receive(sealed(s.seed, content)) != nil {
			require.Equal(t, before, s.AppendPacket(nil, 1))
		}
		for range 10 {
			if _, err := s.Advance(0); err != nil {
				require.ErrorAs(t, err, new(*DesyncError))
			}
			require.LessOrEqual(t, s.Frame()-s.Confirmed(), uint64(8))
			_, err := s.decode(s.AppendPacket(nil, 1))
			require.NoError(t, err)
		}
	})
}
