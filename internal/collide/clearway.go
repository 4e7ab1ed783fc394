package collide

import "github.com/fulcrum/fulcrum/geom"

// Clearway returns a fraction of delta, up to limit, short of which a ball that starts from origin is sure not to
// touch p. It may be less than the truth, and is 0 if the ball may touch at the start, whichever way it is going.
func (p *Placed) Clearway(origin, delta geom.Vec3, radius, limit float64) float64 {
	return p.Solid.clearwayAt(&p.Pose, origin, delta, radius, limit)
}

func (s *Solid) clearwayAt(pose *geom.Pose, origin, delta vec, radius, limit float64) float64 {
	origin, delta = pose.Local(origin), pose.Rotation.Unrotate(delta)
	switch s.kind {
	case mesh:
		m := s.mesh()
		m.Tree().Cast(origin, delta, splat(radius), limit, func(i int32, _ float64) float64 {
			var t corners
			c := m.Corners(i)
			t.v[0], t.v[1], t.v[2], t.normal = m.Vertex(c[0]), m.Vertex(c[1]), m.Vertex(c[2]), m.Normal(i)
			in := passage{leave: limit}
			in.between(t.normal, origin.Sub(t.v[0]), delta, radius)
			if in.enter <= in.leave && !t.passedBy(origin.AddScaled(delta, in.enter), origin.AddScaled(delta, in.leave), radius) {
				limit = in.enter
			}
			return limit
		})
	case compound:
		parts := s.compound().Parts()
		s.compound().Tree().Cast(origin, delta, splat(radius), limit, func(i int32, _ float64) float64 {
			part := solidOf(parts[i].Shape)
			limit = part.clearwayAt(&parts[i].Pose, origin, delta, radius, limit)
			return limit
		})
	default:
		if in := s.swollenPassage(origin, delta, radius); in.enter <= in.leave && in.leave >= 0 {
			limit = min(limit, max(in.enter, 0))
		}
	}
	return limit
}

// swollenPassage is the passage through something that holds all that is within radius of a convex solid.
func (s *Solid) swollenPassage(origin, delta vec, radius float64) passage {
	if s.kind == hull {
		return s.hullPassage(origin, delta, radius)
	}
	swollen := Solid{kind: s.kind, half: s.half.Add(splat(radius))}
	if s.kind == capsule {
		swollen.half.Y = s.half.Y
	}
	return swollen.passage(origin, delta)
}
