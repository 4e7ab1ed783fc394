package collide

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/geometry"
)

// Hit is where a ray or a swept shape first meets its target.
type Hit struct {
	Fraction float64   // of the way, from 0 to 1
	Point    geom.Vec3 // on the target, in the world
	Normal   geom.Vec3 // unit, out of the target
	Site     Site      // on the target
}

// Raycast returns where the ray from origin to origin + delta first meets target. Triangles are hit
// from both sides, and no ray slips between two. A ray that starts inside a convex solid misses that solid.
func (s *Queries) Raycast(target *Placed, origin, delta geom.Vec3) (Hit, bool) {
	if delta == (vec{}) {
		return Hit{}, false
	}
	t, normal, site, ok := target.Ray(origin, delta)
	if !ok {
		return Hit{}, false
	}
	return Hit{t, origin.AddScaled(delta, t), normal, site}, true
}

// Ray is [Queries.Raycast] with its results in registers, for a delta that is not zero.
func (p *Placed) Ray(origin, delta geom.Vec3) (fraction float64, normal geom.Vec3, site Site, ok bool) {
	return p.Solid.raycastAt(&p.Pose, origin, delta, 1)
}

// raycastAt casts a ray, as far as limit, at s in a pose.
func (s *Solid) raycastAt(pose *geom.Pose, origin, delta vec, limit float64) (t float64, normal vec, site Site, ok bool) {
	q := &pose.Rotation
	if q.X == 0 && q.Y == 0 && q.Z == 0 { // as most levels are
		return s.raycast(origin.Sub(pose.Position), delta, limit)
	}
	if t, normal, site, ok = s.raycast(pose.Local(origin), q.Unrotate(delta), limit); ok {
		normal = q.Rotate(normal)
	}
	return t, normal, site, ok
}

// raycast is raycastAt in the solid's own axes.
func (s *Solid) raycast(origin, delta vec, limit float64) (t float64, normal vec, site Site, ok bool) {
	switch s.kind {
	case mesh:
		var i int32
		if t, i, ok = s.mesh().Raycast(origin, delta, limit); ok {
			normal, site.Triangle = s.mesh().Normal(i), s.mesh().Number(i)
			if normal.Dot(delta) > 0 {
				normal = normal.Neg()
			}
		}
	case compound:
		var part Solid
		parts := s.compound().Parts()
		s.compound().BVH().Cast(origin, delta, vec{}, limit, func(i int32, limit float64) float64 {
			part = solidOf(parts[i].Shape)
			if at, n, on, hit := part.raycastAt(&parts[i].Pose, origin, delta, limit); hit {
				t, normal, site, ok = at, n, Site{parts[i].Number, on.Triangle}, true
				return at
			}
			return limit
		})
	default:
		in := s.interval(origin, delta, 0)
		t, normal, ok = math.Abs(in.Enter), in.Normal, in.Enter >= 0 && in.Enter <= in.Leave && in.Enter <= limit
	}
	return t, normal, site, ok
}

// interval returns the stretch of a line that is inside the convex solid s.
// With a margin, it is inside some solid that holds every point within that margin of s.
func (s *Solid) interval(origin, delta vec, margin float64) geometry.Interval {
	in := geometry.WholeLine()
	switch s.kind {
	case ball:
		return geometry.InBall(origin, delta, s.half.X+margin)
	case capsule:
		radius := s.half.X + margin
		in = geometry.InCylinder(origin, delta, radius, s.half.Y)
		in.Join(geometry.InBall(origin.Sub(vec{Y: -s.half.Y}), delta, radius))
		in.Join(geometry.InBall(origin.Sub(vec{Y: s.half.Y}), delta, radius))
	case declared:
		return s.convex.Raycast(s.half, origin, delta, margin)
	case box:
		in.ClipToSlab(vec{X: 1}, origin, delta, s.half.X+margin)
		in.ClipToSlab(vec{Y: 1}, origin, delta, s.half.Y+margin)
		in.ClipToSlab(vec{Z: 1}, origin, delta, s.half.Z+margin)
	default:
		faces, stretch := s.Hull().Faces(), s.Hull().Stretch()
		var spare geometry.Face
		for i := range faces {
			f := stretch.Face(&faces[i], &spare)
			in.ClipToPlane(f.Normal, origin.Dot(f.Normal)-f.Offset-margin, delta.Dot(f.Normal))
		}
	}
	return in
}
