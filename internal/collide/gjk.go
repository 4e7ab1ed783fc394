package collide

import "math"

// vertex is a point of the Minkowski difference of two cores, b − a.
type vertex struct{ w, onA vec }

// minkowskiSupport is the support mapping of the difference: the vertex that is farthest along d.
func minkowskiSupport(a, b *piece, d vec) vertex {
	onA := a.support(d.Neg())
	return vertex{b.support(d).Sub(onA), onA}
}

// simplex is up to four vertices, and the weights of its point nearest to the origin.
type simplex struct {
	v      [4]vertex
	weight [4]float64
	count  int
}

// gjk returns the separation of two cores by the GJK algorithm (Gilbert, Johnson and Keerthi, 1988),
// which closes in on the point of their Minkowski difference that is nearest to the origin. If they overlap it
// hands over to EPA. It stops early, with only a lower bound, once the gap is known to be above limit.
func (s *Scratch) gjk(a, b *piece, limit float64) separation {
	tiny := precision(a, b)
	best := separation{normal: vec{Y: 1}, gap: math.Inf(-1)}
	if a.kind == triangle {
		best.normal = a.tri.normal
	} else if d := b.pos.Sub(a.pos); d != (vec{}) {
		best.normal = d.Unit()
	}
	var x simplex
	direction, distance := best.normal, math.Inf(1)
	for range maxGJKSteps {
		next := minkowskiSupport(a, b, direction.Neg())
		if bound := next.w.Dot(direction); bound > best.gap {
			best.normal, best.gap = direction, bound
			if bound > limit {
				return best
			}
		}
		if distance-best.gap <= tiny {
			break
		}
		before := x
		x.v[x.count] = next
		x.count++
		nearest := x.nearestToOrigin()
		length := nearest.Len()
		if length <= tiny {
			return s.polytope.epa(a, b, &x, best, tiny)
		}
		if !(length < distance) {
			x = before // only rounding is left
			break
		}
		direction, distance = nearest.Scale(1/length), length
	}
	if best.gap < 0 {
		return s.polytope.epa(a, b, &x, best, tiny)
	}
	for i, v := range x.v[:x.count] {
		best.onA = best.onA.AddScaled(v.onA, x.weight[i])
	}
	best.onB = best.onA.AddScaled(best.normal, best.gap)
	return best
}

// nearestToOrigin returns the point of x nearest to the origin, and drops the vertices that have no weight in it.
func (x *simplex) nearestToOrigin() (nearest vec) {
	var weight [4]float64
	switch x.count {
	case 1:
		nearest, weight[0] = x.v[0].w, 1
	case 2:
		nearest, weight[0], weight[1] = segmentWeights(x.v[0].w, x.v[1].w)
	case 3:
		nearest, weight[0], weight[1], weight[2] = triangleWeights(x.v[0].w, x.v[1].w, x.v[2].w)
	default:
		nearest, weight = x.tetrahedronWeights()
	}
	kept := 0
	for i := range x.count {
		if weight[i] > 0 {
			x.v[kept], x.weight[kept] = x.v[i], weight[i]
			kept++
		}
	}
	x.count = kept
	return nearest
}

func segmentWeights(a, b vec) (nearest vec, wa, wb float64) {
	along := b.Sub(a)
	t, sq := -a.Dot(along), along.LenSq()
	switch {
	case t <= 0:
		return a, 1, 0
	case t >= sq:
		return b, 0, 1
	}
	// The double cross product stays square to the segment however near the origin it passes.
	return along.Cross(a.Cross(along)).Scale(1 / sq), 1 - t/sq, t / sq
}

func triangleWeights(a, b, c vec) (nearest vec, wa, wb, wc float64) {
	ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
	normal := ab.Cross(bc)
	ua, ub, uc := b.Cross(bc).Dot(normal), c.Cross(ca).Dot(normal), a.Cross(ab).Dot(normal)
	if ua > 0 && ub > 0 && uc > 0 {
		k := 1 / (ua + ub + uc)
		return normal.Scale(a.Dot(normal) / normal.LenSq()), float64(ua * k), float64(ub * k), float64(uc * k)
	}
	least := math.Inf(1)
	if !(ua > 0) {
		nearest, wb, wc = segmentWeights(b, c)
		least = nearest.LenSq()
	}
	if !(ub > 0) {
		if p, u, v := segmentWeights(c, a); p.LenSq() < least {
			nearest, least, wa, wb, wc = p, p.LenSq(), v, 0, u
		}
	}
	if !(uc > 0) {
		if p, u, v := segmentWeights(a, b); p.LenSq() < least {
			nearest, wa, wb, wc = p, u, v, 0
		}
	}
	return nearest, wa, wb, wc
}

// tetrahedronFaces has the face opposite each vertex, wound outwards if vertex 3 is behind face 0 1 2.
var tetrahedronFaces = [4][3]uint8{{1, 3, 2}, {0, 2, 3}, {0, 3, 1}, {0, 1, 2}}

func (x *simplex) tetrahedronWeights() (nearest vec, weight [4]float64) {
	least := math.Inf(1)
	for opposite, f := range tetrahedronFaces {
		a, b, c := x.v[f[0]].w, x.v[f[1]].w, x.v[f[2]].w
		normal, arm := b.Sub(a).Cross(c.Sub(a)), x.v[opposite].w.Sub(a)
		depth := arm.Dot(normal)
		if solid := depth*depth > 1e-26*normal.LenSq()*arm.LenSq(); solid && a.Dot(normal)*depth < 0 {
			continue // the origin is on the inner side of this face
		}
		if p, wa, wb, wc := triangleWeights(a, b, c); p.LenSq() < least {
			nearest, least, weight = p, p.LenSq(), [4]float64{}
			weight[f[0]], weight[f[1]], weight[f[2]] = wa, wb, wc
		}
	}
	if math.IsInf(least, 1) {
		return vec{}, [4]float64{0.25, 0.25, 0.25, 0.25}
	}
	return nearest, weight
}
