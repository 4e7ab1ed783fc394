package geometry

import (
	"encoding/binary"
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// HeightField is a surface over a square grid that is centred on the origin in X and Z. It stores only its heights:
// a triangle is worked out from them when it is asked for.
//
// Cell (x, z) lies between samples (x, z) and (x+1, z+1), and is cut along its other diagonal. Half 0 of it is the
// triangle at (x, z). A vertex's number is z<<shift | x, and a triangle's is twice that of its cell's first vertex, plus its half.
type HeightField struct {
	x, z    gridAxis
	shift   uint8
	base    float64 // what the samples count from
	samples []byte  // row by row, sampleSize bytes each, and then samplePadding
	holes   []byte  // a bit for each triangle that is left out, row by row; nil if none is
	extent  extent
	pyramid pyramid

	stretched *stretchedSurface // if it is a view of another. It then has only an extent besides
}

// A sample is the upper six bytes of a float64, little-endian, and so has 37 significant bits.
const (
	sampleSize    = 6
	samplePadding = 8 - sampleSize // lets the last sample be read as a whole word
	droppedBits   = 8 * samplePadding
)

// gridAxis is the lines of a grid along X or Z.
type gridAxis struct {
	cells       int
	halfSpacing float64
	inverse     float64 // of the spacing
}

// line returns the coordinate of line i, which runs between cells i−1 and i.
func (a *gridAxis) line(i int) float64 { return float64(float64(2*i-a.cells) * a.halfSpacing) }

// cellAt returns the cell that is nearest to a coordinate. Within rounding of a line it may give either neighbour.
func (a *gridAxis) cellAt(coordinate float64) int {
	at := float64(coordinate*a.inverse) + float64(0.5*float64(a.cells))
	switch {
	case at >= float64(a.cells):
		return a.cells - 1
	case at > 0:
		return int(at)
	}
	return 0
}

// touching returns exactly the cells that touch the interval from lo to hi, which must itself touch the grid.
func (a *gridAxis) touching(lo, hi float64) cellRun {
	first, last := a.cellAt(lo), a.cellAt(hi)
	if first > 0 && a.line(first) >= lo {
		first--
	} else if a.line(first+1) < lo {
		first++
	}
	if last+1 < a.cells && a.line(last+1) <= hi {
		last++
	} else if a.line(last) > hi {
		last--
	}
	return cellRun{first, last}
}

// cellRun is the cells from first to last, inclusive, along one axis.
type cellRun struct{ first, last int }

func (r cellRun) within(other cellRun) cellRun {
	return cellRun{max(r.first, other.first), min(r.last, other.last)}
}

// IsBuilt reports whether f is not the zero HeightField.
func (f *HeightField) IsBuilt() bool { return f.samples != nil || f.stretched != nil }

// Bounds returns the corners of the smallest AABB that holds the triangles.
func (f *HeightField) Bounds() (lo, hi geom.Vec3) { return f.extent.lo, f.extent.hi }

// Reach returns the distance from the origin to the farthest corner of a triangle.
func (f *HeightField) Reach() float64 { return f.extent.reach }

// sample returns the height of sample i, counted row by row.
func (f *HeightField) sample(i int) float64 {
	at := sampleSize * i
	return f.base + math.Float64frombits(binary.LittleEndian.Uint64(f.samples[at:at+8:at+8])<<droppedBits)
}

func (f *HeightField) height(x, z int) float64 { return f.sample(z*(f.x.cells+1) + x) }

func (f *HeightField) point(x, z int) geom.Vec3 {
	return geom.Vec3{X: f.x.line(x), Y: f.height(x, z), Z: f.z.line(z)}
}

// holesIn returns a bit for each half of a cell that is left out.
func (f *HeightField) holesIn(x, z int) byte {
	if f.holes == nil {
		return 0
	}
	cell := z*f.x.cells + x
	return f.holes[cell>>2] >> (cell & 3 * 2) & 3
}

// has reports whether there is a triangle in half of a cell, which may be off the grid.
func (f *HeightField) has(x, z, half int) bool {
	return uint(x) < uint(f.x.cells) && uint(z) < uint(f.z.cells) && f.holesIn(x, z)>>half&1 == 0
}

func (f *HeightField) vertexNumber(x, z int) int32 { return int32(z<<(f.shift&31) | x) }

func (f *HeightField) triangleNumber(x, z, half int) int32 {
	return f.vertexNumber(x, z)<<1 | int32(half)
}

func (f *HeightField) locateVertex(v int32) (x, z int) {
	return int(v & (1<<(f.shift&31) - 1)), int(v >> (f.shift & 31))
}

func (f *HeightField) locate(triangle int32) (x, z, half int) {
	x, z = f.locateVertex(triangle >> 1)
	return x, z, int(triangle & 1)
}

// load sets t to triangle i, moved by offset. Its normal points up.
func (f *HeightField) load(points *[3]geom.Vec3, i int32, offset geom.Vec3) (normal geom.Vec3) {
	x, z, half := f.locate(i)
	x0, x1, z0, z1 := f.x.line(x)+offset.X, f.x.line(x+1)+offset.X, f.z.line(z)+offset.Z, f.z.line(z+1)+offset.Z
	columns := f.x.cells + 1
	first := z*columns + x
	// Both halves have the ends of the diagonal. The third corner is the right angle.
	alongX, alongZ, corner := f.sample(first+1), f.sample(first+columns), f.sample(first+half*(columns+1))
	fallX, fallZ := corner-alongX, corner-alongZ
	points[1] = geom.Vec3{X: x0, Y: alongZ + offset.Y, Z: z1}
	if half == 0 {
		points[0], points[2] = geom.Vec3{X: x0, Y: corner + offset.Y, Z: z0}, geom.Vec3{X: x1, Y: alongX + offset.Y, Z: z0}
	} else {
		points[0], points[2] = geom.Vec3{X: x1, Y: alongX + offset.Y, Z: z0}, geom.Vec3{X: x1, Y: corner + offset.Y, Z: z1}
		fallX, fallZ = alongZ-corner, alongX-corner
	}
	fallX, fallZ = fallX*f.x.inverse, fallZ*f.x.inverse
	up := 1 / math.Sqrt(1+float64(fallX*fallX)+float64(fallZ*fallZ))
	return geom.Vec3{X: float64(fallX * up), Y: up, Z: float64(fallZ * up)}
}

func (f *HeightField) points(i int32) [3]geom.Vec3 {
	x, z, half := f.locate(i)
	return [3]geom.Vec3{f.point(x+half, z), f.point(x, z+1), f.point(x+1, z+half)}
}

func (f *HeightField) normal(i int32) geom.Vec3 {
	var points [3]geom.Vec3
	return f.load(&points, i, geom.Vec3{})
}

func (f *HeightField) corners(i int32) [3]int32 {
	x, z, half := f.locate(i)
	return [3]int32{f.vertexNumber(x+half, z), f.vertexNumber(x, z+1), f.vertexNumber(x+1, z+half)}
}

func (f *HeightField) vertex(v int32) geom.Vec3 { return f.point(f.locateVertex(v)) }

// across holds, for each half of a cell and each of its edges, the step to the cell on the other side.
var across = [2][3]struct{ x, z int }{{{-1, 0}, {0, 0}, {0, -1}}, {{0, 0}, {0, 1}, {1, 0}}}

func (f *HeightField) isBorder(i int32, edge int) bool {
	x, z, half := f.locate(i)
	step := across[half][edge]
	return !f.has(x+step.x, z+step.z, 1-half)
}

// all yields every triangle, row by row.
func (f *HeightField) all(yield func(triangle int32) bool) {
	for z := range f.z.cells {
		for x := range f.x.cells {
			for half := range 2 {
				if f.has(x, z, half) && !yield(f.triangleNumber(x, z, half)) {
					return
				}
			}
		}
	}
}
