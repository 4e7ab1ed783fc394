package collide

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// Hit is where a ray or a swept shape first meets its target.
type Hit struct {
	Fraction float64   // of the way, from 0 to 1
	Point    geom.Vec3 // on the target, in the world
	Normal   geom.Vec3 // unit, out of the target
}

// Raycast returns where the ray from origin to origin + delta first meets target. Triangles are hit
// from both sides, and no ray slips between two. A ray that starts inside a convex solid misses that solid.
func (s *Scratch) Raycast(target *Placed, origin, delta geom.Vec3) (Hit, bool) {
	if delta == (vec{}) {
		return Hit{}, false
	}
	t, normal, ok := target.Ray(origin, delta)
	if !ok {
		return Hit{}, false
	}
	return Hit{t, origin.AddScaled(delta, t), normal}, true
}

// Ray is [Scratch.Raycast] with its results in registers, for a delta that is not zero.
func (p *Placed) Ray(origin, delta geom.Vec3) (fraction float64, normal geom.Vec3, ok bool) {
	return p.Solid.raycastAt(&p.Pose, origin, delta, 1)
}

// raycastAt casts a ray, as far as limit, at s in a pose.
func (s *Solid) raycastAt(pose *geom.Pose, origin, delta vec, limit float64) (t float64, normal vec, ok bool) {
	q := &pose.Rotation
	if q.X == 0 && q.Y == 0 && q.Z == 0 { // as most levels are
		return s.raycast(origin.Sub(pose.Position), delta, limit)
	}
	if t, normal, ok = s.raycast(pose.Local(origin), q.Unrotate(delta), limit); ok {
		normal = q.Rotate(normal)
	}
	return t, normal, ok
}

// raycast is raycastAt in the solid's own axes.
func (s *Solid) raycast(origin, delta vec, limit float64) (t float64, normal vec, ok bool) {
	switch s.kind {
	case mesh:
		var i int32
		if t, i, ok = s.mesh().Raycast(origin, delta, limit); ok {
			if normal = s.mesh().Normal(i); normal.Dot(delta) > 0 {
				normal = normal.Neg()
			}
		}
	case compound:
		var part Solid
		parts := s.compound().Parts()
		s.compound().Tree().Cast(origin, delta, vec{}, limit, func(i int32, limit float64) float64 {
			part = solidOf(parts[i].Shape)
			if at, n, hit := part.raycastAt(&parts[i].Pose, origin, delta, limit); hit {
				t, normal, ok = at, n, true
				return at
			}
			return limit
		})
	default:
		in := s.passage(origin, delta)
		t, normal, ok = math.Abs(in.enter), in.normal, in.enter >= 0 && in.enter <= in.leave && in.enter <= limit
	}
	return t, normal, ok
}

// passage is the stretch of a line that is inside a convex solid, and the normal where it enters.
// It is empty if enter > leave.
type passage struct {
	enter, leave float64
	normal       vec
}

func (s *Solid) passage(origin, delta vec) passage {
	in := passage{enter: math.Inf(-1), leave: math.Inf(1)}
	slab := func(axis vec, half float64) { in.between(axis, origin, delta, half) }
	switch s.kind {
	case ball:
		in.within(origin, delta, s.half.X)
	case box:
		slab(vec{X: 1}, s.half.X)
		slab(vec{Y: 1}, s.half.Y)
		slab(vec{Z: 1}, s.half.Z)
	case hull:
		return s.hullPassage(origin, delta, 0)
	default:
		whole := in
		in.within(vec{X: origin.X, Z: origin.Z}, vec{X: delta.X, Z: delta.Z}, s.half.X)
		slab(vec{Y: 1}, s.half.Y)
		if s.kind == cylinder {
			break
		}
		for _, y := range [2]float64{-s.half.Y, s.half.Y} {
			end := whole
			end.within(origin.Sub(vec{Y: y}), delta, s.half.X)
			if end.enter <= end.leave && (end.enter < in.enter || in.enter > in.leave) {
				in = end
			}
		}
	}
	return in
}

// hullPassage is the passage through a hull whose faces have each been moved out by a margin.
func (s *Solid) hullPassage(origin, delta vec, margin float64) passage {
	in, faces := passage{enter: math.Inf(-1), leave: math.Inf(1)}, s.hull().Faces()
	for i := range faces {
		f := &faces[i]
		in.below(f.Normal, origin.Dot(f.Normal)-f.Offset-margin, delta.Dot(f.Normal))
	}
	return in
}

// between cuts p down to where it is within half of zero along an axis.
func (p *passage) between(axis, origin, delta vec, half float64) {
	p.below(axis, origin.Dot(axis)-half, delta.Dot(axis))
	p.below(axis.Neg(), -origin.Dot(axis)-half, -delta.Dot(axis))
}

// below cuts p down to one side of a plane that the line starts height above and climbs at rate.
func (p *passage) below(normal vec, height, rate float64) {
	switch t := -height / rate; {
	case rate < 0 && t > p.enter:
		p.enter, p.normal = t, normal
	case rate > 0 && t < p.leave:
		p.leave = t
	case rate == 0 && height > 0:
		p.enter, p.leave = math.Inf(1), math.Inf(-1)
	}
}

// within cuts a whole line down to where it is within radius of zero.
func (p *passage) within(origin, delta vec, radius float64) {
	enter, leave, ok := chord(origin, delta, radius)
	switch {
	case !ok:
		p.enter, p.leave = math.Inf(1), math.Inf(-1)
	case !math.IsInf(enter, 0):
		p.enter, p.leave = enter, leave
		if p.normal = origin.AddScaled(delta, enter).Unit(); p.normal == (vec{}) {
			p.normal = delta.Unit().Neg()
		}
	}
}

// chord returns the stretch of t for which origin + t·delta is within radius of zero.
// Starting from the line's nearest point keeps the digits when it comes from far away.
func chord(origin, delta vec, radius float64) (enter, leave float64, ok bool) {
	sq := delta.LenSq()
	if sq == 0 {
		return math.Inf(-1), math.Inf(1), origin.LenSq() <= radius*radius
	}
	middle := -origin.Dot(delta) / sq
	inside := float64(radius*radius) - origin.AddScaled(delta, middle).LenSq()
	if !(inside >= 0) {
		return 0, 0, false
	}
	half := math.Sqrt(inside / sq)
	return middle - half, middle + half, true
}
