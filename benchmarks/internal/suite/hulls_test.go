package suite

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom/shape"
)

func TestReadHullsSkipsFlatCloudsAndRefusesAShortFile(t *testing.T) {
	type cloud struct {
		Count  uint32
		Points [4][3]float32
	}
	data, err := binary.Append(nil, binary.LittleEndian, []cloud{
		{4, [4][3]float32{{}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}},
		{4, [4][3]float32{{}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}}},
	})
	require.NoError(t, err)
	read := func(data []byte) ([]*shape.Hull, error) {
		path := filepath.Join(t.TempDir(), "hulls.bin")
		require.NoError(t, os.WriteFile(path, data, 0o600))
		return ReadHulls(path)
	}
	hulls, err := read(data)
	require.NoError(t, err)
	require.Len(t, hulls, 1)
	assert.InDelta(t, 1*2*3/6, shape.MassOf(hulls[0]).Volume, 1e-12)

	_, err = read(data[:len(data)-1])
	assert.ErrorContains(t, err, "within cloud 2")
	_, err = read(data[:len(data)/2])
	assert.ErrorContains(t, err, "no cloud")
}
