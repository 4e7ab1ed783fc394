// Package threaded steps a world on a goroutine of its own, at a fixed rate. The game
// sends inputs and reads poses and events, and never waits for a step.
//
//   - Hand a world over: [New], then [Runner.Start]. Take it back: [Runner.Close].
//   - Play: [Runner.Send]. Change the world in other ways: [Runner.Do].
//   - Draw: [Runner.View]; [Mirror] for components besides the pose.
//   - Hear events: [Listen].
//   - Record the run: [Config.Recorder].
package threaded
