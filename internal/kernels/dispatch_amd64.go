//go:build !purego

package kernels

import "github.com/fulcrum/fulcrum/internal/simd"

func fastest() *backend {
	if simd.AVX2 {
		return &avx2
	}
	return &plain
}

var avx2 = backend{name: "avx2", batch: &batchAVX2, rigid: &rigidAVX2}

// vectorMotion steps as many rows as fill whole vectors, and returns how many that was.
func vectorMotion(kernel motionKernel, table *byte, rows int, params *float64) int {
	rows &^= 3
	switch {
	case rows == 0 || !simd.AVX2:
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

// vectorFlight returns the kernels that take four shots at a time, if there are any.
func vectorFlight() flightKernels {
	if simd.AVX2 {
		return flightKernels{hopAVX2, confineAVX2}
	}
	return flightKernels{}
}
