package geometry

import (
	"math"
	"math/bits"

	"github.com/fulcrum/fulcrum/geom"
)

// A lattice point is a Vec3 of whole numbers below 2^latticeBits. Differences of such points are exact,
// and so the side of a plane that one lies on can be decided exactly. The lattice is so fine that
// moving a cloud onto it costs only the last bit of its largest coordinate.
const latticeBits = 51

// coarseBits is for a lattice so coarse that a float64 holds the volume of any tetrahedron on it exactly.
const coarseBits = 15

// snap returns points on a lattice of so many bits, and the number of lattice steps in a metre.
func snap(points []geom.Vec3, width int) (snapped []geom.Vec3, scale float64) {
	room := extentOf(len(points), func(i int) geom.Vec3 { return points[i] })
	centre := room.lo.Lerp(room.hi, 0.5)
	_, exponent := math.Frexp(max(largest(room.hi.Sub(centre)), largest(room.lo.Sub(centre)), MinSize/4))
	scale = math.Ldexp(1, width-exponent)
	snapped = make([]geom.Vec3, len(points))
	for i, p := range points {
		p = p.Sub(centre).Scale(scale)
		snapped[i] = geom.Vec3{X: math.Round(p.X), Y: math.Round(p.Y), Z: math.Round(p.Z)}
	}
	return snapped, scale
}

// latticeCross returns a × b with each part right to two roundings, however much cancels.
func latticeCross(a, b geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: minor(a.Y, b.Z, a.Z, b.Y), Y: minor(a.Z, b.X, a.X, b.Z), Z: minor(a.X, b.Y, a.Y, b.X)}
}

// minor returns a·b − c·d for whole numbers, by way of 128-bit integers.
func minor(a, b, c, d float64) float64 {
	abHi, abLo := signedProduct(int64(a), int64(b))
	cdHi, cdLo := signedProduct(int64(c), int64(d))
	lo, borrow := bits.Sub64(abLo, cdLo, 0)
	hi := int64(abHi - cdHi - borrow)
	// Reading the low word as signed makes the high word 0 for a small result of either sign.
	return float64(float64(hi+int64(lo>>63))*0x1p64) + float64(int64(lo))
}

func signedProduct(a, b int64) (hi, lo uint64) {
	hi, lo = bits.Mul64(uint64(a), uint64(b))
	return hi - uint64(a>>63&b) - uint64(b>>63&a), lo
}

// exactlyAbove reports whether (u × v) · w > 0 for whole-numbered vectors.
func exactlyAbove(u, v, w geom.Vec3) bool {
	var sum [3]uint64 // in two's complement, the lowest word first
	for _, t := range [...][3]float64{
		{u.Y, v.Z, w.X}, {-u.Z, v.Y, w.X}, {u.Z, v.X, w.Y}, {-u.X, v.Z, w.Y}, {u.X, v.Y, w.Z}, {-u.Y, v.X, w.Z},
	} {
		a, b, c := int64(t[0]), int64(t[1]), int64(t[2])
		if c < 0 {
			a, c = -a, -c
		}
		hi, lo := signedProduct(a, b)
		over, low := bits.Mul64(lo, uint64(c))
		high, middle := signedProduct(int64(hi), c)
		middle, carry := bits.Add64(middle, over, 0)
		high += carry
		sum[0], carry = bits.Add64(sum[0], low, 0)
		sum[1], carry = bits.Add64(sum[1], middle, carry)
		sum[2] += high + carry
	}
	return int64(sum[2]) >= 0 && sum != [3]uint64{}
}
