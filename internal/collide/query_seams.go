package collide

import "math"

// This file tells the true edges of a surface from its seams, for queries.
//
// A triangle alone may be left sideways, over an edge or a corner. That is a way out of the surface only if the
// surface does not go on there: if no triangle at that point stands in front of the plane of contact. The test
// looks at places and not at vertex numbers, so it holds across T-junctions and between unwelded triangles.

// isSeam reports whether the surface goes on in front of the plane through a point of t, which faces the probe.
// centre is where the probe's centre is, and crack how near the point another triangle must come.
func (q *trianglePair) isSeam(t *corners, point, normal, centre vec, crack float64) (isSeam bool) {
	p, s := &q.probe, q.narrow
	start, at := len(s.found), p.origin.Add(point)
	s.found = p.surface.Overlap(at.Sub(splat(crack)), at.Add(splat(crack)), s.found)
	var other corners
	for i := start; i < len(s.found) && !isSeam; i++ {
		p.load(&other, s.found[i])
		if math.Abs(point.Sub(other.v[0]).Dot(other.normal)) > crack {
			continue
		}
		other.face(centre)
		if p.isInTheWay(&other, t, point, normal) {
			on, _ := other.nearest(point)
			isSeam = on.Sub(point).LenSq() <= crack*crack
		}
	}
	s.found = s.found[:start]
	return isSeam
}

// isInTheWay reports whether a triangle that meets t at a point stops the probe from leaving t along normal.
func (p *probe) isInTheWay(other, t *corners, point, normal vec) bool {
	isInFront := other.top(normal) > point.Dot(normal)+p.flush
	if math.Abs(other.normal.Dot(t.normal)) >= cornerCos || t.top(other.normal) <= point.Dot(other.normal)+p.crack {
		return isInFront
	}
	// It is a wall that t stands out from. It is in the way of what leaves straight through it or across the edge
	// at its foot, and not of what leaves by another edge that ends on it, such as the nose of a step.
	if !isInFront && other.normal.Dot(normal) > -agreeCos {
		return false
	}
	if across := normal.Reject(t.normal).Unit(); math.Abs(across.Dot(t.normal.Cross(other.normal))) < squareSin {
		normal = across
	}
	return other.normal.Dot(normal) < -cornerCos && other.top(t.normal) > point.Dot(t.normal)+p.crack
}

// liesIn reports whether all of t is within flush of the plane of another triangle.
func (t *corners) liesIn(plane *corners, flush float64) bool {
	n, level := plane.normal, plane.v[0].Dot(plane.normal)
	return math.Abs(t.v[0].Dot(n)-level) <= flush && math.Abs(t.v[1].Dot(n)-level) <= flush && math.Abs(t.v[2].Dot(n)-level) <= flush
}

// tilt returns the radians by which t's normal may be wrong, if its corners are within flush of where they should be.
func (t *corners) tilt(flush float64) float64 {
	ab, bc, ca := t.v[1].Sub(t.v[0]), t.v[2].Sub(t.v[1]), t.v[0].Sub(t.v[2])
	return min(float64(flush*math.Sqrt(max(ab.LenSq(), bc.LenSq(), ca.LenSq())/ab.Cross(bc).LenSq()))+exactness, mostTilt)
}

// minus returns t as it is seen from a point.
func (t *corners) minus(point vec) corners {
	return corners{[3]vec{t.v[0].Sub(point), t.v[1].Sub(point), t.v[2].Sub(point)}, t.normal}
}
