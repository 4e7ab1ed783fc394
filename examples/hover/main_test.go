package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The drone sags by its weight over the stiffness: 3 − 2 × 9.81 / 400.
func Example() {
	main()
	// Output: 2.951
}

func TestReadmeShowsThisProgram(t *testing.T) {
	program, err := os.ReadFile("main.go")
	require.NoError(t, err)
	readme, err := os.ReadFile("../../README.md")
	require.NoError(t, err)
	_, body, _ := strings.Cut(string(program), "\n)\n\n")
	require.NotEmpty(t, body)
	require.Contains(t, string(readme), body)
}
