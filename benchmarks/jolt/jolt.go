// Package jolt builds and runs a driver that steps the benchmark scenes in Jolt
// Physics 5.5, as conda-forge's jolt-physics package installs it for x86-64 Linux.
package jolt

import (
	"bytes"
	"context"
	_ "embed" // the driver's source
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/fulcrum/fulcrum/benchmarks"
)

// The source is in a folder of its own, since Go would take C++ beside this file for cgo.
//
//go:embed driver/main.cpp
var source string

// flags are those that the library was built with. Jolt refuses to start if they differ.
const flags = `-std=c++17 -O3 -ffp-contract=off -pthread -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -mfpmath=sse
	-DNDEBUG -DJPH_SHARED_LIBRARY -DJPH_CROSS_PLATFORM_DETERMINISTIC -DJPH_OBJECT_STREAM
	-DJPH_USE_AVX2 -DJPH_USE_AVX -DJPH_USE_SSE4_1 -DJPH_USE_SSE4_2 -DJPH_USE_LZCNT -DJPH_USE_TZCNT -DJPH_USE_F16C`

// Driver is the path of the built program.
type Driver string

// Build compiles the driver into dir with g++. Jolt is in prefix/include and prefix/lib.
func Build(ctx context.Context, prefix, dir string) (Driver, error) {
	prefix, err := filepath.Abs(prefix)
	if err != nil {
		return "", err
	}
	include, lib, program := filepath.Join(prefix, "include"), filepath.Join(prefix, "lib"), filepath.Join(dir, "jolt-driver")
	if _, err := os.Stat(filepath.Join(include, "Jolt", "Jolt.h")); err != nil {
		return "", fmt.Errorf("no Jolt in %s; install conda-forge's jolt-physics 5.5 there: %w", prefix, err)
	}
	compile := exec.CommandContext(ctx, "g++", append(strings.Fields(flags),
		"-I"+include, "-x", "c++", "-", "-o", program, "-L"+lib, "-Wl,-rpath,"+lib, "-lJolt")...)
	compile.Stdin = strings.NewReader(source)
	if output, err := compile.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the Jolt driver with g++: %w\n%s", err, output)
	}
	return Driver(program), nil
}

// Run returns the milliseconds that a frame of the case takes, and its quality figure.
func (d Driver) Run(ctx context.Context, c benchmarks.Case, workers int) (ms, quality float64, err error) {
	run := exec.CommandContext(ctx, string(d), c.Scene,
		strconv.Itoa(c.Count), strconv.Itoa(c.Warm), strconv.Itoa(c.Frames), strconv.Itoa(workers))
	var stderr bytes.Buffer
	run.Stderr = &stderr
	output, err := run.Output()
	if err == nil {
		_, err = fmt.Sscan(string(output), &ms, &quality)
	}
	if err != nil {
		return 0, 0, fmt.Errorf("the Jolt driver: %w\n%s%s", err, output, &stderr)
	}
	return ms, quality, nil
}
