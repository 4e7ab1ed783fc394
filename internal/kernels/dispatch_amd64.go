//go:build !purego

package kernels

import "golang.org/x/sys/cpu"

func fastest() *backend {
	if cpu.X86.HasAVX2 {
		return &avx2
	}
	return &plain
}

var avx2 = backend{name: "avx2", batch: &batchAVX2, rigid: &rigidAVX2}

// vectorMotion steps as many rows as fill whole vectors, and returns how many that was.
func vectorMotion(kernel motionKernel, table *byte, rows int, params *float64) int {
	rows &^= 3
	switch {
	case rows == 0 || !cpu.X86.HasAVX2:
		return 0
	case kernel == drift:
		driftAVX2(table, rows, params)
	case kernel == swing:
		swingAVX2(table, rows, params)
	case kernel == pushedSwing:
		pushedSwingAVX2(table, rows, params)
	default:
		moveAVX2(table, rows, params)
	}
	return rows
}

// vectorFlight returns the stages that take four shots at a time, or nil.
func vectorFlight() *flightStages {
	if cpu.X86.HasAVX2 {
		return &flightAVX2
	}
	return nil
}

var flightAVX2 = flightStages{surveyAVX2, firstLossAVX2, secondLossAVX2, advanceAVX2, confineAVX2}
