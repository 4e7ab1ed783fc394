package geom

// Mat3 is a 3×3 matrix, held as its columns: the images of the three axes.
type Mat3 struct{ X, Y, Z Vec3 }

// Diagonal returns the matrix that scales each axis by the matching part of d.
func Diagonal(d Vec3) Mat3 { return Mat3{Vec3{X: d.X}, Vec3{Y: d.Y}, Vec3{Z: d.Z}} }

// Outer returns the outer product a·bᵀ.
func Outer(a, b Vec3) Mat3 { return Mat3{a.Scale(b.X), a.Scale(b.Y), a.Scale(b.Z)} }

// Apply returns m·v.
func (m Mat3) Apply(v Vec3) Vec3 { return m.X.Scale(v.X).AddScaled(m.Y, v.Y).AddScaled(m.Z, v.Z) }

// Mul returns m·n.
func (m Mat3) Mul(n Mat3) Mat3 { return Mat3{m.Apply(n.X), m.Apply(n.Y), m.Apply(n.Z)} }

// Add returns m + n.
func (m Mat3) Add(n Mat3) Mat3 { return Mat3{m.X.Add(n.X), m.Y.Add(n.Y), m.Z.Add(n.Z)} }

// Scale returns k·m.
func (m Mat3) Scale(k float64) Mat3 { return Mat3{m.X.Scale(k), m.Y.Scale(k), m.Z.Scale(k)} }

// Transpose returns mᵀ.
func (m Mat3) Transpose() Mat3 {
	return Mat3{Vec3{m.X.X, m.Y.X, m.Z.X}, Vec3{m.X.Y, m.Y.Y, m.Z.Y}, Vec3{m.X.Z, m.Y.Z, m.Z.Z}}
}

// Rotated returns the tensor m of a body as it reads once the body is turned by q: R·m·Rᵀ.
func (m Mat3) Rotated(q Quat) Mat3 {
	r := q.Mat3()
	return r.Mul(m).Mul(r.Transpose())
}

// Inverse returns m⁻¹, or false if m is singular. The test is relative to the
// lengths of the columns, so it treats a marble's inertia like a station's.
func (m Mat3) Inverse() (Mat3, bool) {
	rows := Mat3{m.Y.Cross(m.Z), m.Z.Cross(m.X), m.X.Cross(m.Y)}
	det := m.X.Dot(rows.X)
	if limit := singular * m.X.Len() * m.Y.Len() * m.Z.Len(); det > limit || det < -limit {
		return rows.Transpose().Scale(1 / det), true
	}
	return Mat3{}, false
}
