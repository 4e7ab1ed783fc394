package ecs_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
)

// runningIn returns the name of the compiled function that its caller has been inlined into.
//
//go:noinline
func runningIn() string {
	var pcs [16]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs[:])])
	for {
		if frame, more := frames.Next(); frame.Func != nil || !more {
			return frame.Function[strings.LastIndex(frame.Function, ".")+1:]
		}
	}
}

func inlinable() string { return runningIn() }

func TestEachIsInlinedWithItsCallback(t *testing.T) {
	if testing.CoverMode() != "" || inlinable() != t.Name() {
		t.Skip("this build does not inline as a release does")
	}
	s := ecs.NewStore()
	s.Spawn(int8(0), int16(0), int32(0), int64(0), uint8(0), uint16(0), uint32(0), uint64(0))
	var one, four, eight string
	ecs.NewQuery1[int8](s).Each(func(ecs.Entity, *int8) { one = runningIn() })
	ecs.NewQuery4[int8, int16, int32, int64](s).Each(func(ecs.Entity, *int8, *int16, *int32, *int64) { four = runningIn() })
	ecs.NewQuery8[int8, int16, int32, int64, uint8, uint16, uint32, uint64](s).Each(
		func(ecs.Entity, *int8, *int16, *int32, *int64, *uint8, *uint16, *uint32, *uint64) {
			eight = runningIn()
		})
	require.Equal(t, []string{t.Name(), t.Name(), t.Name()}, []string{one, four, eight})
}
