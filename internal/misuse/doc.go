// Package misuse holds the tests that try to break a world: a seeded random player,
// extreme values in every field, hooks that panic, and a day of events that nobody reads.
//
// Each is short by default. For a long run:
//
//	go test ./internal/misuse -run RandomPlayer -timeout 0 -play 20m -seed 1000
package misuse
