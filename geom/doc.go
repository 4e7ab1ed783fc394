// Package geom is the vector mathematics of the simulation.
//
// Every function here gives the same bits on every platform. Products are
// written as float64(a*b), which stops the compiler fusing them with a
// neighbouring addition, and the package has its own [Sin], [Exp] and the rest,
// because those of package math differ between processors. They are within 3
// units in the last place of the true value, and treat zeros, infinities and NaN
// as package math does. [math.Sqrt] is the same everywhere and needs no twin.
//
// Units are SI and radians. Axes are right-handed with Y up.
//
//   - Points and directions: [Vec3].
//   - Rotations: [Quat], from [AxisAngle], [FromRotationVector] or [RotationBetween].
//   - A place and a rotation together: [Pose].
//   - Inertia tensors and rotation matrices: [Mat3].
//   - Angles: [Sin], [Cos], [Sincos], [Tan], [Asin], [Acos], [Atan], [Atan2].
//   - Growth and decay: [Exp], [Expm1], [Log], [Log1p], [Pow], [Cbrt], [Sinh], [Cosh], [Tanh], [Asinh].
//   - Handing results to a renderer: [Vec3.MGL], [Quat.MGL], [Pose.Mat4].
package geom
