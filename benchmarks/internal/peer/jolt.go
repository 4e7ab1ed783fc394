package peer

import (
	"context"
	_ "embed" // the driver's source
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The source is in a folder of its own, since Go would take C++ beside this file for cgo.
//
//go:embed jolt/main.cpp
var joltSource string

// joltFlags are those that the library was built with. Jolt refuses to start if they differ.
const joltFlags = `-std=c++17 -O3 -fno-rtti -ffp-contract=off -pthread -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -mfpmath=sse
	-DNDEBUG -DJPH_SHARED_LIBRARY -DJPH_CROSS_PLATFORM_DETERMINISTIC -DJPH_OBJECT_STREAM
	-DJPH_USE_AVX2 -DJPH_USE_AVX -DJPH_USE_SSE4_1 -DJPH_USE_SSE4_2 -DJPH_USE_LZCNT -DJPH_USE_TZCNT -DJPH_USE_F16C`

// BuildJolt compiles a driver for Jolt Physics 5.5 into dir with g++, and returns its path. Jolt is in
// prefix/include and prefix/lib, as conda-forge's jolt-physics package installs it for x86-64 Linux.
func BuildJolt(ctx context.Context, prefix, dir string) (string, error) {
	prefix, err := filepath.Abs(prefix)
	if err != nil {
		return "", err
	}
	include, lib, program := filepath.Join(prefix, "include"), filepath.Join(prefix, "lib"), filepath.Join(dir, "jolt-driver")
	if _, err := os.Stat(filepath.Join(include, "Jolt", "Jolt.h")); err != nil {
		return "", fmt.Errorf("no Jolt in %s; install conda-forge's jolt-physics 5.5 there: %w", prefix, err)
	}
	compile := exec.CommandContext(ctx, "g++", append(strings.Fields(joltFlags),
		"-I"+include, "-x", "c++", "-", "-o", program, "-L"+lib, "-Wl,-rpath,"+lib, "-lJolt")...)
	compile.Stdin = strings.NewReader(joltSource)
	if output, err := compile.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the Jolt driver with g++: %w\n%s", err, output)
	}
	return program, nil
}
