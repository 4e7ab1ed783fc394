package collide

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/geometry"
)

// Clearway is a cheap, conservative sphere cast. It returns
// a fraction of delta, up to limit, short of which a ball that starts from origin is sure not to
// touch p. It may be less than the truth, and is 0 if the ball may touch at the start, whichever way it is going.
func (p *Placed) Clearway(origin, delta geom.Vec3, radius, limit float64) float64 {
	return p.Solid.clearwayAt(&p.Pose, origin, delta, radius, limit)
}

func (s *Solid) clearwayAt(pose *geom.Pose, origin, delta vec, radius, limit float64) float64 {
	origin, delta = pose.Local(origin), pose.Rotation.Unrotate(delta)
	switch s.kind {
	case mesh:
		m := s.mesh()
		m.Cast(origin, delta, splat(radius), limit, func(i int32, _ float64) float64 {
			var t corners
			c := m.Corners(i)
			t.v[0], t.v[1], t.v[2], t.normal = m.Vertex(c[0]), m.Vertex(c[1]), m.Vertex(c[2]), m.Normal(i)
			in := geometry.Interval{Leave: limit}
			in.ClipToSlab(t.normal, origin.Sub(t.v[0]), delta, radius)
			if in.Enter <= in.Leave && !t.passedBy(origin.AddScaled(delta, in.Enter), origin.AddScaled(delta, in.Leave), radius) {
				limit = in.Enter
			}
			return limit
		})
	case compound:
		parts := s.compound().Parts()
		s.compound().BVH().Cast(origin, delta, splat(radius), limit, func(i int32, _ float64) float64 {
			part := solidOf(parts[i].Shape)
			limit = part.clearwayAt(&parts[i].Pose, origin, delta, radius, limit)
			return limit
		})
	default:
		if in := s.interval(origin, delta, radius); in.Enter <= in.Leave && in.Leave >= 0 {
			limit = min(limit, max(in.Enter, 0))
		}
	}
	return limit
}
