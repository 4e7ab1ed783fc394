// Package growth holds benchmarks of bulk and degenerate jobs, each at sizes a factor of ten apart.
// Ten times the size is to cost at most 15 times as much.
package growth
