package dynamics

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// This file carries numbers between float64 state and the solver's float32 lanes.

func putMass(to *layout.Mass[kernels.Lanes], lane int, m *layout.Mass[float32]) {
	lane &= layout.Width - 1
	l, a := &to.Linear, &to.Angular
	l.X[lane], l.Y[lane], l.Z[lane] = m.Linear.X, m.Linear.Y, m.Linear.Z
	a.XX[lane], a.XY[lane], a.XZ[lane] = m.Angular.XX, m.Angular.XY, m.Angular.XZ
	a.YY[lane], a.YZ[lane], a.ZZ[lane] = m.Angular.YY, m.Angular.YZ, m.Angular.ZZ
}

func applySym(m *layout.Sym[float32], v geom.Vec3) geom.Vec3 {
	return geom.Vec3{
		X: geom.Vec3{X: float64(m.XX), Y: float64(m.XY), Z: float64(m.XZ)}.Dot(v),
		Y: geom.Vec3{X: float64(m.XY), Y: float64(m.YY), Z: float64(m.YZ)}.Dot(v),
		Z: geom.Vec3{X: float64(m.XZ), Y: float64(m.YZ), Z: float64(m.ZZ)}.Dot(v),
	}
}

// twist is a linear and an angular quantity: a motion, or an impulse.
type twist struct{ linear, angular geom.Vec3 }

func (t twist) addScaled(u twist, k float64) twist {
	return twist{t.linear.AddScaled(u.linear, k), t.angular.AddScaled(u.angular, k)}
}

func (t twist) dot(u twist) float64 { return t.linear.Dot(u.linear) + t.angular.Dot(u.angular) }

// isUnder reports whether t is finite and smaller than most.
func (t twist) isUnder(most float64) bool { return t.dot(t) < most*most }

// at returns the motion of the point at the end of an arm.
func (t twist) at(arm geom.Vec3) geom.Vec3 { return t.linear.Add(t.angular.Cross(arm)) }

func (t twist) narrow() layout.Twist {
	return layout.Twist{
		Linear:  [4]float32{float32(t.linear.X), float32(t.linear.Y), float32(t.linear.Z)},
		Angular: [4]float32{float32(t.angular.X), float32(t.angular.Y), float32(t.angular.Z)},
	}
}

func widen(t *layout.Twist) twist {
	return twist{
		geom.Vec3{X: float64(t.Linear[0]), Y: float64(t.Linear[1]), Z: float64(t.Linear[2])},
		geom.Vec3{X: float64(t.Angular[0]), Y: float64(t.Angular[1]), Z: float64(t.Angular[2])},
	}
}

// answerTo returns the change in a body's motion that an impulse makes.
func (b Body) answerTo(impulse twist) twist {
	m := &b.answer.Linear
	return twist{impulse.linear.Mul(geom.Vec3{X: float64(m.X), Y: float64(m.Y), Z: float64(m.Z)}), applySym(&b.answer.Angular, impulse.angular)}
}

// end returns a body as the solver knows it. All statics share the ground's record.
func (s *Scene) end(slot Slot) solver.End {
	if s.Body(slot).Kind == Static {
		return solver.End{}
	}
	return solver.End{Body: slot, Moves: s.Body(slot).Kind == Dynamic}
}

// addLane makes a constraint between two bodies.
func (s *Scene) addLane(kind kernels.Kind, a, b Slot) solver.ID {
	id := s.graph.Add(kind, s.end(a), s.end(b))
	s.contacts = room.Reach(s.contacts, id)
	if s.contacts[id] = (contact{}); kind > kernels.Point {
		s.contacts[id].anchors = s.anchors.add(anchors{})
	}
	s.noteLink(s.end(a).Body, s.end(b).Body)
	return id
}

func (s *Scene) removeLane(id solver.ID) {
	ends := s.graph.EndsOf(id)
	if i := s.contacts[id].anchors; i != 0 {
		s.anchors.remove(i)
	}
	s.graph.Remove(id)
	s.noteLink(ends[0], ends[1])
}
