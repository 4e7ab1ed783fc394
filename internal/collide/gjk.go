package collide

import "math"

// vertex is a point of the Minkowski difference of two cores, b − a.
type vertex struct {
	w, onA vec
	a, b   uint8 // the corners that it is made of, as far as a [Witness] can tell them apart
}

// setSupport is the support mapping of the difference. It sets v to the vertex that is farthest along d.
func (v *vertex) setSupport(a, b *piece, d vec) {
	onA, i := a.corner(d.Neg())
	onB, j := b.corner(d)
	v.w, v.onA, v.a, v.b = onB.Sub(onA), onA, uint8(i), uint8(j)
}

func minkowskiSupport(a, b *piece, d vec) (v vertex) {
	v.setSupport(a, b, d)
	return v
}

// firstGuess returns a direction from a to b.
func firstGuess(a, b *piece) vec {
	if a.kind == triangle {
		return a.tri.normal
	}
	if d := b.pos.Sub(a.pos); d != (vec{}) {
		return d.Unit()
	}
	return vec{Y: 1}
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
func (s *separator) gjk(a, b *piece, limit float64) separation {
	tiny := precision(a, b)
	best := separation{normal: firstGuess(a, b), gap: math.Inf(-1)}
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
	best.onA = x.pointOnA()
	best.onB = best.onA.AddScaled(best.normal, best.gap)
	return best
}

// pointOnA returns the point of a that goes with the one nearest to the origin.
func (x *simplex) pointOnA() (point vec) {
	for i := range x.v[:x.count] {
		point = point.AddScaled(x.v[i].onA, x.weight[i])
	}
	return point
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
		nearest = x.tetrahedronWeights(&weight)
	}
	kept := 0
	for i := range x.count {
		if weight[i] > 0 {
			if x.weight[kept] = weight[i]; kept != i {
				to, from := &x.v[kept], &x.v[i]
				to.w, to.onA, to.a, to.b = from.w, from.onA, from.a, from.b
			}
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

// tetrahedronWeights looks only at the faces round the newest vertex, which was found on the origin's side of the rest.
func (x *simplex) tetrahedronWeights(weight *[4]float64) (nearest vec) {
	least, tip := math.Inf(1), x.v[3].w
	for opposite, i, j := 0, 1, 2; opposite < 3; opposite, i, j = opposite+1, j, opposite {
		a, b := x.v[i].w, x.v[j].w
		normal, arm := a.Sub(tip).Cross(b.Sub(tip)), x.v[opposite].w.Sub(tip)
		depth := arm.Dot(normal)
		if tip.Dot(normal)*depth < 0 && depth*depth > 1e-26*normal.LenSq()*arm.LenSq() {
			continue // the origin is on the inner side of this face
		}
		if p, wa, wb, wTip := triangleWeights(a, b, tip); p.LenSq() < least {
			nearest, least = p, p.LenSq()
			weight[opposite], weight[i], weight[j], weight[3] = 0, wa, wb, wTip
		}
	}
	if math.IsInf(least, 1) {
		*weight = [4]float64{0.25, 0.25, 0.25, 0.25}
	}
	return nearest
}
