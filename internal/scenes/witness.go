package scenes

import (
	"cmp"
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
)

// A witness is a plain BVH that tests segments and points against a level's triangles. It shares no code with
// the engine's collision detection, so that it can judge it.
type witness struct {
	lo, hi    geom.Vec3
	halves    [2]*witness
	triangles [][3]geom.Vec3 // of a leaf
}

func newWitness(triangles [][3]geom.Vec3) *witness { return split(slices.Clone(triangles)) }

// split halves the triangles along the longest side of their box, until few are left.
func split(triangles [][3]geom.Vec3) *witness {
	w := &witness{lo: triangles[0][0], hi: triangles[0][0]}
	for _, t := range triangles {
		w.lo, w.hi = w.lo.Min(t[0]).Min(t[1]).Min(t[2]), w.hi.Max(t[0]).Max(t[1]).Max(t[2])
	}
	if len(triangles) <= 4 {
		w.triangles = triangles
		return w
	}
	size, along := w.hi.Sub(w.lo), geom.Vec3{Z: 1}
	if size.X >= max(size.Y, size.Z) {
		along = geom.Vec3{X: 1}
	} else if size.Y >= size.Z {
		along = geom.Vec3{Y: 1}
	}
	slices.SortFunc(triangles, func(a, b [3]geom.Vec3) int {
		return cmp.Compare(a[0].Add(a[1]).Add(a[2]).Dot(along), b[0].Add(b[1]).Add(b[2]).Dot(along))
	})
	w.halves = [2]*witness{split(triangles[:len(triangles)/2]), split(triangles[len(triangles)/2:])}
	return w
}

// some reports whether test holds for any triangle near the box from lo to hi.
func (w *witness) some(lo, hi geom.Vec3, test func([3]geom.Vec3) bool) bool {
	if w == nil || lo.X > w.hi.X || lo.Y > w.hi.Y || lo.Z > w.hi.Z || hi.X < w.lo.X || hi.Y < w.lo.Y || hi.Z < w.lo.Z {
		return false
	}
	return slices.ContainsFunc(w.triangles, test) || w.halves[0].some(lo, hi, test) || w.halves[1].some(lo, hi, test)
}

// crosses reports whether the segment from p to q passes through a triangle, edges included.
func (w *witness) crosses(p, q geom.Vec3) bool {
	return w.some(p.Min(q), p.Max(q), func(t [3]geom.Vec3) bool {
		normal := t[1].Sub(t[0]).Cross(t[2].Sub(t[0]))
		return (normal.Dot(p.Sub(t[0])) < 0) != (normal.Dot(q.Sub(t[0])) < 0) && pierces(p, q.Sub(p), t)
	})
}

// within reports whether any triangle is nearer to p than reach.
func (w *witness) within(p geom.Vec3, reach float64) bool {
	corner := geom.Vec3{X: reach, Y: reach, Z: reach}
	return w.some(p.Sub(corner), p.Add(corner), func(t [3]geom.Vec3) bool {
		normal := t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Unit()
		if pierces(p, normal, t) {
			return math.Abs(normal.Dot(p.Sub(t[0]))) < reach
		}
		for i, a := range t {
			edge := t[(i+1)%3].Sub(a)
			nearest := a.AddScaled(edge, min(max(p.Sub(a).Dot(edge)/edge.LenSq(), 0), 1))
			if p.Sub(nearest).Len() < reach {
				return true
			}
		}
		return false
	})
}

// pierces reports whether the line through p passes each edge of t on the same
// side. Neighbours work out the same number for the edge they share, so no line slips between them.
func pierces(p, direction geom.Vec3, t [3]geom.Vec3) bool {
	a, b, c := t[0].Sub(p), t[1].Sub(p), t[2].Sub(p)
	u, v, w := direction.Dot(a.Cross(b)), direction.Dot(b.Cross(c)), direction.Dot(c.Cross(a))
	return min(u, v, w) >= 0 || max(u, v, w) <= 0
}
