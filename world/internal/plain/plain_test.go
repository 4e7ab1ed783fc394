package plain_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/world/internal/plain"
)

type input struct {
	Fire   bool
	Turn   int16
	Keys   [2]uint8
	Aim    float32
	Slot   int
	Target ecs.Entity
	Power  float64
}

func TestAValueIsItsFieldsLittleEndianWithoutPadding(t *testing.T) {
	c, err := plain.New[input]()
	require.NoError(t, err)
	in := input{true, -2, [2]uint8{3, 4}, 1, -1, ecs.EntityFromBits(6<<32 | 5), -2}
	want := []byte{
		1, 0xfe, 0xff, 3, 4, 0, 0, 0x80, 0x3f, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff,
		5, 0, 0, 0, 6, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xc0,
	}
	require.Equal(t, want, c.Append(nil, &in))
	require.Len(t, want, c.Size())
	require.Equal(t, in, c.Decode(want))
	require.Equal(t, "{Fire bool; Turn int16; Keys [2]uint8; Aim float32; Slot int; Target {index uint32; generation uint32}; Power float64}", c.Layout())
}

func TestSameGoesByBits(t *testing.T) {
	c, err := plain.New[input]()
	require.NoError(t, err)
	require.True(t, c.Same(&input{Power: math.NaN()}, &input{Power: math.NaN()}))
	require.False(t, c.Same(&input{}, &input{Power: math.Copysign(0, -1)}))
}

func TestWhatIsNotPlainIsRefusedByName(t *testing.T) {
	type chat struct{ Lines [2]struct{ Text string } }
	_, err := plain.New[chat]()
	require.ErrorContains(t, err, "chat.Lines[].Text is of kind string")
	_, err = plain.New[[1 << 20]byte]()
	require.ErrorContains(t, err, "over 1024 bytes")
}
