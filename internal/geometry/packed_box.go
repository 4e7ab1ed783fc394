package geometry

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// A packedBox is an AABB rounded outwards to the cells of a [quantiser], with the three coordinates of each corner in one word. Each has a
// spare bit above it, so one subtraction compares them all ("SIMD within a register").
type packedBox struct{ lo, hi uint64 }

const (
	gridBits  = 20
	fieldBits = gridBits + 1
	spareBits = (1 | 1<<fieldBits | 1<<(2*fieldBits)) << gridBits
)

// touches reports whether two boxes have a cell in common.
func (b packedBox) touches(other packedBox) bool {
	return ((b.hi|spareBits)-other.lo)&((other.hi|spareBits)-b.lo)&spareBits == spareBits
}

// A quantiser divides the bounds of a shape into cubes. Its outermost cells go on for ever.
type quantiser struct {
	origin  geom.Vec3
	perCell float64
}

func quantiserOver(e *extent) quantiser {
	return quantiser{e.lo, (1 << gridBits) / largest(e.hi.Sub(e.lo))}
}

// pack quantises an AABB. Every step keeps the order of coordinates, so boxes that touched still do.
func (q *quantiser) pack(lo, hi geom.Vec3) packedBox { return packedBox{q.cellOf(lo), q.cellOf(hi)} }

func (q *quantiser) cellOf(point geom.Vec3) uint64 {
	p := point.Sub(q.origin).Scale(q.perCell)
	return cellAlong(p.X) | cellAlong(p.Y)<<fieldBits | cellAlong(p.Z)<<(2*fieldBits)
}

func cellAlong(x float64) uint64 {
	const last = 1<<gridBits - 1
	return uint64(int32(math.Float64frombits(uint64(min(max(ordered(x), 0), ordered(last))))))
}
