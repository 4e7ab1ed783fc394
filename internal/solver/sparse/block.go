package sparse

// The loops over six are written out, and vectors are passed as six numbers, since Go neither unrolls loops nor keeps arrays in registers.

// A Vector has a number for each degree of freedom of a node.
type Vector [6]float64

// A Block is a 6×6 matrix, by rows.
type Block [6]Vector

// AddOuter adds k·x·yᵀ.
func (b *Block) AddOuter(x, y *Vector, k float64) {
	y0, y1, y2, y3, y4, y5 := float64(k*y[0]), float64(k*y[1]), float64(k*y[2]), float64(k*y[3]), float64(k*y[4]), float64(k*y[5])
	for i := range x {
		a := x[i]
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

// AddLowerOuter is AddOuter for the lower triangle alone.
func (b *Block) AddLowerOuter(x, y *Vector, k float64) {
	y0, y1, y2, y3, y4, y5 := y[0], y[1], y[2], y[3], y[4], y[5]
	a := float64(k * x[0])
	b[0][0] += float64(a * y0)
	a = float64(k * x[1])
	b[1][0] += float64(a * y0)
	b[1][1] += float64(a * y1)
	a = float64(k * x[2])
	b[2][0] += float64(a * y0)
	b[2][1] += float64(a * y1)
	b[2][2] += float64(a * y2)
	a = float64(k * x[3])
	b[3][0] += float64(a * y0)
	b[3][1] += float64(a * y1)
	b[3][2] += float64(a * y2)
	b[3][3] += float64(a * y3)
	a = float64(k * x[4])
	b[4][0] += float64(a * y0)
	b[4][1] += float64(a * y1)
	b[4][2] += float64(a * y2)
	b[4][3] += float64(a * y3)
	b[4][4] += float64(a * y4)
	a = float64(k * x[5])
	b[5][0] += float64(a * y0)
	b[5][1] += float64(a * y1)
	b[5][2] += float64(a * y2)
	b[5][3] += float64(a * y3)
	b[5][4] += float64(a * y4)
	b[5][5] += float64(a * y5)
}

func (v *Vector) dot(x0, x1, x2, x3, x4, x5 float64) float64 {
	return (float64(v[0]*x0) + float64(v[1]*x1) + float64(v[2]*x2)) + (float64(v[3]*x3) + float64(v[4]*x4) + float64(v[5]*x5))
}

// subtractProduct subtracts b·x.
func (v *Vector) subtractProduct(b *Block, x0, x1, x2, x3, x4, x5 float64) {
	v[0] -= b[0].dot(x0, x1, x2, x3, x4, x5)
	v[1] -= b[1].dot(x0, x1, x2, x3, x4, x5)
	v[2] -= b[2].dot(x0, x1, x2, x3, x4, x5)
	v[3] -= b[3].dot(x0, x1, x2, x3, x4, x5)
	v[4] -= b[4].dot(x0, x1, x2, x3, x4, x5)
	v[5] -= b[5].dot(x0, x1, x2, x3, x4, x5)
}

// subtractTransposedProduct subtracts bᵀ·x.
func (v *Vector) subtractTransposedProduct(b *Block, x *Vector) {
	x0, x1, x2, x3, x4, x5 := x[0], x[1], x[2], x[3], x[4], x[5]
	v[0] -= (float64(b[0][0]*x0) + float64(b[1][0]*x1) + float64(b[2][0]*x2)) + (float64(b[3][0]*x3) + float64(b[4][0]*x4) + float64(b[5][0]*x5))
	v[1] -= (float64(b[0][1]*x0) + float64(b[1][1]*x1) + float64(b[2][1]*x2)) + (float64(b[3][1]*x3) + float64(b[4][1]*x4) + float64(b[5][1]*x5))
	v[2] -= (float64(b[0][2]*x0) + float64(b[1][2]*x1) + float64(b[2][2]*x2)) + (float64(b[3][2]*x3) + float64(b[4][2]*x4) + float64(b[5][2]*x5))
	v[3] -= (float64(b[0][3]*x0) + float64(b[1][3]*x1) + float64(b[2][3]*x2)) + (float64(b[3][3]*x3) + float64(b[4][3]*x4) + float64(b[5][3]*x5))
	v[4] -= (float64(b[0][4]*x0) + float64(b[1][4]*x1) + float64(b[2][4]*x2)) + (float64(b[3][4]*x3) + float64(b[4][4]*x4) + float64(b[5][4]*x5))
	v[5] -= (float64(b[0][5]*x0) + float64(b[1][5]*x1) + float64(b[2][5]*x2)) + (float64(b[3][5]*x3) + float64(b[4][5]*x4) + float64(b[5][5]*x5))
}

// factor replaces the lower triangle with L, whose diagonal of ones gives way to the inverse of D.
// It reports whether all of D is positive. It goes row by row, and y is that row of L·D.
func (b *Block) factor() bool {
	d0 := b[0][0]
	b[0][0] = 1 / d0

	y0 := b[1][0]
	b[1][0] = y0 * b[0][0]
	d1 := b[1][1] - float64(y0*b[1][0])
	b[1][1] = 1 / d1

	y0 = b[2][0]
	y1 := b[2][1] - float64(y0*b[1][0])
	b[2][0], b[2][1] = y0*b[0][0], y1*b[1][1]
	d2 := b[2][2] - float64(y0*b[2][0]) - float64(y1*b[2][1])
	b[2][2] = 1 / d2

	y0 = b[3][0]
	y1 = b[3][1] - float64(y0*b[1][0])
	y2 := b[3][2] - float64(y0*b[2][0]) - float64(y1*b[2][1])
	b[3][0], b[3][1], b[3][2] = y0*b[0][0], y1*b[1][1], y2*b[2][2]
	d3 := b[3][3] - float64(y0*b[3][0]) - float64(y1*b[3][1]) - float64(y2*b[3][2])
	b[3][3] = 1 / d3

	y0 = b[4][0]
	y1 = b[4][1] - float64(y0*b[1][0])
	y2 = b[4][2] - float64(y0*b[2][0]) - float64(y1*b[2][1])
	y3 := b[4][3] - float64(y0*b[3][0]) - float64(y1*b[3][1]) - float64(y2*b[3][2])
	b[4][0], b[4][1], b[4][2], b[4][3] = y0*b[0][0], y1*b[1][1], y2*b[2][2], y3*b[3][3]
	d4 := b[4][4] - float64(y0*b[4][0]) - float64(y1*b[4][1]) - float64(y2*b[4][2]) - float64(y3*b[4][3])
	b[4][4] = 1 / d4

	y0 = b[5][0]
	y1 = b[5][1] - float64(y0*b[1][0])
	y2 = b[5][2] - float64(y0*b[2][0]) - float64(y1*b[2][1])
	y3 = b[5][3] - float64(y0*b[3][0]) - float64(y1*b[3][1]) - float64(y2*b[3][2])
	y4 := b[5][4] - float64(y0*b[4][0]) - float64(y1*b[4][1]) - float64(y2*b[4][2]) - float64(y3*b[4][3])
	b[5][0], b[5][1], b[5][2], b[5][3], b[5][4] = y0*b[0][0], y1*b[1][1], y2*b[2][2], y3*b[3][3], y4*b[4][4]
	d5 := b[5][5] - float64(y0*b[5][0]) - float64(y1*b[5][1]) - float64(y2*b[5][2]) - float64(y3*b[5][3]) - float64(y4*b[5][4])
	b[5][5] = 1 / d5

	return d0 > 0 && d1 > 0 && d2 > 0 && d3 > 0 && d4 > 0 && d5 > 0
}

// The methods below are those of a block that has been factored.

// forward replaces v with L⁻¹·v, and returns D⁻¹ times that.
func (b *Block) forward(v *Vector) (x0, x1, x2, x3, x4, x5 float64) {
	v0 := v[0]
	v1 := v[1] - float64(b[1][0]*v0)
	v2 := v[2] - float64(b[2][0]*v0) - float64(b[2][1]*v1)
	v3 := v[3] - float64(b[3][0]*v0) - float64(b[3][1]*v1) - float64(b[3][2]*v2)
	v4 := v[4] - float64(b[4][0]*v0) - float64(b[4][1]*v1) - float64(b[4][2]*v2) - float64(b[4][3]*v3)
	v5 := v[5] - float64(b[5][0]*v0) - float64(b[5][1]*v1) - float64(b[5][2]*v2) - float64(b[5][3]*v3) - float64(b[5][4]*v4)
	v[1], v[2], v[3], v[4], v[5] = v1, v2, v3, v4, v5
	return v0 * b[0][0], v1 * b[1][1], v2 * b[2][2], v3 * b[3][3], v4 * b[4][4], v5 * b[5][5]
}

// backward replaces v with L⁻ᵀ·D⁻¹·v.
func (b *Block) backward(v *Vector) {
	v5 := float64(v[5] * b[5][5])
	v4 := float64(v[4]*b[4][4]) - float64(b[5][4]*v5)
	v3 := float64(v[3]*b[3][3]) - float64(b[5][3]*v5) - float64(b[4][3]*v4)
	v2 := float64(v[2]*b[2][2]) - float64(b[5][2]*v5) - float64(b[4][2]*v4) - float64(b[3][2]*v3)
	v1 := float64(v[1]*b[1][1]) - float64(b[5][1]*v5) - float64(b[4][1]*v4) - float64(b[3][1]*v3) - float64(b[2][1]*v2)
	v0 := float64(v[0]*b[0][0]) - float64(b[5][0]*v5) - float64(b[4][0]*v4) - float64(b[3][0]*v3) - float64(b[2][0]*v2) - float64(b[1][0]*v1)
	v[0], v[1], v[2], v[3], v[4], v[5] = v0, v1, v2, v3, v4, v5
}

// eliminate replaces c, a block below b, with y = c·L⁻ᵀ, and subtracts y·D⁻¹·yᵀ from the lower triangle of d, the diagonal block in c's row.
func (b *Block) eliminate(c, d *Block) {
	x0, x1, x2, x3, x4, x5 := b.forward(&c[0])
	d[0][0] -= c[0].dot(x0, x1, x2, x3, x4, x5)

	x0, x1, x2, x3, x4, x5 = b.forward(&c[1])
	d[1][0] -= c[0].dot(x0, x1, x2, x3, x4, x5)
	d[1][1] -= c[1].dot(x0, x1, x2, x3, x4, x5)

	x0, x1, x2, x3, x4, x5 = b.forward(&c[2])
	d[2][0] -= c[0].dot(x0, x1, x2, x3, x4, x5)
	d[2][1] -= c[1].dot(x0, x1, x2, x3, x4, x5)
	d[2][2] -= c[2].dot(x0, x1, x2, x3, x4, x5)

	x0, x1, x2, x3, x4, x5 = b.forward(&c[3])
	d[3][0] -= c[0].dot(x0, x1, x2, x3, x4, x5)
	d[3][1] -= c[1].dot(x0, x1, x2, x3, x4, x5)
	d[3][2] -= c[2].dot(x0, x1, x2, x3, x4, x5)
	d[3][3] -= c[3].dot(x0, x1, x2, x3, x4, x5)

	x0, x1, x2, x3, x4, x5 = b.forward(&c[4])
	d[4][0] -= c[0].dot(x0, x1, x2, x3, x4, x5)
	d[4][1] -= c[1].dot(x0, x1, x2, x3, x4, x5)
	d[4][2] -= c[2].dot(x0, x1, x2, x3, x4, x5)
	d[4][3] -= c[3].dot(x0, x1, x2, x3, x4, x5)
	d[4][4] -= c[4].dot(x0, x1, x2, x3, x4, x5)

	x0, x1, x2, x3, x4, x5 = b.forward(&c[5])
	d[5][0] -= c[0].dot(x0, x1, x2, x3, x4, x5)
	d[5][1] -= c[1].dot(x0, x1, x2, x3, x4, x5)
	d[5][2] -= c[2].dot(x0, x1, x2, x3, x4, x5)
	d[5][3] -= c[3].dot(x0, x1, x2, x3, x4, x5)
	d[5][4] -= c[4].dot(x0, x1, x2, x3, x4, x5)
	d[5][5] -= c[5].dot(x0, x1, x2, x3, x4, x5)
}

// fill subtracts x·D⁻¹·yᵀ from a block, for two that eliminate has been through.
func (b *Block) fill(to, x, y *Block) {
	for i := range x {
		r := &x[i]
		to[i].subtractProduct(y, r[0]*b[0][0], r[1]*b[1][1], r[2]*b[2][2], r[3]*b[3][3], r[4]*b[4][4], r[5]*b[5][5])
	}
}
