package geom

// Pose is a place and a rotation. The zero Pose is the origin, unrotated.
type Pose struct {
	Position Vec3
	Rotation Quat
}

// Apply takes a point from p's own axes into the axes that p is given in.
func (p Pose) Apply(local Vec3) Vec3 { return p.Position.Add(p.Rotation.Rotate(local)) }

// Local takes a point into p's own axes. It undoes [Pose.Apply].
func (p Pose) Local(point Vec3) Vec3 { return p.Rotation.Unrotate(point.Sub(p.Position)) }

// Mul returns the pose of a child that is placed at local in p's own axes.
func (p Pose) Mul(local Pose) Pose {
	return Pose{p.Apply(local.Position), p.Rotation.Mul(local.Rotation)}
}

// Relative returns other as seen in p's own axes. It undoes [Pose.Mul], and
// subtracts the positions first, so it keeps its digits far from the origin.
func (p Pose) Relative(other Pose) Pose {
	return Pose{p.Local(other.Position), p.Rotation.Inverse().Mul(other.Rotation)}
}

// Lerp returns the pose a fraction t of the way from p to to.
func (p Pose) Lerp(to Pose, t float64) Pose {
	return Pose{p.Position.Lerp(to.Position, t), p.Rotation.Slerp(to.Rotation, t)}
}
