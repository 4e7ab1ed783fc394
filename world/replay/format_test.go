package replay

import (
	"bytes"
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/world"
)

type fixtureInput struct {
	Turn int16
	Fire bool
}

// The fixture's hashes are made up, so it tests the format alone. Every release must read it.
func fixture(t testing.TB) []byte {
	file, err := os.ReadFile("testdata/v1.replay")
	require.NoError(t, err)
	return file
}

func TestVersionOneIsReadAndWrittenAsInItsFixture(t *testing.T) {
	p, err := Open[fixtureInput](bytes.NewReader(fixture(t)))
	require.NoError(t, err)
	require.Equal(t, header{label: "fixture", layout: "{Turn int16; Fire bool}", inputSize: 3, every: 1, step: 7, hash: 0x1111}, p.decoder.header)

	var written bytes.Buffer
	e := newEncoder(&written, p.decoder.header)
	for _, block := range [][]record{
		{{'I', 7, p.codec.Append(nil, &fixtureInput{-2, true})}, {'A', 1, nil}, {'H', 0x2222, nil}},
		{{'T', math.Float64bits(0.5), nil}, {'S', math.Float64bits(0.25), nil}, {'H', 0x3333, nil}, {'E', 0x4444, nil}},
	} {
		for _, want := range block {
			got, err := p.decoder.next()
			require.NoError(t, err)
			got.input = append([]byte(nil), got.input...)
			require.Equal(t, want, got)
			e.add(want.kind, want.number)
			e.block = append(e.block, want.input...)
		}
		e.flush()
	}
	require.Equal(t, fixture(t), written.Bytes())
}

func TestABadFileIsRefusedWithItsCause(t *testing.T) {
	for want, file := range map[string]string{
		"not a recording":         "v 0 0 0",
		"of version 2":            "FULCRUMR\x02\x00\x00\x00",
		"claims 4294967295 bytes": "FULCRUMR\x01\x00\x00\x00\xff\xff\xff\xff",
		"fails its checksum":      "FULCRUMR\x01\x00\x00\x00\x01\x00\x00\x00-----",
	} {
		_, err := Open[fixtureInput](bytes.NewReader([]byte(file)))
		require.ErrorContains(t, err, want)
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(fixture(f))
	f.Fuzz(func(t *testing.T, file []byte) {
		d, err := newDecoder(bytes.NewReader(file))
		for records := 0; err == nil; records++ {
			require.LessOrEqual(t, 9*records, len(file))
			require.LessOrEqual(t, cap(d.buffer), 2*maxBlock)
			_, err = d.next()
		}
	})
}

// FuzzVerify puts its input behind a good header and checksum, so as to reach the player.
func FuzzVerify(f *testing.F) {
	file := fixture(f)
	f.Add(file[94:124])
	f.Add(file[132:168])
	f.Fuzz(func(t *testing.T, records []byte) {
		w := sim.New(t, world.Config{Workers: 1})
		var file bytes.Buffer
		r, err := Record[fixtureInput](w, &file, Config{})
		require.NoError(t, err)
		r.encoder.block = append(r.encoder.block, records...)
		require.NoError(t, r.Close())

		p, err := Open[fixtureInput](&file)
		require.NoError(t, err)
		if p.Verify(w) == nil {
			require.Equal(t, w.Hash(), p.Progress().Hash)
		}
		require.NotContains(t, w.Systems(), Name)
	})
}
