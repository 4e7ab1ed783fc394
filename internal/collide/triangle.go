package collide

import "math"

// corners is a triangle, counter-clockwise about its unit normal.
type corners struct {
	v      [3]vec
	normal vec
}

// face turns t's normal towards point, and returns the point's height above it.
func (t *corners) face(point vec) float64 {
	height := point.Sub(t.v[0]).Dot(t.normal)
	if height < 0 {
		t.v[1], t.v[2], t.normal = t.v[2], t.v[1], t.normal.Neg()
		return -height
	}
	return height
}

// edge returns the ends of edge k.
func (t *corners) edge(k int) (from, to vec) {
	if k == 2 {
		return t.v[2], t.v[0]
	}
	return t.v[k], t.v[k+1]
}

// isBelow reports whether no part of t is farther along normal than level.
func (t *corners) isBelow(normal vec, level float64) bool {
	return signBit(level-t.v[0].Dot(normal))|signBit(level-t.v[1].Dot(normal))|signBit(level-t.v[2].Dot(normal)) == 0
}

// covers reports whether point lies over t, or no more than crack outside it.
func (t *corners) covers(point vec, crack float64) bool {
	a := point.Sub(t.v[0])
	ab, ac := t.v[1].Sub(t.v[0]), t.v[2].Sub(t.v[0])
	across := a.Cross(t.normal)
	// Each is twice the area between the point and an edge.
	first, last, area := ab.Dot(across), -ac.Dot(across), ab.Cross(ac).Dot(t.normal)
	middle := area - first - last
	if signBit(first)|signBit(middle)|signBit(last) == 0 {
		return true
	}
	if most := float64(crackShare * area); signBit(first+most)|signBit(middle+most)|signBit(last+most) != 0 {
		return false
	}
	for k, by := range [...]float64{first, middle, last} {
		if from, to := t.edge(k); -by > crack*to.Sub(from).Len() {
			return false
		}
	}
	return true
}

// nearest returns the point of t that is nearest to point, and whether point lies over t.
func (t *corners) nearest(point vec) (on vec, over bool) {
	least := math.Inf(1)
	over = true
	for k := range 3 {
		from, to := t.edge(k)
		if to.Sub(from).Cross(point.Sub(from)).Dot(t.normal) < 0 {
			q := nearestOnSegment(from, to, point)
			if sq := point.Sub(q).LenSq(); sq < least {
				on, least, over = q, sq, false
			}
		}
	}
	if over {
		on = point.AddScaled(t.normal, -point.Sub(t.v[0]).Dot(t.normal))
	}
	return on, over
}

// passedBy reports whether the segment from p to q keeps more than radius outside one edge of t.
func (t *corners) passedBy(p, q vec, radius float64) bool {
	for k := range 3 {
		from, to := t.edge(k)
		outward := to.Sub(from).Cross(t.normal)
		if out := min(p.Sub(from).Dot(outward), q.Sub(from).Dot(outward)); out > 0 && out*out > radius*radius*outward.LenSq() {
			return true
		}
	}
	return false
}

func nearestOnSegment(from, to, point vec) vec {
	along := to.Sub(from)
	reach, sq := point.Sub(from).Dot(along), along.LenSq()
	switch {
	case reach <= 0:
		return from
	case reach >= sq:
		return to
	}
	return from.AddScaled(along, reach/sq)
}

// nearestOnSegments returns the nearest points of the segments p0 p1 and q0 q1.
func nearestOnSegments(p0, p1, q0, q1 vec) (p, q vec) {
	u, v := p1.Sub(p0), q1.Sub(q0)
	s := 0.5
	if across := u.Cross(v); across.LenSq() > 1e-26*u.LenSq()*v.LenSq() {
		s = clamp(q0.Sub(p0).Cross(v).Dot(across)/across.LenSq(), 0, 1)
	}
	q = nearestOnSegment(q0, q1, p0.AddScaled(u, s))
	return nearestOnSegment(p0, p1, q), q
}
