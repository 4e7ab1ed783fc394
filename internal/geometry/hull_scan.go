package geometry

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/fulcrum/fulcrum/geom"
)

// A small hull is searched by trying all its vertices, four at a time and with no branch. Each scan has twins in AVX2 and NEON that give the same bits.

// mostScanned is the number of vertices above which walking the edges beats trying them all. It is a power of two.
const mostScanned = 128

// A quad is four vertices, axis by axis. The assembly knows this layout.
type quad struct{ x, y, z [4]float64 }

// quadsOf fills the last quad with copies of the last vertex.
func quadsOf(vertices []geom.Vec3) []quad {
	quads := make([]quad, (len(vertices)+3)/4)
	for i := range 4 * len(quads) {
		q, v := &quads[i/4], vertices[min(i, len(vertices)-1)]
		q.x[i%4], q.y[i%4], q.z[i%4] = v.X, v.Y, v.Z
	}
	return quads
}

// Vertex returns one of [Hull.Corners], from the memory that a scan has just read.
func (h *Hull) Vertex(v int32) geom.Vec3 {
	q := &h.quads[v>>2]
	return h.stretch.Point(geom.Vec3{X: q.x[v&3], Y: q.y[v&3], Z: q.z[v&3]})
}

// Scanned returns the memory that a scan reads, for prefetching.
func (h *Hull) Scanned() []float64 {
	return unsafe.Slice(&h.quads[0].x[0], 12*min(len(h.quads), mostScanned/4))
}

// Support is the support mapping. It returns a vertex that is farthest along direction, to within rounding, and its number.
func (h *Hull) Support(direction geom.Vec3) (vertex geom.Vec3, number int32) {
	if !h.isPlain() {
		return h.supportAny(direction)
	}
	number = h.numberIn(farthestFastest(h.quads, direction))
	q := &h.quads[number>>2]
	return geom.Vec3{X: q.x[number&3], Y: q.y[number&3], Z: q.z[number&3]}, number
}

// Extent returns how far h reaches along direction, times its length and to 13 digits, and the number of the vertex that does so.
func (h *Hull) Extent(direction geom.Vec3) (extent float64, number int32) {
	if !h.isPlain() {
		vertex, number := h.supportAny(direction)
		return vertex.Dot(direction), number
	}
	tagged := farthestFastest(h.quads, direction)
	return math.Float64frombits(math.Float64bits(tagged) &^ (mostScanned - 1)), h.numberIn(tagged)
}

// isPlain reports whether h is scanned just as it is stored.
func (h *Hull) isPlain() bool { return h.stretch == nil && len(h.vertices) <= mostScanned }

// numberIn returns the number of the vertex that a scan has found.
func (h *Hull) numberIn(tagged float64) int32 {
	return min(int32(math.Float64bits(tagged))&(mostScanned-1), int32(len(h.vertices)-1))
}

// supportAny is [Hull.Support] for a hull that may be stretched or large.
func (h *Hull) supportAny(direction geom.Vec3) (vertex geom.Vec3, number int32) {
	if h.stretch != nil {
		direction = h.stretch.direction(direction)
	}
	if len(h.vertices) > mostScanned {
		number = h.climb(direction)
	} else {
		number = h.numberIn(farthestFastest(h.quads, direction))
	}
	return h.Vertex(number), number
}

// farthestGo returns how far the farthest vertex is along d. Each distance carries the number of its vertex in place of its own last bits.
func farthestGo(quads []quad, d geom.Vec3) float64 {
	most := math.Inf(-1)
	for i := range quads {
		q := &quads[i]
		for k := range 4 {
			along := geom.Vec3{X: q.x[k], Y: q.y[k], Z: q.z[k]}.Dot(d)
			if tagged := math.Float64frombits(math.Float64bits(along)&^(mostScanned-1) | uint64(4*i+k)); tagged > most {
				most = tagged
			}
		}
	}
	return most
}

// Shallow counts the vertices that are above a blunt cone. Its axis runs from the apex against the unit vector up, and
// its side falls away at an angle whose sine is given. It lists as many of them as fit. A large hull says that all are.
func (h *Hull) Shallow(apex, up geom.Vec3, sine float64, list []int32) (count int) {
	const setSize = 64
	if len(h.vertices) > mostScanned {
		return len(h.vertices)
	}
	cone := cone{apex, up, float64(sine * sine)}
	if h.stretch != nil {
		return h.shallowStretched(&cone, list)
	}
	for first := 0; first < len(h.vertices); first += setSize {
		n := min(len(h.vertices)-first, setSize)
		set := ^belowFastest(h.quads[first/4:(first+n+3)/4], &cone) & (math.MaxUint64 >> (setSize - n))
		for i, rest := count, set; i < len(list) && rest != 0; i, rest = i+1, rest&(rest-1) {
			list[i] = int32(first + bits.TrailingZeros64(rest))
		}
		count += bits.OnesCount64(set)
	}
	return count
}

// cone is the arguments of [Hull.Shallow]. The assembly knows this layout.
type cone struct {
	apex, up geom.Vec3
	sineSq   float64
}

// belowGo returns a bit for each vertex that is within a cone.
func belowGo(quads []quad, c *cone) (set uint64) {
	for i := range quads {
		q := &quads[i]
		for k := range 4 {
			set |= c.holds(geom.Vec3{X: q.x[k], Y: q.y[k], Z: q.z[k]}) << (4*i + k)
		}
	}
	return set
}

// holds returns 1 if a point is within c, and otherwise 0.
func (c *cone) holds(point geom.Vec3) uint64 {
	arm := point.Sub(c.apex)
	height := arm.Dot(c.up)
	return math.Float64bits(float64(height*math.Abs(height))+float64(c.sineSq*arm.LenSq())) >> 63
}
