// Package geom is the vector mathematics of the simulation.
//
// Every function here gives the same bits on every platform. Products are
// written as float64(a*b), which stops the compiler fusing them with a
// neighbouring addition, and the package has its own [Sin], [Exp] and the rest,
// because those of package math differ between processors.
//
// Units are SI and radians. Axes are right-handed with Y up.
//
//   - Points and directions: [Vec3].
//   - Rotations: [Quat], from [AxisAngle], [FromRotationVector] or [Between].
//   - A place and a rotation together: [Pose].
//   - Inertia tensors and rotation matrices: [Mat3].
//   - Handing results to a renderer: [Vec3.MGL], [Quat.MGL], [Pose.Mat4].
package geom
