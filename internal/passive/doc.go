// Package passive holds the engine to its rule for scenes that nothing drives.
//
// With no motor, force or kinematic body at work, mechanical energy never rises by more than 1% of the scene's
// scale: its kinetic energy, and a fall through its own height. With no contact or damping either, a pendulum, a rotor
// or an assembly that turns as a whole keeps its energy and angular momentum within 1% for 100 s, at up to 50 rad/s.
//
// A [Meter] measures a world through the public API, and a [Record] keeps the worst of its readings. The tests here
// apply them to seeded scenes, a few by default. For more, or to follow one:
//
//	go test ./internal/passive -timeout 0 -run NoSceneGains -seeds 2000 -from 1000
//	go test ./internal/passive -timeout 0 -run SteadyScenes -seeds 100 -kind rotor
//	go test ./internal/passive -run NoSceneGains -seeds 1 -from 1234 -every 24 -v
//
// A seed gives the same scene whatever the flags. With -v every seed gets a line, and not only those that fail.
package passive
