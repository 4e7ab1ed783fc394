package narrow

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/sim/body"
)

// A contact holds a body to a straight line for a pass. On scenery that turns, the tangent leads into the wall by ½ω²rh² each time:
// ten times what a soft contact sags by under that load, and more than a thin plate is thick. So such a contact is solved as it will
// lie halfway through the pass, which holds the body to the chord. Between dynamic bodies that would not conserve angular momentum.

// isCarried reports whether a manifold holds a body against scenery that turns. One with a wider gap is already placed at its time of impact.
func isCarried(a, b body.Body, m *collide.Manifold) bool {
	return a.Kind == body.Kinematic && a.Spin != (geom.Vec3{}) && m.Points[0].Gap <= b.Margin
}

// advance moves a manifold on by a time in which the scenery a turns and b slides over it. The gaps stay as they are.
func advance(m *collide.Manifold, a, b body.Body, time float64) {
	turn := geom.FromRotationVector(a.Spin.Scale(time)).Mat3()
	slide := b.Velocity.Sub(a.Twist().At(b.Centre().Sub(a.Centre()))).Reject(m.Normal).Scale(time)
	m.Normal = turn.Apply(m.Normal)
	for i := range m.Points[:m.Count] {
		p := &m.Points[i]
		p.OnA, p.OnB = turn.Apply(p.OnA.Sub(a.Arm).Add(slide)).Add(a.Arm), turn.Apply(p.OnB.Sub(b.Arm)).Add(b.Arm)
	}
}
