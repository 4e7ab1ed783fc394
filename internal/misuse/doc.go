// Package misuse holds the tests that try to break a world: a seeded random player,
// extreme values in every field, forged saves, hooks that panic, and a day of events that nobody reads.
// The player also leaves its world alone now and then, and demands that it gain no energy.
//
// Each is short by default. For a long run:
//
//	go test ./internal/misuse -timeout 0 -run RandomPlayer -play 20m -seed 1000
//	go test ./internal/misuse -timeout 0 -run ForgedSaves -forge 30m -seed 1000 -v
//	go test ./internal/misuse -timeout 0 -run EveryComponent -blends 5000
//	go test ./internal/misuse -timeout 0 -run MemoryStaysFlat -hours 24 -v
package misuse
