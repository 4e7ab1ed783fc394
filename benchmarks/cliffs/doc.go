// Package cliffs times ordinary choices on and off: a component on every body, or a hook that visits them all.
//
// Each benchmark steps two worlds in alternate turns, with one worker, and reports the processor time of a frame
// of each and their ratio. A ratio far above the work that the choice adds means that it has left a fast path.
//
//	go test ./benchmarks/cliffs -run '^$' -bench . -benchtime 10x
package cliffs
