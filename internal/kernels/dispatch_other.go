//go:build !amd64 || purego

package kernels

func fastest() *backend { return &plain }

func vectorMotion(bool, *byte, int, *float64) int { return 0 }
