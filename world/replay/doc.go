// Package replay records a run's inputs and frames, with the world's hash after each
// substep, and plays them back to check that another build or machine gets the same bits.
//
// A recording holds no state: it is played on a world that is set up as the recorded one was.
//
//   - Record: [Record]; then [Recorder.Emit], [Recorder.Step] and [Recorder.Advance] in place of the world's own.
//   - Read what was recorded: [Open], [Player.Label].
//   - Check it: [Player.Verify], [MismatchError]. Watch it a frame at a time: [Player.Attach], [Player.Next].
package replay
