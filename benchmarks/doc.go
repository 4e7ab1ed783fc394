// Package benchmarks holds the Go benchmarks, and exports nothing. The command in
// compare runs the scenes beside their baselines and other engines.
//
//	go test -run - -bench Scene -benchtime 1x ./benchmarks
//	go test -run - -bench Scene/rays ./benchmarks -level FILE.obj
//	go run ./benchmarks/compare --jolt PREFIX
package benchmarks
