package simd_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/internal/simd"
)

// extensionsInUse returns those that the generator has noted in the assembly, less what every amd64 has.
func extensionsInUse(t *testing.T) (names []string) {
	files, err := filepath.Glob("../*/*_amd64.s")
	require.NoError(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, line := range regexp.MustCompile(`// Requires: (.*)`).FindAllSubmatch(text, -1) {
			names = append(names, strings.Split(strings.TrimSpace(string(line[1])), ", ")...)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return slices.Contains([]string{"CMOV", "MMX+", "SSE", "SSE2"}, name)
	})
}

// The test runs itself again with each extension hidden.
func TestAssemblyIsNotUsedWithoutAnExtensionThatItNeeds(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("there is no assembly for this processor")
	}
	if os.Getenv("FULCRUM_HIDDEN_EXTENSION") != "" {
		require.False(t, simd.AVX2)
		return
	}
	names := extensionsInUse(t)
	require.Contains(t, names, "AVX2")
	for _, name := range names {
		again := exec.Command(os.Args[0], "-test.run", t.Name())
		again.Env = append(os.Environ(), "FULCRUM_HIDDEN_EXTENSION="+name, "GODEBUG=cpu."+strings.ToLower(name)+"=off")
		out, err := again.CombinedOutput()
		require.NoError(t, err, "without %s: %s", name, out)
	}
}
