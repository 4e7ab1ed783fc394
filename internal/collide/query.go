package collide

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// Queries is the work space of one goroutine's raycasts, shape casts, overlaps and distances. The zero Queries is
// ready, and once it has grown to suit the shapes nothing is allocated.
type Queries struct {
	separator
	ledgeFinder
	found        []int32 // a stack of lists of parts and triangles
	probe, other corners // the triangles in hand

	// For a mesh or a height field:
	pair         trianglePair
	planes       planeSearch
	surfaceSweep surfaceSweep
}

// reserve makes room for an ordinary query of a surface, so that the first one to take a rare path does not allocate in a steady frame.
func (s *Queries) reserve() {
	const triangles, faces = 32, 128
	s.pair.sat.rises = make([]uint8, 0, faces)
	s.planes = planeSearch{
		near: make([]nearTriangle, 0, triangles), queue: make([]pending, 0, triangles), planes: make([]int32, 0, triangles),
		sheet: sheet{make([]int32, 0, triangles), make([]sheetEdge, 0, 3*triangles), make([]rimEdge, 0, mostPlanes)},
	}
	s.surfaceSweep.starts = make([]startPlane, 0, triangles)
}

// probeWith makes a convex solid ready for queries against a surface, at a pose in the surface's coordinates.
func (s *Queries) probeWith(convex, surface *Solid, pose *geom.Pose) *trianglePair {
	q := &s.pair
	if q.narrow != s {
		q.narrow = s
		s.reserve()
	}
	q.probe.set(convex, surface.mesh(), pose)
	return q
}

// ShapeCast is a shape cast. It returns where mover, moved by delta without turning, first meets target. A part or a
// triangle that it touches or overlaps at the start counts, at Fraction 0, only if delta leads deeper
// into it. A point is cast as a ray. A surface cannot be swept, and hits nothing.
func (s *Queries) ShapeCast(mover, target *Placed, delta geom.Vec3) (Hit, bool) {
	if mover.Solid.kind == ball && mover.Solid.outer == 0 {
		return s.Raycast(target, mover.Pose.Position, delta)
	}
	if mover.Solid.surface || delta == (vec{}) {
		return Hit{}, false
	}
	return s.sweep(mover.Solid, mover.Pose, target.Solid, target.Pose, delta, 1)
}

// SphereCast is ShapeCast for a ball, or a point, that starts from origin. All is in target's own axes.
func (s *Queries) SphereCast(target *Solid, radius float64, origin, delta geom.Vec3) (Hit, bool) {
	if delta == (vec{}) {
		return Hit{}, false
	}
	if radius == 0 {
		t, normal, site, ok := target.raycast(origin, delta, 1)
		return Hit{t, origin.AddScaled(delta, t), normal, site}, ok
	}
	mover, upright := Ball(radius), geom.Quat{W: 1}
	return s.sweep(&mover, geom.Pose{Position: origin, Rotation: upright}, target, geom.Pose{Rotation: upright}, delta, 1)
}

// sweep is ShapeCast as far as limit. The poses, delta and the hit are in the same coordinates.
func (s *Queries) sweep(mover *Solid, from geom.Pose, target *Solid, at geom.Pose, delta vec, limit float64) (first Hit, ok bool) {
	from, delta = at.Relative(from), at.Rotation.Unrotate(delta)
	keep := func(hit Hit, found bool) float64 {
		if found && (!ok || hit.Fraction < limit) {
			first, ok, limit = hit, true, hit.Fraction
		}
		return limit
	}
	var a, b piece
	var part Solid
	switch {
	case mover.kind == compound:
		for _, p := range mover.compound().Parts() {
			part = solidOf(p.Shape)
			keep(s.sweep(&part, from.Mul(p.Pose), target, geom.Pose{}, delta, limit))
		}
	case target.kind == compound:
		centre, half := mover.aabbAt(from)
		parts := target.compound().Parts()
		target.compound().BVH().Cast(centre, delta, half, limit, func(i int32, limit float64) float64 {
			part = solidOf(parts[i].Shape)
			hit, found := s.sweep(mover, from, &part, parts[i].Pose, delta, limit)
			hit.Site.Part = parts[i].Number
			return keep(hit, found)
		})
	case target.kind == mesh:
		first, ok = s.surfaceSweep.run(s.probeWith(mover, target, &from), &s.planes, delta, limit)
	default:
		a.set(target, from.Position.Neg(), geom.Quat{W: 1})
		b.set(mover, vec{}, from.Rotation)
		first, ok = s.shapeCast(&a, &b, delta, limit)
		first.Point = first.Point.Add(from.Position)
	}
	if !ok {
		return Hit{}, false
	}
	return Hit{first.Fraction, at.Apply(first.Point), at.Rotation.Rotate(first.Normal), first.Site}, true
}

// aabbAt returns an AABB that holds s at a pose, and all that would count as touching it.
func (s *Solid) aabbAt(pose geom.Pose) (centre, half vec) {
	lo, hi := s.Bounds(pose.Rotation)
	half = hi.Sub(lo).Scale(0.5)
	return pose.Position.Add(lo.Add(half)), half.Add(splat(float64(castTouch * s.outer)))
}

// loadTriangle sets the piece a to triangle i of a mesh, in coordinates that count from origin.
func (s *Queries) loadTriangle(a *piece, m *Solid, i int32, origin vec) {
	v := m.mesh().Points(i)
	s.probe = corners{[3]vec{v[0].Sub(origin), v[1].Sub(origin), v[2].Sub(origin)}, m.mesh().Normal(i)}
	a.setTriangle(&s.probe)
}

// shapeCast moves b along delta until it meets a. The gap is a convex function of the fraction, so
// Newton's method closes in from before the hit and never passes it.
func (s *Queries) shapeCast(a, b *piece, delta vec, limit float64) (Hit, bool) {
	length := delta.Len()
	near := float64(castTouch*min(a.size, b.size)) + float64(rounding*(a.size+length))
	still := float64(exactness * length)
	moved, t := *b, 0.0
	if a.kind == triangle {
		a.tri.face(b.centre())
		gap := b.lowest(a.tri.normal).Sub(a.pos).Dot(a.tri.normal)
		rate := -delta.Dot(a.tri.normal)
		if gap >= -near && (rate <= still || gap > float64(limit*rate)+near) {
			return Hit{}, false
		}
		if gap > near {
			t = min((gap-float64(near/2))/rate, limit) // nothing is met before the plane is
		}
		if a.tri.passedBy(b.pos.AddScaled(delta, t), b.pos.AddScaled(delta, limit), b.size+near) {
			return Hit{}, false
		}
	}
	for step := 0; ; step++ {
		moved.pos = b.pos.AddScaled(delta, t)
		found := s.separate(a, &moved, float64((limit-t)*length)+near)
		rate := -delta.Dot(found.normal)
		if !(rate > still) {
			return Hit{}, false
		}
		if found.gap > near && step < maxAdvances {
			t += (found.gap - float64(near/2)) / rate
			if !(t <= limit) {
				return Hit{}, false
			}
			continue
		}
		// Sliding along a face, or onto one that is level with the mover's underside, is no hit.
		s.find(a, &moved, found.onB, &footing{slop: float64(2 * near)})
		for _, l := range s.ledges {
			if -delta.Dot(l.normal) <= still {
				return Hit{}, false
			}
		}
		if t > 0 {
			t = min(t+max(found.gap, 0)/rate, limit)
		}
		return Hit{Fraction: t, Point: found.onA, Normal: found.normal}, true
	}
}

// Overlap reports whether a and b have a point in common. A mesh is only its triangles, and has no inside.
func (s *Queries) Overlap(a, b *Placed) bool {
	return s.IsWithin(a, b, 0)
}

// IsWithin reports whether a and b are no more than margin apart.
func (s *Queries) IsWithin(a, b *Placed, margin float64) bool {
	return s.overlap(a.Solid, b.Solid, a.Pose.Relative(b.Pose), margin)
}

// overlap is IsWithin with b at a pose in a's axes.
func (s *Queries) overlap(a, b *Solid, pose geom.Pose, margin float64) bool {
	if a.kind < b.kind {
		a, b, pose = b, a, pose.Relative(geom.Pose{})
	}
	if a.kind < mesh {
		var p, q piece
		p.set(a, pose.Position.Neg(), geom.Quat{W: 1})
		q.set(b, vec{}, pose.Rotation)
		return s.separate(&p, &q, margin).gap <= margin
	}
	if a.kind == mesh && b.kind < mesh {
		return s.probeWith(b, a, &pose).reachesSurface(margin)
	}
	centre, half := b.aabbAt(pose)
	half = half.Add(splat(margin))
	var solid Solid
	start, hit := len(s.found), false
	if a.kind == compound {
		s.found = a.compound().BVH().Overlap(centre.Sub(half), centre.Add(half), s.found)
	} else {
		s.found = a.mesh().Overlap(centre.Sub(half), centre.Add(half), s.found)
	}
	for i, end := start, len(s.found); i < end && !hit; i++ {
		if item := s.found[i]; a.kind == compound {
			part := &a.compound().Parts()[item]
			solid = solidOf(part.Shape)
			hit = s.overlap(&solid, b, part.Pose.Relative(pose), margin)
		} else {
			hit = s.crosses(a.mesh().Points(item), b, pose, margin)
		}
	}
	s.found = s.found[:start]
	return hit
}

// crosses reports whether a triangle is within margin of a mesh at a pose.
func (s *Queries) crosses(v [3]vec, m *Solid, pose geom.Pose, margin float64) (hit bool) {
	v = [3]vec{pose.Local(v[0]), pose.Local(v[1]), pose.Local(v[2])}
	u, w := v[1].Sub(v[0]), v[2].Sub(v[0])
	s.other = corners{[3]vec{{}, u, w}, u.Cross(w).Unit()}
	var a, b piece
	b.setTriangle(&s.other)
	start := len(s.found)
	s.found = m.mesh().Overlap(lower(lower(v[0], v[1]), v[2]).Sub(splat(margin)), upper(upper(v[0], v[1]), v[2]).Add(splat(margin)), s.found)
	for i := start; i < len(s.found) && !hit; i++ {
		s.loadTriangle(&a, m, s.found[i], v[0])
		hit = s.separate(&a, &b, margin).gap <= margin
	}
	s.found = s.found[:start]
	return hit
}

// Closest returns the point of target that is nearest to point, if it is no farther than within,
// which may be +Inf. Inside a convex solid that is the point itself.
func (s *Queries) Closest(target *Placed, point geom.Vec3, within float64) (geom.Vec3, bool) {
	closest, _, ok := s.ClosestSite(target, point, within)
	return closest, ok
}

// ClosestSite is [Queries.Closest], and says where on target that is.
func (s *Queries) ClosestSite(target *Placed, point geom.Vec3, within float64) (geom.Vec3, Site, bool) {
	way, site, ok := s.toClosest(target.Solid, target.Pose, point, within)
	if !ok {
		return vec{}, Site{}, false
	}
	return point.Add(way), site, true
}

// toClosest returns the shortest way from point to a solid at a pose.
func (s *Queries) toClosest(target *Solid, pose geom.Pose, point vec, within float64) (way vec, site Site, ok bool) {
	point = pose.Local(point)
	keep := func(to vec, at Site, limit float64) float64 {
		if distance := to.Len(); distance <= limit {
			way, site, ok = to, at, true
			return distance
		}
		return limit
	}
	var a, b piece
	var part Solid
	switch target.kind {
	case compound:
		parts := target.compound().Parts()
		target.compound().BVH().Nearest(point, within, func(i int32, limit float64) float64 {
			part = solidOf(parts[i].Shape)
			if to, on, found := s.toClosest(&part, parts[i].Pose, point, limit); found {
				return keep(to, Site{parts[i].Number, on.Triangle}, limit)
			}
			return limit
		})
	case mesh:
		target.mesh().Nearest(point, within, func(i int32, limit float64) float64 {
			s.loadTriangle(&a, target, i, point)
			on, _ := a.tri.nearest(vec{})
			return keep(on, Site{Triangle: target.mesh().Number(i)}, limit)
		})
	default:
		a.set(target, point.Neg(), geom.Quat{W: 1})
		if found := s.separate(&a, &b, math.Inf(1)); found.gap <= within {
			way, ok = found.normal.Scale(-max(found.gap, 0)), within >= 0
		}
	}
	return pose.Rotation.Rotate(way), site, ok
}
