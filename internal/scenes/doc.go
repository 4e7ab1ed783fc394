// Package scenes holds the worlds that the demo shows, the tests check and the
// benchmarks time. Each is written once, against the public API.
//
//   - Choose one: [All], [Find].
//   - Make its world: [Scene.Build], with [Options].
//   - See how it went: [Instance.Outcome].
//   - Play it: emit an [Input].
//
// To add a scene, write a function that returns its [Scene] in a file of its own
// (spring.go is a short model) and give it a line in list.go. The tests then hold
// it to these rules:
//
//   - Its logic runs in Substep and PostSubstep hooks, so it gives the same bits at
//     any frame rate. A scene that has to show per-frame logic sets PerFrame.
//   - All that changes, counters and measurements included, is in a component or a
//     resource, so it rewinds with a snapshot. Closures hold only queries, readers,
//     scratch and values that are fixed at build time.
//   - A steady frame allocates nothing.
//   - At its default Count and Duration, each [Figure] is within its tolerance.
package scenes
