package collide

import (
	"math"

	"github.com/fulcrum/fulcrum/internal/geometry"
)

// sphereSphere is Contacts for two balls.
func (s *Scratch) sphereSphere(a, b *Placed, m *Approach) ([]Manifold, float64) {
	ra, rb := a.Solid.outer, b.Solid.outer
	d := b.Pose.Position.Sub(a.Pose.Position)
	distance := d.Len()
	gap, clearance := distance-(ra+rb), m.Horizon
	if gap > m.Slop {
		shift := m.Shift.Len()
		if gap >= m.Margin+shift {
			return nil, clamp(gap, 0, clearance)
		}
		if shift > m.Margin {
			t, _, ok := geometry.Chord(d, m.Shift, ra+rb)
			if !ok || t < 0 || t > 1 {
				return nil, clamp(gap, 0, clearance)
			}
			d = d.AddScaled(m.Shift, t)
			distance = d.Len()
			gap = -t * d.Dot(m.Shift) / max(distance, math.SmallestNonzeroFloat64)
		}
	}
	normal := vec{Y: 1}
	if distance > 1e-150 {
		normal = d.Scale(1 / distance)
	}
	only := &s.single[0]
	only.Normal, only.Count, only.Points[0] = normal, 1, Point{normal.Scale(ra), normal.Scale(-rb), gap}
	return s.single[:], clearance
}

// boxSphere is Contacts for a ball that is far from a box or lies on one of its faces.
// It reports false for any other.
func (s *Scratch) boxSphere(a, b *Placed, turn vec, m *Approach) (count int, clearance float64, ok bool) {
	d, half, radius := b.Pose.Position.Sub(a.Pose.Position), a.Solid.half, b.Solid.outer
	c := a.Pose.Rotation.Unrotate(d)
	out := c.Sub(vec{X: clamp(c.X, -half.X, half.X), Y: clamp(c.Y, -half.Y, half.Y), Z: clamp(c.Z, -half.Z, half.Z)})
	distance := out.Len()
	gap := distance - radius
	if gap > m.Slop {
		travel := m.Shift.Len()
		if turn != (vec{}) {
			travel += float64(turn.Len() * min(a.Solid.outer, d.Len()+radius+travel))
		}
		if gap >= m.Margin+travel {
			return 0, clamp(gap, 0, m.Horizon), true
		}
		if travel > m.Margin {
			return 0, 0, false
		}
	}
	if distance == 0 || math.Abs(out.X)+math.Abs(out.Y)+math.Abs(out.Z) != distance {
		return 0, 0, false
	}
	normal := a.Pose.Rotation.Rotate(vec{X: out.X / distance, Y: out.Y / distance, Z: out.Z / distance})
	only := &s.single[0]
	only.Normal, only.Count, only.Points[0] = normal, 1, Point{d.AddScaled(normal, -distance), normal.Scale(-radius), gap}
	return 1, m.Horizon, true
}

// capsulesMiss returns the gap of two capsules, if they are too far apart to meet in the pass, as the limbs of one body mostly are.
func capsulesMiss(a, b *Placed, m *Approach) (gap float64, ok bool) {
	tip := func(p *Placed) vec {
		q, twice := &p.Pose.Rotation, float64(2*p.Solid.half.Y)
		return vec{X: float64(q.X*q.Y) - float64(q.W*q.Z), Y: 0.5 - float64(q.X*q.X) - float64(q.Z*q.Z), Z: float64(q.Y*q.Z) + float64(q.W*q.X)}.Scale(twice)
	}
	tipA, tipB, d := tip(a), tip(b), b.Pose.Position.Sub(a.Pose.Position)
	p, q := nearestOnSegments(tipA.Neg(), tipA, d.Sub(tipB), d.Add(tipB))
	gap = q.Sub(p).Len() - a.Solid.half.X - b.Solid.half.X
	return gap, gap > m.Margin+m.Shift.Len()+m.TurnA.Cross(tipA).Len()+m.TurnB.Cross(tipB).Len()
}
