package collide

import (
	"cmp"
	"slices"
)

// A sheet is the triangles near a probe that lie in one plane. The way out of it does not depend on how it is cut up:
// it is along the plane's normal, or over its rim, where the surface ends or turns sharply away.
type sheet struct {
	members []int32 // places in the list of near triangles
	edges   []sheetEdge
	rim     []rimEdge
}

type sheetEdge struct {
	vertices uint64 // the numbers of its two ends, the lower first
	place    int32
	corner   int32 // at which it starts, in the surface's own order
}

// A rimEdge has the sheet on its left.
type rimEdge struct {
	from, to vec
	along    vec // of unit length
	nearest  vec // to the probe's centre
}

// exit returns the way out of the sheet that n lies in, and whether it is sure to be the shortest.
func (s *sheet) exit(q *trianglePair, near []nearTriangle, n *nearTriangle) (best exit, isSure bool) {
	p, t := &q.probe, &n.corners
	s.collect(p, near, t)
	s.findRim(q, near, t)
	point, over := s.nearest(near, t, p.piece.lowest(t.normal))
	best = exit{t.normal, n.faceGap, point, true}
	far := float64(16 * p.solid.outer)
	for i := range s.rim {
		// A triangle so large that the probe meets only one edge of it stands for the sheet there.
		r := &s.rim[i]
		large := corners{[3]vec{r.nearest.AddScaled(r.along, -far), r.nearest.AddScaled(r.along, far), r.nearest.AddScaled(t.normal.Cross(r.along), far)}, t.normal}
		e := q.exitFrom(&large, n.faceGap, p.flush)
		if e.gap > p.flush || e.gap <= best.gap+p.flush {
			continue
		}
		q.locate(&large, &e)
		e.point = nearestOnSegment(r.from, r.to, e.point)
		if t.top(e.normal) <= e.point.Dot(e.normal)+p.flush && !q.isSeam(t, e.point, e.normal, p.centre, p.crack) && isWayOut(q, t, &e) {
			best = e
		}
	}
	return best, over && len(s.rim) == 0
}

// collect finds the triangles in t's plane, and sorts their edges so that those which two share are side by side.
func (s *sheet) collect(p *probe, near []nearTriangle, t *corners) {
	s.members, s.edges = s.members[:0], s.edges[:0]
	for place := range int32(len(near)) {
		if !near[place].corners.liesIn(t, p.crack) {
			continue
		}
		s.members = append(s.members, place)
		c := p.surface.Corners(near[place].index)
		for k := range int32(3) {
			a, b := uint64(c[k]), uint64(c[(k+1)%3])
			s.edges = append(s.edges, sheetEdge{min(a, b)<<32 | max(a, b), place, k})
		}
	}
	slices.SortFunc(s.edges, func(a, b sheetEdge) int { return cmp.Compare(a.vertices, b.vertices) })
}

// findRim lists the edges that the probe reaches and that are no seams, up to mostPlanes of them.
func (s *sheet) findRim(q *trianglePair, near []nearTriangle, t *corners) {
	p := &q.probe
	reach := p.solid.outer + p.centre.Len()
	s.rim = s.rim[:0]
	var owner corners
	for i := 0; i < len(s.edges) && len(s.rim) < mostPlanes; i++ {
		e := s.edges[i]
		if i > 0 && s.edges[i-1].vertices == e.vertices || i+1 < len(s.edges) && s.edges[i+1].vertices == e.vertices {
			continue
		}
		p.load(&owner, near[e.place].index)
		from, to := owner.edge(int(e.corner))
		if owner.normal.Dot(t.normal) < 0 {
			from, to = to, from
		}
		nearest := nearestOnSegment(from, to, p.centre)
		if nearest.Sub(p.centre).LenSq() > reach*reach {
			continue
		}
		along := to.Sub(from).Unit()
		outward := along.Cross(t.normal)
		if from.Sub(p.obbCentre).Dot(outward) > p.coreRadius(outward)+p.round {
			continue
		}
		if !q.isSeam(t, from.Lerp(to, 0.5), outward, p.centre, p.crack) {
			s.rim = append(s.rim, rimEdge{from, to, along, nearest})
		}
	}
}

// isWayOut reports whether an exit takes the probe clear of all that lies in t's plane.
func isWayOut(q *trianglePair, t *corners, e *exit) bool {
	p, s, isBlocked := &q.probe, q.narrow, false
	level, move, start := e.point.Dot(e.normal)+p.flush, e.normal.Scale(p.flush-e.gap), len(s.found)
	lo, hi := p.aabb(0)
	s.found = p.surface.Overlap(lo.Add(move), hi.Add(move), s.found)
	var other corners
	for i := start; i < len(s.found) && !isBlocked; i++ {
		p.load(&other, s.found[i])
		isBlocked = other.top(e.normal) > level && other.liesIn(t, p.crack) && q.touchesAfter(&other, move)
	}
	s.found = s.found[:start]
	return !isBlocked
}

// nearest returns the point of the sheet that is nearest to a point, put exactly in t's plane, and whether the point lies over the sheet.
func (s *sheet) nearest(near []nearTriangle, t *corners, point vec) (best vec, over bool) {
	best, over = t.nearest(point)
	for i := 0; i < len(s.members) && !over; i++ {
		var on vec
		on, over = near[s.members[i]].corners.nearest(point)
		if over || on.Sub(point).LenSq() < best.Sub(point).LenSq() {
			best = on
		}
	}
	return best.AddScaled(t.normal, t.v[0].Sub(best).Dot(t.normal)), over
}
