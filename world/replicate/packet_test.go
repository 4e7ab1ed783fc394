package replicate

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
)

func (c *codec) sealed(content []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clip(content), crc32.Update(c.seed, crc32.IEEETable, content))
}

func TestAPacketIsLaidOutAsDocumented(t *testing.T) {
	// First 0; one body; final; a gap of 2; no centre of mass; width 2 and (1, −2, 0); three vectors of width 0.
	const wire = "1" + "010" + "1" + "011" + "0" + "01000" + "10" + "01" + "00" + "00000" + "00000" + "00000"
	want := []byte{2, 7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x40, 0, 0, 0, 0, 0}
	for i, bit := range wire {
		want[headBytes+i/8] |= byte(bit-'0') << (i % 8)
	}
	c := newCodec(grid{1, 1, 1, 1})
	p := packet{moment: moment{7, 2}, last: math.MaxUint32, bodies: []quantised{{id: 2, vectors: [vectors][3]int64{{1, -2, 0}}}}}
	require.Equal(t, c.sealed(want), c.encode(nil, &p))
}

// FuzzReceive seals its input with a good checksum, so as to reach the decoder behind it.
func FuzzReceive(f *testing.F) {
	_, g, _ := Format{}.resolved()
	c := newCodec(g)
	bodies := []quantised{{id: 5}, {id: 1 << 31, vectors: [vectors][3]int64{{1 << 40}, {-3, 2, 1}}}}
	for _, p := range []packet{{last: math.MaxUint32}, {moment{0, 1}, 2, 1 << 31, bodies}, {moment{1, 1}, 0, math.MaxUint32, bodies}} {
		bytes := c.encode(nil, &p)
		f.Add(bytes[:len(bytes)-checkBytes])
	}
	known := c.encode(nil, &packet{moment{}, 0, math.MaxUint32, bodies})
	f.Fuzz(func(t *testing.T, content []byte) {
		r, _ := NewReceiver(Format{})
		require.NoError(t, r.Receive(known))
		if r.Receive(c.sealed(content)) != nil {
			require.Equal(t, len(bodies), r.Len())
			return
		}
		var again packet
		require.NoError(t, c.decode(c.encode(nil, &r.packet), &again))
		require.True(t, slices.Equal(r.packet.bodies, again.bodies))
		previous := int64(-1)
		for b := range r.Bodies(r.Time()) {
			require.Greater(t, int64(b.ID), previous)
			previous = int64(b.ID)
		}
	})
}

func TestTheLargestBodyFitsTheSmallestPacket(t *testing.T) {
	g, far := grid{1e-12, 1e-12, 1e-12, 1e-12}, geom.Vec3{X: 1000, Y: 1000, Z: 1000}
	q, bad := g.quantise(Body{math.MaxUint32, geom.Pose{Position: far, Rotation: geom.FromRotationVector(far)}, far, far, far})
	require.Empty(t, bad)
	c, p := newCodec(g), fill(moment{}, 1<<31, []quantised{q}, 128)
	require.Len(t, p.bodies, 1)
	require.LessOrEqual(t, len(c.encode(nil, &p)), 128)
}
