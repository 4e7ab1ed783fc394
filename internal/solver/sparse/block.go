package sparse

// The loops over six are written out, since Go does not unroll them.

// A Vector has a number for each degree of freedom of a node.
type Vector [6]float64

// A Block is a 6×6 matrix, by rows.
type Block [6]Vector

// AddOuter adds k·x·yᵀ.
func (b *Block) AddOuter(x, y *Vector, k float64) {
	y0, y1, y2, y3, y4, y5 := float64(k*y[0]), float64(k*y[1]), float64(k*y[2]), float64(k*y[3]), float64(k*y[4]), float64(k*y[5])
	for i, a := range x {
		if a == 0 {
			continue
		}
		r := &b[i]
		r[0] += float64(a * y0)
		r[1] += float64(a * y1)
		r[2] += float64(a * y2)
		r[3] += float64(a * y3)
		r[4] += float64(a * y4)
		r[5] += float64(a * y5)
	}
}

func (v *Vector) dot(x0, x1, x2, x3, x4, x5 float64) float64 {
	return (float64(v[0]*x0) + float64(v[1]*x1) + float64(v[2]*x2)) + (float64(v[3]*x3) + float64(v[4]*x4) + float64(v[5]*x5))
}

// subtractProduct subtracts b·x.
func (v *Vector) subtractProduct(b *Block, x *Vector) {
	x0, x1, x2, x3, x4, x5 := x[0], x[1], x[2], x[3], x[4], x[5]
	for i := range b {
		v[i] -= b[i].dot(x0, x1, x2, x3, x4, x5)
	}
}

// subtractTransposedProduct subtracts bᵀ·x.
func (v *Vector) subtractTransposedProduct(b *Block, x *Vector) {
	v0, v1, v2, v3, v4, v5 := v[0], v[1], v[2], v[3], v[4], v[5]
	for i, a := range x {
		r := &b[i]
		v0, v1, v2 = v0-float64(a*r[0]), v1-float64(a*r[1]), v2-float64(a*r[2])
		v3, v4, v5 = v3-float64(a*r[3]), v4-float64(a*r[4]), v5-float64(a*r[5])
	}
	v[0], v[1], v[2], v[3], v[4], v[5] = v0, v1, v2, v3, v4, v5
}

// subtractProduct subtracts x·yᵀ.
func (b *Block) subtractProduct(x, y *Block) {
	for i := range b {
		b[i].subtractProduct(y, &x[i])
	}
}

// subtractLowerProduct is subtractProduct for the lower triangle alone.
func (b *Block) subtractLowerProduct(x, y *Block) {
	for i := range b {
		r := &x[i]
		x0, x1, x2, x3, x4, x5 := r[0], r[1], r[2], r[3], r[4], r[5]
		for j := 0; j <= i; j++ {
			b[i][j] -= y[j].dot(x0, x1, x2, x3, x4, x5)
		}
	}
}

// factor replaces the lower triangle with L, whose diagonal of ones gives way to the inverse of D.
// It reports false at a pivot that is not positive.
func (b *Block) factor() bool {
	for k := range b {
		if !(b[k][k] > 0) {
			return false
		}
		inverse := 1 / b[k][k]
		b[k][k] = inverse
		for i := 5; i > k; i-- {
			l := float64(b[i][k] * inverse)
			for j := k + 1; j <= i; j++ {
				b[i][j] -= float64(l * b[j][k])
			}
			b[i][k] = l
		}
	}
	return true
}

// forward replaces v with L⁻¹·v.
func (b *Block) forward(v *Vector) {
	v0 := v[0]
	v1 := v[1] - float64(b[1][0]*v0)
	v2 := v[2] - float64(b[2][0]*v0) - float64(b[2][1]*v1)
	v3 := v[3] - float64(b[3][0]*v0) - float64(b[3][1]*v1) - float64(b[3][2]*v2)
	v4 := v[4] - float64(b[4][0]*v0) - float64(b[4][1]*v1) - float64(b[4][2]*v2) - float64(b[4][3]*v3)
	v5 := v[5] - float64(b[5][0]*v0) - float64(b[5][1]*v1) - float64(b[5][2]*v2) - float64(b[5][3]*v3) - float64(b[5][4]*v4)
	v[1], v[2], v[3], v[4], v[5] = v1, v2, v3, v4, v5
}

// backward replaces v with L⁻ᵀ·v.
func (b *Block) backward(v *Vector) {
	v5 := v[5]
	v4 := v[4] - float64(b[5][4]*v5)
	v3 := v[3] - float64(b[5][3]*v5) - float64(b[4][3]*v4)
	v2 := v[2] - float64(b[5][2]*v5) - float64(b[4][2]*v4) - float64(b[3][2]*v3)
	v1 := v[1] - float64(b[5][1]*v5) - float64(b[4][1]*v4) - float64(b[3][1]*v3) - float64(b[2][1]*v2)
	v0 := v[0] - float64(b[5][0]*v5) - float64(b[4][0]*v4) - float64(b[3][0]*v3) - float64(b[2][0]*v2) - float64(b[1][0]*v1)
	v[0], v[1], v[2], v[3], v[4] = v0, v1, v2, v3, v4
}

// divide sets to to D⁻¹·v.
func (b *Block) divide(to, v *Vector) {
	to[0], to[1], to[2] = float64(v[0]*b[0][0]), float64(v[1]*b[1][1]), float64(v[2]*b[2][2])
	to[3], to[4], to[5] = float64(v[3]*b[3][3]), float64(v[4]*b[4][4]), float64(v[5]*b[5][5])
}
