// Package ragdoll builds jointed figures of capsules, limp or driven toward a pose.
//
//   - Describe one: a [Skeleton], which is a list of [Bone]; [Humanoid] is a ready one.
//   - Put it in a world: [Spawn].
//   - Drive it: add [System], and write the [Ragdoll] or send an [Input].
//   - Read it: [Turns] for its joints, [Skin] for a mesh; [Part] says whose bone a body is.
//
// The bones are ordinary bodies and the joints ordinary joints, so everything
// that works on those works on a ragdoll.
//
// A pose is a turn for each bone: its rotation from the skeleton's rest pose,
// relative to its parent and in the skeleton's axes. The zero pose is the rest pose.
package ragdoll
