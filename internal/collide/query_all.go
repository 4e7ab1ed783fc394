package collide

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// RayHits appends every hit of a ray on target, in no particular order: where it enters each convex part, and each
// time that it passes through a surface. Passing between triangles that share an edge is one hit. delta must not be zero.
func (p *Placed) RayHits(hits []Hit, origin, delta geom.Vec3) []Hit {
	start := len(hits)
	hits = p.Solid.rayHits(hits, p.Pose.Local(origin), p.Pose.Rotation.Unrotate(delta))
	for i := range hits[start:] {
		h := &hits[start+i]
		h.Point, h.Normal = origin.AddScaled(delta, h.Fraction), p.Pose.Rotation.Rotate(h.Normal)
	}
	return hits
}

// rayHits is RayHits in the solid's own axes. It leaves the points out.
func (s *Solid) rayHits(hits []Hit, origin, delta vec) []Hit {
	if s.kind == compound {
		var part Solid
		parts := s.compound().Parts()
		s.compound().BVH().Cast(origin, delta, vec{}, 1, func(i int32, limit float64) float64 {
			start := len(hits)
			part = solidOf(parts[i].Shape)
			hits = (&Placed{&part, parts[i].Pose}).RayHits(hits, origin, delta)
			numberPart(hits[start:], parts[i].Number)
			return limit
		})
		return hits
	}
	// The ray is cast again from just behind each triangle, and from farther if it grazes the same one.
	nudge, last := sheetShare*(s.outer+origin.Len())/delta.Len(), int32(-1)
	for from, step := 0.0, nudge; from <= 1; from += step {
		t, normal, site, ok := s.raycast(origin.AddScaled(delta, from), delta, 1-from)
		if !ok {
			break
		}
		from += t
		if step *= 2; site.Triangle != last {
			hits, last, step = append(hits, Hit{Fraction: math.Min(from, 1), Normal: normal, Site: site}), site.Triangle, nudge
		}
		if s.kind != mesh {
			break
		}
	}
	return hits
}

func numberPart(hits []Hit, number int32) {
	for i := range hits {
		hits[i].Site.Part = number
	}
}

// ShapeHits appends the hit of [Queries.ShapeCast] on each part of target, or on the whole if that is no compound, in no particular order.
func (s *Queries) ShapeHits(hits []Hit, mover, target *Placed, delta geom.Vec3) []Hit {
	if target.Solid.kind != compound {
		if hit, ok := s.ShapeCast(mover, target, delta); ok {
			hits = append(hits, hit)
		}
		return hits
	}
	var part Solid
	centre, half := mover.Solid.aabbAt(target.Pose.Relative(mover.Pose))
	parts := target.Solid.compound().Parts()
	target.Solid.compound().BVH().Cast(centre, target.Pose.Rotation.Unrotate(delta), half, 1, func(i int32, limit float64) float64 {
		part = solidOf(parts[i].Shape)
		if hit, ok := s.sweep(mover.Solid, mover.Pose, &part, target.Pose.Mul(parts[i].Pose), delta, 1); ok {
			hit.Site.Part = parts[i].Number
			hits = append(hits, hit)
		}
		return limit
	})
	return hits
}

// Around appends a gap for each convex part of target that a point is inside: the shortest way out of it. A surface has no inside.
func (s *Queries) Around(gaps []Gap, target *Placed, point geom.Vec3) []Gap {
	switch solid := target.Solid; solid.kind {
	case mesh:
	case compound:
		var part Solid
		local, parts := target.Pose.Local(point), solid.compound().Parts()
		first := len(s.found)
		s.found = solid.compound().BVH().Overlap(local, local, s.found)
		for i, end := first, len(s.found); i < end; i++ {
			p, start := &parts[s.found[i]], len(gaps)
			part = solidOf(p.Shape)
			gaps = s.Around(gaps, &Placed{&part, target.Pose.Mul(p.Pose)}, point)
			numberGaps(gaps[start:], p.Number)
		}
		s.found = s.found[:first]
	default:
		var a, b piece
		a.set(solid, target.Pose.Position.Sub(point), target.Pose.Rotation)
		if found := s.separate(&a, &b, 0); found.gap < 0 {
			gaps = append(gaps, Gap{Point: point.Add(found.onA), Normal: found.normal, Distance: found.gap})
		}
	}
	return gaps
}

func numberGaps(gaps []Gap, part int32) {
	for i := range gaps {
		gaps[i].Site.Part = part
	}
}
