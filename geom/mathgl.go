package geom

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// MGL returns a as a mathgl vector.
func (a Vec3) MGL() mgl64.Vec3 { return mgl64.Vec3{a.X, a.Y, a.Z} }

// Vec3FromMGL converts a mathgl vector.
func Vec3FromMGL(v mgl64.Vec3) Vec3 { return Vec3{v[0], v[1], v[2]} }

// MGL returns q as a mathgl quaternion.
func (q Quat) MGL() mgl64.Quat {
	q = q.orIdentity()
	return mgl64.Quat{W: q.W, V: mgl64.Vec3{q.X, q.Y, q.Z}}
}

// QuatFromMGL converts a mathgl quaternion.
func QuatFromMGL(q mgl64.Quat) Quat { return Quat{q.V[0], q.V[1], q.V[2], q.W} }

// Mat4 returns p as a model matrix for a renderer.
func (p Pose) Mat4() mgl32.Mat4 {
	r := p.Rotation.Mat3()
	return mgl32.Mat4{
		float32(r.X.X), float32(r.X.Y), float32(r.X.Z), 0,
		float32(r.Y.X), float32(r.Y.Y), float32(r.Y.Z), 0,
		float32(r.Z.X), float32(r.Z.Y), float32(r.Z.Z), 0,
		float32(p.Position.X), float32(p.Position.Y), float32(p.Position.Z), 1,
	}
}
