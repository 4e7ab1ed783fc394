package tumble

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// PrincipalAxes returns the rotation that turns X, Y and Z into the principal axes of an inertia tensor, and its moments about them.
// It is Jacobi's method: each step turns the axes about one of themselves, so as to cancel the product of inertia of the other two.
func PrincipalAxes(inertia geom.Mat3) (axes geom.Quat, moments geom.Vec3) {
	// The products are squared by each sweep of three steps, so about four sweeps bring them down to rounding.
	const mostSteps, negligible = 30, 0x1p-51
	axes = geom.Quat{W: 1}
	for step, idle := 0, 0; step < mostSteps && idle < 3; step++ {
		m := axes.Mat3()
		all := [...]geom.Vec3{m.X, m.Y, m.Z}
		about, u, v := all[step%3], all[(step+1)%3], all[(step+2)%3]
		uu, uv, vv := u.Dot(inertia.Apply(u)), u.Dot(inertia.Apply(v)), v.Dot(inertia.Apply(v))
		if !(math.Abs(uv) > negligible*(uu+vv)) {
			idle++
			continue
		}
		// The tangent of the lesser angle that will do, and of half that.
		cotangent := (uu - vv) / (2 * uv) // of twice the angle
		tangent := math.Copysign(1, cotangent) / (math.Abs(cotangent) + math.Sqrt(1+float64(cotangent*cotangent)))
		half := about.Scale(tangent / (1 + math.Sqrt(1+float64(tangent*tangent))))
		axes, idle = geom.Quat{X: half.X, Y: half.Y, Z: half.Z, W: 1}.Mul(axes).Unit(), 0
	}
	m := axes.Mat3()
	return axes, geom.Vec3{X: m.X.Dot(inertia.Apply(m.X)), Y: m.Y.Dot(inertia.Apply(m.Y)), Z: m.Z.Dot(inertia.Apply(m.Z))}
}
