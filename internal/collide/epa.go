package collide

import "math"

// polytope is the work space of the expanding polytope algorithm (EPA; van den Bergen, 2001), which
// grows a hull inside the Minkowski difference of two overlapping cores until it meets the nearest boundary.
type polytope struct {
	vertices []vertex
	faces    []polytopeFace
	horizon  [][2]uint8
}

// tetrahedronFaces has the face opposite each vertex, wound outwards if vertex 3 is behind face 0 1 2.
var tetrahedronFaces = [4][3]uint8{{1, 3, 2}, {0, 2, 3}, {0, 3, 1}, {0, 1, 2}}

type polytopeFace struct {
	normal   vec // unit, outward
	distance float64
	v        [3]uint8
}

// epa returns the penetration of two cores, as a separation, given a GJK simplex that holds or touches the origin and
// the best direction so far. Each direction that is tried parts the cores, so stopping early is safe.
func (p *polytope) epa(a, b *piece, x *simplex, best separation, tiny float64) separation {
	if flat, ok := x.inflate(a, b, tiny); !ok {
		best.normal, best.gap = flat, 0
		best.onA = x.v[0].onA
		best.onB = best.onA
		return best
	}
	p.vertices, p.faces = append(p.vertices[:0], x.v[:]...), p.faces[:0]
	for _, f := range tetrahedronFaces {
		p.addFace(f[0], f[1], f[2])
	}
	nearest := p.nearestFace()
	for range maxEPASteps {
		next := minkowskiSupport(a, b, nearest.normal)
		depth := next.w.Dot(nearest.normal)
		if -depth > best.gap {
			best.normal, best.gap = nearest.normal.Neg(), -depth
		}
		if -best.gap-nearest.distance <= tiny || !p.grow(next, float64(tiny/16)) {
			break
		}
		nearest = p.nearestFace()
	}
	best.onA = p.witness(best.normal.Scale(best.gap), nearest, tiny)
	best.onB = best.onA.AddScaled(best.normal, best.gap)
	return best
}

// inflate adds vertices until x is a tetrahedron with vertex 3 behind face 0 1 2.
// If the difference has no thickness, it returns a direction in which it has none.
func (x *simplex) inflate(a, b *piece, tiny float64) (flat vec, ok bool) {
	if x.count == 0 {
		x.v[0], x.count = minkowskiSupport(a, b, vec{X: 1}), 1
	}
	for x.count < 4 {
		base, d := x.v[0].w, vec{Y: 1}
		switch x.count {
		case 2:
			d, _ = x.v[1].w.Sub(base).Unit().Basis()
		case 3:
			d = x.v[1].w.Sub(base).Cross(x.v[2].w.Sub(base)).Unit()
			if d == (vec{}) {
				x.count--
				continue
			}
		}
		next := minkowskiSupport(a, b, d)
		if other := minkowskiSupport(a, b, d.Neg()); base.Sub(other.w).Dot(d) > next.w.Sub(base).Dot(d) {
			next = other
		}
		if !(math.Abs(next.w.Sub(base).Dot(d)) > tiny) {
			return d, false
		}
		x.v[x.count] = next
		x.count++
	}
	base := x.v[0].w
	if x.v[1].w.Sub(base).Cross(x.v[2].w.Sub(base)).Dot(x.v[3].w.Sub(base)) > 0 {
		x.v[0], x.v[1] = x.v[1], x.v[0]
	}
	return vec{}, true
}

func (p *polytope) addFace(i, j, k uint8) {
	a := p.vertices[i].w
	normal := p.vertices[j].w.Sub(a).Cross(p.vertices[k].w.Sub(a))
	f := extend(&p.faces)
	f.normal, f.distance, f.v[0], f.v[1], f.v[2] = vec{Y: 1}, math.Inf(1), i, j, k
	if length := normal.Len(); length > 0 {
		f.normal = normal.Scale(1 / length)
		f.distance = f.normal.Dot(a)
	}
}

func (p *polytope) nearestFace() polytopeFace {
	nearest, least := 0, math.Inf(1)
	for i := range p.faces {
		if d := p.faces[i].distance; d < least {
			nearest, least = i, d
		}
	}
	return p.faces[nearest]
}

// grow replaces the faces that next is above with a cone to their horizon.
// It reports false if rounding has left no proper horizon.
func (p *polytope) grow(next vertex, tiny float64) bool {
	p.horizon = p.horizon[:0]
	removed := 0
	for i := 0; i < len(p.faces); {
		f := &p.faces[i]
		if !(next.w.Dot(f.normal)-f.distance > tiny) {
			i++
			continue
		}
		p.toggle(f.v[0], f.v[1])
		p.toggle(f.v[1], f.v[2])
		p.toggle(f.v[2], f.v[0])
		*f = p.faces[len(p.faces)-1]
		p.faces = p.faces[:len(p.faces)-1]
		removed++
	}
	// A disc of n triangles has at most n + 2 edges round it.
	if len(p.horizon) < 3 || len(p.horizon) > removed+2 {
		return false
	}
	p.vertices = append(p.vertices, next)
	for _, e := range p.horizon {
		p.addFace(e[0], e[1], uint8(len(p.vertices)-1))
	}
	return true
}

// toggle adds an edge to the horizon, unless its twin is there: then both sides of it are gone.
func (p *polytope) toggle(from, to uint8) {
	for i, e := range p.horizon {
		if e == [2]uint8{to, from} {
			p.horizon[i] = p.horizon[len(p.horizon)-1]
			p.horizon = p.horizon[:len(p.horizon)-1]
			return
		}
	}
	p.horizon = append(p.horizon, [2]uint8{from, to})
}

// witness returns the point of a that goes with the point target of the boundary. A flat side of the
// difference is cut into several faces, and target need not be in the one that was found nearest.
func (p *polytope) witness(target vec, nearest polytopeFace, tiny float64) vec {
	onA, least := p.project(target, &nearest)
	for i := 0; i < len(p.faces) && least > 16*tiny*tiny; i++ {
		if f := &p.faces[i]; f.normal.Dot(nearest.normal) > 0 {
			if q, sq := p.project(target, f); sq < least {
				onA, least = q, sq
			}
		}
	}
	return onA
}

func (p *polytope) project(target vec, f *polytopeFace) (onA vec, distanceSq float64) {
	a, b, c := &p.vertices[f.v[0]], &p.vertices[f.v[1]], &p.vertices[f.v[2]]
	nearest, wa, wb, wc := triangleWeights(a.w.Sub(target), b.w.Sub(target), c.w.Sub(target))
	return a.onA.Scale(wa).AddScaled(b.onA, wb).AddScaled(c.onA, wc), nearest.LenSq()
}
