// Package stage is what a marble game is made of: tilt as input, keyframed
// platforms, checkpoints, a goal and a respawn. Seesaws are components.Seesaw,
// and can ride a platform.
//
//   - Add it to a world: [System].
//   - Make a ball playable: [Marble]. Steer it: [Tilt], [Input]. Draw the tilt: [View].
//   - Move a mesh: [Animation].
//   - Mark colliders: [Goal], [Checkpoint], [Hazard].
//   - Hear what happened: [Finished], [Respawned]. Begin again: [Restart].
package stage
