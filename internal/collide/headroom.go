package collide

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// A mesh has no inside, so a mover keeps to the side that its centre is on. A plate that falls flat about one edge takes its centre
// down much farther than the points on that edge can tell, and must be looked at again before it is through.

// Headroom returns how far the centre of p, which is B in some manifolds, may move before it is halfway to their planes from where it would
// lie on them. A manifold whose points are all round the centre holds it up, and does not count.
// p is at offset from the origin that their points count from. It also returns the distance from there to the centre.
func (p Placed) Headroom(offset geom.Vec3, manifolds []Manifold) (room, arm float64) {
	if p.Solid.kind == compound {
		return math.Inf(1), 0
	}
	centre, room := p.Pose.Rotation.Rotate(p.Solid.centre()).Add(offset), math.Inf(1)
	for i := range manifolds {
		m := &manifolds[i]
		height := centre.Sub(m.Points[0].OnB).Dot(m.Normal) + m.Points[0].Gap - float64(0.5*p.Solid.inner)
		if height < room && (m.Count < 3 || !m.bears(centre, false)) {
			room = height
		}
	}
	return room, centre.Len()
}
