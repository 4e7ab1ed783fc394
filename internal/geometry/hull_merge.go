package geometry

import (
	"cmp"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
)

// patch is a set of adjoining facets that lie in one plane, to a tolerance.
type patch struct {
	cross  geom.Vec3 // the sum over its facets
	normal geom.Vec3
	centre geom.Vec3
	area   float64
}

func (p *polytope) cornersOf(f *facet) (a, b, c geom.Vec3) {
	return p.points[f.corners[0]], p.points[f.corners[1]], p.points[f.corners[2]]
}

func (s *patch) add(p *polytope, f *facet) {
	a, b, c := p.cornersOf(f)
	area := f.cross.Len()
	s.area += area
	s.cross = s.cross.Add(f.cross)
	s.normal = s.cross.Unit()
	s.centre = s.centre.Lerp(a.Add(b).Add(c).Scale(1.0/3), area/s.area)
}

// grower decides how a patch spreads.
type grower interface {
	begin(seed *facet)

	// admit is asked about a facet in the patch's plane that adjoins it along the given edge.
	admit(s *patch, f *facet, edge int) bool
}

// patches groups the facets, and returns the patch of each. Patches spread from the largest facets,
// whose planes are the surest.
func (p *polytope) patches(tolerance float64, g grower) (patches []patch, patchOf []int32) {
	order := make([]int32, len(p.facets))
	patchOf = make([]int32, len(p.facets))
	for i := range order {
		order[i], patchOf[i] = int32(i), -1
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(p.facets[b].cross.LenSq(), p.facets[a].cross.LenSq()), cmp.Compare(a, b))
	})
	var members []int32
	for _, seed := range order {
		if patchOf[seed] >= 0 {
			continue
		}
		var s patch
		s.add(p, &p.facets[seed])
		g.begin(&p.facets[seed])
		patchOf[seed], members = int32(len(patches)), append(members[:0], seed)
		for i := 0; i < len(members); i++ {
			for _, next := range p.facets[members[i]].across {
				f := &p.facets[next]
				edge := slices.Index(f.across[:], members[i])
				height := p.points[f.corners[(edge+2)%3]].Sub(s.centre).Dot(s.normal)
				if patchOf[next] < 0 && max(height, -height) <= tolerance && g.admit(&s, f, edge) {
					s.add(p, f)
					patchOf[next], members = patchOf[seed], append(members, next)
				}
			}
		}
		patches = append(patches, s)
	}
	return patches, patchOf
}

// anyOutline grows patches of whatever outline, so long as they do not wrap round a knife edge.
type anyOutline struct {
	*polytope
	tolerance float64
}

func (anyOutline) begin(*facet) {}

func (g anyOutline) admit(s *patch, f *facet, _ int) bool {
	a, b, c := g.cornersOf(f)
	sliver := f.cross.Len() <= g.tolerance*max(b.Sub(a).Len(), c.Sub(b).Len(), a.Sub(c).Len())
	return sliver || f.cross.Dot(s.normal) > 0
}

// trueCorners returns the vertices that give the polytope its shape. It leaves out those that
// rounding has raised from the middle of a face or an edge, or has split off from another corner.
func (p *polytope) trueCorners(tolerance float64) []int32 {
	_, patchOf := p.patches(tolerance, anyOutline{p, tolerance})
	creases := make([][]int32, len(p.points)) // the far ends of the edges between patches
	for i, f := range p.facets {
		for k, next := range f.across {
			if patchOf[i] != patchOf[next] {
				creases[f.corners[k]] = append(creases[f.corners[k]], f.corners[(k+1)%3])
			}
		}
	}

	dropped, standsIn := make([]bool, len(p.points)), make([]bool, len(p.points))
	var between []int32
	for start, ends := range creases {
		if len(ends) < 3 {
			continue
		}
		for _, end := range ends {
			between = between[:0]
			for last := int32(start); len(creases[end]) == 2; {
				between = append(between, end)
				last, end = end, creases[end][0]+creases[end][1]-last
			}
			from, chord := p.points[start], p.points[end].Sub(p.points[start])
			if !slices.ContainsFunc(between, func(v int32) bool { return fromSegment(p.points[v].Sub(from), chord) > 2*tolerance }) {
				for _, v := range between {
					dropped[v] = true
				}
			}
			if int(end) != start && chord.Len() <= 2*tolerance && !dropped[start] && !standsIn[end] {
				standsIn[start], dropped[end] = true, true
			}
		}
	}

	var corners []int32
	for v := range creases {
		if len(creases[v]) > 0 && !dropped[v] {
			corners = append(corners, int32(v))
		}
	}
	return corners
}

// fromSegment returns the distance of p from the segment between the origin and end.
func fromSegment(p, end geom.Vec3) float64 {
	along := min(max(p.Dot(end)/max(end.LenSq(), 1), 0), 1)
	return p.AddScaled(end, -along).Len()
}

// convexOutline grows patches that are convex polygons at every step. That is enough to find a whole
// face, since any corners of a convex polygon make a convex polygon.
type convexOutline struct {
	*polytope
	next, previous []int32 // round the patch being grown, by vertex
	patchAt        []int   // the number, from 1, of the last patch that each vertex was on
	count          int
}

func newConvexOutline(p *polytope) *convexOutline {
	n := len(p.points)
	return &convexOutline{polytope: p, next: make([]int32, n), previous: make([]int32, n), patchAt: make([]int, n)}
}

func (g *convexOutline) join(a, b int32) { g.next[a], g.previous[b], g.patchAt[a] = b, a, g.count }

func (g *convexOutline) begin(seed *facet) {
	g.count++
	for k, v := range seed.corners {
		g.join(v, seed.corners[(k+1)%3])
	}
}

func (g *convexOutline) admit(s *patch, f *facet, edge int) bool {
	b, a, apex := f.corners[edge], f.corners[(edge+1)%3], f.corners[(edge+2)%3] // the outline runs from a to b
	if g.patchAt[apex] == g.count || f.cross.Unit().Dot(s.normal) < minFaceAgreement ||
		!g.turnsLeft(g.previous[a], a, apex, s.normal) || !g.turnsLeft(apex, b, g.next[b], s.normal) {
		return false
	}
	g.join(a, apex)
	g.join(apex, b)
	return true
}

func (g *convexOutline) turnsLeft(a, b, c int32, normal geom.Vec3) bool {
	in, out := g.points[b].Sub(g.points[a]).Unit(), g.points[c].Sub(g.points[b]).Unit()
	sin := in.Cross(out).Dot(normal)
	return sin > minFaceTurn || sin > 0 && in.Dot(out) < 0
}
