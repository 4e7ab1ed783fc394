package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCommittedFilesAreUpToDate(t *testing.T) {
	for n := arity(1); int(n) <= len(letters); n++ {
		want, err := n.generate()
		require.NoError(t, err)
		got, err := os.ReadFile(filepath.Join("..", "..", "..", "ecs", n.fileName()))
		require.NoError(t, err)
		require.Equal(t, string(want), string(got), "run go generate ./ecs")
	}
}
