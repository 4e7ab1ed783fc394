//go:build !wasm

package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestShipsDockOnPositionsWithinAMillimetreAtUnder24BytesABody(t *testing.T) {
	o, err := run()
	require.NoError(t, err)
	require.Less(t, o.WorstError, 0.001)
	require.LessOrEqual(t, o.MostBytes, 24.0)
	for _, time := range o.Docked {
		require.Greater(t, time, 20.0, "24 m take that long at 1.2 m/s")
	}
}
